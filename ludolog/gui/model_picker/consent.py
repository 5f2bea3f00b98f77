"""No run starts a download of gigabytes without asking."""

from collections.abc import Callable, Collection

from PySide6.QtWidgets import QMessageBox, QWidget

from ludolog.gui.model_picker.pool import BackendPool
from ludolog.gui.widgets.basic import message_box, set_role

_OTHERWISE = "Or cancel and pick another. The Models page has smaller ones, and takes keys for hosted ones."


def with_downloads_agreed(
    parent: QWidget, pool: BackendPool, models: Collection[str], start: Callable[[], object]
) -> None:
    """Call `start` at once if `models` are all here, and otherwise when the user has agreed to their size."""
    missing = [choice for choice in pool.choices if choice.needs_download and choice.name in models]
    if not missing:
        start()
        return
    lines = [f"{choice.name} has to be downloaded first. {choice.detail}." for choice in missing]
    box = message_box(parent, "Download a model", "\n\n".join([*lines, _OTHERWISE]))
    box.setIcon(QMessageBox.Icon.Question)
    box.addButton(QMessageBox.StandardButton.Cancel)
    agree = box.addButton("Download and go on", QMessageBox.ButtonRole.AcceptRole)
    set_role(agree, "primary")
    box.setDefaultButton(agree)
    box.accepted.connect(start)
    box.finished.connect(box.deleteLater)
    box.open()
