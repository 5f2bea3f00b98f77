"""Starts and stops a page's run, and shows how far it has got."""

from collections.abc import Callable

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QVBoxLayout, QWidget

from ludolog.gui.jobs import Job
from ludolog.gui.state.actions import RUN_KEY, STOP_RUN_KEY
from ludolog.gui.widgets.basic import ElidedLabel, button
from ludolog.gui.widgets.controls import ProgressBar
from ludolog.gui.widgets.sidebar import side_by_side
from ludolog.tasks import Progress


class RunBar(QWidget):
    def __init__(self, verb: str, start: Callable[[], object], job: Job, *others: QWidget) -> None:
        """`others` stand beside the buttons, and cannot be used during a run."""
        super().__init__()
        self._others = others
        self.status, self._bar = ElidedLabel(role="muted"), ProgressBar("Progress")
        self.start_button, self.stop_button = button(verb, start, primary=True), button("Stop", job.cancel)
        for control, key in ((self.start_button, RUN_KEY), (self.stop_button, STOP_RUN_KEY)):
            control.setToolTip(f"{control.text()} ({key})")
            QShortcut(QKeySequence(key), self, control.click)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        buttons = side_by_side(self.start_button, self.stop_button, *others, stretched=self.start_button)
        for part in (self.status, self._bar, buttons):
            column.addWidget(part)
        job.running_changed.connect(self._set_running)
        self._set_running(False)

    def show_progress(self, progress: Progress) -> None:
        self.status.setText(progress.message)
        self._bar.show_share(progress.done, progress.total)

    def _set_running(self, running: bool) -> None:
        wanted, spent = (self.stop_button, self.start_button)[:: 1 if running else -1]
        wanted.setEnabled(True)
        if spent.hasFocus():  # or the keyboard would jump to the other end of the page
            wanted.setFocus()
        spent.setEnabled(False)
        for other in self._others:
            other.setEnabled(not running)
        self.show_progress(Progress("Starting…"))
        self.status.setVisible(running)
        self._bar.setVisible(running)
