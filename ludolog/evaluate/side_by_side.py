"""One story put to several models, methods or samples, as it runs or from its run record."""

import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from ludolog.analysis import solve
from ludolog.analysis.report import Section, sections
from ludolog.backends.protocol import Backend
from ludolog.errors import InputError
from ludolog.evaluate.agreement import Agreement, agreement
from ludolog.evaluate.answers import Question, samples
from ludolog.evaluate.conditions import software
from ludolog.evaluate.contenders import Contender, OpenedOnce, with_one_method
from ludolog.files.stories import validate_story
from ludolog.formalize import FormalizeResult
from ludolog.records import Entry, RecordError, RunRecord, read_entries
from ludolog.runs.backends import recorded_backends
from ludolog.runs.runner import run_trials
from ludolog.runs.trials import RECORD_NAME, Limits, TrialDone, TrialEvent, TrialResult
from ludolog.solver import Solver
from ludolog.storycheck import StoryCheck, check_story
from ludolog.tasks import NEVER, CancelToken, Event, Listener, ignore

MAX_COLUMNS = 12


@dataclass(frozen=True)
class Planned(Event):
    """The columns, each with the method that it will run."""

    columns: Sequence[Question]


@dataclass(frozen=True)
class ColumnEvent(Event):
    """`event` is an `Answered`, a `Failed`, or whatever `formalize` reports."""

    column: int
    event: Event


@dataclass(frozen=True)
class Answered(Event):
    answer: FormalizeResult
    """From a record, it has no attempts and no draft."""
    kept: Mapping[str, Any]
    """What the run record keeps of it."""
    story_check: StoryCheck | None = None
    equilibria: Section | None = None


@dataclass(frozen=True)
class Failed(Event):
    message: str


@dataclass
class SideBySide:
    """What is known so far of one story's answers."""

    columns: Sequence[Question]
    start: Entry
    """The record's entry for the comparison."""
    results: dict[int, Answered | Failed] = field(default_factory=dict)
    agreement: Agreement = field(default_factory=Agreement)
    backends: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)


def questions(story: str, contenders: Sequence[Contender], repeats: int = 1) -> list[Question]:
    """One for each column. A contender that is listed twice gives further samples, next to its first."""
    validate_story(story)
    counts = Counter(contender for contender in contenders for _ in range(repeats))
    if not 0 < counts.total() <= MAX_COLUMNS:
        raise InputError(f"At most {MAX_COLUMNS} answers fit side by side. Use fewer models or samples.")
    return [
        sample for who, count in counts.items() for sample in samples(Question("story", story, who), count)
    ]


def run_side_by_side(
    asked: Sequence[Question],
    folder: Path,
    open_backend: Callable[[str], Backend],
    solver: Solver,
    *,
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> SideBySide:
    """Report `Planned`, then `ColumnEvent`s as they happen, and a new `Agreement` after each playable answer.

    `folder` must be new, since an answer that its record holds already is not reported.
    """
    backends, story = OpenedOnce(open_backend), asked[0].text
    contenders = with_one_method([question.contender for question in asked], backends)
    start = {"type": "comparison", "story": story, "contenders": list(map(asdict, contenders)), **software()}
    with RunRecord(folder / RECORD_NAME) as record:
        record.append(start)
    collector = _Collector(SideBySide(questions(story, contenders), start), cancel, on_event)
    trials = [
        question.trial(solver, partial(collector.answered, column))
        for column, question in enumerate(collector.comparison.columns)
    ]
    column_of = {trial.key: column for column, trial in enumerate(trials)}

    def forward(event: Event) -> None:
        if isinstance(event, TrialEvent):
            on_event(ColumnEvent(column_of[event.trial.key], event.event))
        elif not isinstance(event, TrialDone):
            on_event(event)
        elif event.result.error is not None:
            collector.failed(column_of[event.result.key], event.result.error)

    run = run_trials(trials, folder, backends, limits=Limits(MAX_COLUMNS), cancel=cancel, on_event=forward)
    return replace(collector.comparison, backends=recorded_backends(run.record))


def reopen_side_by_side(
    folder: Path, solver: Solver, *, cancel: CancelToken = NEVER, on_event: Listener = ignore
) -> SideBySide:
    """Report an earlier comparison as `run_side_by_side` did. No model is called."""
    record, start = folder / RECORD_NAME, comparison_start(folder)
    try:
        columns = questions(start["story"], [Contender(**fields) for fields in start["contenders"]])
    except (KeyError, TypeError) as error:
        raise RecordError(f"{record} is damaged. Choose another run.") from error
    collector = _Collector(SideBySide(columns, start), cancel, on_event)
    results = {result.key: result for result in map(TrialResult.from_entry, read_entries(record, "trial"))}
    for column, question in enumerate(columns):
        result = results.get(question.trial(solver).key)
        if result and result.error is not None:
            collector.failed(column, result.error)
        elif result:
            kept = result.data
            check = solver.check(kept["program"], cancel=cancel) if kept["whole"] else None
            answer = FormalizeResult(kept["program"], check, kept["method"], usage=result.usage)
            collector.answered(column, answer, kept)
    return replace(collector.comparison, backends=recorded_backends(record))


def comparison_start(folder: Path) -> Entry:
    start = next(read_entries(folder / RECORD_NAME, "comparison"), None)
    if start is None:
        raise RecordError(f"{folder} holds no record of a comparison. Choose another folder.")
    return start


class _Collector:
    """Takes answers from any thread."""

    def __init__(self, comparison: SideBySide, cancel: CancelToken, on_event: Listener) -> None:
        self.comparison = comparison
        self._cancel, self._on_event = cancel, on_event
        self._mutex = threading.Lock()
        on_event(Planned(comparison.columns))

    def failed(self, column: int, message: str) -> None:
        self._tell(column, Failed(message))

    def answered(self, column: int, answer: FormalizeResult, kept: Mapping[str, Any]) -> None:
        game, cancel, comparison = answer.game, self._cancel, self.comparison
        if game is None:
            self._tell(column, Answered(answer, kept))
            return
        found = sections(solve(game, cancel=cancel), cancel=cancel)
        equilibria = next((section for section in found if "equilibria" in section.title), None)
        checked = check_story(comparison.columns[column].text, game, cancel=cancel)
        with self._mutex:
            self._tell(column, Answered(answer, kept, checked, equilibria))
            answers = ((c, r.answer) for c, r in comparison.results.copy().items() if isinstance(r, Answered))
            games = {index: other.game for index, other in answers if other.game}
            models = [question.contender.model for question in comparison.columns]
            comparison.agreement = agreement(games, models, cancel=cancel)
            self._on_event(comparison.agreement)

    def _tell(self, column: int, result: Answered | Failed) -> None:
        self.comparison.results[column] = result
        self._on_event(ColumnEvent(column, result))
