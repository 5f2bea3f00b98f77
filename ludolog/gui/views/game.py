"""One view for any game: a matrix where the game is one simultaneous stage, and a tree otherwise."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QStackedLayout, QWidget

from ludolog.game import Decision, Game, History, Node, Outcome
from ludolog.gui.views.base import OutcomeView
from ludolog.gui.views.matrix import MatrixView
from ludolog.gui.views.tree import TreeView

if TYPE_CHECKING:
    from ludolog.analysis import GameSolution


class GameView(OutcomeView):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.matrix, self.tree = MatrixView(), TreeView()
        self.current: OutcomeView = self.matrix
        self._stack = QStackedLayout(self)
        for view in (self.matrix, self.tree):
            self._stack.addWidget(view)
            view.outcome_selected.connect(self._pass_selection)
            view.payoffs_edited.connect(self.payoffs_edited)
            view.edit_refused.connect(self.edit_refused)

    def set_placeholder(self, title: str, advice: str = "") -> None:
        self.matrix.set_placeholder(title, advice)

    def set_solution(self, solution: GameSolution | None) -> None:
        self.current.set_solution(solution)

    def shut_down(self) -> None:
        self.matrix.shut_down()

    def _game_changed(self) -> None:
        as_tree = self.game is not None and not looks_simultaneous(self.game)
        self.current, other = (self.tree, self.matrix) if as_tree else (self.matrix, self.tree)
        other.set_game(None)
        self.current.set_game(self.game)
        self._stack.setCurrentWidget(self.current)
        self.setFocusProxy(self.current)

    def _marks_changed(self) -> None:
        self.current.marks = self.marks
        self.current._marks_changed()

    def _selection_changed(self) -> None:
        self.current.select(self.selected)

    def _pass_selection(self, history: History) -> None:
        self.selected = history
        self.outcome_selected.emit(history)


def looks_simultaneous(game: Game) -> bool:
    """Like `as_matrix(game) is not None`, but it follows one branch only, so it is quick at any size."""
    level: tuple[Node, ...] = (game.root,)
    movers, branched = set(), False
    for _ in game.players:
        first = level[0]
        if not isinstance(first, Decision) or (branched and first.information_set is None):
            return False
        if not all(isinstance(n, Decision) and n.information_set == first.information_set for n in level):
            return False
        movers.add(first.player)
        level, branched = first.children, branched or len(first.children) > 1
    return len(movers) == len(game.players) and all(isinstance(node, Outcome) for node in level)
