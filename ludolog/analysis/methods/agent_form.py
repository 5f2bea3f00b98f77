"""A game as the numerical methods see it: an agent at each information set, and each action's worth."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from math import log, prod
from typing import NamedTuple

import numpy as np

from ludolog.analysis.algebra.rationals import common_denominator, integers
from ludolog.analysis.algebra.refinement import Floats
from ludolog.analysis.sequence_form import NO_MOVE, SequenceForm

_LOG_OF_NEVER = -1e30


class AgentPlay(NamedTuple):
    """The `actions` taken on one play, counted over all sets, and a whole number in proportion to its chance.

    `paid` is that number times the payoff of whoever takes each action. It may stop short of the last ones.
    """

    actions: Sequence[int]
    chance: int
    paid: Sequence[int]


class AgentForm:
    """The worth of an action is its player's expected payoff given that it is taken, scaled to 0 to 1."""

    def __init__(self, sizes: Sequence[int], plays: Sequence[AgentPlay]) -> None:
        self.sets = tuple(
            range(stop - size, stop) for size, stop in zip(sizes, accumulate(sizes), strict=True)
        )
        self.size = size = sum(sizes)
        self.starts = np.array([own.start for own in self.sets])
        self.set_of = np.repeat(np.arange(len(sizes)), sizes)
        self.sizes = np.repeat(sizes, sizes)
        """For each action, how many its set has."""
        self._plays = plays
        self._depth = depth = max(len(play.actions) for play in plays)
        self._taken = np.array([[*play.actions, *[size] * (depth - len(play.actions))] for play in plays])
        self._log_chances = np.array([log(play.chance) if play.chance else _LOG_OF_NEVER for play in plays])

        # One entry for each action on each play, in the order of the actions.
        entries = sorted(
            (action, number, paid, play.chance or 1)
            for number, play in enumerate(plays)
            for action, paid in zip(play.actions, play.paid, strict=False)
        )
        self._unit = max(abs(paid) // chance for _, _, paid, chance in entries) + 1
        self._actions, self._rows = (np.array([entry[part] for entry in entries]) for part in (0, 1))
        self._payoffs = np.array([paid / (chance * self._unit) for _, _, paid, chance in entries])
        self._firsts = np.searchsorted(self._actions, np.arange(size))
        self._pairs = (self._actions[:, None] * (size + 1) + self._taken[self._rows]).ravel()
        self.cost = 200 + len(self._pairs) // 20 + size**3 // 3_000
        """Of one step of Newton's method, for a `StepBudget`."""

    @classmethod
    def of(cls, form: SequenceForm) -> "AgentForm":
        ways: dict[int, tuple[int, ...]] = {NO_MOVE: ()}
        for parent, own in zip(form.parents, form.actions, strict=True):
            ways.update({action: (*ways[parent], action) for action in own})
        # Each player's payoffs are shifted and stretched to span about the same range.
        cells = [cell for cell in form.cells.values() if cell[0]]
        amounts = [[cell[place] // cell[0] for cell in cells] for place in range(1, len(cells[0]))]
        lows, spans = [min(own) for own in amounts], [max(own) - min(own) + 1 for own in amounts]
        factors = [16 * max(spans) // span for span in spans]
        plays = []
        for sequences, (chance, *payoffs) in form.cells.items():
            actions = [action for sequence in sequences for action in ways[sequence]]
            paid = [
                (payoffs[player] - lows[player] * chance) * factors[player]
                for player, sequence in enumerate(sequences)
                for _ in ways[sequence]
            ]
            plays.append(AgentPlay(actions, chance, paid))
        return cls([len(own) for own in form.actions], plays)

    def totals(self, values: Floats) -> Floats:
        """For each action, the sum of `values` over its set. It sums along the last axis."""
        return np.add.reduceat(values, self.starts, axis=-1)[..., self.set_of]

    def tops(self, values: Floats) -> Floats:
        """For each action, the greatest of `values` in its set."""
        return np.maximum.reduceat(values, self.starts)[self.set_of]

    def worths(self, logs: Floats) -> tuple[Floats, Floats]:
        """Each action's worth at these log probabilities, and its derivative by each of them."""
        weights = self._log_weights(logs)
        weights = np.exp(weights - np.maximum.reduceat(weights, self._firsts)[self._actions])
        weights /= np.add.reduceat(weights, self._firsts)[self._actions]
        worths = np.add.reduceat(weights * self._payoffs, self._firsts)
        pulls = (weights * (self._payoffs - worths[self._actions])).repeat(self._depth)
        slopes = np.bincount(self._pairs, pulls, self.size * (self.size + 1)).reshape(self.size, -1)
        return worths, slopes[:, :-1].astype(float, copy=False)

    def likeliest(self, logs: Floats) -> Floats:
        """For each action, the log weight of the likeliest play that takes it."""
        return np.maximum.reduceat(self._log_weights(logs), self._firsts)

    def exact_worths(self, shares: Sequence[Fraction], wanted: Sequence[int]) -> list[Fraction]:
        """The worths of the actions `wanted`, whose sets `shares` must reach."""
        one, weights = common_denominator(shares), integers(shares)
        totals, reaches = [0] * self.size, [0] * self.size
        for play in self._plays:
            factors = [weights[action] for action in play.actions]
            if factors.count(0) > 1:
                continue
            weight = prod(filter(None, factors), start=one ** (self._depth - len(factors)))
            for action, factor, paid in zip(play.actions, factors, play.paid, strict=False):
                if not factor or 0 not in factors:
                    totals[action] += weight * paid
                    reaches[action] += weight * play.chance
        return [Fraction(totals[action], reaches[action] * self._unit) for action in wanted]

    def _log_weights(self, logs: Floats) -> Floats:
        padded = np.zeros(self.size + 1)
        padded[:-1] = logs
        weights: Floats = (self._log_chances + padded[self._taken].sum(axis=1))[self._rows]
        return weights
