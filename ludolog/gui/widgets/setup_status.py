"""Shows how far the background set-up of local models is, and nothing when there is none."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from ludolog.backends.background_setup import setup_progress
from ludolog.backends.hardware import HOW_TO_INSTALL_LLAMA, llama_installed
from ludolog.gui.widgets.basic import label
from ludolog.gui.widgets.controls import ProgressBar

_POLL_MS = 1000


class SetupStatus(QWidget):
    ended = Signal(str)
    """With a sentence for the user."""

    def __init__(self, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.text, self.bar = label("", "muted"), ProgressBar("Set-up of local models")
        self.bar.setFixedWidth(90)
        self.setToolTip("Local models are being set up, once. Everything else works meanwhile.")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 12, 0)
        layout.addWidget(self.text)
        layout.addWidget(self.bar)
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        progress = setup_progress()
        self.setVisible(progress is not None)
        if progress:
            self.text.setText(progress.message)
            self.bar.show_share(progress.done, progress.total)
            self._timer.start()
        elif self._timer.isActive():
            self._timer.stop()
            failed = f"Local models could not be set up. {HOW_TO_INSTALL_LLAMA}"
            self.ended.emit("Local models are ready." if llama_installed() else failed)
