"""Checks the program, and compares its game with the story, as the user types."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from ludolog.diagnostics import Diagnostic, Span
from ludolog.errors import LudologError
from ludolog.game import Game
from ludolog.gui.documents.document import Document
from ludolog.gui.jobs import Job
from ludolog.gui.views.tree import count_leaves
from ludolog.services.check import compare_with_story
from ludolog.solver import ProgramCheck, Solver
from ludolog.solver.limits import FULL_SIZE, QUICK_SIZE, GameSize
from ludolog.tasks import Event, Notice, Progress

if TYPE_CHECKING:
    from ludolog.storycheck import StoryCheck

_PROGRAM_PAUSE_MS = 40
_STORY_PAUSE_MS = 60
_WORTH_STOPPING_SECONDS = 0.3
"""Stopping a check restarts Prolog, which costs more than waiting for a short one to end."""
_WORTH_SHOWING_SECONDS = 0.5
_GOING_ON = (
    "The game is too large to play out while you type.",
    "Ludolog is going on with it in the background. Queries work meanwhile.",
)
_STOPPED = "You stopped the game from being played out.", "Check again (F5) starts over. Queries still work."


class Checker(QObject):
    """`check` and `story` are never of an earlier text: each is None until its result has come.

    A game past the quick limit is first reported as too large, and then played out to the full limit.
    """

    changed = Signal()
    checked = Signal(object)
    noticed = Signal(str)
    progressed = Signal(object)
    """The `Progress` of a long check, and None once it has ended."""

    def __init__(self, document: Document, solver: Solver | None = None) -> None:
        super().__init__(document)
        self.check: ProgramCheck | None = None
        self.story: StoryCheck | None = None
        self.failure = ""
        """Why the solver gave no answer at all, such as that SWI-Prolog could not be fetched."""
        self.story_failure = ""
        self._document = document
        self._solver = solver or Solver(on_event=self._pass_on)
        self._checking, self._comparing = Job(self), Job(self)
        self._started_at = 0.0
        self._warm = False
        self.going_on = False
        """`check` only says that the game is past the quick limit; the full one is under way."""
        self._waiting: list[Callable[[ProgramCheck], object]] = []
        self._program_pause = QTimer(self, singleShot=True, interval=_PROGRAM_PAUSE_MS)
        self._story_pause = QTimer(self, singleShot=True, interval=_STORY_PAUSE_MS)
        self._program_pause.timeout.connect(self._start_check)
        self._story_pause.timeout.connect(self._start_comparison)
        document.program.edited.connect(self.check_again)
        document.story.edited.connect(self._story_edited)
        document.loaded.connect(self._check_at_once)

    @property
    def game(self) -> Game | None:
        return self.check.game if self.check else None

    @property
    def solver_pid(self) -> int | None:
        return self._solver.pid

    @property
    def settled(self) -> bool:
        """Whether all that will be said of the present texts has been said."""
        if self.check is None:
            return bool(self.failure)
        if self.going_on:
            return False
        return not self._comparable() or self.story is not None or bool(self.story_failure)

    def when_checked(self, callback: Callable[[ProgramCheck], object]) -> None:
        """Call back with the check of the present program: now, or when it comes."""
        if self.check and not self.going_on:
            callback(self.check)
        elif not self.failure:
            self._waiting.append(callback)

    def check_again(self) -> None:
        self.check, self.story, self.failure, self.story_failure = None, None, "", ""
        self.going_on = False
        self._comparing.abandon()
        self._program_pause.start()
        self.changed.emit()

    def check_now(self) -> None:
        """Without the pause that waits for more typing."""
        self._program_pause.stop()
        self._start_check()

    def stop(self) -> None:
        """End a long check. What was found before the game proved too large is kept."""
        if self._checking.running:
            self._checking.abandon()
            self.progressed.emit(None)
            self.going_on = False
            self._publish(
                _unfinished(self.check or ProgramCheck(self._document.program.text(), ()), *_STOPPED)
            )

    def shut_down(self) -> None:
        self._program_pause.stop()
        self._story_pause.stop()
        self._checking.cancel()
        self._solver.close()
        self._checking.shut_down()
        self._comparing.shut_down()

    def _check_at_once(self) -> None:
        self._waiting.clear()
        self.check_again()
        self.check_now()

    def _start_check(self) -> None:
        busy_for = time.monotonic() - self._started_at
        if self._checking.running and (not self._warm or busy_for < _WORTH_STOPPING_SECONDS):
            self._program_pause.start()
            return
        self._started_at = time.monotonic()
        self._play_out(QUICK_SIZE)

    def _play_out(self, size: GameSize) -> None:
        program, check = self._document.program.text(), self._solver.check
        self._checking.start(
            lambda cancel, listener: _prepared(check(program, size=size, cancel=cancel, on_event=listener)),
            on_done=lambda found: self._accept(found, size),
            on_error=self._fail,
            on_event=self._report,
        )

    def _report(self, event: Event) -> None:
        self._warm = True
        if self.going_on or time.monotonic() - self._started_at > _WORTH_SHOWING_SECONDS:
            self.progressed.emit(event)

    def _accept(self, check: ProgramCheck, size: GameSize) -> None:
        self._warm = True
        self.progressed.emit(None)
        if check.program != self._document.program.text():
            return
        self.going_on = size is QUICK_SIZE and any(error.code == "too-large" for error in check.errors)
        if self.going_on:
            self._play_out(FULL_SIZE)
            self.progressed.emit(Progress("Playing the game out"))
            check = _unfinished(check, *_GOING_ON)
        self._publish(check)

    def _publish(self, check: ProgramCheck) -> None:
        self._program_pause.stop()
        self.check = check
        self._start_comparison()
        self.checked.emit(check)
        self.changed.emit()
        # A callback may edit the program, and then the rest wait for the check of that.
        while self._waiting and self.check and not self.going_on:
            self._waiting.pop(0)(check)

    def _fail(self, error: LudologError) -> None:
        self.progressed.emit(None)
        if not self._program_pause.isActive():
            self.check, self.going_on = None, False
            self.failure = str(error)
            self._waiting.clear()
            self.changed.emit()

    def _comparable(self) -> bool:
        return self.game is not None and bool(self._document.story.text().strip())

    def _story_edited(self) -> None:
        self.story, self.story_failure = None, ""
        self._comparing.abandon()
        self._story_pause.start()
        self.changed.emit()

    def _start_comparison(self) -> None:
        story, check = self._document.story.text(), self.check
        if check is None or not self._comparable():
            return

        def accept(result: StoryCheck | None) -> None:
            self.story = result
            self.changed.emit()

        def fail(error: LudologError) -> None:
            self.story_failure = str(error)
            self.changed.emit()

        self._story_pause.stop()
        self._comparing.start(
            lambda cancel, _: compare_with_story(check, story, cancel=cancel), on_done=accept, on_error=fail
        )

    def _pass_on(self, event: Event) -> None:
        if isinstance(event, Notice | Progress):
            self.noticed.emit(event.message)


def _prepared(check: ProgramCheck) -> ProgramCheck:
    """Work out, off the window's thread, what the views will ask of a large game. All of it is cached."""
    if check.game and check.game.outcome_count:
        count_leaves(check.game)
    return check


def _unfinished(check: ProgramCheck, message: str, hint: str) -> ProgramCheck:
    others = (found for found in check.diagnostics if found.code != "too-large")
    return replace(check, diagnostics=(*others, Diagnostic("error", "too-large", Span(0, 0), message, hint)))
