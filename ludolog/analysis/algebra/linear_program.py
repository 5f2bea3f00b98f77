"""Linear programs, solved in floating point by HiGHS, then made exact and proved optimal."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import highspy
import numpy as np

from ludolog.analysis.algebra.rationals import common_denominator, integers
from ludolog.analysis.algebra.refinement import Quotients, SparseRow, solve_exactly, times
from ludolog.analysis.algebra.tableau import lemke
from ludolog.analysis.budget import StepBudget
from ludolog.errors import TooLargeError
from ludolog.tasks import CancelToken

MAX_ITERATIONS = 500_000
MAX_STEPS = 60_000_000
MAX_UNKNOWNS_PIVOTED = 1_500
_ENTRIES_WORTH_STOPPING = 20_000
_OPTIONS = {
    "output_flag": False,
    "primal_feasibility_tolerance": 1e-10,
    "dual_feasibility_tolerance": 1e-10,
    "small_matrix_value": 1e-12,
    "simplex_iteration_limit": MAX_ITERATIONS,
}
_ZERO = Fraction(0)


class Constraint(NamedTuple):
    """The sum of each unknown times its coefficient in `terms` is at most `bound`, or is `equal` to it."""

    terms: Mapping[int, int]
    bound: int
    equal: bool = False


class Optimum(NamedTuple):
    """`prices` solve the dual program: one for each constraint."""

    point: list[Fraction]
    prices: list[Fraction]


def maximize(
    objective: Sequence[int],
    constraints: Sequence[Constraint],
    cancel: CancelToken,
    free: Collection[int] = (),
) -> Optimum:
    """The program must have an optimum. Unknowns are never negative, but for the `free` ones.

    Raises `TooLargeError`.
    """
    budget = StepBudget(MAX_STEPS, cancel, "solve as a linear program")
    # Powers of two bring all rows to one size, and HiGHS sees each divided by that.
    sizes = [_bits([*row.terms.values(), row.bound]) for row in constraints]
    unit = max(*sizes, _bits(objective))
    rows = [
        [(index, value << (unit - size)) for index, value in row.terms.items() if value]
        for row, size in zip(constraints, sizes, strict=True)
    ]
    bounds = [row.bound << (unit - size) for row, size in zip(constraints, sizes, strict=True)]
    equal = [row.equal for row in constraints]
    gain_shift = unit - _bits(objective)
    program = _Program([gain << gain_shift for gain in objective], rows, bounds, equal, free, unit)

    point, prices = _through_floats(program, cancel, budget) or _through_pivots(program, budget)
    return Optimum(
        [Fraction(top, point.denominator) if top else _ZERO for top in point.numerators],
        [
            Fraction(top << (unit - size), prices.denominator << gain_shift) if top else _ZERO
            for top, size in zip(prices.numerators, sizes, strict=True)
        ],
    )


def _bits(values: Sequence[int]) -> int:
    return max(map(abs, values)).bit_length()


class _Program(NamedTuple):
    objective: list[int]
    rows: Sequence[SparseRow]
    bounds: list[int]
    equal: list[bool]
    free: Collection[int]
    unit_bits: int


def _run_highs(program: _Program, cancel: CancelToken) -> Any:
    unit, model = 1 << program.unit_bits, highspy.HighsLp()
    model.num_col_, model.num_row_ = len(program.objective), len(program.rows)
    model.col_cost_ = [-gain / unit for gain in program.objective]
    model.col_lower_ = [-np.inf if index in program.free else 0 for index in range(model.num_col_)]
    model.col_upper_ = [np.inf] * model.num_col_
    model.row_upper_ = uppers = [bound / unit for bound in program.bounds]
    model.row_lower_ = [top if equal else -np.inf for top, equal in zip(uppers, program.equal, strict=True)]
    model.a_matrix_.format_ = highspy.MatrixFormat.kRowwise
    model.a_matrix_.start_ = np.cumsum([0, *map(len, program.rows)]).tolist()
    model.a_matrix_.index_ = indices = [index for row in program.rows for index, _ in row]
    model.a_matrix_.value_ = [value / unit for row in program.rows for _, value in row]
    highs = highspy.Highs()
    for name, value in _OPTIONS.items():
        highs.setOptionValue(name, value)
    highs.passModel(model)
    if len(indices) > _ENTRIES_WORTH_STOPPING:
        highs.cbSimplexInterrupt.subscribe(lambda event: event.interrupt(cancel.cancelled))
    highs.run()
    cancel.check()
    return highs


def _through_floats(
    program: _Program, cancel: CancelToken, budget: StepBudget
) -> tuple[Quotients, Quotients] | None:
    """The corner that HiGHS ends on, in exact numbers; None unless those show it to be optimal."""
    highs = _run_highs(program, cancel)
    if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    columns: list[list[tuple[int, int]]] = [[] for _ in program.objective]
    for number, row in enumerate(program.rows):
        for index, value in row:
            columns[index].append((number, value))
    # HiGHS names the slack of row i as -1 - i.
    basic, bits = highs.getBasicVariables()[1].tolist(), program.unit_bits
    basis = [columns[name] if name >= 0 else [(-1 - name, 1 << bits)] for name in basic]
    basis_rows: list[list[tuple[int, int]]] = [[] for _ in basic]
    for place, column in enumerate(basis):
        for number, value in column:
            basis_rows[number].append((place, value))
    gains = [program.objective[name] if name >= 0 else 0 for name in basic]
    values = solve_exactly(basis_rows, program.bounds, bits, lambda b: highs.getBasisSolve(b)[1], budget)
    prices = solve_exactly(basis, gains, bits, lambda b: highs.getBasisTransposeSolve(b)[1], budget)
    if values is None or prices is None:
        return None
    numerators = [0] * len(columns)
    for name, value in zip(basic, values.numerators, strict=True):
        if name >= 0:
            numerators[name] = value
    point = Quotients(numerators, values.denominator)
    return (point, prices) if _is_optimal(program, columns, point, prices) else None


def _is_optimal(program: _Program, columns: Sequence[SparseRow], point: Quotients, prices: Quotients) -> bool:
    """Both are feasible, and wherever one has slack the other is zero."""
    used, charged = times(program.rows, point.numerators), times(columns, prices.numerators)
    by_row = (
        (bound * point.denominator - total, price, equal)
        for bound, total, price, equal in zip(
            program.bounds, used, prices.numerators, program.equal, strict=True
        )
    )
    by_column = (
        (charged[index] - gain * prices.denominator, point.numerators[index], index in program.free)
        for index, gain in enumerate(program.objective)
    )
    return all(
        slack == 0 if unsigned else min(slack, partner) == 0
        for slack, partner, unsigned in (*by_row, *by_column)
    )


def _through_pivots(program: _Program, budget: StepBudget) -> tuple[Quotients, Quotients]:
    """For numbers too far apart for floating point: the program and its dual, by exact pivoting."""
    width, height = len(program.objective), len(program.rows)
    unknowns = [(i, 1) for i in range(width)] + [(i, -1) for i in program.free]
    duals = [(i, 1) for i in range(height)] + [(i, -1) for i in range(height) if program.equal[i]]
    if len(unknowns) + len(duals) > MAX_UNKNOWNS_PIVOTED:
        raise TooLargeError("The game is too large to solve exactly. Try one with fewer moves.")
    rows = [dict(row) for row in program.rows]
    left = [[sign * side * rows[i].get(j, 0) for j, side in unknowns] for i, sign in duals]
    matrix = [[0] * len(unknowns) + list(column) for column in zip(*left, strict=True)]
    matrix += [[-entry for entry in row] + [0] * len(duals) for row in left]
    constants = [-side * program.objective[j] for j, side in unknowns]
    constants += [sign * program.bounds[i] for i, sign in duals]
    found = lemke(matrix, constants, budget)
    assert found is not None, "the program has an optimum"
    scale = common_denominator(found)
    point, prices = [0] * width, [0] * height
    for place, ((index, sign), value) in enumerate(zip(unknowns + duals, integers(found), strict=True)):
        (point if place < len(unknowns) else prices)[index] += sign * value
    return Quotients(point, scale), Quotients(prices, scale)
