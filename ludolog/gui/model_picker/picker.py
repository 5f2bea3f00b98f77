"""The drop-down lists of models and of methods."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QInputDialog

from ludolog.formalize import METHODS
from ludolog.gui.model_picker.pool import BackendPool, short_name
from ludolog.gui.widgets.controls import DropDown

_OTHER = ""


def method_picker() -> DropDown:
    picker = DropDown("Method")
    picker.setSizeAdjustPolicy(DropDown.SizeAdjustPolicy.AdjustToContents)
    for name, about in METHODS.items():
        picker.add_explained(name, name, about)
    return picker


class BackendPicker(DropDown):
    """The `primary` picker is the window's own choice, which the pool remembers and keeps warm.

    Any other starts on that choice and is then independent. `extras` are (name, caption) pairs that come
    first and are not models, such as an exact solver.
    """

    picked = Signal(str)

    def __init__(
        self,
        pool: BackendPool,
        *,
        primary: bool = False,
        extras: Sequence[tuple[str, str]] = (),
    ) -> None:
        super().__init__("Model", letters=17)
        self._pool, self._primary, self._extras = pool, primary, extras
        self._name = pool.current
        self._follows_pool = True
        self._fill()
        self.currentIndexChanged.connect(self._index_changed)
        self.activated.connect(self._activated)
        pool.choices_changed.connect(self._fill)
        pool.current_changed.connect(self._follow)

    def model_name(self) -> str:
        """What to pass to `BackendPool.open`."""
        return self._name

    def set_model_name(self, name: str) -> None:
        """Any name that `open_backend` takes, listed or not."""
        self._follows_pool = self._primary
        self._show(name)
        if self._primary:
            self._pool.select(name)

    def _show(self, name: str) -> None:
        changed, self._name = name != self._name, name
        self._fill()
        if changed:
            self.picked.emit(name)

    def _follow(self, name: str) -> None:
        if self._follows_pool:
            self._show(name)

    def _fill(self) -> None:
        rows = [(name, text, "") for name, text in self._extras]
        for choice in self._pool.choices:
            rows.append((choice.name, choice.name + " (download)" * choice.needs_download, choice.detail))
        if all(name != self._name for name, _, _ in rows):
            rows.append((self._name, short_name(self._name), self._name))
        rows.append((_OTHER, "Other model…", "A litellm name, or the path of a .gguf file"))
        blocked = self.blockSignals(True)
        self.clear()
        for name, text, detail in rows:
            self.add_explained(text, name, detail)
        self.setCurrentIndex(self.findData(self._name))
        self.blockSignals(blocked)
        self.setToolTip(self.currentData(Qt.ItemDataRole.ToolTipRole))

    def _index_changed(self, index: int) -> None:
        if name := self.itemData(index):
            self.set_model_name(name)

    def _activated(self, index: int) -> None:
        if self.itemData(index) != _OTHER:
            return
        self._fill()
        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Other model")
        dialog.setLabelText("A litellm name such as ollama/qwen3, or the path of a .gguf file:")
        dialog.textValueSelected.connect(self._typed)
        dialog.open()

    def _typed(self, text: str) -> None:
        self.set_model_name(text.strip() or self._name)
