"""All extreme equilibria of a two-player game, from the vertices of the best-reply polytopes."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from ludolog.analysis.algebra.rationals import integers
from ludolog.analysis.algebra.tableau import Tableau
from ludolog.analysis.best_responses import Mix
from ludolog.analysis.budget import StepBudget

Table = Sequence[Sequence[Fraction]]


def extreme_equilibria(first: Table, second: Table, budget: StepBudget) -> Iterator[tuple[Mix, Mix]]:
    """`first[row][column]` pays the row player and `second[row][column]` the column player.

    Every equilibrium, in a game with ties too, is a blend of the pairs that this yields.
    """
    rows, columns = len(first), len(first[0])
    row_vertices = _vertices(_positive(list(zip(*second, strict=True))), budget)
    column_vertices = list(_vertices(_positive(first), budget).items())

    # A label is a row, or `rows` + a column. A pair of vertices is an equilibrium if each label is
    # unplayed or a best reply. `having[label]` is the set of column vertices with it, as bits.
    having = [0] * (rows + columns)
    for index, (zeros, _) in enumerate(column_vertices):
        budget.spend()
        for variable in zeros:
            having[(variable + rows) % (rows + columns)] |= 1 << index
    for zeros, tableau in row_vertices.items():
        budget.spend()
        partners = (1 << len(column_vertices)) - 1
        for label in range(rows + columns):
            if label not in zeros:
                partners &= having[label]
        while partners:
            index = partners.bit_length() - 1
            partners ^= 1 << index
            budget.spend(rows * columns)
            yield _mix(tableau), _mix(column_vertices[index][1])


def _positive(table: Table) -> list[list[int]]:
    """The same preferences as positive integers, which makes the polytope bounded."""
    flat, width = integers([value for row in table for value in row]), len(table[0])
    shift = 1 - min(flat)
    return [[value + shift for value in flat[i : i + width]] for i in range(0, len(flat), width)]


def _vertices(table: list[list[int]], budget: StepBudget) -> dict[frozenset[int], Tableau]:
    """The vertices of `table . x <= 1, x >= 0` but the origin, each known by the variables zero at it.

    The lexicographic rule perturbs the polytope into a simple one. Its edges are connected and every
    true vertex has a perturbed one beside it, so a search along them misses nothing when payoffs tie.
    """
    origin = Tableau.of(table, [1] * len(table))
    start = sum(1 << variable for variable in origin.nonbasic)
    seen, waiting = {start}, [(start, origin)]
    vertices: dict[frozenset[int], Tableau] = {}
    while waiting:
        bits, tableau = waiting.pop()
        budget.spend(len(table) * len(table[0]))
        vertices.setdefault(frozenset(tableau.zeros()), tableau)
        for column, entering in enumerate(tableau.nonbasic):
            row = tableau.leaving_row(column)
            assert row is not None, "the polytope is bounded"
            neighbour = bits ^ (1 << entering) ^ (1 << tableau.basic[row])
            if neighbour not in seen:
                seen.add(neighbour)
                waiting.append((neighbour, tableau.pivot(row, column, budget)))
    del vertices[frozenset(origin.nonbasic)]
    return vertices


def _mix(tableau: Tableau) -> Mix:
    point = tableau.point()
    total = sum(point)
    return tuple(value / total for value in point)
