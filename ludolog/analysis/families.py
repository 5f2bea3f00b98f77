"""The family of a 2x2 game, from the order in which each player ranks the four outcomes."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from ludolog.analysis.best_responses import best_replies, pure_nash
from ludolog.game import Matrix, Profile


@dataclass(frozen=True)
class Family:
    """`orderings[player]` ranks the four cells, best first; cells that tie share a group."""

    name: str
    reason: str
    orderings: tuple[tuple[tuple[Profile, ...], ...], ...]


class _View(NamedTuple):
    """One player's payoffs under their customary letters, once one action of each is called cooperating."""

    r: Fraction  # both cooperate
    s: Fraction  # only this player cooperates
    t: Fraction  # only the other cooperates
    p: Fraction  # neither does


_Test = Callable[[_View], bool]

# The first test that both players pass, under some naming of the actions, gives the family.
_FAMILIES: tuple[tuple[str, _Test, str], ...] = (
    (
        "prisoner's dilemma",
        lambda v: v.t > v.r > v.p >= v.s,
        "Each has an action that is best whatever the other does, yet both lose by taking it.",
    ),
    (
        "battle of the sexes",
        lambda v: v.t > v.s > max(v.r, v.p),
        "Both want to coordinate, but each prefers a different way of doing so.",
    ),
    (
        "hawk-dove",
        lambda v: v.t > v.r >= v.s > v.p,
        "Each does best by standing firm while the other yields, and worst if both stand firm.",
    ),
    (
        "pure coordination",
        lambda v: v.r == v.p > max(v.s, v.t),
        "Both only want to coordinate, and neither cares how.",
    ),
    (
        "stag hunt",
        lambda v: v.r > max(v.t, v.p) and min(v.t, v.p) > v.s,
        "Both do best by working together, but each is safer going it alone.",
    ),
    (
        "ranked coordination",
        lambda v: v.r > v.p > max(v.s, v.t),
        "Both want to coordinate, and they agree on the better way of doing so.",
    ),
    (
        "deadlock",
        lambda v: v.t > v.p > v.r > v.s,
        "Each has an action that is best whatever the other does, and both do well enough by taking it.",
    ),
    (
        "harmony",
        lambda v: v.r > max(v.s, v.t) and v.s > v.p,
        "Each has an action that is best whatever the other does, and it gives both their best outcome.",
    ),
)


def family(matrix: Matrix) -> Family | None:
    """The family of a 2x2 game, whatever its names, order of actions and scale; None for other sizes."""
    if [len(names) for names in matrix.actions] != [2, 2]:
        return None
    orderings = tuple(_ordering(matrix, player) for player in (0, 1))
    namings = [_views(matrix, row, column) for row, column in product((0, 1), repeat=2)]
    for name, test, reason in _FAMILIES:
        if any(all(map(test, views)) for views in namings):
            return Family(name, reason, orderings)
    return Family(*_broad_family(matrix, namings[0]), orderings)


def _views(matrix: Matrix, row: int, column: int) -> tuple[_View, _View]:
    both, neither = matrix.payoffs[row, column], matrix.payoffs[1 - row, 1 - column]
    only_first, only_second = matrix.payoffs[row, 1 - column], matrix.payoffs[1 - row, column]
    return (
        _View(both[0], only_first[0], only_second[0], neither[0]),
        _View(both[1], only_second[1], only_first[1], neither[1]),
    )


def _ordering(matrix: Matrix, player: int) -> tuple[tuple[Profile, ...], ...]:
    levels = sorted({payoffs[player] for payoffs in matrix.payoffs.values()}, reverse=True)
    return tuple(tuple(p for p in matrix.profiles() if matrix.payoff(player, p) == level) for level in levels)


def _broad_family(matrix: Matrix, views: tuple[_View, _View]) -> tuple[str, str]:
    equilibria = pure_nash(matrix).profiles
    if not equilibria:
        if all(min(v.r, v.p) > max(v.s, v.t) or min(v.s, v.t) > max(v.r, v.p) for v in views):
            return "matching pennies", "One wins where the other loses, so each must keep the other guessing."
        return "cyclic game", "In every outcome someone would rather switch, so both must mix."
    if any(len(reply.best) > 1 for player in (0, 1) for reply in best_replies(matrix, player)):
        return "game with ties", "A player is indifferent between their actions, and no classic family fits."
    if len(equilibria) == 2:
        return "coordination game", "There are two stable outcomes, and the players must settle on one."
    return (
        "dominance-solvable game",
        "A player has an action that is always best, and the other replies to it.",
    )
