"""Spreads a burst of work on widgets over many turns of the event loop."""

import time
from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

_SECONDS_A_TURN = 0.005


class Pacer(QObject):
    """Makes calls in order, and lets the window paint and take input between them."""

    def __init__(self, parent: QObject | None) -> None:
        super().__init__(parent)
        self._calls: deque[Callable[[], object]] = deque()
        self._timer = QTimer(self, singleShot=True, interval=1)
        self._timer.timeout.connect(self._take_turn)

    @property
    def busy(self) -> bool:
        return bool(self._calls)

    def add(self, call: Callable[[], object]) -> None:
        self._calls.append(call)
        if not self._timer.isActive():
            self._timer.start()

    def clear(self) -> None:
        self._calls.clear()

    def _take_turn(self) -> None:
        deadline = time.monotonic() + _SECONDS_A_TURN
        try:
            while self._calls and time.monotonic() < deadline:
                self._calls.popleft()()
        finally:
            if self._calls:
                self._timer.start()
