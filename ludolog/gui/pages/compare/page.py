"""Runs one story through several models, and groups the answers by the game that they define."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QSpinBox, QStackedWidget, QTabWidget, QWidget

from ludolog.analysis.phrases import history_phrase
from ludolog.errors import Cancelled, LudologError
from ludolog.evaluate.agreement import Agreement
from ludolog.evaluate.answers import Question
from ludolog.evaluate.side_by_side import (
    MAX_COLUMNS,
    Answered,
    ColumnEvent,
    Planned,
    SideBySide,
    comparison_start,
    questions,
    reopen_side_by_side,
    run_side_by_side,
)
from ludolog.evaluate.side_by_side_report import comparison_remarks, comparison_report
from ludolog.files import ProjectFile, Provenance
from ludolog.gui.code_editor.text import TextEditor
from ludolog.gui.jobs import Job
from ludolog.gui.model_picker import with_downloads_agreed
from ludolog.gui.model_picker.pool import short_name
from ludolog.gui.pages.compare.column import CompareColumn
from ludolog.gui.pages.compare.diff import DiffView
from ludolog.gui.pages.contenders import ContenderList
from ludolog.gui.pages.earlier_runs import EarlierRunsButton
from ludolog.gui.pages.edit.attempts import finished
from ludolog.gui.pages.edit.origins import sources_of
from ludolog.gui.pages.run_bar import RunBar
from ludolog.gui.state.context import AppContext
from ludolog.gui.widgets.basic import Banner, EmptyState, button, label
from ludolog.gui.widgets.pacing import Pacer
from ludolog.gui.widgets.report_view import ReportView
from ludolog.gui.widgets.sidebar import lay_out_with_sidebar, scrolling, side_by_side, stacked
from ludolog.reports.exports import write_reports
from ludolog.reports.report import Report
from ludolog.runs.trials import new_run_folder
from ludolog.tasks import CancelToken, Event, Listener, Notice, Progress

_DISPUTES_NAMED = 3


class ComparePage(QWidget):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self._job = Job(self)
        self._expected = 0
        self._taken_story = ""
        self._agreement = Agreement()
        self.columns: list[CompareColumn] = []
        self._pacer = Pacer(self)
        self.earlier_button = EarlierRunsButton("compare", _subject, self.open_run)
        self.run_bar = RunBar("Compare", self.start, self._job, self.earlier_button)
        lay_out_with_sidebar(self, scrolling(self._settings()), self.run_bar, self._results())

    def _settings(self) -> QWidget:
        self.take_button = button("Take from Edit", self._take_story)
        self.take_button.setAccessibleName("Take the story from the Edit page")
        self.story = TextEditor("Story to compare")
        self.story.setFrameShape(QFrame.Shape.StyledPanel)
        self.story.setPlaceholderText("Say who plays, what each can do, and what each then gets.")
        self.contenders = ContenderList(self._context.backends)
        self.samples = QSpinBox(minimum=1, maximum=MAX_COLUMNS)
        self.samples.setAccessibleName("Samples of each")
        heading, samples = label("Story", "heading"), label("Samples of each")
        return stacked(
            side_by_side(heading, self.take_button, stretched=heading),
            self.story,
            label("Models and methods", "heading"),
            self.contenders,
            side_by_side(samples, self.samples, stretched=samples),
            stretched=self.story,
        )

    def _results(self) -> QWidget:
        self.banner, self.summary, self.diff = Banner(), label(role="heading", wrap=True), DiffView()
        self.remarks, self.offer, self.report = (
            label(role="warning", wrap=True),
            Banner(),
            ReportView("Open in editor"),
        )
        self.report.setContentsMargins(8, 8, 8, 0)
        self.report.case_opened.connect(self._open_case)
        self.report.exported.connect(lambda path: self._context.show_status(f"Exported {path}"))
        strip = QWidget()
        self._row = QHBoxLayout(strip)
        self._row.setContentsMargins(0, 8, 0, 0)
        scroll = QScrollArea()
        scroll.setAccessibleName("Answers")
        scroll.setWidgetResizable(True)
        scroll.setFrameShape(QFrame.Shape.NoFrame)
        scroll.setWidget(strip)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Games, text or report")
        self.tabs.addTab(scroll, "Games")
        self.tabs.addTab(self.diff, "Text diff")
        self.tabs.addTab(self.report, "Report and export")
        advice = (
            "Pick two or more models or methods, or several samples of one, and press Compare. "
            "Answers that define the same game are grouped, and cells that differ are highlighted."
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(EmptyState("One story, side by side", advice))
        self._pages.addWidget(stacked(self.summary, self.remarks, self.offer, self.tabs, stretched=self.tabs))
        return stacked(self.banner, self._pages, stretched=self._pages)

    @property
    def running(self) -> bool:
        return self._job.running or self._pacer.busy

    def start(self) -> None:
        try:
            asked = questions(self.story.text(), self.contenders.contenders(), self.samples.value())
        except LudologError as error:
            self.banner.say(str(error), "warning")
            return
        models = {question.contender.model for question in asked}
        with_downloads_agreed(self, self._context.backends, models, lambda: self._run(asked))

    def open_run(self, folder: Path) -> None:
        """Show an earlier comparison, with its story and models. No model is called."""
        self._clear(())
        self._start(partial(reopen_side_by_side, folder, self._context.solver))

    def _run(self, asked: Sequence[Question]) -> None:
        pool, solver, folder = self._context.backends, self._context.solver, new_run_folder("compare")

        def compare(*, cancel: CancelToken, on_event: Listener) -> SideBySide:
            open_backend = partial(pool.open, cancel=cancel, on_event=on_event)
            return run_side_by_side(asked, folder, open_backend, solver, cancel=cancel, on_event=on_event)

        self._clear(asked)
        self._start(compare, folder)

    def _start(self, compare: Callable[..., SideBySide], folder: Path | None = None) -> None:
        """The reports are written to `folder`."""

        def work(cancel: CancelToken, listener: Listener) -> tuple[Report, list[str]]:
            comparison = compare(cancel=cancel, on_event=listener)
            report = comparison_report(comparison, cancel=cancel)
            if folder:
                write_reports(report, folder)
            return report, comparison_remarks(comparison)

        self._job.start(
            work,
            on_done=lambda done: self._pacer.add(partial(self._show_report, *done)),
            on_error=lambda error: self._pacer.add(partial(self._fail, error)),
            on_event=self._queue,
        )

    def _queue(self, event: Event) -> None:
        if isinstance(event, Planned) and not self._expected:  # an earlier run is being reopened
            self.story.replace_text(event.columns[0].text)
            self.contenders.set_contenders([question.contender for question in event.columns])
            self.samples.setValue(1)
            self._add_columns(event.columns)
        self._pacer.add(partial(self._handle, event))

    def shut_down(self) -> None:
        self._pacer.clear()
        self._job.shut_down()
        self.diff.shut_down()
        self.report.shut_down()
        for column in self.columns:
            column.shut_down()

    def showEvent(self, event: QShowEvent) -> None:
        """Follow the editor's story until the user has typed one here."""
        super().showEvent(event)
        if self.story.text() == self._taken_story and not self.columns:
            self._take_story()

    def _take_story(self) -> None:
        self.story.replace_text(self._context.current_story())
        self._taken_story = self.story.text()

    def _clear(self, asked: Sequence[Question]) -> None:
        for column in self.columns:
            column.shut_down()
            self._row.removeWidget(column)
            column.hide()
            column.deleteLater()
        self.columns, self._agreement = [], Agreement()
        for message in (self.banner, self.remarks, self.offer):
            message.hide()
        self.diff.set_programs(())
        self._set_report(None)
        self.summary.setText("Waiting for the answers…")
        self._pages.setCurrentIndex(1)
        self._pacer.clear()
        self._add_columns(asked)

    def _add_columns(self, asked: Sequence[Question]) -> None:
        self._expected = len(asked)
        for question in asked:
            self._pacer.add(partial(self._add_column, question))
            self._pacer.add(lambda: self.columns[-1].view)
            self._pacer.add(lambda: self.columns[-1].program)

    def _add_column(self, question: Question) -> None:
        index = len(self.columns)
        column = CompareColumn(question)
        column.open_requested.connect(lambda: self._open(index))
        self.columns.append(column)
        self._row.addWidget(column, 1)

    def _handle(self, event: Event) -> None:
        if isinstance(event, Planned):
            for column, question in zip(self.columns, event.columns, strict=True):
                column.set_question(question)
        elif isinstance(event, ColumnEvent):
            self.columns[event.column].handle(event.event)
            if isinstance(event.event, Answered):
                self.diff.set_programs(
                    [(c.title, c.answer.program) for c in self.columns if c.answer and c.answer.program]
                )
        elif isinstance(event, Agreement):
            self._agreement = event
            for index, letter in event.letters().items():
                self.columns[index].set_group(
                    f"Game {letter}", event.games[index], event.contrasts.get(index), event.disputed[index]
                )
            self.summary.setText(event.summary(self._expected))
        elif isinstance(event, Progress):
            self.run_bar.show_progress(event)
        elif isinstance(event, Notice):
            self.banner.say(event.message)

    def _set_report(self, report: Report | None) -> None:
        self.report.set_report(report)
        self.tabs.setTabEnabled(self.tabs.indexOf(self.report), report is not None)

    def _show_report(self, report: Report, remarks: Sequence[str]) -> None:
        self._finish()
        self._set_report(report)
        self.remarks.setText(" ".join(remarks))
        self.remarks.setVisible(bool(remarks))

    def _finish(self, verdict: str = "Stopped") -> None:
        """Columns move into their groups only now, so that nothing jumps while it is being read."""
        agreement = self._agreement
        for column in self.columns:
            column.end(verdict)
        for place, index in enumerate(agreement.letters()):
            self._row.insertWidget(place, self.columns[index], 1)
        self.summary.setText(agreement.summary(self._expected))
        if agreement.has_majority:
            self.offer.say(
                _offer(agreement), "note", ("Open game A in the editor", self._take), closable=False
            )

    def _take(self) -> None:
        self.offer.show()  # it stays until the next run
        self._open(self._agreement.groups[0][0])

    def _fail(self, error: LudologError) -> None:
        if isinstance(error, Cancelled):
            self._finish()
        else:
            self._finish("Not run")
            self.banner.say(str(error), "error")

    def _open_case(self, key: str) -> None:
        if key:
            self._open(int(key))

    def _open(self, index: int) -> None:
        column = self.columns[index]
        answer, question = column.answer, column.question
        if answer and answer.program:
            sources = sources_of(answer.draft, answer.game) if answer.draft and answer.game else ()
            model = short_name(question.contender.model)
            provenance = Provenance(model, answer.method, len(answer.attempts), sources=sources)
            tried = tuple(finished(attempt, replace(provenance, sources=())) for attempt in answer.attempts)
            project = ProjectFile(question.text, answer.program, column.title, (), provenance, tried)
            self._context.open_in_editor(project, column.place_in_answer())


def _subject(folder: Path) -> str:
    return str(comparison_start(folder).get("story", ""))


def _offer(agreement: Agreement) -> str:
    first = agreement.groups[0][0]
    if len(agreement.groups) == 1:
        return "Every playable answer is game A."
    places = [
        f"when {history_phrase(agreement.games[first], cell)}" for cell in sorted(agreement.disputed[first])
    ]
    if not places:
        return "Most back ends agree on game A. The others differ in the game's form, as their columns say."
    more = f"; and {len(places) - _DISPUTES_NAMED:,} more" if places[_DISPUTES_NAMED:] else ""
    named = "; ".join(places[:_DISPUTES_NAMED])
    return f"Most back ends agree on game A. In dispute, and highlighted: {named}{more}."
