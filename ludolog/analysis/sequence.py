"""One equilibrium of a two-player tree from its sequence form, which is only as large as the tree.

The linear complementarity problem is that of Koller, Megiddo and von Stengel (1996).
"""

from collections.abc import Sequence
from fractions import Fraction

from ludolog.analysis.budget import StepBudget
from ludolog.analysis.strategic import normalized
from ludolog.analysis.tableau import integers, lemke
from ludolog.analysis.unfolding import Act, Behaviour, Unfolded
from ludolog.errors import TooLargeError
from ludolog.game import Payoffs
from ludolog.tasks import CancelToken

MAX_UNKNOWNS = 1_500
MAX_STEPS = 40_000_000


def sequence_equilibrium(tree: Unfolded, payoffs: Sequence[Payoffs], cancel: CancelToken) -> Behaviour:
    """The tree has perfect recall, and at most two players with a choice. Raises `TooLargeError`."""
    choosers = sorted({found.node.player for found in tree.sets if len(found.node.actions) > 1})
    sides = [*choosers, None, None][:2]

    # Unknowns: the weight of each sequence of a side's moves, then two for each constraint on weights.
    column: dict[tuple[int, Act | None], int] = {}
    constraints: list[tuple[dict[int, int], int]] = []
    for side, player in enumerate(sides):
        column[side, None] = len(column)
        constraints.append(({column[side, None]: 1}, 1))
        for index in [] if player is None else tree.sets_of(player):
            found = tree.sets[index]
            flow = {column[side, found.after]: -1}
            for action in range(len(found.node.actions)):
                flow[column.setdefault((side, (index, action)), len(column))] = 1
            constraints.append((flow, 0))
    size = len(column) + 2 * len(constraints)
    if size > MAX_UNKNOWNS:
        raise TooLargeError("The game is too large for its sequence form. Try one with fewer moves.")

    matrix = [[0] * size for _ in range(size)]
    constants = [0] * size
    for side, player in enumerate(sides):
        if player is None:
            continue
        for play, cost in zip(tree.plays, _costs(tree, payoffs, player), strict=True):
            cancel.check()
            last = [play.acts[p][-1] if p is not None and play.acts[p] else None for p in sides]
            matrix[column[side, last[side]]][column[1 - side, last[1 - side]]] += cost
    for number, (flow, total) in enumerate(constraints):
        for sign, dual in ((1, len(column) + 2 * number), (-1, len(column) + 2 * number + 1)):
            constants[dual] = sign * total
            for unknown, coefficient in flow.items():
                matrix[unknown][dual] = sign * coefficient
                matrix[dual][unknown] = -sign * coefficient

    weights = lemke(matrix, constants, StepBudget(MAX_STEPS, cancel, "solve by its sequence form"))
    assert weights is not None, "with costs that are never negative, the path cannot end on a ray"
    return [
        normalized(
            [
                weights[column[sides.index(found.node.player), (index, a)]]
                for a in range(len(found.node.actions))
            ]
        )
        if found.node.player in sides
        else (Fraction(1),)
        for index, found in enumerate(tree.sets)
    ]


def _costs(tree: Unfolded, payoffs: Sequence[Payoffs], player: int) -> list[int]:
    """How far each play falls short of more than the player's best, weighted by chance."""
    ceiling = max(paid[player] for paid in payoffs) + 1
    return integers(
        [play.chance * (ceiling - paid[player]) for play, paid in zip(tree.plays, payoffs, strict=True)]
    )
