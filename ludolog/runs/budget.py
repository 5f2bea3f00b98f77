"""Holds a run's calls to its limits, and gives up on a back end that has stopped answering."""

import threading
from collections import Counter
from contextlib import nullcontext
from dataclasses import dataclass

from ludolog.backends.protocol import Backend, Reply, Request
from ludolog.errors import BackendError, Cancelled
from ludolog.runs.trials import Limits
from ludolog.tasks import NEVER, CancelToken, Listener, Notice, ignore

GIVE_UP_AFTER = 20
"""Failed calls in a row."""
GIVEN_UP = "given_up"


class CapReached(Cancelled):
    """A kind of stop, so that work which lets a stop pass lets this pass too."""


class RunBudget:
    """Shared by every thread of a run."""

    def __init__(self, limits: Limits, on_event: Listener) -> None:
        self.hosted_slots = threading.Semaphore(limits.concurrency)
        self.stopped: str | None = None
        self._limits = limits
        self._on_event = on_event
        self._mutex = threading.Lock()
        self._calls = 0
        self._cost = 0.0
        self._unpriced: set[str] = set()
        self._failures: Counter[str] = Counter()
        self._last_error: dict[str, str] = {}

    def admit(self, name: str) -> None:
        limits = self._limits
        with self._mutex:
            if self._failures[name] >= GIVE_UP_AFTER:
                reason = f"Not tried, after {GIVE_UP_AFTER} failed calls in a row. {self._last_error[name]}"
                raise BackendError(reason, GIVEN_UP)
            if limits.max_calls is not None and self._calls >= limits.max_calls:
                self.stopped = f"Stopped at the cap of {limits.max_calls:,} calls."
            elif limits.max_cost is not None and self._cost >= limits.max_cost:
                self.stopped = f"Stopped at the cap of ${limits.max_cost:g}."
            if self.stopped:
                raise CapReached(self.stopped)
            self._calls += 1

    def answered(self, backend: Backend, cost: float | None) -> None:
        uncapped = cost is None and not backend.local and self._limits.max_cost is not None
        with self._mutex:
            self._failures[backend.name] = 0
            self._cost += cost or 0.0
            if uncapped and backend.name not in self._unpriced:
                self._unpriced.add(backend.name)
                self._on_event(
                    Notice(f"The price of {backend.name} is unknown, so only a cap on calls can hold it.")
                )

    def failed(self, name: str, error: BackendError) -> None:
        with self._mutex:
            self._failures[name] = 0 if error.of_one_request else self._failures[name] + 1
            self._last_error[name] = str(error)


@dataclass(frozen=True)
class CappedBackend:
    wrapped: Backend
    budget: RunBudget

    @property
    def name(self) -> str:
        return self.wrapped.name

    @property
    def local(self) -> bool:
        return self.wrapped.local

    @property
    def parameters(self) -> int | None:
        return getattr(self.wrapped, "parameters", None)

    def complete(
        self, request: Request, *, cancel: CancelToken = NEVER, on_event: Listener = ignore
    ) -> Reply:
        with nullcontext() if self.local else self.budget.hosted_slots:
            self.budget.admit(self.name)
            try:
                reply = self.wrapped.complete(request, cancel=cancel, on_event=on_event)
            except BackendError as error:
                self.budget.failed(self.name, error)
                raise
            self.budget.answered(self.wrapped, reply.usage.cost)
        return reply

    def close(self) -> None:
        """Do nothing: other trials share the back end, and the runner frees it."""
