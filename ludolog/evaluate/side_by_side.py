"""One story put to several models, methods or samples, and where their games disagree."""

import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ludolog.analysis import solve
from ludolog.analysis.compare.games import GameComparison, compare_games, group_games
from ludolog.analysis.report import Section, sections
from ludolog.backends.protocol import Backend
from ludolog.errors import InputError
from ludolog.evaluate.answers import Contender, Question, samples
from ludolog.files.stories import validate_story
from ludolog.formalize import FormalizeResult
from ludolog.game import Game, History
from ludolog.runs.runner import run_trials
from ludolog.runs.trials import Limits, TrialDone, TrialEvent
from ludolog.solver import Solver
from ludolog.storycheck import StoryCheck, check_story
from ludolog.tasks import NEVER, CancelToken, Event, Listener, ignore

MAX_COLUMNS = 12


@dataclass(frozen=True)
class ColumnEvent(Event):
    """`event` is an `Answered`, a `Failed`, or whatever `formalize` reports."""

    column: int
    event: Event


@dataclass(frozen=True)
class Answered(Event):
    answer: FormalizeResult
    story_check: StoryCheck | None = None
    equilibria: Section | None = None


@dataclass(frozen=True)
class Failed(Event):
    message: str


@dataclass(frozen=True)
class Agreement(Event):
    groups: Sequence[Sequence[int]]
    """The columns that have the same game, the largest group first."""
    contrasts: Mapping[int, GameComparison]
    """For each column outside the first group, its game compared with that group's."""
    disputed: Mapping[int, frozenset[History]]
    """For each column, the outcomes at which it and the other side pay differently."""


def questions(story: str, contenders: Sequence[Contender], repeats: int = 1) -> list[Question]:
    """One for each column. A contender that is listed twice gives further samples."""
    validate_story(story)
    counts = Counter(contender for contender in contenders for _ in range(repeats))
    if not 0 < counts.total() <= MAX_COLUMNS:
        raise InputError(f"At most {MAX_COLUMNS} answers fit side by side. Use fewer models or samples.")
    return [
        sample for who, count in counts.items() for sample in samples(Question("story", story, who), count)
    ]


def run_side_by_side(
    columns: Sequence[Question],
    folder: Path,
    open_backend: Callable[[str], Backend],
    solver: Solver,
    *,
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> None:
    """Report `ColumnEvent`s as they happen, and a new `Agreement` after each playable answer.

    `folder` must be new, since an answer that its record holds already is not reported.
    """
    games: dict[int, Game] = {}
    mutex = threading.Lock()

    def answered(column: int, answer: FormalizeResult) -> None:
        game = answer.game
        if game is None:
            on_event(ColumnEvent(column, Answered(answer)))
            return
        found = sections(solve(game, cancel=cancel), cancel=cancel)
        equilibria = next((section for section in found if "equilibria" in section.title), None)
        on_event(
            ColumnEvent(
                column, Answered(answer, check_story(columns[column].text, game, cancel=cancel), equilibria)
            )
        )
        with mutex:
            games[column] = game
            on_event(agreement(games, cancel=cancel))

    trials = [question.trial(solver, partial(answered, column)) for column, question in enumerate(columns)]
    column_of = {trial.key: column for column, trial in enumerate(trials)}

    def forward(event: Event) -> None:
        if isinstance(event, TrialEvent):
            on_event(ColumnEvent(column_of[event.trial.key], event.event))
        elif not isinstance(event, TrialDone):
            on_event(event)
        elif event.result.error is not None:
            on_event(ColumnEvent(column_of[event.result.key], Failed(event.result.error)))

    run_trials(trials, folder, open_backend, limits=Limits(MAX_COLUMNS), cancel=cancel, on_event=forward)


def agreement(games: Mapping[int, Game], *, cancel: CancelToken = NEVER) -> Agreement:
    columns = sorted(games)
    groups = [
        [columns[i] for i in group] for group in group_games([games[c] for c in columns], cancel=cancel)
    ]
    contrasts, disputed = {}, {}
    for group in groups:
        rivals = groups[1:] if group is groups[0] else groups[:1]
        for column in group:
            comparisons = [compare_games(games[column], games[rival[0]], cancel=cancel) for rival in rivals]
            differences = (found for comparison in comparisons for found in comparison.differences)
            disputed[column] = frozenset(
                found.first_history for found in differences if found.kind == "payoffs"
            )
            if group is not groups[0]:
                contrasts[column] = comparisons[0]
    return Agreement(groups, contrasts, disputed)
