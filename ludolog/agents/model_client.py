"""The one way in which agents call a model: to pick an option, write a few words, or continue a chat."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ludolog.agents.transcript import Unreadable, one_line
from ludolog.backends.protocol import Backend, Choices, Constraint, Message, Reply, Request
from ludolog.backends.reply_parsing import match_option, without_thoughts
from ludolog.errors import BackendError
from ludolog.prompts import render
from ludolog.tasks import NEVER, CancelToken, Event, Listener, Text, ignore

ReplyCache = dict[Request, Reply]
"""One model's answers at temperature 0, so that a run asks each question once."""

_HOSTED_TOKENS = 4096  # room for a model that reasons before it answers
_EXAMPLE_BREAK = "\n---\n"


@dataclass
class ModelClient:
    """A back end, the manner in which it is asked, and where its calls are stopped and reported."""

    backend: Backend
    personality: str = ""
    stance: str = ""
    temperature: float = 0.0
    rng: random.Random = field(default_factory=lambda: random.Random(0))
    cache: ReplyCache = field(default_factory=dict)
    cancel: CancelToken = NEVER
    on_event: Listener = ignore
    last_streamed: Reply | None = field(default=None, init=False)

    def stream(self, request: Request) -> Reply:
        self.cancel.check()
        self.last_streamed = self.backend.complete(request, cancel=self.cancel, on_event=self.on_event)
        return self.last_streamed

    def quietly(self, request: Request) -> str:
        """For a piece of a line, which the caller shows when it is whole."""

        def pass_on(event: Event) -> None:
            if not isinstance(event, Text):
                self.on_event(event)

        return self.backend.complete(request, cancel=self.cancel, on_event=pass_on).text

    def converse(self, opening: Sequence[Message], so_far: Sequence[Message], max_tokens: int) -> str:
        """What the model says next, less its thinking."""
        nudge = [Message("user", render("reasoning/go_on.j2"))] if so_far[-1].role == "assistant" else []
        request = Request((*opening, *so_far, *nudge), max_tokens=max_tokens, fixed_messages=len(opening))
        return without_thoughts(self.stream(request).text)

    def opening(self, template: str, rules: str = "") -> tuple[Message, ...]:
        """The messages that never change: instructions and `rules`, then any worked questions and answers."""
        manner = render("arena/manner.j2", personality=self.personality, stance=self.stance)
        system, *turns = render(template, manner=manner, local=self.backend.local).split(_EXAMPLE_BREAK)
        examples = (Message("assistant" if i % 2 else "user", turn.strip()) for i, turn in enumerate(turns))
        return (Message("system", f"{system.strip()}\n\n{rules}".strip()), *examples)

    def choose(
        self,
        opening: tuple[Message, ...],
        question: str,
        lead: str,
        options: Sequence[str],
        *,
        complaint: str = "",
        sample: bool = True,
    ) -> int:
        """The index of the option with which the model continues `lead`.

        A step of working has one right answer, and passes `sample=False` to be asked at temperature 0.
        """
        temperature = self.temperature if sample else 0.0
        choices = Choices(tuple(f" {option}" for option in options))
        request = replace(self._request(opening, question, complaint), constraint=choices, prefill=lead)
        if temperature and not self.backend.local:
            request = replace(request, temperature=temperature, seed=self._seed())
        try:
            reply = self._cached(request)
        except BackendError as error:
            if error.kind != "no-choice":
                raise
            # The model did answer, so this is its own fault and not an outage.
            raise Unreadable(f"The answer was not one of: {', '.join(options)}.") from error
        if temperature and reply.scores and not request.temperature:
            # Drawing here from the remembered scores lets many trials share one call.
            weights = [math.exp((score - max(reply.scores)) / temperature) for score in reply.scores]
            return self.rng.choices(range(len(options)), weights)[0]
        option = match_option(reply.text, options)
        if option is None:
            self.cache.pop(request, None)
            raise Unreadable(f"{_excerpt(reply)} is not one of: {', '.join(options)}.")
        return options.index(option)

    def write(
        self,
        opening: tuple[Message, ...],
        question: str,
        *,
        local_tokens: int,
        lead: str = "",
        constraint: Constraint | None = None,
        complaint: str = "",
    ) -> str:
        """Free text. Only a local model, being slow, is held to `local_tokens`, `lead` and `constraint`."""
        request = self._request(opening, question, complaint)
        if self.backend.local:
            stop = () if constraint else ("\n", '"')
            request = replace(
                request, max_tokens=local_tokens, prefill=lead, constraint=constraint, stop=stop
            )
        if self.temperature:
            request = replace(request, temperature=self.temperature, seed=self._seed())
        return without_thoughts(self._cached(request).text).strip()

    def _request(self, opening: tuple[Message, ...], question: str, complaint: str) -> Request:
        if complaint:
            question = render("arena/retry.j2", question=question, complaint=complaint)
        most = 64 if self.backend.local else _HOSTED_TOKENS
        return Request((*opening, Message("user", question)), max_tokens=most, fixed_messages=len(opening))

    def _seed(self) -> int:
        return self.rng.randrange(2**31)

    def _cached(self, request: Request) -> Reply:
        self.cancel.check()
        reply = self.cache.get(request) or self.stream(request)
        if not request.temperature:
            self.cache[request] = reply
        return reply


def _excerpt(reply: Reply) -> str:
    quoted = f'"{one_line(reply.text)[:80]}"'
    return f"The cut-off answer {quoted}" if reply.finish_reason == "length" else quoted
