"""The calls that one reading of a story makes, kept as they were asked and answered."""

from dataclasses import dataclass, field, replace

from ludolog.backends.protocol import Backend, Choices, Message, Reply, Request, Usage
from ludolog.diagnostics import Diagnostic
from ludolog.formalize.result import Attempt, AttemptFinished, FormalizeResult
from ludolog.prompts import render
from ludolog.tasks import CancelToken, Listener, Notice, Progress, Text

_SURELY_NOT = -10.0


@dataclass
class Conversation:
    backend: Backend
    seed: int | None
    cancel: CancelToken
    on_event: Listener
    messages: list[Message] = field(default_factory=list)
    """What each call added to the one before, and its answer."""
    last_reply: Reply | None = None
    _prompt: tuple[Message, ...] = ()
    _written: str = ""
    _usage: Usage = field(default_factory=Usage)
    _attempts: list[Attempt] = field(default_factory=list)
    _said: list[str] = field(default_factory=list)

    def call(self, request: Request, *, stream: bool = False) -> Reply:
        """With `stream`, the listener hears the reply as it is written."""
        heard = (Notice, Progress, Text) if stream else (Notice, Progress)
        reply = self.backend.complete(
            replace(request, seed=self.seed),
            cancel=self.cancel,
            on_event=lambda event: self.on_event(event) if isinstance(event, heard) else None,
        )
        self._keep(request, reply)
        return reply

    def choose(self, request: Request, options: tuple[str, ...]) -> list[float]:
        """The log probability of each option. A back end that gives none is sure of its pick."""
        reply = self.call(replace(request, max_tokens=32, constraint=Choices(options)))
        return list(reply.scores or (0.0 if option == reply.text else _SURELY_NOT for option in options))

    def scores(self, template: str, line: str, answers: list[str]) -> list[float]:
        """Of each answer as the end of `line`, after the template's worked examples."""
        request = Request((Message("user", render(template)),), prefill=line, fixed_messages=1)
        return self.choose(request, tuple(f" {answer}" for answer in answers))

    def as_attempt(self, result: FormalizeResult, why_not: tuple[Diagnostic, ...] = ()) -> FormalizeResult:
        """`result`, with the calls since the last attempt as a new one."""
        last = self.last_reply or Reply("", "stop", Usage(), self.backend.name)
        reply = replace(last, text="\n".join(self._said), usage=self._usage)
        diagnostics = why_not or result.diagnostics
        messages = tuple(self.messages[:-1] if len(self._said) == 1 else self.messages)
        number = len(self._attempts) + 1
        attempt = Attempt(number, messages, reply, result.program, result.check, diagnostics, result.playable)
        self._attempts.append(attempt)
        self.messages, self._said, self._prompt, self._usage = [], [], (), Usage()
        self.on_event(AttemptFinished(attempt))
        return replace(result, attempts=tuple(self._attempts))

    def _keep(self, request: Request, reply: Reply) -> None:
        goes_on = request.messages == self._prompt
        if not goes_on:
            fixed = request.messages[: request.fixed_messages]
            shown_before = bool(fixed) and fixed[-1] in self.messages
            self.messages += request.messages[len(fixed) * shown_before :]
        added = request.prefill.removeprefix(self._written) if goes_on else request.prefill
        if added.strip():
            self.messages.append(
                Message("user", f"(Written by Ludolog, for the model to go on from)\n{added}")
            )
        self.messages.append(Message("assistant", reply.text))
        self._prompt, self._written = request.messages, request.prefill + reply.text
        self._said.append(reply.text.strip())
        self._usage += reply.usage
        self.last_reply = reply
