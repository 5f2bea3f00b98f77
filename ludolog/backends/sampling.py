"""Puts the user's temperature and reply length for a back end in place of a method's."""

from dataclasses import replace

from ludolog.backends.protocol import Backend, Choices, Reply, Request
from ludolog.settings import SamplingOptions
from ludolog.tasks import NEVER, CancelToken, Listener, ignore


class SamplingBackend:
    """`wrapped` was opened with `sampling.thinking` already."""

    def __init__(self, wrapped: Backend, sampling: SamplingOptions) -> None:
        self.name, self.local = wrapped.name, wrapped.local
        self.wrapped, self.sampling = wrapped, sampling

    @property
    def parameters(self) -> int | None:
        return getattr(self.wrapped, "parameters", None)

    def complete(
        self, request: Request, *, cancel: CancelToken = NEVER, on_event: Listener = ignore
    ) -> Reply:
        if self.sampling.temperature is not None:
            request = replace(request, temperature=self.sampling.temperature)
        is_whole_reply = not request.prefill and not isinstance(request.constraint, Choices)
        if self.sampling.max_tokens is not None and is_whole_reply:
            request = replace(request, max_tokens=self.sampling.max_tokens)
        reply = self.wrapped.complete(request, cancel=cancel, on_event=on_event)
        return replace(reply, max_tokens=reply.max_tokens or request.max_tokens)

    def close(self) -> None:
        self.wrapped.close()


def sampling_of(backend: Backend | None) -> SamplingOptions:
    while backend is not None and not isinstance(backend, SamplingBackend):
        backend = getattr(backend, "wrapped", None)
    return backend.sampling if backend else SamplingOptions()


def describe_sampling(options: SamplingOptions) -> str:
    """ "temperature 0.2, 2,000 tokens, thinking off"."""
    parts = [
        "" if options.temperature is None else f"temperature {options.temperature:g}",
        "" if options.max_tokens is None else f"{options.max_tokens:,} tokens",
        "" if options.thinking is None else f"thinking {'on' if options.thinking else 'off'}",
    ]
    return ", ".join(filter(None, parts))
