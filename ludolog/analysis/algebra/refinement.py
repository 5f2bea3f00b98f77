"""The exact solution of a linear system, from a floating-point solver and exact residuals.

Each round corrects the answer by what the solver makes of the last residual, which adds some 40 bits.
Once there are enough, continued fractions recover the rationals (Wan 2006).
"""

from collections.abc import Callable, Sequence
from math import frexp
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludolog.analysis.budget import StepBudget

Floats = NDArray[np.float64]
SparseRow = Sequence[tuple[int, int]]
"""The index and the coefficient of each unknown in one equation."""

_BITS_KEPT = 50
_LEAST_BITS_GAINED = 8
_DOUBT = 1 << 24
"""How far the last correction may be out, in its last places."""


class Quotients(NamedTuple):
    numerators: list[int]
    denominator: int


def times(rows: Sequence[SparseRow], values: Sequence[int]) -> list[int]:
    return [sum([coefficient * values[index] for index, coefficient in row]) for row in rows]


def solve_exactly(
    rows: Sequence[SparseRow],
    right: Sequence[int],
    unit_bits: int,
    estimate: Callable[[Floats], Floats],
    budget: StepBudget,
) -> Quotients | None:
    """The x with `rows . x = right`, or None if `estimate` is too inexact to lead to it.

    `estimate` solves the same system, with each coefficient divided by 2 ** `unit_bits`.
    """
    point, bits, residual = [0] * len(rows), 0, list(right)
    cost, next_try = sum(map(len, rows)), 0
    while size := max(map(abs, residual), default=0).bit_length():  # bounded by the budget
        budget.spend(cost)
        step = estimate(np.array([value / (1 << size) for value in residual]))
        largest = float(np.abs(step).max())
        if not 0 < largest < np.inf:
            return None
        scale = _BITS_KEPT - frexp(largest)[1]
        gained = scale - size + unit_bits
        if any(point) and gained < _LEAST_BITS_GAINED:
            return None
        correction = [int(value) << max(-gained, 0) for value in np.ldexp(step, scale).tolist()]
        gained = max(gained, 0)
        bits += gained
        point = [(old << gained) + new for old, new in zip(point, correction, strict=True)]
        residual = [(old << gained) - new for old, new in zip(residual, times(rows, correction), strict=True)]
        if bits >= next_try:
            next_try = bits * 5 // 4
            guess = _recovered(point, 1 << bits)
            if guess and times(rows, guess.numerators) == [value * guess.denominator for value in right]:
                return guess
    return Quotients(point, 1 << bits)


def _recovered(point: Sequence[int], one: int) -> Quotients | None:
    """The simplest fractions with one denominator that lie within `_DOUBT` of `point`, over `one`."""
    denominator = 1
    for value in filter(None, point):
        # Euclid's remainders say how far `factor` times the value is from a whole number.
        larger, smaller, earlier, factor = one, value * denominator % one, 0, 1
        while smaller > _DOUBT * denominator * factor:
            whole, rest = divmod(larger, smaller)
            larger, smaller, earlier, factor = smaller, rest, factor, earlier + whole * factor
        denominator *= factor
        if 16 * _DOUBT * denominator * factor > one:
            return None
    return Quotients([(value * denominator + one // 2) // one for value in point], denominator)
