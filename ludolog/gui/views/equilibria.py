"""The Equilibria view: the current game, solved in the background and put into its own words."""

import time
from dataclasses import replace

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedLayout, QVBoxLayout, QWidget

from ludolog.analysis import NashEquilibrium, solve
from ludolog.analysis.report import Section, SectionEntry
from ludolog.errors import Cancelled, LudologError
from ludolog.game import Game
from ludolog.gui.jobs import Job
from ludolog.gui.views.sections import SectionBrowser
from ludolog.gui.views.sweep_form import SweepForm
from ludolog.gui.widgets.basic import EmptyState
from ludolog.tasks import CancelToken

_QUIET_MS = 120
"""Most games solve sooner than this, and then the text changes without a flash of "Solving"."""
_WORK_SECONDS = 0.0005


class _Yielding(CancelToken):
    """A token whose `check` also hands the interpreter over, so that the window never queues behind it."""

    def __init__(self, token: CancelToken) -> None:
        super().__init__()
        self._token = token
        self._rested = time.perf_counter()

    def check(self) -> None:
        if time.perf_counter() - self._rested > _WORK_SECONDS:
            time.sleep(_WORK_SECONDS / 10)
            self._rested = time.perf_counter()
        self._token.check()


def _analyse(game: Game, cancel: CancelToken) -> tuple[Section, ...]:
    from ludolog.analysis.syllabus import work_out
    from ludolog.analysis.syllabus.report import syllabus_sections

    found = work_out(solve(game, cancel=cancel), repeated=len(game.players) > 1, cancel=cancel)
    if found.repetition and not found.repetition.punishments:  # nobody asked, so there is nothing to explain
        found = replace(found, repetition=None)
    return syllabus_sections(found, cancel=cancel)


class EquilibriaView(QWidget):
    """Give it a game with `set_game`, and its text with `set_program`. It solves only while on show."""

    outcomes_selected = Signal(object)
    """The histories of the outcomes behind a result that the user picked."""
    solved = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._game: Game | None = None
        self._pending = False
        self._sections: tuple[Section, ...] = ()
        self.picked: NashEquilibrium | None = None
        """The equilibrium that the user last clicked."""
        self._job = Job(self)
        self._slow = QTimer(self, singleShot=True, interval=_QUIET_MS)

        self.empty = EmptyState("No game to solve", "Formalize a story, or mend the program's errors.")
        self.busy = EmptyState("Solving…", "You can go on editing meanwhile.", ("Stop", self._job.cancel))
        self.stopped = EmptyState("", "", ("Solve again", self._solve))
        self.browser = SectionBrowser()
        self.browser.setAccessibleName("Equilibria and analysis of the game")
        self.sweep = SweepForm()
        self._stack = QStackedLayout()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(self._stack, 1)
        column.addWidget(self.sweep)
        for page in (self.empty, self.busy, self.stopped, self.browser):
            self._stack.addWidget(page)
        self.setFocusProxy(self.browser)

        self._slow.timeout.connect(self._show_busy)
        self.browser.entry_picked.connect(self._pick)
        self.sweep.changed.connect(self._show_sweep)

    def set_program(self, program: str) -> None:
        self.sweep.set_program(program)

    def set_game(self, game: Game | None) -> None:
        if game is self._game:
            return
        self._game, self._pending, self._sections = game, game is not None, ()
        self.picked = None
        if game is None:
            self.set_program("")
        self._slow.stop()
        if game is not None and self.isVisible():
            self._solve()
        else:
            self._job.cancel()
            self.browser.set_sections(())
            self._stack.setCurrentWidget(self.browser if game else self.empty)

    def shut_down(self) -> None:
        self._slow.stop()
        self._job.shut_down()
        self.sweep.shut_down()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._pending:
            self._solve()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if self._job.running and self._game is not None:
            self._pending = True
            self._job.cancel()

    def _solve(self) -> None:
        game = self._game
        if game is None:
            return
        self._pending = False
        self._slow.start()
        self._job.start(
            lambda cancel, _: _analyse(game, _Yielding(cancel)),
            on_done=lambda found: self._show(game, found),
            on_error=lambda error: self._fail(game, error),
        )

    def _show_busy(self) -> None:
        self._stack.setCurrentWidget(self.busy)

    def _show(self, game: Game, found: tuple[Section, ...]) -> None:
        if game is self._game:
            self._slow.stop()
            self._sections, self._pending = found, False
            self._render()
            self._stack.setCurrentWidget(self.browser)
            self.solved.emit()

    def _fail(self, game: Game, error: LudologError) -> None:
        if game is self._game:
            self._slow.stop()
            if isinstance(error, Cancelled):
                self.stopped.set_text("Stopped", "The game was not solved.")
            else:
                self.stopped.set_text("The game could not be solved", str(error))
            self._stack.setCurrentWidget(self.stopped)

    def _pick(self, entry: SectionEntry) -> None:
        if self._sections:  # or else the text is of a game that has just been replaced
            self.picked = entry.equilibrium
            self.outcomes_selected.emit(entry.outcomes)

    def _render(self) -> None:
        self.browser.set_sections((*self.sweep.sections, *self._sections))

    def _show_sweep(self) -> None:
        if self._sections:
            self._render()
        if self.sweep.sections:
            self.browser.verticalScrollBar().setValue(0)
