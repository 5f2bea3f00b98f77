"""A run as it happens: the transcript and the person's seat, beside the game or the offers."""

from collections.abc import Sequence
from functools import cached_property

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QSplitter, QStackedWidget, QVBoxLayout, QWidget

from ludolog.agents.deal.belief import BeliefChanged
from ludolog.agents.person import YourTurn
from ludolog.agents.transcript import Entry, GameSet
from ludolog.evaluate.arena.plan import people_in
from ludolog.game import Game, History
from ludolog.gui.pages.arena.deal_board import DealBoard
from ludolog.gui.pages.arena.seat import SeatPanel
from ludolog.gui.pages.arena.transcript import TranscriptView
from ludolog.gui.views import GameView
from ludolog.gui.widgets.basic import EmptyState, label
from ludolog.runs.trials import TrialEvent


class _Boards(QStackedWidget):
    """A splitter asks for these sizes many times in each layout, and the views are slow to work them out."""

    def sizeHint(self) -> QSize:
        return QSize(420, 400)

    def minimumSizeHint(self) -> QSize:
        return QSize(320, 320)


class LiveView(QSplitter):
    def __init__(self) -> None:
        super().__init__()
        self.transcript, self.seat = TranscriptView(), SeatPanel()
        self.game_view = GameView()
        self.working = QCheckBox("Show working")
        self.working.setChecked(True)
        self.working.toggled.connect(self.transcript.show_working)
        self._talk = QStackedWidget()
        advice = "Choose a game and who plays it, then press Start.\nTo play yourself, give a seat to “Me”."
        self._talk.addWidget(EmptyState("Nothing has been played yet", advice))
        self._talk.addWidget(self.transcript)
        heading = QHBoxLayout()
        heading.addWidget(label("Transcript", "heading"), 1)
        heading.addWidget(self.working)
        left = QWidget()
        column = QVBoxLayout(left)
        column.setContentsMargins(0, 0, 4, 0)
        column.addLayout(heading)
        column.addWidget(self._talk, 1)
        column.addWidget(self.seat)
        self._boards = _Boards()
        self._boards.addWidget(self.game_view)
        self.addWidget(left)
        self.addWidget(self._boards)
        self.setChildrenCollapsible(False)
        self.setContentsMargins(0, 8, 0, 0)
        self.setSizes([540, 420])

    @cached_property
    def deal_board(self) -> DealBoard:
        board = DealBoard()
        self._boards.addWidget(board)
        return board

    def show_game(self, game: Game | None, title: str = "", advice: str = "") -> None:
        """With no game, `title` and `advice` say why."""
        self.game_view.set_placeholder(title, advice)
        if game is not self.game_view.game:
            self.game_view.set_game(game)
        self._boards.setCurrentWidget(self.game_view)

    def show_deal(self) -> None:
        self._boards.setCurrentWidget(self.deal_board)

    def begin(self) -> None:
        self.transcript.reset()
        self.game_view.set_highlighted(())
        self._talk.setCurrentWidget(self.transcript)

    def hear(self, events: Sequence[TrialEvent]) -> None:
        """With a person seated, nothing that is private to another seat gets past here."""
        entries: list[Entry] = []
        game, outcome = self.game_view.game, None
        for wrapped in events:
            event, people = wrapped.event, people_in(wrapped.trial)
            if isinstance(event, Entry) and event.visible_to(people):
                entries.append(event)
                if wrapped.trial.settings["kind"] == "deal":
                    self.deal_board.hear(event)
                elif event.kind == "result" and event.data:
                    outcome = event.data
            elif isinstance(event, BeliefChanged) and not people:
                self.deal_board.believe(event)
            elif isinstance(event, GameSet):
                game, outcome = event.game, outcome if event.game is game else None
            elif isinstance(event, YourTurn):
                self.seat.ask(event)
        self.transcript.add(entries)
        self._mark(game, outcome)

    def shut_down(self) -> None:
        self.game_view.shut_down()

    def _mark(self, game: Game | None, outcome: History | None) -> None:
        if game is not self.game_view.game:
            self.show_game(game)
        if outcome:
            self.game_view.set_highlighted([outcome])
