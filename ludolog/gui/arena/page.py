"""The Arena page: the forms on the left, and the run and its report on the right."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QProgressBar,
    QScrollArea,
    QStackedWidget,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from ludolog.errors import Cancelled, LudologError
from ludolog.evaluate.report import Report
from ludolog.gui.arena.feed import Feed
from ludolog.gui.arena.forms import DealForm, Form, PlayForm
from ludolog.gui.arena.live import LiveView
from ludolog.gui.arena.runs import Finished, run_to_report
from ludolog.gui.arena.tournament_form import TournamentForm
from ludolog.gui.context import AppContext
from ludolog.gui.jobs import Job
from ludolog.gui.report_view import ReportView
from ludolog.gui.widgets import Banner, ElidedLabel, EmptyState, Lazy, Tone, button, tooltip
from ludolog.tasks import CancelToken, Listener

_FORMS: dict[str, Callable[[AppContext], Form]] = {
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
        self.modes.setAccessibleName("Kind of contest")
        for title, lazy in zip(_FORMS, self._lazy_forms, strict=True):
            self.modes.addTab(_scrolling(lazy), title)
        self.start_button = button("Start", self.start, primary=True)
        self.start_button.setToolTip(tooltip("Start, or go on with a run that was stopped (F9)"))
        self.stop_button = button("Stop", self._job.cancel)
        self.progress, self.status = QProgressBar(), ElidedLabel(role="muted")
        self.progress.setAccessibleName("Progress")
        self.progress.setTextVisible(False)
        self.progress.setFixedHeight(6)
        self.banner, self.live, self.report_view = Banner(), LiveView(), ReportView()
        self._reports = QStackedWidget()
        self._reports.setContentsMargins(0, 8, 0, 0)
        self._reports.addWidget(
            EmptyState("No results yet", "They appear here when a run ends or is stopped.")
        )
        self._reports.addWidget(self.report_view)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("The run")
        self.tabs.addTab(self.live, "Live")
        self.tabs.addTab(self._reports, "Results")
        self._lay_out()
        QShortcut(QKeySequence("F9"), self, self.start_button.click)
        self.modes.currentChanged.connect(self._preview)
        self.report_view.exported.connect(lambda path: context.show_status(f"Exported to {path}"))
        self._job.running_changed.connect(self._set_running)
        self._set_running(False)
        self._preview()

    @property
    def running(self) -> bool:
        return self._job.running

    def form(self) -> Form:
        form = self._lazy_forms[self.modes.currentIndex()].widget()
        assert isinstance(form, Form)
        return form

    def start(self) -> None:
        if self.running:
            return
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
        self.tabs.setCurrentWidget(self.live)
        self.status.setText("Getting ready")
        self.progress.setRange(0, 0)
        self._ticker.start(_TICK_MS)
        self._job.start(work, on_done=self._finished, on_error=self._failed)

    def shut_down(self) -> None:
        self._ticker.stop()
        self._job.shut_down()
        for form in self._lazy_forms:
            form.shut_down()
        self.live.shut_down()
        self.report_view.shut_down()

    def _builder(self, build: Callable[[AppContext], Form]) -> Callable[[], Form]:
        def built() -> Form:
            form = build(self._context)
            if form.game:
                form.game.changed.connect(self._preview)
            return form

        return built

    def _lay_out(self) -> None:
        buttons = QHBoxLayout()
        buttons.addWidget(self.start_button, 1)
        buttons.addWidget(self.stop_button, 1)
        side = QWidget()
        side.setFixedWidth(25 * self.fontMetrics().height() - 20)
        left = QVBoxLayout(side)
        left.setContentsMargins(0, 0, 4, 0)
        left.addWidget(self.modes, 1)
        left.addWidget(self.status)
        left.addWidget(self.progress)
        left.addLayout(buttons)
        right = QVBoxLayout()
        right.addWidget(self.banner)
        right.addWidget(self.tabs, 1)
        layout = QHBoxLayout(self)
        layout.addWidget(side)
        layout.addLayout(right, 1)

    def _preview(self) -> None:
        if self.running:
            return
        if field := self.form().game:
            self.live.show_game(field.preview, "No playable game", "Mend the program, or choose an example.")
        else:
            self.live.show_deal()

    def _set_running(self, running: bool) -> None:
        self.modes.setEnabled(not running)
        self.stop_button.setEnabled(True)
        if running and self.start_button.hasFocus():
            self.stop_button.setFocus()
        self.start_button.setEnabled(not running)
        if not running and self.stop_button.hasFocus():
            self.start_button.setFocus()
        self.stop_button.setEnabled(running)
        self.progress.setVisible(running)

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
            self.status.setText(progress.message)
            self.progress.setRange(0, 1000 if progress.total else 0)
            self.progress.setValue(1000 * progress.done // (progress.total or 1))

    def _finished(self, finished: Finished) -> None:
        report = finished.report
        self.report_view.set_report(report)
        self._reports.setCurrentWidget(self.report_view)
        self.status.setText("Stopped" if finished.stopped else "Finished")
        self.status.setToolTip(tooltip(f"The run record and the report are in {finished.folder}"))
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
        self._context.open_in_editor(report.data["story"], report.data["program"], title=report.title)

    def _failed(self, error: LudologError) -> None:
        self.status.setText("Stopped" if isinstance(error, Cancelled) else "")
        if not isinstance(error, Cancelled):
            self.banner.say(str(error), "error")


def _scrolling(widget: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(widget)
    return area
