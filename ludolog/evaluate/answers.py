"""One story put to one model by one method: the trial, and what the run record keeps of its answer."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ludolog.backends.metering import MeteredBackend
from ludolog.backends.protocol import Reply, Request
from ludolog.backends.reply_parsing import without_thoughts
from ludolog.errors import InputError
from ludolog.formalize import FormalizeResult, formalize
from ludolog.game import Game
from ludolog.game.nested import game_from_label, label_from_game
from ludolog.records import digest
from ludolog.runs.trials import Trial, TrialContext
from ludolog.solver import ProgramCheck, Solver
from ludolog.tasks import NEVER, CancelToken, Listener, ignore

SAMPLING_TEMPERATURE = 0.7
_MOST_OUTCOMES_KEPT = 256
_REASON_TO_REFUSE = re.compile(
    r"(?:\bno|\bnot|n['’]t)(?: \w+ly| describe| define| contain)?(?: an?| any)?(?: strategic)? game\b"
    r"|\bpayoffs?\b[^.]{0,120}\b(?:missing|(?:not|never) (?:given|stated|specified|provided))\b"
    r"|\b(?:missing|not (?:give|state|specify|provide))\b[^.]{0,40}\bpayoffs?\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Contender:
    model: str
    method: str = "auto"

    def __str__(self) -> str:
        return self.model if self.method == "auto" else f"{self.model}, {self.method}"


@dataclass(frozen=True, slots=True)
class Question:
    story_id: str
    text: str
    contender: Contender
    repeat: int = 0
    seed: int | None = None
    attempts: int | None = None
    sampled: bool = False
    """It is one of several samples, which must be free to differ."""

    def trial(self, solver: Solver, on_answer: Callable[[FormalizeResult], object] | None = None) -> Trial:
        """The label is no part of it, so that mending a label repeats no call."""

        def work(context: TrialContext) -> Mapping[str, Any]:
            answer = formalize(
                self.text,
                _Sampling(context.backends[0]) if self.sampled else context.backends[0],
                solver,
                method=self.contender.method,
                attempts=self.attempts,
                seed=self.seed,
                cancel=context.cancel,
                on_event=context.on_event,
            )
            if on_answer:
                on_answer(answer)
            return _kept(answer)

        settings = {
            "story": self.story_id,
            "text": digest(self.text.split()),
            "method": self.contender.method,
            "repeat": self.repeat,
            "seed": self.seed,
            "attempts": self.attempts,
            "sampled": self.sampled,
        }
        return Trial(settings, (self.contender.model,), work)


@dataclass(frozen=True)
class Verdict:
    """What the solver made of a whole program."""

    loads: bool
    game: Game | None
    lacks_payoffs: bool
    """That is all that is wrong, as when a program leaves out what its story leaves out."""

    @classmethod
    def of(cls, check: ProgramCheck) -> "Verdict":
        missing = {gap.diagnostic.code for gap in check.missing_payoffs}
        return cls(
            check.loads, check.game, bool(missing) and {error.code for error in check.errors} == missing
        )

    @classmethod
    def from_json(cls, kept: Mapping[str, Any]) -> "Verdict":
        return cls(kept["loads"], kept["game"] and game_from_label(kept["game"]), kept["lacks_payoffs"])

    def to_json(self) -> dict[str, Any] | None:
        """None for a game that is large, or that a label would reorder. It is played out again instead."""
        if self.game and self.game.outcome_count > _MOST_OUTCOMES_KEPT:
            return None
        label = self.game and label_from_game(self.game)
        try:
            if self.game and label and list(game_from_label(label).outcomes()) != list(self.game.outcomes()):
                return None
        except InputError:
            return None
        return {"loads": self.loads, "game": label, "lacks_payoffs": self.lacks_payoffs}


class _Sampling(MeteredBackend):
    """Programs are sampled. The guided method's short, constrained answers stay as they are."""

    def complete(
        self, request: Request, *, cancel: CancelToken = NEVER, on_event: Listener = ignore
    ) -> Reply:
        if request.constraint is None:
            request = replace(request, temperature=max(request.temperature, SAMPLING_TEMPERATURE))
        return super().complete(request, cancel=cancel, on_event=on_event)


def samples(question: Question, count: int) -> list[Question]:
    """Several samples each get a seed, counting up from the question's or from 0."""
    if count == 1:
        return [question]
    return [replace(question, repeat=n, seed=(question.seed or 0) + n, sampled=True) for n in range(count)]


def first_problem(answer: FormalizeResult) -> str:
    return next((found.message for found in answer.diagnostics if found.severity == "error"), "")


def refusal(answer: FormalizeResult) -> str | None:
    """The method's own, or a whole reply in prose which says that there is no game or lacks a payoff."""
    if answer.refusal is not None or answer.program:
        return answer.refusal
    replies = (attempt.reply for attempt in answer.attempts if attempt.reply.finish_reason == "stop")
    openings = (without_thoughts(reply.text).strip()[:1000] for reply in replies)
    return next(filter(_REASON_TO_REFUSE.search, openings), None)


def _kept(answer: FormalizeResult) -> dict[str, Any]:
    return {
        "program": answer.program,
        "whole": answer.check is not None,
        "verdict": Verdict.of(answer.check).to_json() if answer.check else None,
        "cut_off": any(found.code == "cut-off" for found in answer.diagnostics),
        "problem": first_problem(answer),
        "refusal": refusal(answer),
        "method": answer.method,
        "attempts": len(answer.attempts) or 1,
        "unsure": answer.draft.unsure if answer.draft else None,
    }
