"""Checks the program, and compares its game with the story, as the user types."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from ludolog.errors import LudologError
from ludolog.game import Game
from ludolog.gui.documents.document import Document
from ludolog.gui.jobs import Job
from ludolog.gui.pages.edit.origins import editable
from ludolog.gui.views.tree import count_leaves
from ludolog.solver import ProgramCheck, Solver
from ludolog.tasks import CancelToken, Event, Notice, Progress

if TYPE_CHECKING:
    from ludolog.storycheck import StoryCheck

_PROGRAM_PAUSE_MS = 40
_STORY_PAUSE_MS = 60
_WORTH_STOPPING_SECONDS = 0.3
"""Stopping a check restarts Prolog, which costs more than waiting for a short one to end."""


class Checker(QObject):
    """`check` and `story` are never of an earlier text: each is None until its result has come."""

    changed = Signal()
    checked = Signal(object)
    noticed = Signal(str)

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
        return not self._comparable() or self.story is not None or bool(self.story_failure)

    def when_checked(self, callback: Callable[[ProgramCheck], object]) -> None:
        """Call back with the check of the present program: now, or when it comes."""
        if self.check:
            callback(self.check)
        elif not self.failure:
            self._waiting.append(callback)

    def check_again(self) -> None:
        self.check, self.story, self.failure, self.story_failure = None, None, "", ""
        self._comparing.abandon()
        self._program_pause.start()
        self.changed.emit()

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
        self._program_pause.stop()
        self._start_check()

    def _start_check(self) -> None:
        busy_for = time.monotonic() - self._started_at
        if self._checking.running and (not self._warm or busy_for < _WORTH_STOPPING_SECONDS):
            self._program_pause.start()
            return
        program = self._document.program.text()
        self._started_at = time.monotonic()
        self._checking.start(
            lambda cancel, _: _prepared(self._solver.check(program, cancel=cancel)),
            on_done=self._accept,
            on_error=self._fail,
        )

    def _accept(self, check: ProgramCheck) -> None:
        self._warm = True
        if check.program != self._document.program.text():
            return
        self._program_pause.stop()
        self.check = check
        self._start_comparison()
        self.checked.emit(check)
        self.changed.emit()
        # A callback may edit the program, and then the rest wait for the check of that.
        while self._waiting and self.check:
            self._waiting.pop(0)(check)

    def _fail(self, error: LudologError) -> None:
        if not self._program_pause.isActive():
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
        story, game = self._document.story.text(), self.game
        if game is None or not self._comparable():
            return

        def accept(result: StoryCheck) -> None:
            self.story = result
            self.changed.emit()

        def fail(error: LudologError) -> None:
            self.story_failure = str(error)
            self.changed.emit()

        self._story_pause.stop()
        self._comparing.start(lambda cancel, _: _compare(story, game, cancel), on_done=accept, on_error=fail)

    def _pass_on(self, event: Event) -> None:
        if isinstance(event, Notice | Progress):
            self.noticed.emit(event.message)


def _prepared(check: ProgramCheck) -> ProgramCheck:
    """Work out, off the window's thread, what the views will ask of a large game. All of it is cached."""
    if check.game and check.game.outcome_count:
        count_leaves(check.game)
        editable(check)
    return check


def _compare(story: str, game: Game, cancel: CancelToken) -> StoryCheck:
    from ludolog.storycheck import check_story

    return check_story(story, game, cancel=cancel)
