"""Adds up what a piece of work has used."""

from ludolog.backends.protocol import Backend, Reply, Request, Usage
from ludolog.tasks import NEVER, CancelToken, Listener, ignore


class MeteredBackend:
    """Passes each call on to `backend`, and keeps the sum and the last reply."""

    def __init__(self, backend: Backend) -> None:
        self.name, self.local = backend.name, backend.local
        self.usage = Usage()
        self.last_reply: Reply | None = None
        self.wrapped = backend

    @property
    def parameters(self) -> int | None:
        return getattr(self.wrapped, "parameters", None)

    def complete(
        self, request: Request, *, cancel: CancelToken = NEVER, on_event: Listener = ignore
    ) -> Reply:
        reply = self.last_reply = self.wrapped.complete(request, cancel=cancel, on_event=on_event)
        self.usage += reply.usage
        return reply

    def close(self) -> None:
        self.wrapped.close()
