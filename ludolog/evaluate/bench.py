"""Benchmarks: every story of a set, put to every model by every method."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from ludolog.backends.protocol import Backend
from ludolog.errors import InputError
from ludolog.evaluate.answers import Question, samples
from ludolog.evaluate.conditions import Applied, software
from ludolog.evaluate.contenders import AUTO, Contender, OpenedOnce, with_one_method
from ludolog.evaluate.marking import Mark, Marked, mark_story
from ludolog.files.story_sets.sets import Story, StorySet
from ludolog.formalize import METHODS
from ludolog.records import Entry, RecordError, RunRecord, latest_offsets, read_entries
from ludolog.runs.backends import record_backends, recorded_backends
from ludolog.runs.runner import run_trials
from ludolog.runs.trials import RECORD_NAME, Limits, Run, Trial
from ludolog.solver import Solver
from ludolog.tasks import NEVER, CancelToken, Listener, Progress, ignore

MAX_TRIALS = 1_000_000
MAX_FAILURES_SHOWN = 300


@dataclass(frozen=True)
class BenchPlan:
    contenders: Sequence[Contender]
    repeats: int = 1
    seed: int | None = None
    attempts: int | None = None
    limit: int | None = None
    """How many stories to use, spread evenly over the set."""

    def stories(self, story_set: StorySet) -> Sequence[Story]:
        stories, limit = story_set.stories, self.limit
        if limit is None or limit >= len(stories):
            return stories
        return [stories[index * len(stories) // limit] for index in range(limit)]


@dataclass(frozen=True)
class Bench:
    """A marked run."""

    story_set: StorySet
    plan: BenchPlan
    run: Run
    marks: Sequence[Mark]
    failures: Sequence[Marked]
    """The first `MAX_FAILURES_SHOWN`."""
    applied: Mapping[Contender, Applied]
    backends: Mapping[str, Mapping[str, Any]]
    """What each model's name stood for."""
    starts: Sequence[Entry]
    """The record's entry for each start of the run."""


def run_bench(
    story_set: StorySet,
    plan: BenchPlan,
    folder: Path,
    open_backend: Callable[[str], Backend],
    solver: Solver,
    *,
    limits: Limits | None = None,
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> Bench:
    """Run what `folder`'s record lacks of the plan, then mark all of it. Every `auto` becomes one method."""
    _check(story_set, plan)
    solver.check("", cancel=cancel)  # without SWI-Prolog, fail before any call is paid for
    backends = OpenedOnce(open_backend)
    with RunRecord(folder / RECORD_NAME) as record:
        # A run that an earlier Ludolog began has its answers under `auto`, and is resumed as it was.
        earlier = [_plan_in(start).contenders for start in read_entries(record.path, "plan")]
        if not any(
            AUTO in (who.method for who in old) and set(old) == set(plan.contenders) for old in earlier
        ):
            plan = replace(plan, contenders=with_one_method(plan.contenders, backends))
        record_backends(record, backends.usable(who.model for who in plan.contenders), cancel)
        record.append({"type": "plan", "set": story_set.source, "plan": asdict(plan), **software()})
    trials = _trials(story_set, plan, solver)
    run = run_trials(trials, folder, backends, limits=limits, cancel=cancel, on_event=on_event)
    return _marked(story_set, plan, run, solver, cancel, on_event, recheck=False)


def rescore(
    story_set: StorySet,
    folder: Path,
    solver: Solver,
    *,
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> Bench:
    """Mark the folder's latest plan again, against the set's labels as they are now. Nothing is called."""
    record = folder / RECORD_NAME
    _, plan = latest_plan(folder)
    recorded = latest_offsets(record, "trial")
    _check(story_set, plan)
    trials = _trials(story_set, plan, solver)
    offsets = [recorded[trial.key] for trial in trials if trial.key in recorded]
    if recorded and not offsets:
        raise InputError(f"{record} holds no answer to these stories. Give the set that it was run on.")
    run = Run(record, offsets, len(trials) - len(offsets))
    return _marked(story_set, plan, run, solver, cancel, on_event, recheck=True)


def latest_plan(folder: Path) -> tuple[str, BenchPlan]:
    """The source of the set that a folder's benchmark last ran on, and how it ran."""
    starts = list(read_entries(folder / RECORD_NAME, "plan"))
    if not starts or "set" not in starts[-1]:
        raise RecordError(f"{folder} holds no record of a benchmark. Choose another folder.")
    return starts[-1]["set"], _plan_in(starts[-1])


def _plan_in(start: Entry) -> BenchPlan:
    try:
        contenders = [Contender(**fields) for fields in start["plan"]["contenders"]]
        return BenchPlan(**{**start["plan"], "contenders": contenders})
    except (LookupError, TypeError) as error:
        raise RecordError(
            "The run record is of no benchmark, or is damaged. Choose another folder."
        ) from error


def _check(story_set: StorySet, plan: BenchPlan) -> None:
    if unknown := {contender.method for contender in plan.contenders} - METHODS.keys():
        raise InputError(f"There is no method called {min(unknown)!r}. Choose one of {', '.join(METHODS)}.")
    if not 0 < len(plan.stories(story_set)) * len(set(plan.contenders)) * plan.repeats <= MAX_TRIALS:
        raise InputError(
            f"Stories by models by methods by repeats must come to between 1 and {MAX_TRIALS:,}."
        )


def _trials(story_set: StorySet, plan: BenchPlan, solver: Solver) -> list[Trial]:
    """Story by story, so that a run that is cut short still compares like with like."""
    stories, contenders = plan.stories(story_set), dict.fromkeys(plan.contenders)
    return [
        sample.trial(solver)
        for story in stories
        for contender in contenders
        for sample in samples(
            Question(story.id, story.text, contender, seed=plan.seed, attempts=plan.attempts), plan.repeats
        )
    ]


def _marked(
    story_set: StorySet,
    plan: BenchPlan,
    run: Run,
    solver: Solver,
    cancel: CancelToken,
    on_event: Listener,
    *,
    recheck: bool,
) -> Bench:
    stories = {story.id: story for story in story_set.stories}
    marks: list[Mark] = []
    failures: list[Marked] = []
    applied = {contender: Applied() for contender in plan.contenders}
    for story_id, group in groupby(run.results(), lambda result: result.settings["story"]):
        cancel.check()
        results = list(group)
        answers = mark_story(stories[story_id], results, solver, recheck=recheck, cancel=cancel)
        for result, answer in zip(results, answers, strict=True):
            applied[answer.mark.contender].add(result.data.get("applied", {}))
            marks.append(answer.mark)
            if answer.mark.error and len(failures) < MAX_FAILURES_SHOWN:
                failures.append(answer)
        on_event(Progress("Scoring", len(marks), len(run.offsets)))
    starts = list(read_entries(run.record, "plan"))
    return Bench(story_set, plan, run, marks, failures, applied, recorded_backends(run.record), starts)
