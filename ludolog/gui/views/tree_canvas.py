"""Draws the open part of a tree, and knows which node is where."""

from collections.abc import Collection
from functools import cache

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent, QPen, QResizeEvent

from ludolog.analysis.phrases import action_name, player_name
from ludolog.game import Decision, Game, History, Node, Outcome
from ludolog.game.drawing import Emphasis, Ink, Play, emphasis_of, tree_shapes
from ludolog.game.layout import FOLD_WIDTH, FONT_SIZE, NODE_HEIGHT, ROW_HEIGHT, Placed, TreeLayout, lay_out
from ludolog.gui import theme
from ludolog.gui.views.camera import Camera
from ludolog.gui.views.marks import Marks
from ludolog.gui.views.painting import BADGE_SIZE, color, paint_badge, paint_selection, paint_shapes, sized

_SMALLEST_ZOOM_WITH_TEXT = 0.35
_SMALLEST_ZOOM_WITH_NAMES = 0.75
_SHORT_NAME = 4


class TreeCanvas(Camera):
    key_wanted = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.tree: TreeLayout | None = None
        self._shown: tuple[Game, Collection[History], Play | None] | None = None
        self._width_with_names = 0.0
        self._by_initials = False
        self._last_width = 0
        self.emphasis = Emphasis()
        self.counts: dict[Node, int] | None = None
        self.marks = Marks()
        self._above_warnings: set[History] = set()
        self.selected: History | None = None

    def copy(self) -> None:
        self.key_wanted.emit("Ctrl+C")

    def paste(self) -> None:
        self.key_wanted.emit("Ctrl+V")

    def set_marks(self, marks: Marks) -> None:
        self.marks = marks
        warned = (history for history in marks.notes if marks.badge(history) == "warning")
        self._above_warnings = {history[:depth] for history in warned for depth in range(len(history))}
        self.viewport().update()

    def show_tree(self, game: Game, opened: Collection[History], play: Play | None) -> None:
        self._shown = (game, opened, play)
        names = tuple(map(player_name, game.players))
        self.tree = self._lay_out(Game(names, game.root), opened)
        self._width_with_names = self.tree.width
        if self.untouched:
            self._by_initials = self._too_narrow_for_names()
        if self._by_initials:
            self.tree = self._lay_out(Game(_initials(names), game.root), opened)
        self.emphasis = emphasis_of(self.tree, play)
        self.set_picture_size(self.tree.width, self.tree.height)

    def clear(self) -> None:
        self.tree = self._shown = None

    def _lay_out(self, game: Game, opened: Collection[History]) -> TreeLayout:
        metrics = QFontMetricsF(sized(self.font(), FONT_SIZE, bold=True))
        return lay_out(game, cache(metrics.horizontalAdvance), opened, cache(action_name))

    def _too_narrow_for_names(self) -> bool:
        return self._width_with_names * _SMALLEST_ZOOM_WITH_NAMES > self.maximumViewportSize().width()

    def placed(self, history: History | None) -> Placed | None:
        return None if self.tree is None or history is None else self.tree.nodes.get(history)

    def node_at(self, point: QPointF) -> Placed | None:
        """The node at a point of the picture. Its action's label and its fold mark count as part of it."""
        x, y = point.x(), point.y()
        for placed in self.tree.nodes.values() if self.tree else ():
            right = (
                placed.x
                + placed.width
                + (FOLD_WIDTH if placed.folded else BADGE_SIZE * (not placed.children))
            )
            if abs(y - placed.y) <= ROW_HEIGHT / 2 - 2 and placed.label_x <= x <= right:
                return placed
        return None

    def shown_for(self, history: History) -> Placed | None:
        """The node itself, or the folded node that hides it."""
        placed = self.placed(())
        for index in history:
            if placed is None or index >= len(placed.children):
                return placed if placed and placed.folded else None
            placed = placed.children[index]
        return placed

    def resizeEvent(self, event: QResizeEvent) -> None:
        # A scroll bar that comes or goes is a resize too, and must not change the names under the pointer.
        widened_or_narrowed, self._last_width = self.width() != self._last_width, self.width()
        if self._shown and widened_or_narrowed and self._by_initials != self._too_narrow_for_names():
            self._by_initials = not self._by_initials
            self.show_tree(*self._shown)
        super().resizeEvent(event)
        self.settle()

    def settle(self) -> None:
        """Until the user moves the picture, keep the selection in view, or else the root."""
        root = self.placed(())
        if root and self.untouched:
            self.pin(QPointF(0, root.y), QPointF(0, self.viewport().height() / 2))
            if selected := self.placed(self.selected):
                self.reveal(selected)

    def reveal(self, placed: Placed) -> None:
        reach = FOLD_WIDTH if placed.folded else ROW_HEIGHT
        self.bring_into_view(
            box_of(placed).adjusted(placed.label_x - placed.x, -ROW_HEIGHT, reach, ROW_HEIGHT)
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), color("base"))
            if self.tree is None:
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(self.transform())
            seen = self.visible_area()
            lit = filter(None, map(self.shown_for, self.marks.highlighted))
            fills: dict[History, Ink] = {placed.history: "highlight" for placed in lit}
            area = (seen.left(), seen.top(), seen.right(), seen.bottom())
            shapes = tree_shapes(self.tree, self.emphasis, counts=self.counts, fills=fills, area=area)
            paint_shapes(painter, shapes, self.font(), text=self.zoom >= _SMALLEST_ZOOM_WITH_TEXT)
            self._paint_marks(painter, self.tree, seen, fills)
            self._paint_selection(painter, self.tree)

    def _paint_marks(
        self, painter: QPainter, tree: TreeLayout, seen: QRectF, lit: Collection[History]
    ) -> None:
        top, bottom = seen.top() - ROW_HEIGHT, seen.bottom() + ROW_HEIGHT
        for history, placed in tree.nodes.items():
            if not top <= placed.y <= bottom:
                continue
            if history in lit:
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.setPen(QPen(QColor(theme.colors().warning), 1.8, Qt.PenStyle.DashLine))
                painter.drawRoundedRect(box_of(placed), _radius(placed), _radius(placed))
            if placed.folded and history in self._above_warnings:
                paint_badge(painter, box_of(placed).topLeft(), "warning")
            elif kind := self.marks.badge(history):
                paint_badge(painter, QPointF(placed.x + placed.width + BADGE_SIZE - 1, placed.y), kind)

    def _paint_selection(self, painter: QPainter, tree: TreeLayout) -> None:
        """A ring round the selected node, and a dotted one round the rest of its information set."""
        selected = None if self.selected is None else self.shown_for(self.selected)
        if selected is None:
            return
        for placed in tree.nodes.values():
            if placed is selected:
                ring = box_of(placed).adjusted(-3, -3, 3, 3)
                paint_selection(painter, ring, _radius(placed) + 3, focused=self.hasFocus())
            elif look_alike(placed.node, selected.node):
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.setPen(QPen(QColor(theme.colors().accent), 1.8, Qt.PenStyle.DotLine))
                radius = _radius(placed) + 3
                painter.drawRoundedRect(box_of(placed).adjusted(-3, -3, 3, 3), radius, radius)


def box_of(placed: Placed) -> QRectF:
    return QRectF(placed.x, placed.y - NODE_HEIGHT / 2, placed.width, NODE_HEIGHT)


def look_alike(first: Node, second: Node) -> bool:
    if not isinstance(first, Decision) or not isinstance(second, Decision) or first.information_set is None:
        return False
    return (first.player, first.information_set) == (second.player, second.information_set)


def _radius(placed: Placed) -> float:
    return 5 if isinstance(placed.node, Outcome) else NODE_HEIGHT / 2


def _initials(names: tuple[str, ...]) -> tuple[str, ...]:
    """For a narrow pane. The names stay if they are short anyway, or if initials would be alike."""
    initials = tuple("".join(word[0].upper() for word in name.split()[:3]) for name in names)
    worth_it = max(map(len, names)) > _SHORT_NAME and len(set(initials)) == len(names)
    return initials if worth_it else names
