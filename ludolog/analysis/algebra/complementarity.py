"""Lemke's algorithm in floating point, with its last corner made exact and checked."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np

from ludolog.analysis.algebra.refinement import Floats, solve_exactly, times
from ludolog.analysis.budget import StepBudget

_NUDGE = 1e-7
_LEAST_PIVOT = 1e-9
_FLOATS_A_STEP = 100
"""NumPy updates about this many entries in the time that Python takes over one."""


def lemke_through_floats(
    rows: Sequence[Mapping[int, int]], constants: Sequence[int], start: Floats, budget: StepBudget
) -> list[Fraction] | None:
    """A z >= 0 with w = constants + rows . z >= 0 and z . w = 0; None if rounding led the path astray.

    The coefficients should be of about one size. The artificial variable stands for `start`, and takes
    less and less of it along the path.
    """
    size = len(rows)
    bits = max(abs(value) for row in rows for value in row.values()).bit_length()
    matrix = np.zeros((size, size))
    for number, row in enumerate(rows):
        matrix[number, list(row)] = [value / (1 << bits) for value in row.values()]
    nudged = np.array([value / (1 << bits) for value in constants])
    nudged += _NUDGE * np.random.default_rng(0).uniform(1, 2, size)  # so that nothing ties
    chosen = _last_basis(matrix, nudged, matrix @ start, budget)
    if chosen is None:
        return None

    try:
        inverse = np.linalg.inv(matrix[np.ix_(chosen, chosen)])
    except np.linalg.LinAlgError:
        return None
    places = {index: place for place, index in enumerate(chosen)}
    sparse = [[(places[index], value) for index, value in row.items() if index in places] for row in rows]
    found = solve_exactly(
        [sparse[index] for index in chosen],
        [-constants[index] for index in chosen],
        bits,
        inverse.dot,
        budget,
    )
    if found is None or min(found.numerators, default=0) < 0:
        return None
    totals = zip(times(sparse, found.numerators), constants, strict=True)
    if any(total + constant * found.denominator < 0 for total, constant in totals):
        return None
    return [
        Fraction(found.numerators[places[i]] if i in places else 0, found.denominator) for i in range(size)
    ]


def _last_basis(matrix: Floats, constants: Floats, covering: Floats, budget: StepBudget) -> list[int] | None:
    """The unknowns that are basic where the path ends. Variables are numbered as in `tableau.lemke`."""
    size = artificial = len(constants)
    table = np.column_stack([-matrix, -covering, constants])
    basic, nonbasic = list(range(size + 1, 2 * size + 1)), list(range(size + 1))
    lacking = np.flatnonzero(constants < 0)
    row, column = int(lacking[(constants[lacking] / covering[lacking]).argmin()]), artificial
    while True:  # bounded by the budget
        pivot, factors = table[row, column], table[:, column].copy()
        table[:, column], table[row, column], factors[row] = 0, 1, 0
        table[row] /= pivot
        touched = np.flatnonzero(np.abs(factors) > 1e-14)
        budget.spend(50 + len(touched) * size // _FLOATS_A_STEP)
        table[touched] -= np.outer(factors[touched], table[row])
        left = basic[row]
        basic[row], nonbasic[column] = nonbasic[column], left
        if left == artificial:
            return [name for name in basic if name < size]
        column = nonbasic.index(left - size - 1 if left > artificial else left + size + 1)
        bounding = np.flatnonzero(table[:, column] > _LEAST_PIVOT)
        if not len(bounding):
            return None
        row = int(bounding[(table[bounding, -1] / table[bounding, column]).argmin()])
