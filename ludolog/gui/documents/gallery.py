"""Picks one of the example games."""

from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from ludolog.files import ProjectFile, list_examples, load_example
from ludolog.gui.code_editor import TextEditor
from ludolog.gui.widgets.basic import label
from ludolog.gui.widgets.controls import dialog_buttons


class GalleryDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Examples")
        self.resize(780, 580)
        self._examples = {example.name: example for example in list_examples()}
        self._chosen = list_examples()[0]
        self.list = QTreeWidget()
        self.list.setHeaderHidden(True)
        self.list.setFrameShape(QTreeWidget.Shape.NoFrame)
        self.list.setRootIsDecorated(False)
        self.list.setItemsExpandable(False)
        self.list.setAccessibleName("Examples")
        self._title, self._summary = label(role="title"), label(role="muted", wrap=True)
        self.story = TextEditor("The example's story")
        self.story.setReadOnly(True)
        buttons = dialog_buttons(self, "Open")

        layout = QGridLayout(self)
        layout.setHorizontalSpacing(14)
        layout.addWidget(self.list, 0, 0, 3, 1)
        for row, widget in enumerate((self._title, self._summary, self.story)):
            layout.addWidget(widget, row, 1)
        layout.addWidget(buttons, 3, 0, 1, 2)
        layout.setColumnStretch(0, 2)
        layout.setColumnStretch(1, 3)

        self.list.currentItemChanged.connect(self._preview)
        self.list.itemDoubleClicked.connect(self.accept)
        self._fill()

    def project(self) -> ProjectFile:
        return load_example(self._chosen.name)

    def _fill(self) -> None:
        self.list.ensurePolished()  # or its rows are measured without the theme's padding
        items = []
        for group, examples in groupby(self._examples.values(), key=lambda example: example.group):
            heading = QTreeWidgetItem(self.list, [group])
            for example in examples:
                items.append(QTreeWidgetItem(heading, [example.title]))
                items[-1].setData(0, Qt.ItemDataRole.UserRole, example.name)
            heading.setFlags(Qt.ItemFlag.ItemIsEnabled)
            font = heading.font(0)
            font.setBold(True)
            heading.setFont(0, font)
        self.list.expandAll()
        self.list.setCurrentItem(items[0])

    def _preview(self, item: QTreeWidgetItem, previous: QTreeWidgetItem | None) -> None:
        if first := item.child(0):  # the arrow keys pass over a heading
            above = self.list.itemAbove(item)
            self.list.setCurrentItem(above if above and previous is first else first)
            return
        self._chosen = self._examples[item.data(0, Qt.ItemDataRole.UserRole)]
        self._title.setText(self._chosen.title)
        self._summary.setText(self._chosen.summary)
        self.story.set_text(self.project().story)
