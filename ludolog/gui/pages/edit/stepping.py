"""A play by hand: pick a legal move, and see what then holds. It also helps with a game that is broken."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QListWidgetItem, QStackedWidget, QWidget

from ludolog.analysis.phrases import listed, move_phrase, payoff_phrase, player_name, sentence
from ludolog.errors import Cancelled, LudologError
from ludolog.gui import theme
from ludolog.gui.jobs import Job
from ludolog.gui.pages.edit.origins import history_after
from ludolog.gui.pages.edit.panes import text_list
from ludolog.gui.state.context import AppContext
from ludolog.gui.widgets.basic import EmptyState, button, label, set_role, tooltip
from ludolog.solver import LegalMove, ProgramCheck, Situation

_MAX_LISTED = 300


class StepView(QStackedWidget):
    moved = Signal(object)
    """The `History` that the play has reached in the game, if the program is playable."""

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.played: list[LegalMove] = []
        self.situation: Situation | None = None
        self._context, self._job = context, Job(self)
        self._check: ProgramCheck | None = None
        self.so_far, self.state = label(wrap=True), label(role="heading", wrap=True)
        self.moves, self.facts = text_list("Legal moves"), text_list("Facts that hold")
        self.facts.setFont(theme.monospace())
        self.back, self.restart = button("Back", self.take_back), button("Start again", self.start_again)
        self.moves.itemClicked.connect(lambda item: self.play(self.moves.row(item)))
        self.moves.installEventFilter(self)
        theme.signals().changed.connect(self._ask)

        buttons = QHBoxLayout()
        buttons.addWidget(self.back)
        buttons.addWidget(self.restart)
        buttons.addStretch()
        self._board = QWidget()
        grid = QGridLayout(self._board)
        grid.addWidget(self.so_far, 0, 0, 1, 2)
        grid.addWidget(self.state, 1, 0, 1, 2)
        for column, lines in enumerate((self.moves, self.facts)):
            grid.addWidget(label(lines.accessibleName(), "muted"), 2, column)
            grid.addWidget(lines, 3, column)
        grid.addLayout(buttons, 4, 0, 1, 2)
        self.empty = EmptyState("Nothing to play yet", "Once the program loads, make its moves here by hand.")
        self.addWidget(self.empty)
        self.addWidget(self._board)
        self.setFocusProxy(self.moves)

    def set_check(self, check: ProgramCheck | None) -> None:
        """The moves so far are kept if the new program allows them."""
        self._check = check if check and check.loads and check.program.strip() else None
        self.setCurrentWidget(self._board if self._check else self.empty)
        self._ask()

    def play(self, row: int) -> None:
        if self.situation and 0 <= row < len(self.situation.legal):
            self._go_to([*self.played, self.situation.legal[row]])

    def take_back(self) -> None:
        self._go_to(self.played[:-1])

    def start_again(self) -> None:
        self._go_to([])

    def shut_down(self) -> None:
        self._job.shut_down()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._ask()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
                self.play(self.moves.currentRow())
                return True
            if event.key() == Qt.Key.Key_Backspace:
                self.take_back()
                return True
        return False

    def _go_to(self, played: list[LegalMove]) -> None:
        self.played = played
        self._ask()
        if self._check and self._check.game:
            self.moved.emit(history_after(self._check, played))

    def _ask(self) -> None:
        self.situation = None
        if self._check is None or not self.isVisible():
            return
        solver, program = self._context.solver, self._check.program
        terms = [move.term for move in self.played]
        # Not cancelled: that would restart Prolog, and a situation takes milliseconds.
        self._job.start(lambda *_: solver.situation(program, terms), on_done=self._show, on_error=self._fail)

    def _show(self, situation: Situation) -> None:
        self.situation = situation
        self._show_moves_so_far()
        self.state.setText(_state_in_words(situation))
        set_role(self.state, "heading" if situation.final or situation.legal else "error")
        players = self._check.game.players if self._check and self._check.game else ()
        for move in situation.legal[:_MAX_LISTED]:
            item = QListWidgetItem(sentence(_phrase(move)).rstrip("."), self.moves)
            item.setToolTip(tooltip(move.term))
            if move.player in players:
                item.setForeground(QColor(theme.colors().player(players.index(move.player))))
        self.facts.addItems(situation.fluents[:_MAX_LISTED])

    def _fail(self, error: LudologError) -> None:
        if not isinstance(error, Cancelled):
            self._show_moves_so_far()
            self.state.setText(str(error))
            set_role(self.state, "error")

    def _show_moves_so_far(self) -> None:
        phrases = [_phrase(move) for move in self.played[-12:]]
        earlier = "… " * (len(self.played) > len(phrases))
        self.so_far.setText(
            earlier + sentence(", then ".join(phrases)) if phrases else "Nobody has moved yet."
        )
        self.back.setEnabled(bool(self.played))
        self.restart.setEnabled(bool(self.played))
        self.moves.clear()
        self.facts.clear()


def _phrase(move: LegalMove) -> str:
    return f"chance picks {move.action}" if move.chance else move_phrase(move.player, move.action)


def _state_in_words(situation: Situation) -> str:
    if situation.final and situation.payoffs:
        players, payoffs = zip(*situation.payoffs, strict=True)
        return f"The play is over: {payoff_phrase(players, payoffs)}."
    if situation.final:
        return "The play is over, but nobody has a payoff."
    movers = list(
        dict.fromkeys("chance" if move.chance else player_name(move.player) for move in situation.legal)
    )
    if not movers:
        return "A dead end: the play is not over, yet no move is legal."
    return f"Pick a move for {listed(movers, 'or')}."
