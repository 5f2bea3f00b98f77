"""The status bar: the verdict, a passing message, and the model."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QStatusBar

from ludolog.gui.state.context import AppContext
from ludolog.gui.widgets.basic import ElidedLabel, label
from ludolog.gui.widgets.setup_status import SetupStatus

_MESSAGE_MS = 8000


class StatusBar(QStatusBar):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.message, self.model = ElidedLabel(), label(context.backends.status, "muted")
        self.message.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.message.setContentsMargins(8, 0, 12, 0)
        self.model.setContentsMargins(0, 0, 8, 0)
        self.model.setMinimumWidth(1)  # a long name must not widen the window
        self.setSizeGripEnabled(False)
        self.addWidget(self.message, 1)
        self.setup = SetupStatus(self)
        self.setup.ended.connect(self._say)
        self.addPermanentWidget(self.setup)
        self.addPermanentWidget(self.model)
        self._expiry = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._expiry.timeout.connect(lambda: self.message.setText(""))
        context.status_posted.connect(self._say)
        context.backends.status_changed.connect(self.model.setText)

    def _say(self, message: str) -> None:
        self.message.setText(message)
        self._expiry.start()
