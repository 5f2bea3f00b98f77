"""The list of models and methods that the Compare and Benchmark pages run."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from ludolog.evaluate.answers import Contender
from ludolog.gui.model_picker import BackendPicker, BackendPool
from ludolog.gui.model_picker.picker import method_picker
from ludolog.gui.widgets.basic import button
from ludolog.gui.widgets.controls import tool_button

MAX_ROWS = 12


class _Row(QWidget):
    def __init__(self, pool: BackendPool) -> None:
        super().__init__()
        self.model, self.method = BackendPicker(pool), method_picker()
        self.model.setMinimumContentsLength(8)
        self.remove = tool_button("Remove this model", "×")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addWidget(self.model, 1)
        layout.addWidget(self.method)
        layout.addWidget(self.remove)


class ContenderList(QWidget):
    def __init__(self, pool: BackendPool, methods: Sequence[str]) -> None:
        """It starts with the window's model, once for each of `methods`."""
        super().__init__()
        self._pool = pool
        self.rows: list[_Row] = []
        self.add_button = button("Add a model", self._add_row)
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(4)
        self._layout.addWidget(self.add_button, 0, Qt.AlignmentFlag.AlignLeft)
        for method in methods:
            self._add_row().method.setCurrentText(method)

    def contenders(self) -> list[Contender]:
        return [Contender(row.model.model_name(), row.method.currentText()) for row in self.rows]

    def set_contenders(self, contenders: Sequence[Contender]) -> None:
        for row in list(self.rows):
            self._remove_row(row)
        for contender in contenders:
            row = self._add_row()
            row.model.set_model_name(contender.model)
            row.method.setCurrentText(contender.method)

    def _add_row(self) -> _Row:
        row = _Row(self._pool)
        row.remove.clicked.connect(lambda: self._remove_row(row))
        self._layout.insertWidget(len(self.rows), row)
        self.rows.append(row)
        self._enable_buttons()
        return row

    def _remove_row(self, row: _Row) -> None:
        self.rows.remove(row)
        row.hide()
        row.deleteLater()
        self._enable_buttons()

    def _enable_buttons(self) -> None:
        self.add_button.setEnabled(len(self.rows) < MAX_ROWS)
        for row in self.rows:
            row.remove.setEnabled(len(self.rows) > 1)
