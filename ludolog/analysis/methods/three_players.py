"""The equilibria of a game in which three players have two actions each, by algebra.

A player's gain from the second action is linear in each other player's probability of it. So in an isolated
equilibrium a probability is 0, 1, a root of one such line, or a root of one quadratic.
"""

from collections.abc import Mapping
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from ludolog.analysis.algebra.polynomials import Polynomial, added, multiplied, real_roots, value_at
from ludolog.analysis.algebra.rationals import DECIMALS
from ludolog.game import Payoffs, Profile, with_action

_ZERO, _ONE = Fraction(0), Fraction(1)
_PLAYERS = range(3)

Point = tuple[Fraction, ...]
"""Each player's probability of their second action."""


class ThreePlayerEquilibria(NamedTuple):
    """`points` has every isolated equilibrium, and at least one of each continuum. Irrational ones are
    rounded. Where all are `regular`, there is no continuum and so no other equilibrium."""

    points: list[Point]
    regular: bool


def three_player_equilibria(cells: Mapping[Profile, Payoffs]) -> ThreePlayerEquilibria:
    gains = _Gains(cells)
    candidates, irrational = [], []
    for player in _PLAYERS:
        roots = real_roots(gains.eliminant(player), _ZERO, _ONE)
        lines = [
            line
            for other, third in _others(player)
            for level, slope in [gains.line(other, third)]
            for line in (level, slope, added(level, slope))
        ]
        roots += [root for line in lines for root in real_roots(line, _ZERO, _ONE)]
        candidates.append(sorted({_ZERO, _ONE, *(root.value for root in roots if root.exact)}))
        irrational.append([root.value for root in roots if not root.exact])

    # Each player's gain at every pair of the others' candidates, known by their places in the lists.
    known: list[dict[Profile, Fraction]] = [{} for _ in _PLAYERS]
    for player, table in enumerate(known):
        first, second = _others(player)[0]
        for i, share in enumerate(candidates[first]):
            level, slope = (value_at(part, share) for part in gains.line(player, second))
            table.update({(i, j): level + slope * other for j, other in enumerate(candidates[second])})
    points, regular = [], True
    for places in product(*(range(len(own)) for own in candidates)):
        point = tuple(own[place] for own, place in zip(candidates, places, strict=True))
        at = [known[player][places[:player] + places[player + 1 :]] for player in _PLAYERS]
        if all(not gain or share == (gain > 0) for share, gain in zip(point, at, strict=True)):
            points.append(point)
            regular = regular and gains.is_regular(point, at)

    # An irrational root is simple, and it fixes the other two probabilities.
    for player in [player for player in _PLAYERS if irrational[player]][:1]:
        for share in irrational[player]:
            shares = {player: share}
            for other, third in _others(player):
                level, slope = (value_at(part, share) for part in gains.line(other, third))
                shares[third] = -level / slope
            if all(0 < value < 1 for value in shares.values()):
                points.append(tuple(round(shares[each], DECIMALS) for each in _PLAYERS))
    return ThreePlayerEquilibria(points, regular)


def _others(player: int) -> list[tuple[int, int]]:
    first, second = (other for other in _PLAYERS if other != player)
    return [(first, second), (second, first)]


class _Gains:
    def __init__(self, cells: Mapping[Profile, Payoffs]) -> None:
        self._lines: dict[tuple[int, int], tuple[Polynomial, Polynomial]] = {}
        for player in _PLAYERS:
            for varying, third in _others(player):
                (a, b), (c, d) = (
                    [self._corner(cells, player, {varying: i, third: j}) for j in (0, 1)] for i in (0, 1)
                )
                self._lines[player, varying] = ([a, b - a], [c - a, d - c - b + a])

    @staticmethod
    def _corner(cells: Mapping[Profile, Payoffs], player: int, others: Mapping[int, int]) -> Fraction:
        profile = tuple(others.get(each, 0) for each in _PLAYERS)
        return cells[with_action(profile, player, 1)][player] - cells[profile][player]

    def line(self, player: int, varying: int) -> tuple[Polynomial, Polynomial]:
        """The gain is level + slope * the probability of `varying`; both are lines in the third's."""
        return self._lines[player, varying]

    def eliminant(self, player: int) -> Polynomial:
        """A quadratic in the player's probability that is zero wherever all three are indifferent."""
        first, second = _others(player)[0]
        # Each of the others is indifferent where the third's probability is -level / slope.
        (first_level, first_slope), (second_level, second_slope) = (
            self.line(second, first),
            self.line(first, second),
        )
        (a, b), (c, d) = self.line(player, first)
        return added(
            multiplied([a], first_slope, second_slope),
            multiplied([-b], first_slope, second_level),
            multiplied([-c], first_level, second_slope),
            multiplied([d], first_level, second_level),
        )

    def is_regular(self, point: Point, gains: list[Fraction]) -> bool:
        """Whether those who do not mix have no tie, and the indifference of the rest pins them down."""
        mixing = [player for player in _PLAYERS if 0 < point[player] < 1]
        if sum(not gain for gain in gains) > len(mixing):
            return False

        def slope(player: int, varying: int) -> Fraction:
            return value_at(self.line(player, varying)[1], point[3 - player - varying])

        if len(mixing) == 3:
            return slope(0, 1) * slope(1, 2) * slope(2, 0) + slope(0, 2) * slope(2, 1) * slope(1, 0) != 0
        return not mixing or (len(mixing) == 2 and slope(*mixing) * slope(*mixing[::-1]) != 0)
