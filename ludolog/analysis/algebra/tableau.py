"""Exact integer pivoting, shared by vertex enumeration, Lemke's algorithm and the simplex method."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import gcd

from ludolog.analysis.budget import StepBudget

_RIGHT_SIDE, _SCALE = -2, -1


@dataclass(frozen=True, slots=True)
class Tableau:
    """Row i is `[*coefficients, right side, scale]`: scale * basic[i] + coefficients . nonbasic = right side.

    Each row has its own positive scale, so a pivot leaves alone, and shares, the rows that it does not
    touch. With n columns, variables 0 to n-1 are the unknowns and n+i is the slack of constraint i.
    A row past the last basic variable is an objective.
    """

    rows: list[list[int]]
    basic: list[int]
    nonbasic: list[int]

    @staticmethod
    def of(left: Sequence[Sequence[int]], right: Sequence[int], objective: Sequence[int] = ()) -> Tableau:
        """The system `left . x <= right`, `x >= 0`, at the origin."""
        width = len(left[0])
        rows = [[*row, bound, 1] for row, bound in zip(left, right, strict=True)]
        if objective:
            rows.append([*(-gain for gain in objective), 0, 1])
        return Tableau(rows, list(range(width, width + len(left))), list(range(width)))

    def pivot(self, row: int, column: int, budget: StepBudget) -> Tableau:
        """Exchange `basic[row]` and `nonbasic[column]`."""
        solved = list(self.rows[row])
        solved[column], solved[_SCALE] = solved[_SCALE], solved[column]
        if solved[_SCALE] < 0:
            solved = [-entry for entry in solved]
        scale = solved[_SCALE]
        cost = len(solved) * (1 + scale.bit_length() // 128)
        rows = list(self.rows)
        for index, old in enumerate(self.rows):
            factor = old[column]
            if factor and index != row:
                budget.spend(cost)
                new = [mine * scale - factor * theirs for mine, theirs in zip(old, solved, strict=True)]
                new[column], new[_SCALE] = -factor * solved[column], old[_SCALE] * scale
                common = gcd(*new)
                rows[index] = new if common == 1 else [entry // common for entry in new]
        budget.spend(len(rows))
        rows[row] = solved
        basic, nonbasic = list(self.basic), list(self.nonbasic)
        basic[row], nonbasic[column] = nonbasic[column], basic[row]
        return Tableau(rows, basic, nonbasic)

    def leaving_row(self, column: int, sign: int = 1) -> int | None:
        """The lexicographic ratio test, which never ties or cycles; None if nothing bounds the column.

        `sign` is -1 for the first step of Lemke's algorithm, which looks at negative coefficients.
        """
        rows = [i for i in range(len(self.basic)) if sign * self.rows[i][column] > 0]
        if not rows:
            return None
        rows = self._least(rows, _RIGHT_SIDE, column)
        width = len(self.nonbasic)
        for slack in range(width, width + len(self.basic)):
            if len(rows) == 1:
                break
            if slack in self.nonbasic:
                rows = self._least(rows, self.nonbasic.index(slack), column)
            else:  # its column is positive in its own row and zero in the rest
                rows = [i for i in rows if self.basic[i] != slack]
        return rows[0]

    def _least(self, rows: list[int], top: int, bottom: int) -> list[int]:
        least = rows[:1]
        for index in rows[1:]:
            row, best = self.rows[index], self.rows[least[0]]
            difference = row[top] * abs(best[bottom]) - best[top] * abs(row[bottom])
            if difference < 0:
                least = [index]
            elif difference == 0:
                least.append(index)
        return least

    def zeros(self) -> list[int]:
        """The variables that are zero here."""
        idle = [name for name, row in zip(self.basic, self.rows, strict=False) if not row[_RIGHT_SIDE]]
        return self.nonbasic + idle

    def point(self) -> list[Fraction]:
        """The values of the unknowns."""
        values = [Fraction(0)] * len(self.nonbasic)
        for name, row in zip(self.basic, self.rows, strict=False):
            if name < len(values):
                values[name] = Fraction(row[_RIGHT_SIDE], row[_SCALE])
        return values


def maximize_sum(left: Sequence[Sequence[int]], budget: StepBudget) -> list[Fraction]:
    """The x >= 0 of greatest sum with `left . x <= 1`. Every entry of `left` must be positive."""
    width = len(left[0])
    tableau = Tableau.of(left, [1] * len(left), objective=[1] * width)
    while True:  # bounded by the budget
        losses = tableau.rows[-1]
        column = min(range(width), key=losses.__getitem__)
        row = tableau.leaving_row(column)
        if losses[column] >= 0 or row is None:
            return tableau.point()
        tableau = tableau.pivot(row, column, budget)


def lemke(
    matrix: Sequence[Sequence[int]], constants: Sequence[int], budget: StepBudget
) -> list[Fraction] | None:
    """A z >= 0 with w = constants + matrix . z >= 0 and z . w = 0; None if the path ends on a ray."""
    size = len(constants)
    if min(constants) >= 0:
        return [Fraction(0)] * size
    artificial = size
    tableau = Tableau.of([[*(-entry for entry in row), -1] for row in matrix], constants)
    column = artificial
    row = tableau.leaving_row(column, sign=-1)
    while row is not None:  # bounded by the budget
        left = tableau.basic[row]
        tableau = tableau.pivot(row, column, budget)
        if artificial in tableau.zeros():
            return tableau.point()[:size]
        column = tableau.nonbasic.index(left - size - 1 if left > artificial else left + size + 1)
        row = tableau.leaving_row(column)
    return None
