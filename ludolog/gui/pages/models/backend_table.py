"""The list of servers and hosted models."""

from collections.abc import Sequence

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from ludolog.backends.sampling import describe_sampling
from ludolog.gui.widgets.basic import tooltip
from ludolog.settings import SamplingOptions, SavedBackend, Settings


class BackendTable(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.backends: Sequence[SavedBackend] = ()
        self.setAccessibleName("Servers and hosted models")
        self.setHeaderLabels(("Name", "Model", "Address", "Sampling"))
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAlternatingRowColors(True)
        self.setAllColumnsShowFocus(True)
        for column, letters in enumerate((34, 40, 36)):
            self.setColumnWidth(column, letters * self.fontMetrics().averageCharWidth())

    def selected(self) -> SavedBackend | None:
        items = self.selectedItems()
        return self.backends[self.indexOfTopLevelItem(items[0])] if items else None

    def show_backends(self, settings: Settings, unsaved: Sequence[str], current: str) -> None:
        """`unsaved` are litellm names that the window offers or uses."""
        chosen, blocked = self.selected(), self.blockSignals(True)
        self.clear()
        others = {name: SavedBackend(name, name) for name in unsaved}
        self.backends = list((others | {saved.name: saved for saved in settings.backends}).values())
        for saved in self.backends:
            in_use = saved.name == current
            sampling = describe_sampling(settings.sampling.get(saved.name, SamplingOptions()))
            texts = [saved.name + "  (in use)" * in_use, saved.model, saved.api_base or "", sampling]
            item = QTreeWidgetItem(texts)
            item.setSizeHint(0, QSize(0, self.fontMetrics().height() + 14))
            for column, text in enumerate(texts):
                item.setToolTip(column, tooltip(text))
            font = self.font()
            font.setBold(in_use)
            item.setFont(0, font)
            self.addTopLevelItem(item)
            if chosen and saved.name == chosen.name:
                self.setCurrentItem(item)
        self.blockSignals(blocked)
