"""Shows how far a long check has come, with a button to stop it."""

from PySide6.QtWidgets import QFrame, QHBoxLayout

from ludolog.gui.pages.edit.checker import Checker
from ludolog.gui.widgets.basic import ElidedLabel, button
from ludolog.gui.widgets.controls import ProgressBar
from ludolog.tasks import Progress


class CheckProgress(QFrame):
    def __init__(self, checker: Checker) -> None:
        super().__init__()
        self.setProperty("role", "pane-footing")
        self.message, self.bar = ElidedLabel(role="muted"), ProgressBar("Progress of the check")
        self.stop_button = button("Stop", checker.stop)
        self.stop_button.setAccessibleName("Stop playing the game out")
        row = QHBoxLayout(self)
        row.setContentsMargins(9, 5, 6, 4)
        row.addWidget(self.message, 3)
        row.addWidget(self.bar, 1)
        row.addWidget(self.stop_button)
        checker.progressed.connect(self._show_progress)
        self.hide()

    def _show_progress(self, progress: Progress | None) -> None:
        self.setVisible(progress is not None)
        if progress:
            self.message.setText(progress.message)
            self.bar.show_share(progress.done, progress.total)
