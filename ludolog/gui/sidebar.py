"""The frame that the Compare and Benchmark pages share: settings on the left, results on the right."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QSplitter, QVBoxLayout, QWidget

_SIDEBAR_WIDTH = 320


def lay_out_with_sidebar(page: QWidget, settings: QWidget, actions: QWidget, results: QWidget) -> None:
    """The settings scroll where the window is small; the actions under them stay in view."""
    scroll = QScrollArea()
    scroll.setWidgetResizable(True)
    scroll.setFrameShape(QFrame.Shape.NoFrame)
    scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    scroll.setWidget(settings)
    sidebar = QWidget()
    column = QVBoxLayout(sidebar)
    column.setContentsMargins(0, 0, 0, 0)
    column.addWidget(scroll, 1)
    column.addWidget(actions)
    splitter = QSplitter()
    splitter.setChildrenCollapsible(False)
    splitter.setHandleWidth(12)
    splitter.addWidget(sidebar)
    splitter.addWidget(results)
    splitter.setStretchFactor(1, 1)
    splitter.setSizes([_SIDEBAR_WIDTH, 3 * _SIDEBAR_WIDTH])
    layout = QHBoxLayout(page)
    layout.setContentsMargins(10, 8, 10, 8)
    layout.addWidget(splitter)


def stacked(*widgets: QWidget, stretched: QWidget | None = None) -> QWidget:
    """The widgets one above the other. Spare height goes to `stretched`, or else to the bottom."""
    box = QWidget()
    column = QVBoxLayout(box)
    column.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        column.addWidget(widget, int(widget is stretched))
    if stretched is None:
        column.addStretch()
    return box


def side_by_side(*widgets: QWidget, stretched: QWidget | None = None) -> QWidget:
    box = QWidget()
    row = QHBoxLayout(box)
    row.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        row.addWidget(widget, int(widget is stretched))
    return box
