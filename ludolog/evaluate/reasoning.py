"""Runs the reasoning suites, the broker and the negotiator as trials."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean
from textwrap import indent
from typing import Any

from ludolog.agents.deal import rules as deal
from ludolog.agents.deal.broker import broker
from ludolog.agents.deal.negotiator import bargain, bargain_at_random
from ludolog.agents.deal.negotiator_form import Variant
from ludolog.agents.reasoning import EXACT, METHODS, SUITES, Answer, ask, suite
from ludolog.agents.reasoning.frames import root_frame
from ludolog.agents.reasoning.problem_text import problem_text
from ludolog.backends.protocol import Backend
from ludolog.errors import InputError
from ludolog.runs.runner import run_trials
from ludolog.runs.trials import Limits, Run, Trial, TrialContext
from ludolog.tasks import NEVER, CancelToken, Listener, ignore

BROKER, NEGOTIATOR = "broker", "negotiator"
DEALS = 50
"""The size of the broker's and the negotiator's suite."""

_RANDOM_DRAWS = 8
_GOALS: tuple[deal.Fairness, ...] = ("equality", "rawlsian")
_REFINES = {"factored": True, "compiled": True, "no-search": False, "two-shot": False}
_VARIANTS: dict[str, Variant] = {
    "factored": "belief",
    "compiled": "belief",
    "no-beliefs": "no-belief",
    "two-shot": "few-shot",
}
_DEAL_METHODS: dict[str, Sequence[str]] = {BROKER: tuple(_REFINES), NEGOTIATOR: tuple(_VARIANTS)}


@dataclass(frozen=True)
class ReasoningPlan:
    suites: Sequence[str]
    """Names, as `suite_names` gives them."""
    models: Sequence[str]
    methods: Sequence[str] = ("factored",)
    seed: int = 0
    limit: int | None = None
    """Take only the first items of each suite."""


def suite_names(asked: Sequence[str]) -> list[str]:
    """Each is a name, a number, or "all" for the nine suites of games."""
    known = [*(found.name for found in SUITES), *_DEAL_METHODS]
    names: list[str] = []
    for name in (name.strip().casefold().replace("_", "-") for name in asked):
        if name not in ("all", *known, *(str(found.number) for found in SUITES)):
            choices = ", ".join(["all", *known])
            raise InputError(
                f"There is no suite {name!r}. Give a number from 1 to {len(SUITES)}, or: {choices}."
            )
        names += known[: len(SUITES)] if name == "all" else [name if name in known else suite(name).name]
    return list(dict.fromkeys(names))


def run_reasoning(
    plan: ReasoningPlan,
    folder: Path,
    open_backend: Callable[[str], Backend],
    *,
    limits: Limits | None = None,
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> Run:
    """Trials that share a method and a suite come together, so that a local model keeps their prompt."""
    trials = [
        _trial(name, number, plan.seed, model, method)
        for model in dict.fromkeys(plan.models)
        for method in ([EXACT] if model == EXACT else dict.fromkeys(plan.methods))
        for name in plan.suites
        for number in range(_size(name))[: plan.limit]
    ]
    return run_trials(trials, folder, open_backend, limits=limits, cancel=cancel, on_event=on_event)


def _size(name: str) -> int:
    return DEALS if name in _DEAL_METHODS else suite(name).size


def _trial(name: str, number: int, seed: int, model: str, method: str) -> Trial:
    methods = _DEAL_METHODS.get(name, METHODS)
    if model != EXACT and method not in methods:
        raise InputError(f"The suite {name} has no method {method}. Choose from: {', '.join(methods)}.")
    work = {BROKER: _broker, NEGOTIATOR: _negotiator}.get(name) or partial(_game, name)
    settings = {
        "run": "reason",
        "suite": name,
        "item": number + 1,
        "seed": seed,
        "model": model,
        "method": method,
    }
    run = partial(work, number, seed, "factored" if model == EXACT else method)
    return Trial(settings, () if model == EXACT else (model,), run)


def _backend(context: TrialContext) -> Backend | None:
    return context.backends[0] if context.backends else None


def _game(name: str, number: int, seed: int, method: str, context: TrialContext) -> Mapping[str, Any]:
    problem = suite(name).item(number, seed)
    answer = ask(
        problem,
        _backend(context),
        method,
        examples=suite(name),
        cancel=context.cancel,
        on_event=context.on_event,
    )
    fault = answer.first_fault
    return {
        "correct": answer.correct,
        "answered": answer.move is not None,
        "chance": float(answer.chance),
        "outcome": _outcome(answer),
        "fault": fault.fault if fault else None,
        "problem": problem_text(root_frame(problem)),
        "transcript": _transcript(answer),
    }


def _outcome(answer: Answer) -> str:
    said = (
        f"played {answer.move}" if answer.move is not None else "cut off" if answer.cut_off else "no answer"
    )
    return f"{said}; best: {', '.join(answer.best)}"


def _transcript(answer: Answer) -> str:
    first = answer.first_fault
    return "\n".join(
        indent(line.text, "    " * line.depth) + (f"    <- {line.fault}" if line is first else "")
        for line in answer.trace
    )


def _broker(number: int, seed: int, method: str, context: TrialContext) -> Mapping[str, Any]:
    scenario, goal = deal.generate_scenarios(number + 1, seed)[-1], _GOALS[number % len(_GOALS)]
    brokered = broker(
        scenario,
        goal,
        _backend(context),
        refine=_REFINES[method],
        cancel=context.cancel,
        on_event=context.on_event,
    )
    ratings = [deal.fairness(scenario.scores(offer), goal) for offer in deal.offers(scenario.counts)]
    gaps = [max(ratings) - rating for rating in ratings]
    gap = deal.fairness_gap(scenario, brokered.offer, goal) if brokered.offer else max(gaps)
    return {
        "correct": brokered.offer is not None and gap == 0,
        "answered": brokered.offer is not None,
        "chance": gaps.count(0) / len(gaps),
        "outcome": f"{goal}: {gap} from the optimum" if brokered.offer else "no answer",
        "goal": goal,
        "gap": gap,
        "chance_gap": sum(gaps) / len(gaps),
        "transcript": brokered.transcript,
    }


def _negotiator(number: int, seed: int, method: str, context: TrialContext) -> Mapping[str, Any]:
    scenario = deal.generate_scenarios(number + 1, seed)[-1]
    done = bargain(
        scenario, _backend(context), _VARIANTS[method], cancel=context.cancel, on_event=context.on_event
    )
    dice = Random(f"{seed}/{number}")
    at_random = (
        bargain_at_random(scenario, _VARIANTS[method], dice, context.cancel) for _ in range(_RANDOM_DRAWS)
    )
    return {
        "correct": done.result.ending == "agreed",
        "answered": done.answered,
        "outcome": f"{done.result.ending}, {done.scores[0]} to {done.scores[1]}",
        "reward": done.scores[0],
        "chance_reward": fmean(each.scores[0] for each in at_random),
        "partner_reward": done.scores[1],
        "transcript": done.transcript,
    }
