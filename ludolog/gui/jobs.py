"""Runs the synchronous library off the window's thread."""

import logging
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from ludolog.errors import Cancelled, LudologError
from ludolog.tasks import CancelToken, Event, Listener, ignore

T = TypeVar("T")


class Job(QObject):
    """One piece of background work at a time. Starting another cancels the last and drops its results.

    Every callback runs on the window's thread.
    """

    running_changed = Signal(bool)
    _posted = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._token: CancelToken | None = None
        self._threads: list[threading.Thread] = []
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def running(self) -> bool:
        return self._token is not None

    def start(
        self,
        work: Callable[[CancelToken, Listener], T],
        *,
        on_done: Callable[[T], object],
        on_error: Callable[[LudologError], object],
        on_event: Callable[[Event], object] = ignore,
    ) -> None:
        """Call `work(cancel, listener)`. After `cancel()`, `on_error` gets `Cancelled`."""
        if self._token:
            self._token.cancel()
        token = self._token = CancelToken()

        def finish(callback: Callable[[Any], object], value: object) -> None:
            self._token = None
            self.running_changed.emit(False)
            callback(value)

        def run() -> None:
            try:
                result = work(token, lambda event: self._post(token, lambda: on_event(event)))
            except Exception as error:
                failure = Cancelled() if token.cancelled else _explained(error)
                self._post(token, lambda: finish(on_error, failure))
            else:
                self._post(token, lambda: finish(on_done, result))

        thread = threading.Thread(target=run, daemon=True, name="ludolog-job")
        self._threads = [*(other for other in self._threads if other.is_alive()), thread]
        self.running_changed.emit(True)
        thread.start()

    def cancel(self) -> None:
        if self._token:
            self._token.cancel()

    def abandon(self) -> None:
        """Cancel, and call nothing back, even if the work has just finished."""
        if self._token:
            self._token.cancel()
            self._token = None
            self.running_changed.emit(False)

    def shut_down(self) -> None:
        """Cancel, call nothing back, and wait briefly for the threads to end."""
        self.cancel()
        self._token = None
        for thread in self._threads:
            thread.join(3)

    def _post(self, token: CancelToken, call: Callable[[], object]) -> None:
        if token is self._token:
            self._posted.emit(token, call)

    def _deliver(self, token: CancelToken, call: Callable[[], object]) -> None:
        if token is self._token:
            call()


def _explained(error: Exception) -> LudologError:
    if isinstance(error, LudologError):
        return error
    logging.getLogger(__name__).error("Background work failed", exc_info=error)
    return LudologError(
        f"Something went wrong inside Ludolog ({type(error).__name__}). Your work is unchanged."
    )
