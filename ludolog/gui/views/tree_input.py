"""Turns keys and clicks on a tree into what the user wants done."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
)
from PySide6.QtWidgets import QLineEdit, QToolTip

from ludolog.game import History, Outcome
from ludolog.game.layout import Placed
from ludolog.gui.views.camera import ZOOM_STEP
from ludolog.gui.views.tree_canvas import TreeCanvas, box_of
from ludolog.gui.widgets.basic import tooltip

_Key = Qt.Key
_ZOOM_KEYS = {_Key.Key_Plus: ZOOM_STEP, _Key.Key_Equal: ZOOM_STEP, _Key.Key_Minus: 1 / ZOOM_STEP}
_ARROWS = (_Key.Key_Left, _Key.Key_Right, _Key.Key_Up, _Key.Key_Down)


class TreeInput(QObject):
    """Each signal carries a `History`."""

    picked = Signal(object)
    fold_wanted = Signal(object, bool)
    open_all_wanted = Signal(object)
    edit_wanted = Signal(object)
    typed = Signal(object, str)
    next_wanted = Signal(object, int)
    """Tab was pressed in the editor: go this many outcomes on from that one."""
    menu_wanted = Signal(QPoint)

    def __init__(self, canvas: TreeCanvas, describe: Callable[[Placed], str]) -> None:
        super().__init__(canvas)
        self._canvas, self._describe = canvas, describe
        self._editing: History | None = None
        self.editor = QLineEdit(canvas.viewport(), alignment=Qt.AlignmentFlag.AlignCenter)
        self.editor.setAccessibleName("Payoffs, one for each player")
        self.editor.hide()
        self.editor.editingFinished.connect(self._finish_editing)
        canvas.clicked.connect(self._click)
        canvas.moved.connect(self._place_editor)
        for watched in (canvas, canvas.viewport(), self.editor):
            watched.installEventFilter(self)

    def start_editing(self, history: History) -> None:
        placed = self._canvas.placed(history)
        if placed and isinstance(placed.node, Outcome):
            self._editing = history
            self.editor.setText(self._canvas.marks.to_edit(history, placed.node.payoffs))
            self.editor.selectAll()
            self._place_editor()
            self.editor.show()
            self.editor.setFocus()

    def stop_editing(self) -> None:
        self._editing = None
        if self.editor.hasFocus():
            self._canvas.setFocus()
        self.editor.hide()

    def announce(self, words: str) -> None:
        self._canvas.setAccessibleDescription(words)
        if QAccessible.isActive():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self._canvas, words))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QKeyEvent) and watched is self.editor:
            return self._editor_key(event)
        if isinstance(event, QKeyEvent) and kind == QEvent.Type.KeyPress:
            return self._key(event)
        if (
            isinstance(event, QHelpEvent)
            and kind == QEvent.Type.ToolTip
            and watched is self._canvas.viewport()
        ):
            placed = self._canvas.node_at(self._canvas.to_picture(QPointF(event.pos())))
            QToolTip.showText(
                event.globalPos(), tooltip(self._describe(placed)) if placed else "", self._canvas
            )
            return True
        if isinstance(event, QContextMenuEvent) and watched is not self.editor:
            self._want_menu(event)
            return True
        if isinstance(event, QMouseEvent) and kind == QEvent.Type.MouseButtonDblClick:
            return watched is self._canvas.viewport() and self._double_click(event)
        if kind in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self._canvas.viewport().update()
        return False

    def _editor_key(self, event: QKeyEvent) -> bool:
        step = {_Key.Key_Tab: 1, _Key.Key_Backtab: -1}.get(_Key(event.key()))
        if step and event.type() == QEvent.Type.KeyPress and (history := self._editing) is not None:
            self._finish_editing()
            self.next_wanted.emit(history, step)
            return True
        if event.key() not in (_Key.Key_Escape, _Key.Key_Return, _Key.Key_Enter):
            return False
        event.accept()  # as a ShortcutOverride, this keeps the window's own Escape from taking the key
        if event.type() == QEvent.Type.KeyPress:
            (self.stop_editing if event.key() == _Key.Key_Escape else self._finish_editing)()
        return True

    def _key(self, event: QKeyEvent) -> bool:
        key, canvas = _Key(event.key()), self._canvas
        current = None if canvas.selected is None else canvas.shown_for(canvas.selected)
        if self._editing is not None or canvas.tree is None:
            return False
        starts_number = len(event.text()) == 1 and event.text() in "0123456789-(."
        if current and starts_number and current.history in canvas.marks.editable:
            self.start_editing(current.history)
            self.editor.setText(event.text())
        elif key in _ZOOM_KEYS:
            canvas.zoom_by(_ZOOM_KEYS[key])
        elif key == _Key.Key_0:
            canvas.fit()
        elif key == _Key.Key_Home or (key in _ARROWS and current is None):
            self.picked.emit(())
        elif key == _Key.Key_Asterisk:
            self.open_all_wanted.emit(current.history if current else ())
        elif current and key in _ARROWS:
            self._step(current, key, list(canvas.tree.nodes.values()))
        elif current and key in (_Key.Key_Space, _Key.Key_Return, _Key.Key_Enter):
            self._activate(current)
        else:
            return False
        return True

    def _step(self, current: Placed, key: Qt.Key, shown: list[Placed]) -> None:
        """Left and right go along the play. Up and down stay in the column, or among the outcomes."""
        if key == _Key.Key_Left:
            self.picked.emit(current.history[:-1])
        elif key == _Key.Key_Right:
            if not isinstance(current.node, Outcome):
                self.picked.emit((*current.history, 0))
        else:
            direction = 1 if key == _Key.Key_Down else -1
            peers = [
                other
                for other in shown
                if (other.y - current.y) * direction > 0
                and (len(other.history) == len(current.history) or not (other.children or current.children))
            ]
            if peers:
                self.picked.emit(min(peers, key=lambda other: abs(other.y - current.y)).history)

    def _activate(self, placed: Placed) -> None:
        if isinstance(placed.node, Outcome):
            self.edit_wanted.emit(placed.history)
        else:
            self.fold_wanted.emit(placed.history, placed.folded)

    def _click(self, point: QPointF) -> None:
        placed = self._canvas.node_at(point)
        if placed is None:
            return
        self.picked.emit(placed.history)
        if placed.folded and point.x() > placed.x + placed.width:
            self.fold_wanted.emit(placed.history, True)

    def _want_menu(self, event: QContextMenuEvent) -> None:
        canvas, port = self._canvas, self._canvas.viewport()
        point, selected = event.globalPos(), canvas.placed(canvas.selected)
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            if placed := canvas.node_at(canvas.to_picture(QPointF(port.mapFromGlobal(point)))):
                self.picked.emit(placed.history)
        elif selected:
            point = port.mapToGlobal(canvas.transform().map(box_of(selected).center()).toPoint())
        self.menu_wanted.emit(point)

    def _double_click(self, event: QMouseEvent) -> bool:
        """Does nothing if the first click scrolled another node under the pointer."""
        placed = self._canvas.node_at(self._canvas.to_picture(event.position()))
        selected = self._canvas.placed(self._canvas.selected)
        if placed and selected in (placed, None):
            self._activate(placed)
        return True

    def _place_editor(self) -> None:
        if placed := self._canvas.placed(self._editing):
            area = self._canvas.transform().mapRect(box_of(placed)).toRect().adjusted(-5, -5, 5, 5)
            width = max(area.width(), 110)
            x = max(0, min(area.left(), self._canvas.viewport().width() - width))
            self.editor.setGeometry(x, area.top(), width, max(area.height(), self.editor.sizeHint().height()))

    def _finish_editing(self) -> None:
        history = self._editing
        if history is not None:
            self.stop_editing()
            self.typed.emit(history, self.editor.text())
