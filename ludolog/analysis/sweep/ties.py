"""The values of a parameter at which payoffs tie, which is where equilibria can change.

A tie is a root of a margin: the difference between two actions' payoffs or, for two players, a determinant
that is zero where one more action is as good as a mix of others. While no margin changes sign, a two-player
game keeps the supports of all its equilibria.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise
from math import comb
from typing import NamedTuple

from ludolog.analysis.algebra.polynomials import Root, interpolated, real_roots
from ludolog.analysis.best_responses import payoff_rows
from ludolog.game import Matrix
from ludolog.tasks import CancelToken

MAX_DIFFERENCES = 3_000
MAX_DETERMINANTS = 130
MAX_DEGREE = 12

_Series = tuple[Fraction, ...]
"""One quantity at each of the values tried."""


class Ties(NamedTuple):
    """`of_actions` says that `roots` has every tie between two actions, and `of_mixes` every other tie."""

    roots: list[Root]
    of_actions: bool
    of_mixes: bool


def find_ties(values: Sequence[Fraction], matrices: Sequence[Matrix | None], cancel: CancelToken) -> Ties:
    """From the game's matrix at evenly spaced `values`. A margin is taken to be the polynomial that fits."""
    known = [
        matrix for matrix in matrices if matrix and matrices[0] and matrix.actions == matrices[0].actions
    ]
    if len(known) < len(values) or len(known[0].payoffs) > MAX_DIFFERENCES:
        return Ties([], False, False)
    sizes = [len(names) for names in known[0].actions]
    of_mixes = len(sizes) == 1 or (len(sizes) == 2 and comb(sum(sizes), min(sizes) - 1) <= MAX_DETERMINANTS)
    margins: set[_Series] = set()
    for player in range(len(sizes)):
        tables = []
        for matrix in known:
            cancel.check()
            tables.append(payoff_rows(matrix, player))
        # For each thing that the others do, and each action: its payoff at each value.
        columns = {
            tuple(tuple(Fraction(rows[a][j], scale) for rows, scale in tables) for a in range(sizes[player]))
            for j in range(len(tables[0][0][0]))
        }
        if len(columns) * comb(sizes[player], 2) > MAX_DIFFERENCES:
            return Ties([], False, False)
        margins.update(_determinants(sorted(columns), len(columns) if of_mixes else 1, cancel))

    roots: set[Root] = set()
    fitted = True
    for margin in {
        tuple(x / first for x in each) for each in margins if (first := next(filter(None, each), None))
    }:
        cancel.check()
        if _is_smooth(margin):
            polynomial = interpolated(values[0], values[1] - values[0], margin)
            roots.update(real_roots(polynomial, values[0], values[-1]))
        else:
            fitted = False
    return Ties(sorted(roots), fitted, fitted and of_mixes)


def _is_smooth(margin: Sequence[Fraction]) -> bool:
    for _ in range(MAX_DEGREE + 1):
        margin = [after - before for before, after in pairwise(margin)]
        if not any(margin):
            return True
    return False


def _determinants(columns: Sequence[Sequence[_Series]], most: int, cancel: CancelToken) -> Iterator[_Series]:
    """For k of the columns and k + 1 of the actions, with a column of ones. With k = 1 it is a difference."""
    actions, length = range(len(columns[0])), len(columns[0][0])

    @cache
    def minor(rows: tuple[int, ...], chosen: tuple[int, ...]) -> _Series:
        cancel.check()
        total = [Fraction(not chosen)] * length
        for place, row in enumerate(rows if chosen else ()):
            terms = zip(
                total,
                columns[chosen[0]][row],
                minor(rows[:place] + rows[place + 1 :], chosen[1:]),
                strict=True,
            )
            total = [so_far - a * b if place % 2 else so_far + a * b for so_far, a, b in terms]
        return tuple(total)

    for size in range(1, min(most, len(actions) - 1) + 1):
        for chosen in combinations(range(len(columns)), size):
            yield from (minor(rows, chosen) for rows in combinations(actions, size + 1))
