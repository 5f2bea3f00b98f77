"""Carries a run's events to the window, one trial after another and no faster than they can be drawn."""

import threading
from collections import deque

from ludolog.runs.trials import TrialDone, TrialEvent
from ludolog.tasks import Event, Notice, Progress, Text

_BACKLOG = 600
"""Exact agents outrun the eye, so older events give way. The report has every transcript."""


class Feed:
    """`push` is for the run's threads, and `take` for the window's."""

    def __init__(self) -> None:
        self._mutex = threading.Lock()
        self._ready: deque[TrialEvent] = deque(maxlen=_BACKLOG)
        self._under_way: dict[str, list[TrialEvent]] = {}
        self._finished: list[TrialEvent] = []
        self.notices: deque[str] = deque(maxlen=_BACKLOG)
        self.progress: Progress | None = None

    def push(self, event: Event) -> None:
        with self._mutex:
            if isinstance(event, Notice):
                self.notices.append(event.message)
            elif isinstance(event, Progress):
                self.progress = event
            elif isinstance(event, TrialEvent) and not isinstance(event.event, Text | Progress):
                self._under_way.setdefault(event.trial.key, []).append(event)
            elif isinstance(event, TrialDone):
                self._close(event.result.key)
            # Hosted trials run side by side. The oldest is shown live, and the others wait their turn.
            for events in list(self._under_way.values())[:1]:
                self._ready.extend(events)
                events.clear()

    def take(self, most: int) -> list[TrialEvent]:
        with self._mutex:
            return [self._ready.popleft() for _ in range(min(most, len(self._ready)))]

    @property
    def empty(self) -> bool:
        return not self._ready

    def _close(self, key: str) -> None:
        was_live = key == next(iter(self._under_way), key)
        self._finished = (self._finished + self._under_way.pop(key, []))[-_BACKLOG:]
        if was_live:
            self._ready.extend(self._finished)
            self._finished = []
