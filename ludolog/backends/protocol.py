"""The one call that every back end answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from ludolog.tasks import NEVER, CancelToken, Listener, ignore


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Choices:
    """The reply's text is exactly one of `options`.

    A local model scores each option as the continuation of the prompt, and gives the likeliest (or a
    sample, above temperature 0) with `Reply.scores`. Options that follow a prefill bring their own space.
    """

    options: tuple[str, ...]


@dataclass(frozen=True)
class Grammar:
    """The reply follows a GBNF grammar. Only local models are held to it."""

    gbnf: str


@dataclass(frozen=True)
class JsonSchema:
    """The reply is JSON of this schema. A hosted model may stray from it, so the caller validates."""

    schema: Mapping[str, Any]


Constraint = Choices | Grammar | JsonSchema


@dataclass(frozen=True)
class Request:
    messages: tuple[Message, ...]
    temperature: float = 0.0
    max_tokens: int = 1024
    seed: int | None = None
    stop: tuple[str, ...] = ()
    constraint: Constraint | None = None
    prefill: str = ""
    """Forced text that the reply continues. It is not part of `Reply.text`."""
    fixed_messages: int = 0
    """How many leading messages recur from run to run; a local model keeps their state on disk."""
    copies_prompt: bool = False
    """The reply mostly repeats parts of the prompt, so prompt-lookup decoding should pay."""
    expected: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """Passages that such a reply may hold, each once. They only make a local model quicker."""


@dataclass(frozen=True)
class Usage:
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost: float | None = None
    """In US dollars; None where the price is unknown."""
    seconds: float = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        costs = [cost for cost in (self.cost, other.cost) if cost is not None]
        return Usage(
            self.prompt_tokens + other.prompt_tokens,
            self.completion_tokens + other.completion_tokens,
            sum(costs) if costs else None,
            self.seconds + other.seconds,
        )


@dataclass(frozen=True)
class Reply:
    text: str
    finish_reason: Literal["stop", "length"]
    usage: Usage
    model: str
    """The model that answered, as it names itself."""
    scores: tuple[float, ...] | None = None
    """For `Choices` on a local model: each option's log probability, summed over its tokens."""
    temperature: float | None = None
    """The temperature that applied; None where the model takes none."""
    device: str = ""
    tokens_per_second: float | None = None
    max_tokens: int | None = None
    """The limit that applied; None where it was the request's."""
    adjustments: tuple[str, ...] = ()
    """How requests to this server have been changed so that it takes them, in sentences."""


class Backend(Protocol):
    @property
    def name(self) -> str:
        """The name that the user picked it by."""

    @property
    def local(self) -> bool:
        """Whether it runs on this machine: one call at a time, with grammars and scores."""

    def complete(
        self, request: Request, *, cancel: CancelToken = NEVER, on_event: Listener = ignore
    ) -> Reply:
        """Stream `Text` events and return the reply. Raise `BackendError` or `Cancelled`."""

    def close(self) -> None:
        """Free the model. A later call loads it again."""


def innermost(backend: Backend) -> Backend:
    """The back end that answers in the end. One that passes calls on names the next as `wrapped`."""
    while (wrapped := getattr(backend, "wrapped", None)) is not None:
        backend = wrapped
    return backend


def is_self_hosted(backend: Backend) -> bool:
    """Whether it is a server that its user runs, such as Ollama. A local model or a provider is not."""
    return bool(getattr(innermost(backend), "self_hosted", False))
