"""One equilibrium of any two-player tree, by Lemke's algorithm on its sequence form.

The linear complementarity problem is that of Koller, Megiddo and von Stengel (1996). The path starts from
best responses to random play, which keeps it short (von Stengel, van den Elzen and Talman 2002).
"""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from ludolog.analysis.algebra.complementarity import lemke_through_floats
from ludolog.analysis.algebra.refinement import Floats
from ludolog.analysis.algebra.tableau import lemke
from ludolog.analysis.budget import StepBudget
from ludolog.analysis.sequence_form import NO_MOVE, SequenceForm
from ludolog.analysis.unfolding import Behaviour
from ludolog.errors import TooLargeError
from ludolog.tasks import CancelToken

MAX_UNKNOWNS = 4_000
MAX_UNKNOWNS_PIVOTED = 1_500
MAX_STEPS = 100_000_000
_TRIES = 3


def lemke_equilibrium(form: SequenceForm, sides: Sequence[int], cancel: CancelToken) -> Behaviour:
    """Only the two players `sides` may have a choice. Raises `TooLargeError`."""
    # Unknowns: the weight of each sequence of a side's moves, then two for each constraint on weights.
    column: dict[tuple[int, int], int] = {}
    constraints: list[tuple[dict[int, int], int]] = []
    for player in sides:
        column[player, NO_MOVE] = len(column)
        constraints.append(({column[player, NO_MOVE]: 1}, 1))
        for index in form.sets_of(player):
            flow = {column[player, form.parents[index]]: -1}
            flow.update({column.setdefault((player, a), len(column)): 1 for a in form.actions[index]})
            constraints.append((flow, 0))
    size = len(column) + 2 * len(constraints)
    too_large = TooLargeError("The game is too large for its sequence form. Try one with fewer moves.")
    if size > MAX_UNKNOWNS:
        raise too_large

    rows: list[dict[int, int]] = [{} for _ in range(size)]
    costs = [_costs(form, player) for player in sides]
    unit = max(map(max, costs))
    for player, rival, own_costs in zip(sides, reversed(sides), costs, strict=True):
        factor = unit // max(own_costs)
        for sequences, cost in zip(form.cells, own_costs, strict=True):
            row, unknown = rows[column[player, sequences[player]]], column[rival, sequences[rival]]
            row[unknown] = row.get(unknown, 0) + cost * factor
    constants = [0] * size
    for number, (flow, total) in enumerate(constraints):
        for sign, dual in ((unit, len(column) + 2 * number), (-unit, len(column) + 2 * number + 1)):
            constants[dual] = sign * total
            for unknown, coefficient in flow.items():
                rows[unknown][dual] = sign * coefficient
                rows[dual][unknown] = -sign * coefficient

    budget = StepBudget(MAX_STEPS, cancel, "solve by its sequence form")
    found = None
    for seed in range(_TRIES):
        prior, start = _random_weights(form, seed), np.zeros(size)
        start[: len(column)] = [prior[sequence] for _, sequence in column]
        if found := lemke_through_floats(rows, constants, start, budget):
            break
    if found is None and size <= MAX_UNKNOWNS_PIVOTED:
        found = lemke([[row.get(unknown, 0) for unknown in range(size)] for row in rows], constants, budget)
    if found is None:
        raise too_large
    weights = [Fraction(1)] * (form.size + 1)
    for (_, sequence), unknown in column.items():
        weights[sequence] = found[unknown]
    return form.behaviour(weights)


def _costs(form: SequenceForm, player: int) -> list[int]:
    """How far each cell falls short of more than the player's best, weighted by chance."""
    paid = [cell[player + 1] // cell[0] for cell in form.cells.values() if cell[0]]
    ceiling = max(paid) + 1 + (max(paid) - min(paid)) // 2
    return [cell[0] * ceiling - cell[player + 1] for cell in form.cells.values()]


def _random_weights(form: SequenceForm, seed: int) -> Floats:
    weights = np.append(np.random.default_rng(seed).uniform(1, 2, form.size), 1)
    for parent, own in zip(form.parents, form.actions, strict=True):
        weights[own.start : own.stop] *= weights[parent] / weights[own.start : own.stop].sum()
    return weights
