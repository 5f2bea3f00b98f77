"""Runs a model on the story. The program is replaced only at the end, and as one undo step."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from ludolog.errors import BackendError, Cancelled, LudologError
from ludolog.files import Provenance
from ludolog.formalize import AttemptFinished, AttemptStarted, FormalizeResult, formalize
from ludolog.game import History, Outcome, show
from ludolog.gui.documents.document import Document
from ludolog.gui.jobs import Job
from ludolog.gui.model_picker import with_downloads_agreed
from ludolog.gui.model_picker.pool import short_name
from ludolog.gui.pages.edit.attempts import MAX_KEPT, Tried, finished, usage_in_words
from ludolog.gui.pages.edit.checker import Checker
from ludolog.gui.pages.edit.origins import sources_of
from ludolog.gui.pages.edit.program_pane import ProgramPane
from ludolog.gui.state.context import AppContext
from ludolog.gui.widgets.basic import Banner
from ludolog.solver import ProgramCheck
from ludolog.tasks import CancelToken, Event, Listener, Notice, Progress, Text

if TYPE_CHECKING:
    from ludolog.formalize.guided.draft import Draft


class Formalizer(QObject):
    changed = Signal()
    """`running`, `refusal` or `doubts` is new."""
    attempts_changed = Signal(object)
    settings_wanted = Signal()

    def __init__(
        self, page: QWidget, context: AppContext, document: Document, checker: Checker, pane: ProgramPane
    ) -> None:
        super().__init__(page)
        self.banner = Banner()
        self.tried: list[Tried] = []
        self.refusal = ""
        """Why the program in the editor is not this story's, after a run that gave none."""
        self._page, self._context, self._document = page, context, document
        self._checker, self._pane = checker, pane
        self._doubts: tuple[str, tuple[str, ...]] = "", ()
        self._cut_off = "", ""
        self._provenance = Provenance()
        self._job = Job(self)
        self._job.running_changed.connect(self._follow_job)
        document.program.edited.connect(self._forget_refusal)
        document.loaded.connect(self._start_afresh)

    @property
    def running(self) -> bool:
        return self._job.running

    @property
    def doubts(self) -> tuple[str, ...]:
        """What the model was unsure of, while the program is still as it wrote it."""
        program, doubts = self._doubts
        return doubts if program == self._document.program.text() else ()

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

    def take(self, tried: Tried) -> None:
        if not self.running:
            self._document.rewrite(tried.program, tried.provenance)

    def shut_down(self) -> None:
        self._job.shut_down()

    def _start(self, method: str) -> None:
        story, pool, solver = self._document.story.text(), self._context.backends, self._context.solver
        name = pool.current

        def work(cancel: CancelToken, listener: Listener) -> tuple[str, FormalizeResult]:
            from ludolog.formalize.history import recorded

            with recorded(pool.open(name, cancel=cancel, on_event=listener), listener) as backend:
                listener(Progress("Reading the story…"))
                result = formalize(story, backend, solver, method=method, cancel=cancel, on_event=listener)
                return backend.name, result

        self.refusal, self._provenance = "", Provenance(short_name(name), method)
        self.banner.hide()
        self._job.start(
            work, on_done=lambda done: self._finish(*done), on_error=self._fail, on_event=self._hear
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
                self._record(Tried(replace(self._provenance, attempts=number), messages))
            case AttemptFinished(attempt):
                self._record(finished(attempt, self._provenance))

    def _record(self, tried: Tried) -> None:
        self.tried = [*(old for old in self.tried[-MAX_KEPT:] if old.result != "running"), tried]
        self.attempts_changed.emit(self.tried)

    def _end_attempt(self, result: str, why: str) -> None:
        if self.tried and self.tried[-1].result == "running":
            self._record(replace(self.tried[-1], result=result, reply=self._pane.streamed(), findings=why))

    def _finish(self, model: str, result: FormalizeResult) -> None:
        self._end_attempt("no program", result.refusal or "")
        provenance = Provenance(short_name(model), result.method, len(result.attempts))
        self._context.show_status(usage_in_words(result.usage))
        if result.program:
            self._write(result.program, provenance, result.draft)
            cut_off = [found for found in result.diagnostics if found.code == "cut-off"]
            if cut_off:
                self._cut_off = self._document.program.text(), f"{cut_off[0].message} {cut_off[0].hint}"
                self.banner.say(self.cut_off, "error", ("Undo", self._document.program.undo))
            elif not result.playable:
                message = (
                    "No attempt gave a playable game. This is the best one: its errors are under Problems."
                )
                self.banner.say(message, "warning", ("Undo", self._document.program.undo))
            return
        reasons = [f"{found.message} {found.hint}".strip() for found in result.diagnostics]
        self.refusal = result.refusal or next(iter(reasons), "No reply held a program. See Attempts.")
        self._offer_way_out(result.draft, provenance)
        self.changed.emit()
        if result.draft and result.draft.missing:
            self._ask_for_payoffs(result.draft, provenance)

    def _offer_way_out(self, draft: Draft | None, provenance: Provenance) -> None:
        earlier = "Keep the earlier program" if self._document.program.text().strip() else "Dismiss"
        offers = [(earlier, self._forget_refusal)]
        if draft and draft.missing:

            def ask_again() -> None:
                self.banner.show()
                self._ask_for_payoffs(draft, provenance)

            offers.insert(0, ("Supply the payoffs…", ask_again))
        self.banner.say(f"No program was written. {self.refusal}", "warning", *offers, closable=False)

    def _ask_for_payoffs(self, draft: Draft, provenance: Provenance) -> None:
        from ludolog.formalize.guided import emit
        from ludolog.gui.pages.edit.payoff_dialog import PayoffDialog

        def write() -> None:
            whole = draft.completed(dict(zip(draft.missing, dialog.payoffs(), strict=True)))
            self._write(emit(whole), provenance, whole)

        gaps = [(draft.describe(history), _known_payoffs(draft, history)) for history in draft.missing]
        why = "The story leaves these payoffs out. Supply them here, or cancel and add to the story."
        dialog = PayoffDialog(self._page, why, draft.game.players, gaps, "Write the program")
        dialog.accepted.connect(write)
        dialog.open()

    def _write(self, program: str, provenance: Provenance, draft: Draft | None) -> None:
        self._forget_refusal()
        self._document.rewrite(program, provenance)
        written = self._document.program.text()
        self._doubts = written, draft.doubts if draft else ()
        if draft:
            # The sources are filed under the names that the solver gives, which only its check knows.
            def file_sources(check: ProgramCheck) -> None:
                if check.game and check.program == written:
                    self._document.rewrite(
                        written, replace(provenance, sources=sources_of(draft, check.game))
                    )

            self._checker.when_checked(file_sources)
        self.changed.emit()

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
        self.tried = []
        self._forget_refusal()
        self.attempts_changed.emit(self.tried)


def _known_payoffs(draft: Draft, history: History) -> list[str]:
    outcome, sources = draft.game.node_at(history), draft.sources.get(history, ())
    assert isinstance(outcome, Outcome)
    found = [player for player, source in enumerate(sources) if source.words and not source.assumed]
    return [show(payoff) if player in found else "" for player, payoff in enumerate(outcome.payoffs)]
