"""Choosing and managing models. Importing this package is cheap: the page and the dialog load on first use.

    picker = BackendPicker(context.backends, primary=True)   # the window's own choice, kept warm
    name = picker.model_name()                               # on the window's thread
    backend = context.backends.open(name, cancel=cancel, on_event=listener)   # in a Job

`ModelsPage(context)` is a page. `SettingsDialog(context, parent)` saves when it is accepted.
"""

from typing import TYPE_CHECKING

from ludolog.gui.models.consent import with_downloads_agreed
from ludolog.gui.models.picker import BackendPicker
from ludolog.gui.models.pool import BackendPool

if TYPE_CHECKING:
    from ludolog.gui.models.page import ModelsPage
    from ludolog.gui.models.settings_dialog import SettingsDialog

__all__ = ["BackendPicker", "BackendPool", "ModelsPage", "SettingsDialog", "with_downloads_agreed"]


def __getattr__(name: str) -> object:
    from importlib import import_module

    modules = {"ModelsPage": "page", "SettingsDialog": "settings_dialog"}
    if name not in modules:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{modules[name]}"), name)
