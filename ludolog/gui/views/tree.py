"""The game as a tree that can be zoomed, dragged, folded and walked with the arrow keys."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from ludolog.analysis.phrases import player_name
from ludolog.files.pictures import play_of
from ludolog.game import Chance, Game, History, Node, Outcome
from ludolog.game.layout import Placed, first_levels, leaf_counts
from ludolog.gui import theme
from ludolog.gui.views.base import DrawnView, colored
from ludolog.gui.views.camera import ZOOM_STEP
from ludolog.gui.views.marks import moves_in_words, payoffs_as_typed, payoffs_in_words
from ludolog.gui.views.tree_canvas import TreeCanvas, box_of
from ludolog.gui.views.tree_input import TreeInput
from ludolog.gui.widgets.controls import DropDown, tool_button

if TYPE_CHECKING:
    from ludolog.analysis import GameSolution, NashEquilibrium

_OPEN_AT_FIRST = 80
_OPEN_AT_ONCE = 400
_COUNTING_STEPS = 20_000
_EQUILIBRIA_LISTED = 50
_HIGHLIGHTS_OPENED = 20


def count_leaves(game: Game) -> dict[Node, int] | None:
    """The result is remembered, so a job that calls this first spares the window the wait."""
    return leaf_counts(game.root, _COUNTING_STEPS)


class TreeView(DrawnView):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.canvas = TreeCanvas()
        self.canvas.setAccessibleName("Game tree")
        self.opened: set[History] = set()
        self._shape: object = None
        self._equilibria: tuple[NashEquilibrium, ...] = ()
        self.equilibrium_box = DropDown("Subgame-perfect equilibrium to show")
        self.equilibrium_box.hide()
        self.equilibrium_box.activated.connect(self._redraw)
        self._column.insertLayout(0, self._toolbar())
        self._column.insertWidget(1, self.canvas, 1)
        self.input = TreeInput(self.canvas, self.describe)
        self.input.picked.connect(self._pick)
        self.input.fold_wanted.connect(self.set_open)
        self.input.open_all_wanted.connect(self.open_below)
        self.input.edit_wanted.connect(self._edit)
        self.input.typed.connect(self._typed, Qt.ConnectionType.QueuedConnection)
        self.input.next_wanted.connect(self._edit_next)
        self.input.menu_wanted.connect(self.menu_wanted)
        self.canvas.key_wanted.connect(self.key_wanted)
        self.setFocusProxy(self.canvas)
        self.setAccessibleName("Tree view")

    def _toolbar(self) -> QHBoxLayout:
        bar = QHBoxLayout()
        bar.setContentsMargins(8, 6, 6, 0)
        bar.setSpacing(2)
        bar.addWidget(self.equilibrium_box, 100)
        bar.addStretch(1)
        for text, name, action in (
            ("−", "Zoom out (-)", lambda: self.canvas.zoom_by(1 / ZOOM_STEP)),
            ("+", "Zoom in (+)", lambda: self.canvas.zoom_by(ZOOM_STEP)),
            ("Fit", "Fit the whole tree (0)", self.canvas.fit),
        ):
            tool = tool_button(name, text, action)
            tool.setMinimumSize(26, 24)
            bar.addWidget(tool)
        return bar

    def set_solution(self, solution: GameSolution | None) -> None:
        if solution is not None and solution.game is not self.game:
            return
        self._equilibria = solution.subgame_perfect.equilibria if solution else ()
        box, chosen = self.equilibrium_box, max(self.equilibrium_box.currentIndex(), 0)
        box.clear()
        for number, found in enumerate(self._equilibria[:_EQUILIBRIA_LISTED], 1):
            box.addItem(f"Equilibrium {number} of {len(self._equilibria)}: {payoffs_as_typed(found.payoffs)}")
        box.setCurrentIndex(chosen if chosen < box.count() else 0)
        box.setVisible(box.count() > 1)
        self._redraw()

    def set_highlighted(self, histories: Iterable[History]) -> None:
        super().set_highlighted(histories)
        if 0 < len(self.marks.highlighted) <= _HIGHLIGHTS_OPENED:
            self._open_way_to(self.marks.highlighted)
            self._reveal(min(self.marks.highlighted) if self.selected is None else self.selected)

    def set_open(self, history: History, is_open: bool) -> None:
        """Fold or unfold one node, which stays where it is on the screen."""
        (self.opened.add if is_open else self.opened.discard)(history)
        self._redraw_around(history)

    def open_below(self, history: History) -> None:
        """Unfold as many whole levels below a node as can be drawn quickly."""
        if self.game:
            below = Game(self.game.players, self.game.node_at(history))
            self.opened |= {history + way for way in first_levels(below, _OPEN_AT_ONCE)}
            self._redraw_around(history)

    def edit_selected(self) -> None:
        if self.selected is not None:
            self._edit(self.selected)

    def describe(self, placed: Placed) -> str:
        if self.game is None:
            return ""
        node, lines = placed.node, [moves_in_words(self.game, placed.history) or "The start"]
        if isinstance(node, Outcome):
            lines.append(payoffs_in_words(self.game.players, node.payoffs))
        elif isinstance(node, Chance):
            lines.append("Chance moves.")
        else:
            links = self.canvas.tree.links if self.canvas.tree else ()
            unsure = any(placed in (link.first, link.second) for link in links)
            lines.append(
                player_name(self.game.players[node.player])
                + (" moves, and cannot tell this point from those joined to it." if unsure else " moves.")
            )
        if placed.history in self.canvas.emphasis.reached:
            lines.append("On the subgame-perfect path.")
        if not isinstance(node, Outcome):
            lines.append(f"Double-click or press Space to {'open' if placed.folded else 'fold'}.")
        return "\n".join([*lines, *self.marks.lines(placed.history)])

    def _game_changed(self) -> None:
        game, self._equilibria = self.game, ()
        self.equilibrium_box.hide()
        self.canvas.set_marks(self.marks)
        self.canvas.selected = self.selected
        if game is None:
            self.input.stop_editing()
            self.canvas.clear()
            self._show_words(*self._placeholder)
            return
        self.canvas.counts = count_leaves(game)
        first = first_levels(game, _OPEN_AT_FIRST)
        shape = (game.players, first, self.canvas.counts and self.canvas.counts[game.root])
        if shape != self._shape:  # after an edit of payoffs, the folds and the zoom stay
            self._shape, self.opened = shape, set(first)
            self.input.stop_editing()
            self.canvas.reset()
        self._redraw()
        self.canvas.settle()
        self._show_picture()

    def _marks_changed(self) -> None:
        self.canvas.set_marks(self.marks)
        self._update_legend()

    def _selection_changed(self) -> None:
        self.canvas.selected = self.selected
        if self.selected is not None:
            self._open_way_to([self.selected])
            self._reveal(self.selected)
        self.canvas.viewport().update()

    def _legend_entries(self) -> list[str]:
        colors, entries = theme.colors(), []
        if self._equilibria:
            entries.append(f"{colored('━', colors.success)}&nbsp;subgame&#8209;perfect&nbsp;path")
        if self.canvas.tree and self.canvas.tree.links:
            entries.append(f"{colored('┅', colors.text)}&nbsp;cannot&nbsp;tell&nbsp;apart")
        return entries

    def equilibrium(self) -> NashEquilibrium | None:
        return self._equilibria[max(self.equilibrium_box.currentIndex(), 0)] if self._equilibria else None

    def _redraw(self) -> None:
        if self.game:
            found = self.equilibrium()
            self.canvas.show_tree(self.game, self.opened, play_of(found) if found else None)
            self._update_legend()

    def _redraw_around(self, history: History) -> None:
        self.canvas.touch()
        before = self.canvas.placed(history)
        on_screen = before and self.canvas.transform().map(box_of(before).center())
        self._redraw()
        after = self.canvas.placed(history)
        if after and isinstance(on_screen, QPointF):
            self.canvas.pin(box_of(after).center(), on_screen)
            self.canvas.reveal(after.children[len(after.children) // 2] if after.children else after)

    def _open_way_to(self, histories: Iterable[History]) -> None:
        needed = {history[:depth] for history in histories for depth in range(len(history))}
        if not needed <= self.opened:
            self.opened |= needed
            self._redraw()

    def _reveal(self, history: History) -> None:
        if placed := self.canvas.placed(history):
            self.canvas.reveal(placed)

    def _pick(self, history: History) -> None:
        self.canvas.touch()
        self.select(history)
        if placed := self.canvas.placed(history):
            self.input.announce(self.describe(placed))
        self._picked(history)

    def _edit_next(self, history: History, step: int) -> None:
        outcomes = sorted(self.marks.editable)
        if history in outcomes and 0 <= (index := outcomes.index(history) + step) < len(outcomes):
            self._pick(outcomes[index])
            self._edit(outcomes[index])

    def _edit(self, history: History) -> None:
        if history in self.marks.editable:
            self.input.start_editing(history)
        else:
            self._refuse_read_only()
