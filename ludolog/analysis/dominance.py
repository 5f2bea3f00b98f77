"""Iterated removal of dominated actions, with each step."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import compress, product
from math import prod
from operator import eq, ge, gt, lt, sub

from ludolog.analysis.algebra.tableau import maximize_sum
from ludolog.analysis.best_responses import Mix, payoff_rows
from ludolog.analysis.budget import StepBudget
from ludolog.errors import TooLargeError
from ludolog.game import Matrix, Profile, with_action
from ludolog.tasks import NEVER, CancelToken

MAX_STEPS_FOR_MIXES = 1_000_000
MAX_STEPS_FOR_TIES = 20_000_000
_STEPS_A_PROGRAM = 5_000

_Rows = dict[int, list[int]]
"""A player's payoffs, scaled to integers: for each action left, one for each thing the others can do."""
_Beaten = dict[int, dict[int, Fraction]]
"""For each dominated action, the mix that dominates it."""


@dataclass(frozen=True)
class Elimination:
    """In `round` (from 1), `player` drops `action`, because the mix `by` beats it.

    `left` has each player's actions at the start of that round.
    """

    round: int
    player: int
    action: int
    by: Mix
    left: tuple[tuple[int, ...], ...]

    @property
    def by_action(self) -> int | None:
        """The one action that dominates, or None where it takes a mix."""
        return self.by.index(Fraction(1)) if 1 in self.by else None

    @property
    def cases(self) -> int:
        """How many things the others can still do."""
        return prod(map(len, self.left)) // len(self.left[self.player])

    def comparisons(self, matrix: Matrix) -> Iterator[tuple[Profile, Fraction, Fraction]]:
        """For each of those: a profile with it, what `by` pays there, and what the dropped action pays."""
        mixed = [(action, share) for action, share in enumerate(self.by) if share]
        for profile in product(*self.left[: self.player], [self.action], *self.left[self.player + 1 :]):
            paid = (
                share * matrix.payoff(self.player, with_action(profile, self.player, a)) for a, share in mixed
            )
            yield profile, sum(paid, Fraction(0)), matrix.payoff(self.player, profile)


@dataclass(frozen=True)
class Dominance:
    """`complete` is false where the game was too large to try every mix as a dominator."""

    steps: tuple[Elimination, ...]
    remaining: tuple[tuple[int, ...], ...]
    complete: bool = True
    weak: bool = False

    @property
    def solution(self) -> Profile | None:
        """The one profile left, if dominance solves the game."""
        solved = all(len(actions) == 1 for actions in self.remaining)
        return tuple(actions[0] for actions in self.remaining) if solved else None


def iterated_dominance(
    matrix: Matrix, *, mixed: bool = True, weak: bool = False, cancel: CancelToken = NEVER
) -> Dominance:
    """Remove strictly dominated actions in rounds, all players at once, until none is left.

    With `mixed`, a round in which no single action dominates tries mixes. With `weak`, an action also goes
    if its rival never pays less and sometimes pays more; another order of removal may then end elsewhere.
    """
    for_mixes = StepBudget(MAX_STEPS_FOR_MIXES, cancel, "try every mix")
    for_ties = StepBudget(MAX_STEPS_FOR_TIES, cancel, "try every mix")
    tests: list[Callable[[_Rows], _Beaten]] = [partial(_beaten_by_actions, weak=weak, cancel=cancel)]
    if mixed and weak:
        tests.append(partial(_weakly_beaten_by_mixes, budget=for_mixes, cancel=cancel))
    elif mixed:
        tests += [partial(_beaten_past_ties, budget=for_ties), partial(_beaten_by_mixes, budget=for_mixes)]

    sizes = [len(names) for names in matrix.actions]
    left = tuple(tuple(range(size)) for size in sizes)
    tables = [dict(enumerate(payoff_rows(matrix, player)[0])) for player in range(len(sizes))]
    steps: list[Elimination] = []
    for number in range(1, sum(sizes) + 1):
        try:
            found = next((beaten for test in tests if any(beaten := list(map(test, tables)))), None)
        except TooLargeError:
            return Dominance(tuple(steps), left, False, weak)
        if found is None:
            break
        for player, beaten_here in enumerate(found):
            for action, by in beaten_here.items():
                mix = [Fraction(0)] * sizes[player]
                for rival, share in by.items():
                    mix[rival] = share
                steps.append(Elimination(number, player, action, tuple(mix), left))
        kept = [[action not in gone for action in own] for own, gone in zip(left, found, strict=True)]
        for player, rows in enumerate(tables):
            cancel.check()
            columns = list(map(all, product(*kept[:player], *kept[player + 1 :])))
            tables[player] = {
                a: list(compress(row, columns)) for a, row in rows.items() if a not in found[player]
            }
        left = tuple(map(tuple, tables))
    return Dominance(tuple(steps), left, True, weak)


def _never_best(rows: _Rows) -> list[int]:
    """Only these can be strictly dominated."""
    tops = list(map(max, zip(*rows.values(), strict=True)))
    return [action for action, row in rows.items() if not any(map(eq, row, tops))]


def _beaten_by_actions(rows: _Rows, weak: bool, cancel: CancelToken) -> _Beaten:
    # What dominates an action has a higher total, and so does something undominated that dominates it.
    totals = {action: sum(row) for action, row in rows.items()}
    suspects = set(rows if weak else _never_best(rows))
    beats = ge if weak else gt
    standing: list[int] = []
    beaten = {}
    for action in sorted(rows, key=lambda action: -totals[action]) if suspects else ():
        cancel.check()
        row = rows[action]
        for rival in standing if action in suspects else ():
            if totals[rival] == totals[action]:
                break
            if all(map(beats, rows[rival], row)):
                beaten[action] = {rival: Fraction(1)}
                break
        if action not in beaten:
            standing.append(action)
    return dict(sorted(beaten.items()))


def _beaten_past_ties(rows: _Rows, budget: StepBudget) -> _Beaten:
    """A rival that never pays less dominates strictly once a little of others is mixed in to break its ties.

    Those shares can be far too small for a linear program, as in the traveller's dilemma.
    """
    beaten = {}
    for action in _never_best(rows):
        row = rows[action]
        if not any(all(map(ge, other, row)) for other in rows.values() if other != row):
            continue
        budget.spend(len(rows) * len(row))
        # Each set of cases is a number with one byte for each case.
        wins, losses = (
            {rival: int.from_bytes(bytes(map(compare, other, row))) for rival, other in rows.items()}
            for compare in (gt, lt)
        )
        tied, chain = int.from_bytes(bytes([1] * len(row))), []
        while tied and (
            useful := [rival for rival in rows if wins[rival] & tied and not losses[rival] & tied]
        ):
            chain.append(max(useful, key=lambda rival: (wins[rival] & tied).bit_count()))
            tied &= ~wins[chain[-1]]
        if not tied:
            beaten[action] = _outweighing([(rival, list(map(sub, rows[rival], row))) for rival in chain])
    return beaten


def _outweighing(chain: Sequence[tuple[int, list[int]]]) -> dict[int, Fraction]:
    """Shares with which each rival's gains outweigh the losses of all the rivals after it."""
    weights: dict[int, int] = {}
    margins = [0] * len(chain[0][1])
    for rival, gaps in reversed(chain):
        pairs = list(zip(gaps, margins, strict=True))
        weights[rival] = weight = 1 + max([0, *(-margin // gap for gap, margin in pairs if gap > 0)])
        margins = [margin + weight * gap for gap, margin in pairs]
    total = sum(weights.values())
    return {rival: Fraction(weight, total) for rival, weight in weights.items()}


def _beaten_by_mixes(rows: _Rows, budget: StepBudget) -> _Beaten:
    """A mix dominates an action if it wins the zero-sum game of their payoff differences."""
    shift = max(map(max, rows.values())) - min(map(min, rows.values())) + 1
    beaten = {}
    for action in _never_best(rows):
        rivals = [rival for rival in rows if rival != action]
        budget.spend(len(rows[action]) * len(rivals))
        shortfalls = [
            [shift + paid - rows[rival][i] for rival in rivals] for i, paid in enumerate(rows[action])
        ]
        weights = maximize_sum(shortfalls, budget)
        total = sum(weights)
        if total * shift > 1:
            beaten[action] = {rival: w / total for rival, w in zip(rivals, weights, strict=True) if w}
    return beaten


def _weakly_beaten_by_mixes(rows: _Rows, budget: StepBudget, cancel: CancelToken) -> _Beaten:
    """Of the mixes that never pay less than an action, take the one with the highest total."""
    columns = list(zip(*rows.values(), strict=True))
    sole_best = {column.index(top) for column in columns if column.count(top := max(column)) == 1}
    totals = [sum(row) for row in rows.values()]
    beaten = {}
    for place, action in enumerate(rows if len(rows) > 2 else ()):
        if place in sole_best or totals[place] == max(totals):
            continue
        from ludolog.analysis.algebra.linear_program import Constraint, maximize

        budget.spend(_STEPS_A_PROGRAM + 10 * len(rows) * len(columns))
        constraints = [Constraint({i: own[place] - paid for i, paid in enumerate(own)}, 0) for own in columns]
        constraints.append(Constraint(dict.fromkeys(range(len(rows)), 1), 1, equal=True))
        shares = maximize([total - totals[place] for total in totals], constraints, cancel).point
        if sum(share * total for share, total in zip(shares, totals, strict=True)) > totals[place]:
            beaten[action] = {rival: share for rival, share in zip(rows, shares, strict=True) if share}
    return beaten
