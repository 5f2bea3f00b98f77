"""Correlated equilibria: a lottery draws a profile, each player is told their own part, and none gains by
disobeying. They are the solutions of linear inequalities (Aumann 1974)."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations, product
from math import prod

from ludolog.analysis.algebra.hull import convex_hull
from ludolog.analysis.algebra.linear_program import Constraint, maximize
from ludolog.analysis.algebra.rationals import integers
from ludolog.analysis.solution import GameSolution
from ludolog.analysis.unfolding import average
from ludolog.errors import TooLargeError
from ludolog.game import Matrix, Payoffs, Profile, with_action
from ludolog.tasks import CancelToken

MAX_ENTRIES = 130_000
MAX_ENTRIES_FOR_REGION = 200_000
"""Over all the linear programs that the region takes, with each counted as at least `_ENTRIES_A_PROGRAM`."""
_ENTRIES_A_PROGRAM = 1_000

Lottery = tuple[tuple[Profile, Fraction], ...]


@dataclass(frozen=True)
class Correlated:
    """`lottery` is one with the best total, and pays `payoffs`.

    `region` has the corners of all that correlated equilibria pay two players, anticlockwise. It is empty
    for other numbers of players, and where the game is too large.
    """

    lottery: Lottery
    payoffs: Payoffs
    region: tuple[Payoffs, ...]

    @property
    def best_total(self) -> Fraction:
        return sum(self.payoffs, Fraction(0))


def correlated_equilibria(solution: GameSolution, cancel: CancelToken) -> Correlated | None:
    """Those of the normal form, which never use a strictly dominated action. None if it is too large."""
    if not (solution.matrix and solution.dominance):
        return None
    left = solution.dominance.remaining
    entries = prod(map(len, left)) * sum(len(own) - 1 for own in left)
    if entries > MAX_ENTRIES:
        return None
    program = _Obedience(solution.matrix, left, cancel)
    try:
        lottery = program.best([Fraction(1)] * len(left))
        affordable = MAX_ENTRIES_FOR_REGION // max(entries, _ENTRIES_A_PROGRAM)
        return Correlated(
            lottery, program.paid(lottery), _region(program, affordable) if len(left) == 2 else ()
        )
    except TooLargeError:
        return None


class _Obedience:
    def __init__(self, matrix: Matrix, left: Sequence[Sequence[int]], cancel: CancelToken) -> None:
        self._matrix, self._cancel = matrix, cancel
        self._profiles = list(product(*left))
        places = {profile: place for place, profile in enumerate(self._profiles)}
        self._constraints = [Constraint(dict.fromkeys(places.values(), 1), 1, equal=True)]
        for player, own in enumerate(left):
            paid = integers([matrix.payoffs[profile][player] for profile in self._profiles])
            others = list(product(*left[:player], own[:1], *left[player + 1 :]))
            cells = [[places[with_action(profile, player, action)] for profile in others] for action in own]
            for told, instead in permutations(cells, 2):
                cancel.check()
                gains = {i: paid[j] - paid[i] for i, j in zip(told, instead, strict=True)}
                if max(gains.values()) > 0:
                    self._constraints.append(Constraint(gains, 0))

    def best(self, weights: Sequence[Fraction]) -> Lottery:
        """The lottery with the greatest weighted sum of payoffs."""
        if len(self._profiles) == 1:
            return ((self._profiles[0], Fraction(1)),)
        sums = integers([_dot(weights, self._matrix.payoffs[profile]) for profile in self._profiles])
        least = min(sums)
        shares = maximize([value - least for value in sums], self._constraints, self._cancel).point
        return tuple((profile, share) for profile, share in zip(self._profiles, shares, strict=True) if share)

    def paid(self, lottery: Lottery) -> Payoffs:
        return average([(share, self._matrix.payoffs[profile]) for profile, share in lottery])


def _dot(first: Sequence[Fraction], second: Sequence[Fraction]) -> Fraction:
    return sum((a * b for a, b in zip(first, second, strict=True)), Fraction(0))


def _region(program: _Obedience, affordable: int) -> tuple[Payoffs, ...]:
    """Push out across each edge of the polygon so far, until none gives way."""
    if affordable < 8:
        return ()
    axes = [(Fraction(x), Fraction(y)) for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))]
    corners, firm = convex_hull([program.paid(program.best(axis)) for axis in axes]), set()
    for _ in range(affordable):
        edges = [edge for edge in zip(corners, [*corners[1:], corners[0]], strict=True) if edge not in firm]
        if not edges or len(corners) == 1:
            return tuple(corners)
        start, end = edges[0]
        outward = (end[1] - start[1], start[0] - end[0])
        farthest = program.paid(program.best(outward))
        if _dot(outward, farthest) > _dot(outward, start):
            corners = convex_hull([*corners, farthest])
        else:
            firm.add((start, end))
    return ()
