"""One small call that shows whether a back end works."""

from ludolog.backends.protocol import Backend, Message, Reply, Request
from ludolog.tasks import NEVER, CancelToken, Listener, ignore

_REQUEST = Request(
    (Message("system", "Answer in one word."), Message("user", "Say that you are ready.")), max_tokens=16
)
"""It has a system message because real requests do, and some servers refuse one."""


def try_backend(backend: Backend, *, cancel: CancelToken = NEVER, on_event: Listener = ignore) -> Reply:
    """What is wrong comes as a `BackendError`."""
    return backend.complete(_REQUEST, cancel=cancel, on_event=on_event)


def works_sentence(name: str, reply: Reply) -> str:
    who = "It" if reply.model == name else reply.model
    where = f" on the {reply.device}" if reply.device in ("CPU", "GPU") else ""
    return f"{name} works. {who} answered in {reply.usage.seconds:.1f} s{where}."
