"""The frame that the pages with a run share: settings on the left, results on the right."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QSplitter, QVBoxLayout, QWidget

_SIDEBAR_WIDTH = 330


def lay_out_with_sidebar(page: QWidget, settings: QWidget, actions: QWidget, results: QWidget) -> None:
    """The actions stay in view under the settings."""
    sidebar = stacked(settings, actions, stretched=settings)
    splitter = QSplitter(page)  # at once: each change of parent restyles all that is inside
    splitter.setChildrenCollapsible(False)
    splitter.setHandleWidth(12)
    splitter.addWidget(sidebar)
    splitter.addWidget(results)
    splitter.setStretchFactor(1, 1)
    splitter.setSizes([_SIDEBAR_WIDTH, 3 * _SIDEBAR_WIDTH])
    layout = QHBoxLayout(page)
    layout.setContentsMargins(10, 8, 10, 8)
    layout.addWidget(splitter)


def scrolling(settings: QWidget) -> QScrollArea:
    """For a window that is too low. Tab goes straight to the controls inside."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(settings)
    return area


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
