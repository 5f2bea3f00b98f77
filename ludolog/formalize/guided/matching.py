"""Puts a story's listed numbers into the cells of a small matrix, all at once.

Writing cell after cell, a small model hands out the numbers in the order of the story, or one of them twice.
Asked about each cell alone it errs too, but the likeliest way to give every number one place is mostly right.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache

from ludolog.formalize.guided.asking import Questioner
from ludolog.formalize.guided.evidence import StoryNumbers
from ludolog.formalize.guided.moves import action_name
from ludolog.formalize.guided.python.values import Value
from ludolog.game import show
from ludolog.prompts import render

Place = tuple[int, tuple[Value, ...]]
"""A player, and a move of each."""

_MOST_PLACES = 9
_MOST_UNUSED = 3
# Log odds, set on the development stories.
_AS_WRITTEN = 1.0
_FIRST_USE = 15.0


def matched(
    written: Mapping[Place, Fraction], players: Sequence[str], numbers: StoryNumbers, ask: Questioner
) -> dict[Place, Fraction]:
    """`written` in its likeliest order. A number that it leaves out may take the place of a repeated one."""
    spelled = {value: numbers.as_written(value) for value in written.values()}
    if len(written) > _MOST_PLACES or None in spelled.values():
        return dict(written)
    unused = _unused(set(spelled), numbers)
    values = [*written.values(), *unused]
    shown = [spelled.get(value) or abs(value) for value in values]
    options = sorted({sign * size for size in shown for sign in (1, -1)})
    rows = []
    for (player, cell), own in written.items():
        moves = list(zip(players, map(action_name, cell), strict=True))
        lead = render("guided/cell_answer.j2", moves=moves, player=players[player])
        said = ask.scores("cell", [f" {show(x)}" for x in options], lead, player=players[player])
        scores = dict(zip(options, said, strict=True))
        rows.append(
            [
                _of_either_sign(scores, value, size, -value in values)
                + _AS_WRITTEN * (value == own)
                + _FIRST_USE * (values.index(value) == at and value != 0)
                for at, (value, size) in enumerate(zip(values, shown, strict=True))
            ]
        )
    return {place: values[at] for place, at in zip(written, best_assignment(rows), strict=True)}


def _of_either_sign(scores: Mapping[Fraction, float], value: Fraction, size: Fraction, signed: bool) -> float:
    """A model says that five years in jail pay 5, so a sign counts only where both signs are in use."""
    return scores[size if value > 0 else -size] if signed else max(scores[size], scores[-size])


def _unused(used: set[Fraction], numbers: StoryNumbers) -> list[Fraction]:
    """The story's other numbers in the same unit. Losses are negative if the script writes them so."""
    sizes = set(map(abs, used))
    alike = [amount for amount in numbers.payoff_like if abs(amount.value) in sizes]
    has_signs = min(used) < 0
    return [
        -amount.value if amount.loss and has_signs else amount.value
        for amount in numbers.unused(sizes)
        if (amount.unit, amount.scale) in {(other.unit, other.scale) for other in alike}
    ][:_MOST_UNUSED]


def best_assignment(rows: Sequence[Sequence[float]]) -> tuple[int, ...]:
    """A column for each row, no two the same, with the highest total."""

    @cache
    def rest(taken: frozenset[int]) -> tuple[float, tuple[int, ...]]:
        if len(taken) == len(rows):
            return 0.0, ()
        free = (
            (at, score, rest(taken | {at})) for at, score in enumerate(rows[len(taken)]) if at not in taken
        )
        return max((score + total, (at, *later)) for at, score, (total, later) in free)

    return rest(frozenset())[1]
