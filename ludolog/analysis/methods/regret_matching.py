"""Approximate equilibria of a tree that is too large for the other methods, by predictive regret matching
(Farina, Kroer and Sandholm 2021). A round costs one pass over the game.

Only in a zero-sum game is it sure to converge, so the caller must judge each profile by its regret.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import count

import numpy as np

from ludolog.analysis.algebra.rationals import rounded_mix
from ludolog.analysis.algebra.refinement import Floats
from ludolog.analysis.best_responses import Mix
from ludolog.analysis.budget import StepBudget
from ludolog.analysis.sequence_form import NO_MOVE, SequenceForm

_FIRST_LOOK = 100


class _Level:
    """The information sets of one player that come after the same number of that player's moves."""

    def __init__(self, form: SequenceForm, sets: list[int]) -> None:
        self.actions = np.array([action for index in sets for action in form.actions[index]])
        self.parents = np.array([form.parents[index] for index in sets])
        self.sizes = np.array([len(form.actions[index]) for index in sets])
        self._starts = np.cumsum(self.sizes) - self.sizes

    def totals(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self._starts)

    def shares(self, weights: Floats) -> Floats:
        """In proportion to `weights` within each set, and even where they are all zero."""
        padded = weights + 1e-200
        return padded / self.totals(padded).repeat(self.sizes)


def learned_profiles(form: SequenceForm, budget: StepBudget) -> Iterator[list[Mix]]:
    """The latest and the average play, each time the rounds have doubled. It ends in `TooLargeError`."""
    depths, grouped = {NO_MOVE: 0}, dict[tuple[int, int], list[int]]()
    for index, (owner, parent, own) in enumerate(zip(form.owners, form.parents, form.actions, strict=True)):
        depths.update(dict.fromkeys(own, depths[parent] + 1))
        grouped.setdefault((owner, depths[parent]), []).append(index)
    levels: dict[int, list[_Level]] = {}
    for (owner, _), sets in sorted(grouped.items()):
        levels.setdefault(owner, []).append(_Level(form, sets))
    sequences = np.array(list(form.cells)).T % (form.size + 1)
    largest = max(abs(paid) for cell in form.cells.values() for paid in cell[1:]) or 1
    payoffs = np.array([[paid / largest for paid in cell[1:]] for cell in form.cells.values()]).T
    shares, weights = np.zeros(form.size), np.ones(form.size + 1)
    regrets, average = np.zeros(form.size), np.zeros(form.size + 1)

    def learn(player: int, gains: Floats) -> None:
        for level in reversed(levels[player]):
            own = level.actions
            values = level.totals(gains[own] * shares[own])
            np.add.at(gains, level.parents, values)
            latest = gains[own] - values.repeat(level.sizes)
            regrets[own] = np.maximum(regrets[own] + latest, 0)
            shares[own] = level.shares(np.maximum(regrets[own] + latest, 0))
        for level in levels[player]:
            weights[level.actions] = weights[level.parents].repeat(level.sizes) * shares[level.actions]

    for player in levels:
        learn(player, np.zeros(form.size + 1))
    look = _FIRST_LOOK
    for number in count(1):
        budget.spend(100 * len(grouped) + (sequences.size * len(levels) + 8 * form.size) // 40)
        for player in levels:
            reach = weights[np.delete(sequences, player, axis=0)].prod(axis=0)
            learn(
                player, np.bincount(sequences[player], payoffs[player] * reach, form.size + 1).astype(float)
            )
        average += number**2 * weights
        if number == look:
            look *= 2
            mean = np.zeros(form.size)
            for level in (level for own in levels.values() for level in own):
                mean[level.actions] = level.shares(average[level.actions])
            for profile in (shares.tolist(), mean.tolist()):
                yield [rounded_mix([Fraction(profile[action]) for action in own]) for own in form.actions]
