"""Has the picked model turn a sentence into edits, and shows the difference before anything changes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QHBoxLayout, QWidget

from ludolog.errors import Cancelled, LudologError
from ludolog.gui.documents.document import Document
from ludolog.gui.jobs import Job
from ludolog.gui.model_picker import with_downloads_agreed
from ludolog.gui.pages.edit.checker import Checker
from ludolog.gui.pages.edit.fixes import Mender
from ludolog.gui.state.context import AppContext
from ludolog.gui.widgets.basic import Banner, button
from ludolog.gui.widgets.controls import text_field
from ludolog.solver import ProgramCheck
from ludolog.tasks import CancelToken, Event, Listener, Notice, Progress

if TYPE_CHECKING:
    from ludolog.formalize.revise import RevisedProgram


class WordsField(QWidget):
    """`banner` says why nothing was changed. Its owner places it."""

    def __init__(self, context: AppContext, document: Document, checker: Checker, mender: Mender) -> None:
        super().__init__()
        self._context, self._document, self._checker, self._mender = context, document, checker, mender
        self._job, self.banner = Job(self), Banner()
        self.field = text_field("Change in words", "Or say it in words: “add a third player”")
        self.field.setToolTip("Press Enter, and the model picked above proposes the change.")
        self.stop = button("Stop", self._job.cancel)
        self.stop.hide()
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.field, 1)
        row.addWidget(self.stop)
        self.field.returnPressed.connect(self._ask)
        self._job.running_changed.connect(self.field.setReadOnly)
        self._job.running_changed.connect(self.stop.setVisible)
        document.loaded.connect(self._forget)

    def shut_down(self) -> None:
        self._job.shut_down()

    def _forget(self) -> None:
        self._job.abandon()
        self.banner.hide()

    def _ask(self) -> None:
        if self.field.text().strip() and not self._job.running:
            pool = self._context.backends
            with_downloads_agreed(self, pool, [pool.current], lambda: self._checker.when_checked(self._start))

    def _start(self, check: ProgramCheck) -> None:
        words, story = self.field.text(), self._document.story.text()
        pool, solver = self._context.backends, self._context.solver
        name = pool.current

        def work(cancel: CancelToken, listener: Listener) -> RevisedProgram:
            from ludolog.formalize.history import recorded
            from ludolog.formalize.revise import revise

            with recorded(pool.open(name, cancel=cancel, on_event=listener), listener) as backend:
                listener(Progress("Asking the model…"))
                return revise(check, words, backend, solver, story=story, cancel=cancel, on_event=listener)

        self.banner.hide()
        self._job.start(work, on_done=self._propose, on_error=self._fail, on_event=self._hear)

    def _hear(self, event: Event) -> None:
        if isinstance(event, Notice | Progress):
            self._context.show_status(event.message)

    def _propose(self, revised: RevisedProgram) -> None:
        from ludolog.formalize.revise.method import apply_calls

        if revised.patch is None:
            self.banner.say(f"Not changed. {revised.refusal}", "warning")
            return
        # The edits are made again, in the program as it is now: it may have been changed meanwhile.
        self._mender.change(
            " ".join(revised.steps),
            lambda solver, check, cancel: apply_calls(check, revised.calls, solver, cancel)[0],
            lambda _: self.field.clear(),
            ask_first=True,
        )

    def _fail(self, error: LudologError) -> None:
        if isinstance(error, Cancelled):
            self._context.show_status("Stopped. The program is unchanged.")
        else:
            self.banner.say(f"{error} The program is unchanged.", "error")
