"""What formalizing a story gives, and what it reports on the way."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ludolog.backends.protocol import Message, Reply, Usage
from ludolog.diagnostics import Diagnostic
from ludolog.tasks import Event

if TYPE_CHECKING:
    from ludolog.formalize.draft import Draft
    from ludolog.game import Game
    from ludolog.solver import ProgramCheck


@dataclass(frozen=True)
class Attempt:
    """One prompt, its reply, and what the solver made of the program in it."""

    number: int
    """Counted from 1."""
    messages: tuple[Message, ...]
    reply: Reply
    program: str
    """Empty if the reply held none."""
    check: ProgramCheck | None
    """None if there was no whole program to check."""
    diagnostics: tuple[Diagnostic, ...] = ()
    """The solver's, or the reason why there was nothing to check: `cut-off` or `no-program`."""
    accepted: bool = False
    """Whether it met the method's own standard, which for `paper` is only to load without a warning."""


@dataclass(frozen=True)
class FormalizeResult:
    """The accepted program or, when every attempt failed, the best one."""

    program: str
    """Empty after a refusal, or if no reply held a program."""
    check: ProgramCheck | None
    """None if there is no whole program."""
    method: str
    """The method that made it: never "auto"."""
    attempts: tuple[Attempt, ...] = ()
    usage: Usage = field(default_factory=Usage)
    refusal: str | None = None
    """Why the text gives no game: it describes none, or leaves out a payoff."""
    draft: Draft | None = None
    """From the guided method: the words that each payoff came from."""

    @property
    def loads(self) -> bool:
        return self.check is not None and self.check.loads

    @property
    def playable(self) -> bool:
        return self.check is not None and self.check.playable

    @property
    def game(self) -> Game | None:
        return self.check.game if self.check else None

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """Those of `program`. A reply that was cut off says so here, in place of its syntax errors."""
        for attempt in reversed(self.attempts):
            if attempt.program == self.program and attempt.check is self.check and attempt.diagnostics:
                return attempt.diagnostics
        return tuple(self.check.diagnostics) if self.check else ()


@dataclass(frozen=True)
class AttemptStarted(Event):
    """The `Text` events that follow are this attempt's reply."""

    number: int
    limit: int
    messages: tuple[Message, ...]


@dataclass(frozen=True)
class AttemptFinished(Event):
    attempt: Attempt
