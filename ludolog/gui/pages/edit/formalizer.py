"""Runs a model on the story. The program is replaced only at the end, and as one undo step."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from ludolog.errors import BackendError, Cancelled, LudologError
from ludolog.files import Provenance
from ludolog.files.project import SavedAttempt
from ludolog.formalize import AttemptFinished, AttemptStarted, FormalizeResult
from ludolog.formalize.draft import MOST_MISSING, Draft
from ludolog.formalize.writing import emit, missing_payoffs
from ludolog.gui.documents.document import Document
from ludolog.gui.jobs import Job
from ludolog.gui.model_picker import with_downloads_agreed
from ludolog.gui.model_picker.pool import short_name
from ludolog.gui.pages.edit.attempts import MAX_KEPT, answered, finished, started, usage_in_words
from ludolog.gui.pages.edit.checker import Checker
from ludolog.gui.pages.edit.origins import sources_of
from ludolog.gui.pages.edit.program_pane import ProgramPane
from ludolog.gui.pages.edit.question_bar import QuestionBar
from ludolog.gui.pages.edit.second_reading import SecondReader
from ludolog.gui.state.context import AppContext
from ludolog.gui.widgets.basic import Banner, Offer
from ludolog.solver import ProgramCheck
from ludolog.tasks import CancelToken, Event, Listener, Notice, Progress, Text


class Formalizer(QObject):
    changed = Signal()
    """`running`, `refusal` or `doubts` is new."""
    started = Signal()
    attempts_changed = Signal(object)
    settings_wanted = Signal()

    def __init__(
        self, page: QWidget, context: AppContext, document: Document, checker: Checker, pane: ProgramPane
    ) -> None:
        super().__init__(page)
        self.banner, self.questions = Banner(), QuestionBar()
        self.second_reading = SecondReader(page, context, document, checker, self.banner)
        self.tried: list[SavedAttempt] = []
        self.refusal = ""
        """Why the program in the editor is not this story's, after a run that gave none."""
        self._page, self._context, self._document = page, context, document
        self._checker, self._pane = checker, pane
        self._written: tuple[str, Draft | None] = "", None
        self._story = ""
        self._answering = False
        self._cut_off = "", ""
        self._provenance = Provenance()
        self._job = Job(self)
        self._job.running_changed.connect(self._follow_job)
        self.second_reading.changed.connect(self.changed)
        document.program.edited.connect(self._follow_edit)
        document.loaded.connect(self._start_afresh)
        document.attempts_loaded.connect(self._load_attempts)

    @property
    def running(self) -> bool:
        return self._job.running

    @property
    def doubts(self) -> tuple[str, ...]:
        """What the model was unsure of, while the program is still as it wrote it."""
        program, draft = self._written
        if draft is None or program != self._document.program.text():
            return ()
        return (*draft.doubts, *[missing_payoffs(draft)] * bool(draft.missing))

    @property
    def confirmed(self) -> bool:
        """Whether a second reading of the present story gave the present program's game."""
        program, draft = self._written
        now = self._document.story.text(), self._document.program.text()
        return self.second_reading.agrees or bool(draft and draft.confirmed and now == (self._story, program))

    @property
    def cut_off(self) -> str:
        """Why the program is incomplete, while it is still what arrived of a reply that was cut off."""
        program, why = self._cut_off
        return why if program == self._document.program.text() else ""

    def formalize(self, method: str) -> None:
        pool = self._context.backends
        if not self._document.story.text().strip():
            self.banner.say("Write a story first: who plays, what each can do, and what each then gets.")
            self._document.story.setFocus()
        else:
            with_downloads_agreed(self._page, pool, [pool.current], lambda: self._start(method))

    def stop(self) -> None:
        self._job.cancel()
        self.second_reading.stop()

    def take(self, tried: SavedAttempt) -> None:
        if not self.running:
            self._document.rewrite(tried.program, tried.provenance)

    def shut_down(self) -> None:
        self._job.shut_down()
        self.second_reading.shut_down()

    def _start(self, method: str) -> None:
        story, pool, solver = self._document.story.text(), self._context.backends, self._context.solver
        name = pool.current

        def work(cancel: CancelToken, listener: Listener) -> tuple[str, FormalizeResult]:
            from ludolog.formalize.history import recorded
            from ludolog.services.formalize import formalize_story

            with recorded(pool.open(name, cancel=cancel, on_event=listener), listener) as backend:
                listener(Progress("Reading the story…"))
                done = formalize_story(
                    story, backend, solver, method=method, cancel=cancel, on_event=listener
                )
                return done.model, done.result

        self.refusal, self._provenance = "", Provenance(short_name(name), method)
        self._story = story
        self.banner.hide()
        self.questions.end()
        self.started.emit()
        self._job.start(
            work, on_done=lambda done: self._finish(story, *done), on_error=self._fail, on_event=self._hear
        )

    def _hear(self, event: Event) -> None:
        match event:
            case Text(text):
                self._pane.stream_text(text)
            case Progress(message, done, total):
                self._pane.show_progress(message, done, total)
            case Notice(message):
                self.banner.say(message)
            case AttemptStarted(number, limit, messages):
                self._pane.start_stream(f"Attempt {number} of at most {limit}" if limit > 1 else "Working…")
                self._record(started(replace(self._provenance, attempts=number), messages))
            case AttemptFinished(attempt):
                self._record(finished(attempt, self._provenance))

    def _record(self, tried: SavedAttempt) -> None:
        self.tried = [*(old for old in self.tried[-MAX_KEPT:] if old.result != "running"), tried]
        self._document.set_attempts(tuple(kept for kept in self.tried if kept.result != "running"))
        self.attempts_changed.emit(self.tried)

    def _load_attempts(self) -> None:
        self.tried = list(self._document.attempts)
        self.attempts_changed.emit(self.tried)

    def _end_attempt(self, result: str, why: str) -> None:
        if self.tried and self.tried[-1].result == "running":
            self._record(
                answered(replace(self.tried[-1], result=result, findings=why), self._pane.streamed())
            )

    def _finish(self, story: str, model: str, result: FormalizeResult) -> None:
        self._end_attempt("no program", result.refusal or "")
        provenance = _credited(Provenance(short_name(model), result.method, len(result.attempts)))
        self._context.show_status(usage_in_words(result.usage))
        draft = result.draft
        if draft and (result.program or len(draft.missing) <= MOST_MISSING):
            self._write(result.program or emit(draft, result.method), provenance, draft)
            self._interview(story, draft, provenance)
        elif result.program:
            self._write(result.program, provenance, None)
            self._warn_of(result)
        else:
            reasons = [f"{found.message} {found.hint}".strip() for found in result.diagnostics]
            self.refusal = result.refusal or next(iter(reasons), "No reply held a program. See Attempts.")
            self._offer_way_out(story, result.method)
            self.changed.emit()

    def _warn_of(self, result: FormalizeResult) -> None:
        cut_off = [found for found in result.diagnostics if found.code == "cut-off"]
        if cut_off:
            self._cut_off = self._document.program.text(), f"{cut_off[0].message} {cut_off[0].hint}"
            self.banner.say(self.cut_off, "error", ("Undo", self._document.program.undo))
        elif not result.playable:
            message = "No attempt gave a playable game. This is the best one: its errors are under Problems."
            self.banner.say(message, "warning", ("Undo", self._document.program.undo))

    def _offer_way_out(self, story: str, method: str) -> None:
        earlier = "Keep the earlier program" if self._document.program.text().strip() else "Dismiss"

        def ask() -> None:
            self._forget_refusal()
            self._interview(story, None, Provenance())

        offers: list[Offer] = [("Answer questions instead", ask), (earlier, self._forget_refusal)]
        if method in ("guided", "rules"):
            offers.insert(1, ("Try repair (slow)", lambda: self.formalize("repair")))
        self.banner.say(f"No program was written. {self.refusal}", "warning", *offers, closable=False)

    def _interview(self, story: str, draft: Draft | None, provenance: Provenance) -> None:
        from ludolog.formalize.interview import Interview

        def show(answered: Draft) -> None:
            self._answering = True
            self._write(emit(answered, provenance.method), replace(provenance, hand_edited=True), answered)
            self._answering = False

        self.questions.begin(Interview(story, draft), show)

    def _write(self, program: str, provenance: Provenance, draft: Draft | None) -> None:
        self._forget_refusal()
        self._document.rewrite(program, provenance)
        written = self._document.program.text()
        self._written = written, draft
        if draft:
            # The sources are filed under the names that the solver gives, which only its check knows.
            def file_sources(check: ProgramCheck) -> None:
                if check.game and check.program == written == self._document.program.text():
                    self._document.rewrite(
                        written, replace(provenance, sources=sources_of(draft, check.game))
                    )

            self._checker.when_checked(file_sources)
        self.changed.emit()

    def _follow_edit(self) -> None:
        """An answer writes the whole program anew, so a hand edit ends the questions."""
        self._forget_refusal()
        if not self._answering and self._document.program.text() != self._written[0]:
            self.questions.end()

    def _fail(self, error: LudologError) -> None:
        stopped = isinstance(error, Cancelled)
        self._end_attempt("stopped" if stopped else "call failed", str(error))
        if stopped:
            self._context.show_status("Stopped. The program is unchanged.")
        else:
            offers = [("Settings…", self.settings_wanted.emit)] if isinstance(error, BackendError) else []
            self.banner.say(f"{error} The program is unchanged.", "error", *offers)

    def _follow_job(self, running: bool) -> None:
        if running:
            self._pane.start_stream(f"Starting {self._provenance.model}…")
        else:
            self._pane.end_stream()
        self.changed.emit()

    def _forget_refusal(self) -> None:
        if not self.running:
            self.banner.hide()
        if self.refusal:
            self.refusal = ""
            self.changed.emit()

    def _start_afresh(self) -> None:
        """A run's result must not land in another project."""
        if self.running:
            self._job.abandon()
        self.questions.end()
        self._forget_refusal()


def _credited(provenance: Provenance) -> Provenance:
    """What the hand-written reader made is not the model's work."""
    return replace(provenance, model="Ludolog's own rules") if provenance.method == "rules" else provenance
