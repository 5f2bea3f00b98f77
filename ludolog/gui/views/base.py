"""What the matrix and the tree have in common."""

from __future__ import annotations

import html
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLabel, QStackedLayout, QVBoxLayout, QWidget

from ludolog.analysis.phrases import player_name
from ludolog.errors import InputError
from ludolog.game import Game, History, Outcome, Payoffs
from ludolog.game.layout import shortened
from ludolog.gui import theme
from ludolog.gui.views.marks import (
    BADGE_MEANINGS,
    BADGES,
    READ_ONLY,
    Marks,
    Note,
    parse_payoffs,
    payoffs_as_typed,
)
from ludolog.gui.views.painting import badge_color
from ludolog.gui.widgets.basic import EmptyState, label

if TYPE_CHECKING:
    from ludolog.analysis import GameSolution

_PLAYERS_IN_LEGEND = 6


class OutcomeView(QWidget):
    """Shows a game, and never changes it: an edit is a signal, and the owner sets the game that results."""

    outcome_selected = Signal(object)
    """The user picked this `History`."""
    payoffs_edited = Signal(object, object)
    """The user typed these `Payoffs` for this `History`."""
    edit_refused = Signal(str)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.game: Game | None = None
        self.selected: History | None = None
        self.marks = Marks()

    def set_game(self, game: Game | None) -> None:
        """Keeps the selection and the place in view where it can. Marks and the solution are dropped."""
        self.game, self.marks = game, Marks()
        if self.selected is not None and not (game and leads_somewhere(game, self.selected)):
            self.selected = None
        self._game_changed()

    def set_highlighted(self, histories: Iterable[History]) -> None:
        self.marks.highlighted = frozenset(histories)
        self._marks_changed()

    def set_notes(self, notes: Mapping[History, Sequence[Note]]) -> None:
        self.marks.notes = dict(notes)
        self._marks_changed()

    def set_editable(
        self, histories: Iterable[History], written: Callable[[History], Payoffs] | None = None
    ) -> None:
        self.marks.written = written
        self.marks.editable, self.marks.takes_edits = frozenset(histories), True
        self._marks_changed()

    def select(self, history: History | None) -> None:
        """Select and bring into view, with no signal. A tree also takes the history of an inner node."""
        valid = history is not None and self.game is not None and leads_somewhere(self.game, history)
        self.selected = history if valid else None
        self._selection_changed()

    def set_solution(self, solution: GameSolution | None) -> None:
        """Gives a tree its subgame-perfect path. A matrix finds its best responses itself."""

    def set_placeholder(self, title: str, advice: str = "") -> None:
        """What to say while there is no game."""
        raise NotImplementedError

    def shut_down(self) -> None:
        """Stop any work on a large game."""

    def _game_changed(self) -> None:
        raise NotImplementedError

    def _marks_changed(self) -> None:
        raise NotImplementedError

    def _selection_changed(self) -> None:
        raise NotImplementedError


class DrawnView(OutcomeView):
    """A picture above a legend, or a few words in their place."""

    formulas_typed = Signal(object, str)
    """The user typed this for this `History`, and it is not plain numbers in the place of plain numbers."""
    menu_wanted = Signal(QPoint)
    key_wanted = Signal(str)
    """The window's Copy or Paste has come here, as "Ctrl+C" or "Ctrl+V"."""

    def __init__(self, parent: QWidget | None) -> None:
        super().__init__(parent)
        self._placeholder = ("No game to show", "The game appears here once the program is playable.")
        self.empty = EmptyState(*self._placeholder)
        self.problem = label(role="error", wrap=True)
        self.problem.setContentsMargins(10, 0, 10, 0)
        self.problem.hide()
        self.legend = QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self.legend.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.legend.setContentsMargins(8, 2, 8, 6)
        self.legend.setProperty("role", "muted")
        self._page = QWidget()
        self._column = QVBoxLayout(self._page)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(2)
        self._column.addWidget(self.problem)
        self._column.addWidget(self.legend)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self._page)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        theme.signals().changed.connect(self._update_legend)

    def set_placeholder(self, title: str, advice: str = "") -> None:
        self._placeholder = (title, advice)
        if self.game is None:
            self.empty.set_text(title, advice)

    def _show_words(self, title: str, advice: str) -> None:
        self.empty.set_text(title, advice)
        self._pages.setCurrentWidget(self.empty)

    def _show_picture(self) -> None:
        self.problem.hide()
        self._update_legend()
        self._pages.setCurrentWidget(self._page)

    def _legend_entries(self) -> list[str]:
        """Rich text for the marks that this view has on show."""
        raise NotImplementedError

    def _update_legend(self) -> None:
        if self.game is None:
            return
        colors = theme.colors()
        players = [player_name(name) for name in self.game.players[:_PLAYERS_IN_LEGEND]]
        names = [colored(shortened(name, 16), colors.player(index)) for index, name in enumerate(players)]
        order = "Payoffs: " + ", ".join(names) + ", …" * (len(self.game.players) > len(players))
        badges = [
            f"{colored(BADGES[kind], badge_color(kind))}&nbsp;{BADGE_MEANINGS[kind].replace(' ', '&nbsp;')}"
            for kind in self.marks.badges_in_use()
        ]
        self.legend.setText(" &nbsp; &nbsp; ".join([order, *self._legend_entries(), *badges]))

    def _picked(self, history: History) -> None:
        """The user moved to a node."""
        self.selected = history
        self.problem.hide()
        if self.game and isinstance(self.game.node_at(history), Outcome):
            self.outcome_selected.emit(history)

    def _typed(self, history: History, text: str) -> None:
        node = self.game.node_at(history) if self.game and history in self.marks.editable else None
        if self.game is None or not isinstance(node, Outcome):
            return
        try:
            payoffs = parse_payoffs(text, self.game.players)
        except InputError as error:
            if self.marks.written is None:
                self.refuse(f"Not changed. {error}")
                return
            payoffs = None
        self.problem.hide()
        if payoffs is None or self.marks.to_edit(history, node.payoffs) != payoffs_as_typed(node.payoffs):
            self.formulas_typed.emit(history, text)
        elif payoffs != node.payoffs:
            self.payoffs_edited.emit(history, payoffs)

    def _refuse_read_only(self) -> None:
        """A page that takes no edits at all has nothing to explain."""
        if self.marks.takes_edits:
            self.refuse(READ_ONLY)

    def refuse(self, reason: str) -> None:
        self.problem.setText(reason)
        self.problem.show()
        self.edit_refused.emit(reason)


def colored(text: str, color: str) -> str:
    return f'<b style="color: {color}">{html.escape(text)}</b>'


def leads_somewhere(game: Game, history: History) -> bool:
    try:
        game.node_at(history)
    except IndexError:
        return False
    return True
