"""The Arena page: the forms on the left, and the run and its report on the right."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import (
    QStackedWidget,
    QTabWidget,
    QWidget,
)

from ludolog.errors import Cancelled, LudologError
from ludolog.files import ProjectFile
from ludolog.gui.jobs import Job
from ludolog.gui.model_picker import with_downloads_agreed
from ludolog.gui.pages.arena.feed import Feed
from ludolog.gui.pages.arena.forms import ArenaForm, DealForm, PlayForm
from ludolog.gui.pages.arena.live import LiveView
from ludolog.gui.pages.arena.runs import Finished, run_to_report
from ludolog.gui.pages.arena.tournament_form import TournamentForm
from ludolog.gui.pages.run_bar import RunBar
from ludolog.gui.state.context import AppContext
from ludolog.gui.widgets.basic import Banner, EmptyState, Lazy, Tone
from ludolog.gui.widgets.report_view import ReportView
from ludolog.gui.widgets.sidebar import lay_out_with_sidebar, scrolling, stacked
from ludolog.reports.report import Report
from ludolog.tasks import CancelToken, Listener

_FORMS: dict[str, Callable[[AppContext], ArenaForm]] = {
    "Play": PlayForm,
    "Negotiate": DealForm,
    "Tournament": TournamentForm,
}
_TICK_MS = 30
_EVENTS_A_TICK = 40


class ArenaPage(QWidget):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self._job, self._feed = Job(self), Feed()
        self._ticker = QTimer(self)
        self._ticker.timeout.connect(self._tick)
        self._lazy_forms = [Lazy(self._builder(build)) for build in _FORMS.values()]
        self.modes = QTabWidget()
        self.modes.tabBar().setAccessibleName("Kind of contest")
        for title, lazy in zip(_FORMS, self._lazy_forms, strict=True):
            self.modes.addTab(scrolling(lazy), title)
        self.run_bar = RunBar("Start", self.start, self._job)
        self.banner, self._live, self._report_view = (
            Banner(),
            Lazy(self._build_live),
            Lazy(self._build_report),
        )
        self._reports = QStackedWidget()
        self._reports.setContentsMargins(0, 8, 0, 0)
        self._reports.addWidget(
            EmptyState("No results yet", "They appear here when a run ends or is stopped.")
        )
        self._reports.addWidget(self._report_view)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("The run")
        results = stacked(self.banner, self.tabs, stretched=self.tabs)
        lay_out_with_sidebar(self, self.modes, self.run_bar, results)
        self.tabs.addTab(self._live, "Live")
        self.tabs.addTab(self._reports, "Results")
        self.modes.currentChanged.connect(self._preview)
        self._job.running_changed.connect(self.modes.setDisabled)

    @property
    def live(self) -> LiveView:
        return self._live.widget()

    @property
    def report_view(self) -> ReportView:
        return self._report_view.widget()

    @property
    def running(self) -> bool:
        return self._job.running

    def form(self) -> ArenaForm:
        form = self._lazy_forms[self.modes.currentIndex()].widget()
        assert isinstance(form, ArenaForm)
        return form

    def start(self) -> None:
        if not self.running:
            models = {agent.name for agent in self.form().agents() if agent.is_model}
            with_downloads_agreed(self, self._context.backends, models, self._run)

    def _run(self) -> None:
        planner, pool = self.form().planner(), self._context.backends
        feed = self._feed = Feed()

        def work(cancel: CancelToken, _: Listener) -> Finished:
            plan = planner(cancel)
            return run_to_report(
                plan, lambda name: pool.open(name, cancel=cancel, on_event=feed.push), cancel, feed.push
            )

        self.banner.hide()
        self.live.begin()
        self._preview()
        self.tabs.setCurrentWidget(self._live)
        self._ticker.start(_TICK_MS)
        self._job.start(work, on_done=self._finished, on_error=self._failed)

    def shut_down(self) -> None:
        self._ticker.stop()
        self._job.shut_down()
        for form in self._lazy_forms:
            form.shut_down()
        self._live.shut_down()
        self._report_view.shut_down()

    def _build_live(self) -> LiveView:
        live = LiveView()
        self._show_board(live)
        return live

    def _build_report(self) -> ReportView:
        view = ReportView()
        view.exported.connect(lambda path: self._context.show_status(f"Exported to {path}"))
        return view

    def _builder(self, build: Callable[[AppContext], ArenaForm]) -> Callable[[], ArenaForm]:
        def built() -> ArenaForm:
            form = build(self._context)
            if form.game:
                form.game.changed.connect(self._preview)
            return form

        return built

    def _preview(self) -> None:
        if not self.running:
            self._show_board(self.live)

    def _show_board(self, live: LiveView) -> None:
        if field := self.form().game:
            live.show_game(field.preview, "No playable game", "Mend the program, or choose an example.")
        else:
            live.show_deal()

    def _tick(self) -> None:
        feed = self._feed
        if events := feed.take(_EVENTS_A_TICK):
            self.live.hear(events)
        if feed.notices:
            self._context.show_status(feed.notices.popleft())
        if not self.running:
            self.live.seat.dismiss()
            if feed.empty:
                self._ticker.stop()
        elif progress := feed.progress:
            self.run_bar.show_progress(progress)

    def _finished(self, finished: Finished) -> None:
        report = finished.report
        self.report_view.set_report(report)
        self._reports.setCurrentWidget(self._report_view)
        self._context.show_status(f"The run is kept in {finished.folder}")
        summary = " ".join(report.summary)
        tone: Tone = "warning" if report.data["failed"] else "note"
        results = ("See the results", self._show_results)
        if finished.resumable:
            self.banner.say(
                f"{summary} Start goes on from here while the settings stay the same.", tone, results
            )
        elif "program" in report.data:
            self._show_results()
            self.banner.say(
                "These scores are a 2×2 game.", tone, ("Open in the editor", lambda: self._open(report))
            )
        elif "ranking" in report.data:  # its matches went by too fast to watch
            self._show_results()
        else:
            self.banner.say(summary, tone, results)

    def _show_results(self) -> None:
        self.tabs.setCurrentWidget(self._reports)

    def _open(self, report: Report) -> None:
        self._context.open_in_editor(ProjectFile(report.data["story"], report.data["program"], report.title))

    def _failed(self, error: LudologError) -> None:
        if not isinstance(error, Cancelled):
            self.banner.say(str(error), "error")
