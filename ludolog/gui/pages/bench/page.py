"""Runs, resumes and reopens benchmarks."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from ludolog.analysis.phrases import counted
from ludolog.errors import Cancelled, LudologError
from ludolog.evaluate.bench import Bench, BenchPlan, latest_plan, rescore, run_bench
from ludolog.evaluate.bench_report import bench_report
from ludolog.files import ProjectFile
from ludolog.files.story_sets.sets import load_story_set
from ludolog.gui.jobs import Job
from ludolog.gui.model_picker import with_downloads_agreed
from ludolog.gui.model_picker.pool import short_name
from ludolog.gui.pages.bench.form import BenchForm
from ludolog.gui.pages.earlier_runs import EarlierRunsButton
from ludolog.gui.pages.run_bar import RunBar
from ludolog.gui.state.context import AppContext
from ludolog.gui.widgets.basic import Banner, EmptyState
from ludolog.gui.widgets.report_view import ReportView
from ludolog.gui.widgets.sidebar import lay_out_with_sidebar, scrolling, stacked
from ludolog.records import read_entries
from ludolog.reports.exports import write_reports
from ludolog.reports.report import Report
from ludolog.runs.trials import RECORD_NAME, new_run_folder
from ludolog.tasks import CancelToken, Event, Listener, Notice, Progress

_IDLE = (
    "Score models on a set of stories",
    "Pick a set and one or more models, and press Run. Every call is recorded as it happens, "
    "so a run can be stopped, resumed and scored again.",
)


@dataclass(frozen=True)
class _Finished:
    source: str
    bench: Bench
    report: Report


class BenchPage(QWidget):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self._job = Job(self)
        self._job.running_changed.connect(self._show_running)
        self._finished: _Finished | None = None
        self._own_set = ""
        self.form = BenchForm(context.backends)
        lay_out_with_sidebar(self, scrolling(self.form), self._actions(), self._results())
        self._show_running(False)

    def _actions(self) -> QWidget:
        self.earlier_button = EarlierRunsButton("bench", _subject, self.open_run)
        self.run_bar = RunBar("Run", self.start, self._job, self.earlier_button)
        return self.run_bar

    def _results(self) -> QWidget:
        self.banner, self._empty = Banner(), EmptyState(*_IDLE)
        self.view = ReportView("Open in editor")
        self.view.case_opened.connect(self._open_failure)
        self.view.exported.connect(lambda path: self._context.show_status(f"Exported {path}"))
        self._pages = QStackedWidget()
        self._pages.addWidget(self._empty)
        self._pages.addWidget(self.view)
        return stacked(self.banner, self._pages, stretched=self._pages)

    @property
    def running(self) -> bool:
        return self._job.running

    def start(self) -> None:
        self._run(self.form.source(), self.form.plan(), new_run_folder("bench"))

    def resume(self) -> None:
        """Go on with the run on show, as it was planned, under the limits that are set now."""
        if done := self._finished:
            self._run(done.source, done.bench.plan, done.bench.run.record.parent)

    def open_run(self, folder: Path) -> None:
        """Score what the folder's record holds. No model is called."""
        solver = self._context.solver

        def work(cancel: CancelToken, listener: Listener) -> _Finished:
            source, _ = latest_plan(folder)
            bench = rescore(load_story_set(source), folder, solver, cancel=cancel, on_event=listener)
            return _Finished(source, bench, bench_report(bench))

        self._start(work, self._show_reopened, self._fail)

    def showEvent(self, event: QShowEvent) -> None:
        """A set that the editor has added to since the last visit is the likeliest to be wanted."""
        super().showEvent(event)
        if self._own_set != self._context.own_set and not self.running:
            self._own_set = self._context.own_set
            self.form.set_source(self._own_set)

    def shut_down(self) -> None:
        self._job.shut_down()
        self.view.shut_down()

    def _run(self, source: str, plan: BenchPlan, folder: Path) -> None:
        pool, solver, limits = self._context.backends, self._context.solver, self.form.limits()

        def work(cancel: CancelToken, listener: Listener) -> _Finished:
            def relevant(event: Event) -> None:
                if isinstance(event, Progress | Notice):  # not every token of every reply
                    listener(event)

            story_set = load_story_set(source, on_event=listener)
            open_backend = partial(pool.open, cancel=cancel, on_event=relevant)
            bench = run_bench(
                story_set, plan, folder, open_backend, solver, limits=limits, cancel=cancel, on_event=relevant
            )
            report = bench_report(bench)
            write_reports(report, folder)
            return _Finished(story_set.source, bench, report)

        def ended_early(error: LudologError) -> None:
            if isinstance(error, Cancelled) and (folder / RECORD_NAME).exists():
                self.open_run(folder)
            else:
                self._fail(error)

        models = {contender.model for contender in plan.contenders}
        with_downloads_agreed(self, pool, models, lambda: self._start(work, self._show, ended_early))

    def _start(
        self,
        work: Callable[[CancelToken, Listener], _Finished],
        on_done: Callable[[_Finished], None],
        on_error: Callable[[LudologError], None],
    ) -> None:
        self.banner.hide()
        self._job.start(work, on_done=on_done, on_error=on_error, on_event=self._handle)

    def _handle(self, event: Event) -> None:
        if isinstance(event, Progress):
            self.run_bar.show_progress(event)
        elif isinstance(event, Notice):
            self.banner.say(event.message)

    def _show_reopened(self, done: _Finished) -> None:
        self.form.set_source(done.source)
        self.form.set_plan(done.bench.plan)
        self._show(done)

    def _show(self, done: _Finished) -> None:
        self._finished = done
        self.view.set_report(done.report)
        self._pages.setCurrentWidget(self.view)
        run, failed = done.bench.run, sum(mark.failed for mark in done.bench.marks)
        if run.pending:
            message = f"{run.stopped or 'The run was stopped.'} Finished calls are kept."
            self.banner.say(message, "note", ("Resume", self.resume))
        elif failed:
            reason = next((found.explanation for found in done.bench.failures if found.mark.failed), "")
            self.banner.say(
                f"{counted(failed, 'call')} failed. {reason}", "warning", ("Try again", self.resume)
            )
        self._context.show_status(f"The run is kept in {run.record.parent}")

    def _fail(self, error: LudologError) -> None:
        if not isinstance(error, Cancelled):
            self.banner.say(str(error), "error")

    def _open_failure(self, key: str) -> None:
        if self._finished:
            failure = self._finished.bench.failures[int(key)]
            story, select = failure.mark.story, failure.score.wrong_history if failure.score else None
            self._context.open_in_editor(ProjectFile(story.text, failure.program, story.id), select)

    def _show_running(self, running: bool) -> None:
        self.form.setEnabled(not running)
        self._empty.set_text(
            *(("Running…", "The report appears here. Stop shows it so far.") if running else _IDLE)
        )


def _subject(folder: Path) -> str:
    """From the first start alone, since the rest of the record may be long."""
    match next(read_entries(folder / RECORD_NAME, "plan"), None):
        case {"set": str(source), "plan": {"contenders": [*contenders]}}:
            models = dict.fromkeys(str(who.get("model")) for who in contenders if isinstance(who, dict))
            return f"{Path(source).name}: {', '.join(map(short_name, models))}"
    return ""
