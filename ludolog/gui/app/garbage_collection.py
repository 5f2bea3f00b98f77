"""Moves Python's garbage collection to the window's thread, and its long pauses out of the user's way.

Left alone, a collection starts on whichever thread allocates. There it may destroy a widget, which Qt
does not survive; and a full one stops every thread for as long as it takes to walk a hosted model's library.
"""

import gc

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

_YOUNG_MS = 100
_YOUNG_PER_FULL = 200
_IDLE_TICKS = 50
"""A full collection waits until the user is in another window, and nothing has been running."""


class Collector(QObject):
    def __init__(self, app: QGuiApplication) -> None:
        super().__init__(app)
        self._since_full = self._idle = 0
        self._timer = QTimer(self, interval=_YOUNG_MS)
        self._timer.timeout.connect(self._collect)
        self._timer.start()
        gc.disable()

    def _collect(self) -> None:
        away = QGuiApplication.applicationState() != Qt.ApplicationState.ApplicationActive
        if gc.get_count()[0] >= gc.get_threshold()[0]:
            self._since_full, self._idle = self._since_full + 1, 0
            gc.collect(1)
        elif away and self._since_full > _YOUNG_PER_FULL:
            self._idle += 1
            if self._idle > _IDLE_TICKS:
                self._since_full = 0
                gc.collect()
