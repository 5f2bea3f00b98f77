"""The order in which Tab visits a window's controls: as they are read, top to bottom and left to right.

Qt's own order is that of creation, which puts a panel built on first use last, and a focus proxy makes it
skip controls or go round in a circle.
"""

from collections.abc import Iterator
from functools import cmp_to_key

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget


def move_focus(window: QWidget, forward: bool) -> bool:
    """False if the keyboard is on no control that Tab stops at."""
    stops, focused = list(tab_stops(window)), window.focusWidget()
    if focused not in stops:
        return False
    target = stops[(stops.index(focused) + (1 if forward else -1)) % len(stops)]
    target.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
    for area in window.findChildren(QScrollArea):
        if area.isAncestorOf(target):
            area.ensureWidgetVisible(target)
    return True


def tab_stops(widget: QWidget) -> Iterator[QWidget]:
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.focusProxy() is None:
        yield widget
    children = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    usable = (child for child in children if child.isVisible() and child.isEnabled() and not child.isWindow())
    inside = {child: stops for child in usable if (stops := list(tab_stops(child)))}
    for child in sorted(inside, key=cmp_to_key(_reading_order)):
        yield from inside[child]


def _reading_order(first: QWidget, second: QWidget) -> int:
    a, b = first.geometry(), second.geometry()
    same_row = a.top() <= b.bottom() and b.top() <= a.bottom()
    return a.left() - b.left() if same_row else a.top() - b.top()
