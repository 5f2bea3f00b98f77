"""A benchmark's failures, each opened at the place where it goes wrong."""

from collections.abc import Container, Iterator
from itertools import islice

from ludolog.analysis.compare.games import payoffs_in_words
from ludolog.analysis.phrases import history_phrase
from ludolog.evaluate.bench import Bench
from ludolog.evaluate.marking import Marked
from ludolog.game import Game, History, as_matrix, history_of
from ludolog.reports.report import Case, Cases, Listing, Table

_MOST_OUTCOMES = 64
_MOST_DIFFERENCES = 12


def failure_cases(bench: Bench) -> Cases:
    """Each case's key is its index in `bench.failures`."""
    total = sum(mark.error is not None for mark in bench.marks)
    cases = [
        Case(_summary(failure, bench.plan.repeats), list(_parts(failure)), str(index))
        for index, failure in enumerate(bench.failures)
    ]
    note = (
        f"These are the first {len(cases)} of {total:,}. The CSV export lists all."
        if total > len(cases)
        else ""
    )
    return Cases("Failures", cases, note)


def _summary(failure: Marked, repeats: int) -> str:
    mark = failure.mark
    sample = f", sample {mark.repeat + 1}" if repeats > 1 else ""
    who = ", ".join(filter(None, [mark.contender.model, mark.method]))
    return f"{mark.story.id} ({who}{sample}): {mark.error}"


def _parts(failure: Marked) -> Iterator[Table | Listing]:
    differences = failure.score.differences[:_MOST_DIFFERENCES] if failure.score else ()
    if differences:
        rows = [(found.where, found.first, found.second) for found in differences]
        yield Table("What is wrong", ("Where", "Label", "Program"), rows)
    elif failure.explanation:
        yield Listing("What is wrong", failure.explanation)
    if failure.game:
        wrong = {found.second_history for found in differences if found.kind == "payoffs"}
        yield game_table(failure.game, wrong)
    yield Listing("Story", failure.mark.story.text)
    if failure.program:
        yield Listing("Program", failure.program)


def game_table(game: Game, wrong: Container[History]) -> Table:
    title = "The game that the program defines"
    matrix = as_matrix(game) if len(game.players) == 2 and game.outcome_count <= _MOST_OUTCOMES else None
    if matrix:
        rows = [
            [
                action,
                *(payoffs_in_words(matrix.payoffs[row, column]) for column in range(len(matrix.actions[1]))),
            ]
            for row, action in enumerate(matrix.actions[0])
        ]
        marked = frozenset((r, c + 1) for r, c in matrix.profiles() if history_of(game, (r, c)) in wrong)
        return Table(title, [" \\ ".join(game.players), *matrix.actions[1]], rows, marked=marked)
    outcomes = list(islice(game.outcomes(), _MOST_OUTCOMES))
    return Table(
        title,
        ["Moves", f"Payoffs ({', '.join(game.players)})"],
        [(history_phrase(game, history), payoffs_in_words(payoffs)) for history, payoffs in outcomes],
        f"The first {len(outcomes)} outcomes." if game.outcome_count > len(outcomes) else "",
        frozenset((row, 1) for row, (history, _) in enumerate(outcomes) if history in wrong),
    )
