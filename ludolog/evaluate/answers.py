"""One story put to one model by one method: the trial, and what the run record keeps of its answer."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ludolog.backends.metering import MeteredBackend
from ludolog.backends.protocol import Backend, Reply, Request
from ludolog.backends.reply_parsing import without_thoughts
from ludolog.errors import InputError
from ludolog.evaluate.conditions import Applied
from ludolog.evaluate.contenders import Contender
from ludolog.formalize import FormalizeResult, formalize
from ludolog.game import Game
from ludolog.game.nested import game_from_label, label_from_game
from ludolog.records import digest
from ludolog.runs.trials import Trial, TrialContext
from ludolog.solver import ProgramCheck, Solver
from ludolog.tasks import NEVER, CancelToken, Listener, ignore

SAMPLING_TEMPERATURE = 0.7
_MOST_OUTCOMES_KEPT = 256
_LOOP_LENGTH = 200
_REASON_TO_REFUSE = re.compile(
    r"(?:\bno|\bnot|n['’]t)(?: \w+ly| describe| define| contain)?(?: an?| any)?(?: strategic)? game\b"
    r"|\bpayoffs?\b[^.]{0,120}\b(?:missing|(?:not|never) (?:given|stated|specified|provided))\b"
    r"|\b(?:missing|not (?:give|state|specify|provide))\b[^.]{0,40}\bpayoffs?\b",
    re.IGNORECASE,
)


_OnAnswer = Callable[[FormalizeResult, Mapping[str, Any]], object]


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

    def trial(self, solver: Solver, on_answer: _OnAnswer | None = None) -> Trial:
        """The label is no part of it, so that mending a label repeats no call."""

        def work(context: TrialContext) -> Mapping[str, Any]:
            backend = _ObservedBackend(context.backends[0], self.sampled)
            answer = formalize(
                self.text,
                backend,
                solver,
                method=self.contender.method,
                attempts=self.attempts,
                seed=self.seed,
                cancel=context.cancel,
                on_event=context.on_event,
            )
            kept = _kept(answer, backend)
            if on_answer:
                on_answer(answer, kept)
            return kept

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


class _ObservedBackend(MeteredBackend):
    """Notes the settings that applied. With `sampled`, all but a local model's constrained answers vary."""

    def __init__(self, backend: Backend, sampled: bool) -> None:
        super().__init__(backend)
        self.applied = Applied()
        self._sampled = sampled

    def complete(
        self, request: Request, *, cancel: CancelToken = NEVER, on_event: Listener = ignore
    ) -> Reply:
        if self._sampled and (request.constraint is None or not self.local):
            request = replace(request, temperature=max(request.temperature, SAMPLING_TEMPERATURE))
        reply = super().complete(request, cancel=cancel, on_event=on_event)
        self.applied.add_call(request, reply)
        return reply


def samples(question: Question, count: int) -> list[Question]:
    """Several samples each get a seed, counting up from the question's or from 0."""
    if count == 1:
        return [question]
    return [replace(question, repeat=n, seed=(question.seed or 0) + n, sampled=True) for n in range(count)]


def is_without_model(method: str, *, asked_model: bool) -> bool:
    """In the `rules` method code reads the story, whatever small questions it may ask."""
    return method == "rules" or not asked_model


def first_problem(answer: FormalizeResult) -> str:
    return next((found.message for found in answer.diagnostics if found.severity == "error"), "")


def refusal(answer: FormalizeResult) -> str | None:
    """The method's own, or a whole reply in prose which says that there is no game or lacks a payoff."""
    if answer.refusal is not None or answer.program:
        return answer.refusal
    replies = (attempt.reply for attempt in answer.attempts if attempt.reply.finish_reason == "stop")
    openings = (without_thoughts(reply.text).strip()[:1000] for reply in replies)
    return next(filter(_REASON_TO_REFUSE.search, openings), None)


def _is_looping(reply: Reply | None) -> bool:
    """Such a reply would reach any limit, so its end is the model's own error."""
    text = reply.text if reply else ""
    return len(text) > _LOOP_LENGTH and text.count(text[-_LOOP_LENGTH:]) > 2


def _kept(answer: FormalizeResult, backend: _ObservedBackend) -> dict[str, Any]:
    cut_off = any(found.code == "cut-off" for found in answer.diagnostics)
    return {
        "program": answer.program,
        "whole": answer.check is not None,
        "verdict": Verdict.of(answer.check).to_json() if answer.check else None,
        "cut_off": cut_off,
        "looping": cut_off and _is_looping(backend.last_reply),
        "problem": first_problem(answer),
        "refusal": refusal(answer),
        "method": answer.method,
        "attempts": len(answer.attempts) or 1,
        "unsure": answer.draft.unsure if answer.draft else None,
        "doubts": list(answer.draft.doubts) if answer.draft else [],
        "without_model": is_without_model(answer.method, asked_model=backend.last_reply is not None),
        "applied": backend.applied.values,
    }
