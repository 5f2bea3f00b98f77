"""Lets many callers name local models freely while only one of them is in memory."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ludolog.backends.protocol import Backend, Reply, Request, innermost
from ludolog.errors import Cancelled
from ludolog.tasks import NEVER, CancelToken, Listener, ignore


class ModelSlot:
    """Holds one loaded model. A call to another waits for the call in progress, then takes the slot."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._resident: Backend | None = None
        self._closed = False

    @contextmanager
    def occupied_by(self, backend: Backend, cancel: CancelToken) -> Iterator[None]:
        while not self._turn.acquire(timeout=0.05):
            cancel.check()
        try:
            if self._resident is not None and self._resident is not backend:
                self._resident.close()
            self._resident = backend
            if self._closed:
                raise Cancelled
            yield
        finally:
            if self._closed:
                backend.close()
            self._turn.release()

    def free_if_idle(self) -> None:
        if self._turn.acquire(blocking=False):
            try:
                if self._resident is not None:
                    self._resident.close()
            finally:
                self._turn.release()

    def close(self) -> None:
        """For good, and at once, even during a call."""
        self._closed = True
        if self._resident is not None:
            self._resident.close()


class SharedBackend:
    """A back end that outlives its callers: their `close()` leaves the model warm."""

    def __init__(self, backend: Backend, slot: ModelSlot, on_reply: Callable[[str, Reply], None]) -> None:
        self.name, self.local = backend.name, backend.local
        self.wrapped, self._slot, self._on_reply = backend, slot, on_reply

    @property
    def parameters(self) -> int | None:
        return getattr(self.wrapped, "parameters", None)

    def warm(self, cancel: CancelToken, on_event: Listener) -> str:
        """Load a local model now, and return its device."""
        from ludolog.backends.llama.backend import LlamaBackend

        model = innermost(self.wrapped)
        if not isinstance(model, LlamaBackend):
            return ""
        with self._slot.occupied_by(self.wrapped, cancel):
            model.load(cancel=cancel, on_event=on_event)
        return model.device

    def complete(
        self, request: Request, *, cancel: CancelToken = NEVER, on_event: Listener = ignore
    ) -> Reply:
        if self.local:
            with self._slot.occupied_by(self.wrapped, cancel):
                reply = self.wrapped.complete(request, cancel=cancel, on_event=on_event)
        else:
            reply = self.wrapped.complete(request, cancel=cancel, on_event=on_event)
        self._on_reply(self.name, reply)
        return reply

    def close(self) -> None:
        """Do nothing: the slot decides when the model goes."""
