"""Iterated removal of dominated actions, with each step."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from operator import ge, gt

from ludolog.analysis.best_responses import Mix
from ludolog.analysis.budget import StepBudget
from ludolog.analysis.tableau import integers, maximize_sum
from ludolog.errors import TooLargeError
from ludolog.game import Matrix, Profile, with_action
from ludolog.tasks import NEVER, CancelToken

MAX_STEPS_FOR_MIXES = 1_000_000

_Rows = dict[int, list[int]]
"""A player's payoffs, scaled to integers: for each action left, one for each thing the others can do."""


@dataclass(frozen=True)
class Elimination:
    """In `round` (from 1), `player` drops `action`, because the mix `by` beats it.

    Against each profile of `against`, the action pays `worse` and `by` pays `better`.
    """

    round: int
    player: int
    action: int
    by: Mix
    against: tuple[Profile, ...]
    worse: tuple[Fraction, ...]
    better: tuple[Fraction, ...]

    @property
    def by_action(self) -> int | None:
        """The one action that dominates, or None where it takes a mix."""
        return self.by.index(Fraction(1)) if 1 in self.by else None


@dataclass(frozen=True)
class Dominance:
    """`complete` is false where the game was too large to try every mix as a dominator."""

    steps: tuple[Elimination, ...]
    remaining: tuple[tuple[int, ...], ...]
    complete: bool = True

    @property
    def solution(self) -> Profile | None:
        """The one profile left, if dominance solves the game."""
        solved = all(len(actions) == 1 for actions in self.remaining)
        return tuple(actions[0] for actions in self.remaining) if solved else None


def iterated_dominance(matrix: Matrix, *, mixed: bool = True, cancel: CancelToken = NEVER) -> Dominance:
    """Remove strictly dominated actions in rounds, all players at once, until none is left.

    With `mixed`, a round in which no single action dominates tries mixes.
    """
    remaining = [tuple(range(len(names))) for names in matrix.actions]
    steps: list[Elimination] = []
    budget = StepBudget(MAX_STEPS_FOR_MIXES, cancel, "try every mix")
    for number in range(1, sum(map(len, remaining)) + 1):
        against = [_opposing(remaining, player) for player in range(len(remaining))]
        tables = [_table(matrix, p, own, against[p], cancel) for p, own in enumerate(remaining)]
        found = [_beaten_by_actions(rows, cancel) for rows in tables]
        if mixed and not any(found):
            try:
                found = [_beaten_by_mixes(rows, budget) for rows in tables]
            except TooLargeError:
                return Dominance(tuple(steps), tuple(remaining), complete=False)
        if not any(found):
            break
        for player, beaten in enumerate(found):
            for action, by in beaten.items():
                cancel.check()
                steps.append(_step(matrix, number, player, action, by, against[player]))
            remaining[player] = tuple(action for action in remaining[player] if action not in beaten)
    return Dominance(tuple(steps), tuple(remaining))


def _opposing(remaining: list[tuple[int, ...]], player: int) -> tuple[Profile, ...]:
    return tuple(product(*remaining[:player], (0,), *remaining[player + 1 :]))


def _table(
    matrix: Matrix, player: int, own: tuple[int, ...], against: tuple[Profile, ...], cancel: CancelToken
) -> _Rows:
    values: list[Fraction] = []
    for action in own:
        cancel.check()
        values.extend(matrix.payoff(player, with_action(profile, player, action)) for profile in against)
    scaled, width = integers(values), len(against)
    return {action: scaled[i * width : (i + 1) * width] for i, action in enumerate(own)}


def _beaten_by_actions(rows: _Rows, cancel: CancelToken) -> dict[int, dict[int, Fraction]]:
    # Trying the highest totals first names a dominator that is not itself dominated.
    strongest = sorted(rows, key=lambda action: -sum(rows[action]))
    beaten = {}
    for action, row in rows.items():
        cancel.check()
        for rival in strongest:
            if all(map(gt, rows[rival], row)):
                beaten[action] = {rival: Fraction(1)}
                break
    return beaten


def _beaten_by_mixes(rows: _Rows, budget: StepBudget) -> dict[int, dict[int, Fraction]]:
    """A mix dominates an action if it wins the zero-sum game of their payoff differences."""
    tops = [max(column) for column in zip(*rows.values(), strict=True)]
    shift = max(tops) - min(map(min, rows.values())) + 1
    beaten = {}
    for action, row in rows.items():
        if any(map(ge, row, tops)):  # a best reply is never dominated
            continue
        rivals = [rival for rival in rows if rival != action]
        budget.spend(len(row) * len(rivals))
        shortfalls = [[shift + paid - rows[rival][i] for rival in rivals] for i, paid in enumerate(row)]
        weights = maximize_sum(shortfalls, budget)
        total = sum(weights)
        if total * shift > 1:
            beaten[action] = {rival: w / total for rival, w in zip(rivals, weights, strict=True) if w}
    return beaten


def _step(
    matrix: Matrix,
    number: int,
    player: int,
    action: int,
    by: dict[int, Fraction],
    against: tuple[Profile, ...],
) -> Elimination:
    def paid(own: int, profile: Profile) -> Fraction:
        return matrix.payoff(player, with_action(profile, player, own))

    worse = tuple(paid(action, profile) for profile in against)
    better = tuple(sum((w * paid(own, profile) for own, w in by.items()), Fraction(0)) for profile in against)
    mix = tuple(by.get(own, Fraction(0)) for own in range(len(matrix.actions[player])))
    return Elimination(number, player, action, mix, against, worse, better)
