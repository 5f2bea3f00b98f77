"""The Models page, and the settings dialog."""

from ludolog.gui.pages.models.page import ModelsPage
from ludolog.gui.pages.models.settings_dialog import SettingsDialog

__all__ = ["ModelsPage", "SettingsDialog"]
