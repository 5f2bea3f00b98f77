"""The list of local models."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from ludolog.backends.hardware import fit
from ludolog.backends.model_store.catalog import size_text
from ludolog.backends.model_store.local_models import LocalModel
from ludolog.gui import theme
from ludolog.gui.widgets.basic import tooltip

_COLUMNS = ("Name", "About", "Where", "Size", "Quantization", "Context", "Needs", "In memory")
_NUMBERS = (3, 5, 6)
_ABOUT, _WHERE = 1, 2
_FITS = {"fits": ("Fits", "success"), "tight": ("Tight", "warning"), "too large": ("Too large", "error")}
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class ModelTable(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.models: list[LocalModel] = []
        self._memory, self._current = 0, ""
        self.setAccessibleName("Local models")
        self.setHeaderLabels(_COLUMNS)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAlternatingRowColors(True)
        self.setAllColumnsShowFocus(True)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(_ABOUT, QHeaderView.ResizeMode.Stretch)
        letter = self.fontMetrics().averageCharWidth()
        for column, letters in enumerate((34, 0, 22, 11, 15, 12, 11, 13)):
            if column != _ABOUT:
                self.setColumnWidth(column, letters * letter)
            self.headerItem().setTextAlignment(column, self._alignment(column))
        theme.signals().changed.connect(self._decorate)

    def selected(self) -> LocalModel | None:
        item = self.currentItem()
        return self.models[self.indexOfTopLevelItem(item)] if item else None

    def select(self, name: str) -> None:
        row = next((row for row, model in enumerate(self.models) if model.name == name), 0)
        if item := self.topLevelItem(row):
            self.setCurrentItem(item)

    def show_models(self, models: Sequence[LocalModel], memory: int, current: str, selected: str) -> None:
        blocked = self.blockSignals(True)
        self.clear()
        self.models = sorted(models, key=lambda model: not model.installed)
        self._memory = memory
        for model in self.models:
            facts = [size_text(model.size), model.quantization, f"{model.context:,}", size_text(model.memory)]
            verdict = _FITS[fit(model.memory, memory)][0]
            item = QTreeWidgetItem([model.name, model.summary, model.source, *facts, verdict])
            item.setSizeHint(0, QSize(0, self.fontMetrics().height() + 14))
            item.setToolTip(0, tooltip(str(model.path or model.summary)))
            for column in range(1, len(_COLUMNS)):
                item.setTextAlignment(column, self._alignment(column))
            self.addTopLevelItem(item)
        self.select(selected)
        self.blockSignals(blocked)
        self.mark_current(current)

    def mark_current(self, name: str) -> None:
        self._current = name
        self._decorate()

    @staticmethod
    def _alignment(column: int) -> Qt.AlignmentFlag:
        if column in _NUMBERS:
            return _RIGHT
        return Qt.AlignmentFlag.AlignCenter if column > _WHERE else Qt.AlignmentFlag.AlignVCenter

    def _decorate(self) -> None:
        colors = theme.colors()
        for row, model in enumerate(self.models):
            item = self.topLevelItem(row)
            assert item
            in_use = model.name == self._current and model.installed
            font = self.font()
            font.setBold(in_use)
            item.setFont(0, font)
            item.setText(0, f"{model.name}  (in use)" if in_use else model.name)
            item.setForeground(_ABOUT, QColor(colors.muted))
            item.setForeground(_WHERE, QColor(colors.text if model.installed else colors.muted))
            severity = _FITS[fit(model.memory, self._memory)][1]
            item.setForeground(len(_COLUMNS) - 1, QColor(colors.severity(severity)))
