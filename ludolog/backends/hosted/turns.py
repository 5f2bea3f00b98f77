"""Knows which calls to one server overlap, and lets a call wait until it can be alone."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ludolog.tasks import CancelToken

_POLL_SECONDS = 0.05


@dataclass(eq=False)
class CallTurn:
    alone: bool
    shared: bool = False
    """Another call was under way at some time during this one."""


class Turns:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._running: list[CallTurn] = []

    @contextmanager
    def taken(self, cancel: CancelToken, *, alone: bool) -> Iterator[CallTurn]:
        turn = CallTurn(alone)
        with self._changed:
            while any(alone or other.alone for other in self._running):
                cancel.check()
                self._changed.wait(_POLL_SECONDS)
            self._running.append(turn)
            for running in self._running:
                running.shared |= len(self._running) > 1
        try:
            yield turn
        finally:
            with self._changed:
                self._running.remove(turn)
                self._changed.notify_all()
