"""The game read back in English, one outcome to a line."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget

from ludolog.analysis import ReadbackLine, read_back
from ludolog.game import Game, History
from ludolog.gui.jobs import Job
from ludolog.gui.pages.edit.panes import text_list
from ludolog.gui.widgets.basic import EmptyState


class WordsView(QStackedWidget):
    outcome_selected = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._game: Game | None = None
        self._lines: tuple[ReadbackLine, ...] = ()
        self._selected: History | None = None
        self._job = Job(self)
        self.empty = EmptyState("No game to read back", "It is told here in English once it is playable.")
        self.list = text_list("The game in words")
        self.list.currentRowChanged.connect(self._pick)
        self.addWidget(self.empty)
        self.addWidget(self.list)
        self.setFocusProxy(self.list)

    def set_game(self, game: Game | None) -> None:
        self._game, self._lines = game, ()
        if game and self.isVisible():
            self._job.start(
                lambda *_: read_back(game),
                on_done=lambda lines: self._show(lines if game is self._game else ()),
                on_error=lambda error: self._show(()),
            )
        else:
            self._show(())

    def select(self, history: History | None) -> None:
        self._selected = history
        rows = (row for row, line in enumerate(self._lines) if line.history == history is not None)
        blocked = self.list.blockSignals(True)
        self.list.setCurrentRow(next(rows, -1))
        self.list.blockSignals(blocked)

    def shut_down(self) -> None:
        self._job.shut_down()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not self._lines:
            self.set_game(self._game)

    def _show(self, lines: tuple[ReadbackLine, ...]) -> None:
        self._lines = ()
        self.list.clear()
        self.list.addItems([line.text for line in lines])
        self._lines = lines
        self.setCurrentWidget(self.list if self._game else self.empty)
        self.select(self._selected)

    def _pick(self, row: int) -> None:
        if 0 <= row < len(self._lines) and (history := self._lines[row].history) is not None:
            self.outcome_selected.emit(history)
