"""The list of models and methods that the Compare and Benchmark pages run."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QVBoxLayout, QWidget

from ludolog.evaluate.contenders import AUTO, Contender
from ludolog.gui.model_picker import BackendPicker, BackendPool
from ludolog.gui.model_picker.picker import method_picker
from ludolog.gui.widgets.basic import button, label, tooltip
from ludolog.gui.widgets.controls import DropDown, tool_button
from ludolog.gui.widgets.sidebar import side_by_side

MAX_ROWS = 12


def _method_picker(name: str) -> DropDown:
    picker = method_picker()
    picker.setAccessibleName(name)
    about = "One method for all: guided if any model is local or self-hosted, and otherwise repair"
    picker.setItemData(picker.findData(AUTO), tooltip(about), Qt.ItemDataRole.ToolTipRole)
    return picker


class _ContenderRow(QWidget):
    def __init__(self, pool: BackendPool) -> None:
        super().__init__()
        self.model, self.method = BackendPicker(pool), _method_picker("Method for this model")
        self.model.setMinimumContentsLength(8)
        self.remove = tool_button("Remove this model", "×")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addWidget(self.model, 1)
        layout.addWidget(self.method)
        layout.addWidget(self.remove)


class ContenderList(QWidget):
    """It starts with the window's model. Every model has the same method until the user asks otherwise."""

    def __init__(self, pool: BackendPool) -> None:
        super().__init__()
        self._pool = pool
        self.rows: list[_ContenderRow] = []
        self.add_button = button("Add a model", self._add_row)
        self.method = _method_picker("Method for every model")
        self.own_methods = QCheckBox("Choose a method for each model")
        self.own_methods.toggled.connect(self._show_methods)
        caption = label("Method for every model")
        self._shared = side_by_side(caption, self.method, stretched=caption)
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(4)
        self._layout.addWidget(self.add_button, 0, Qt.AlignmentFlag.AlignLeft)
        self._layout.addWidget(self._shared)
        self._layout.addWidget(self.own_methods)
        self._add_row()

    def contenders(self) -> list[Contender]:
        own = self.own_methods.isChecked()
        return [
            Contender(row.model.model_name(), (row.method if own else self.method).currentText())
            for row in self.rows
        ]

    def set_contenders(self, contenders: Sequence[Contender]) -> None:
        for row in list(self.rows):
            self._remove_row(row)
        self.method.setCurrentText(contenders[0].method)
        self.own_methods.setChecked(len({contender.method for contender in contenders}) > 1)
        for contender in contenders:
            row = self._add_row()
            row.model.set_model_name(contender.model)
            row.method.setCurrentText(contender.method)

    def _add_row(self) -> _ContenderRow:
        row = _ContenderRow(self._pool)
        row.remove.clicked.connect(lambda: self._remove_row(row))
        row.method.setCurrentText(self.method.currentText())
        row.method.setVisible(self.own_methods.isChecked())
        self._layout.insertWidget(len(self.rows), row)
        self.rows.append(row)
        self._enable_buttons()
        return row

    def _remove_row(self, row: _ContenderRow) -> None:
        self.rows.remove(row)
        row.hide()
        row.deleteLater()
        self._enable_buttons()

    def _show_methods(self, own: bool) -> None:
        self._shared.setVisible(not own)
        for row in self.rows:
            row.method.setCurrentText(self.method.currentText())
            row.method.setVisible(own)

    def _enable_buttons(self) -> None:
        self.add_button.setEnabled(len(self.rows) < MAX_ROWS)
        for row in self.rows:
            row.remove.setEnabled(len(self.rows) > 1)
