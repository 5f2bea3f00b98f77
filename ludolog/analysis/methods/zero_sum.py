"""Optimal play where one player's gain is the other's loss: the linear program of the sequence form."""

from fractions import Fraction
from typing import NamedTuple

from ludolog.analysis.algebra.linear_program import Constraint, maximize
from ludolog.analysis.sequence_form import NO_MOVE, SequenceForm
from ludolog.analysis.unfolding import Behaviour
from ludolog.tasks import CancelToken


class Minimax(NamedTuple):
    value: Fraction
    behaviour: Behaviour


class MinimaxProgram(NamedTuple):
    """The first unknowns are the weights of the player's sequences `mine`; the first constraints are those
    of the rival's, `theirs`. The objective is the value of the game, in units of `unit`."""

    objective: list[int]
    constraints: list[Constraint]
    free: range
    mine: list[int]
    theirs: list[int]
    unit: Fraction


def minimax(form: SequenceForm, player: int, rival: int, cancel: CancelToken) -> Minimax:
    """The most that `player` can be sure of against `rival`, and how both then play.

    Nobody else may have a choice. Raises `TooLargeError`.
    """
    program = minimax_program(form, player, rival)
    point, prices = maximize(program.objective, program.constraints, cancel, program.free)
    weights = [Fraction(1)] * (form.size + 1)
    for sequence, weight in (
        *zip(program.mine, point, strict=False),
        *zip(program.theirs, prices, strict=False),
    ):
        weights[sequence] = weight
    return Minimax(point[len(program.mine)] * program.unit, form.behaviour(weights))


def minimax_program(form: SequenceForm, player: int, rival: int) -> MinimaxProgram:
    own_sets, rival_sets = form.sets_of(player), form.sets_of(rival)
    # Unknowns: the weight of each of the player's sequences, the value, and a value for each rival set.
    mine = [NO_MOVE, *(action for index in own_sets for action in form.actions[index])]
    theirs = [NO_MOVE, *(action for index in rival_sets for action in form.actions[index])]
    column, value = {sequence: place for place, sequence in enumerate(mine)}, len(mine)
    unit = max(abs(cell[player + 1]) for cell in form.cells.values()) or 1

    # No sequence of the rival's may leave the player less than the value of the set that it is chosen at.
    rows: dict[int, dict[int, int]] = {NO_MOVE: {value: unit}}
    for unknown, index in enumerate(rival_sets, value + 1):
        rows[form.parents[index]][unknown] = -unit
        rows.update({action: {unknown: unit} for action in form.actions[index]})
    for sequences, cell in form.cells.items():
        row, unknown = rows[sequences[rival]], column[sequences[player]]
        row[unknown] = row.get(unknown, 0) - cell[player + 1]
    constraints = [Constraint(rows[sequence], 0) for sequence in theirs]
    constraints.append(Constraint({column[NO_MOVE]: 1}, 1, equal=True))
    for index in own_sets:
        flow = {column[form.parents[index]]: -1, **{column[action]: 1 for action in form.actions[index]}}
        constraints.append(Constraint(flow, 0, equal=True))
    free = range(value, value + 1 + len(rival_sets))
    objective = [int(unknown == value) for unknown in range(free.stop)]
    return MinimaxProgram(objective, constraints, free, mine, theirs, Fraction(unit, form.scale))


def is_strictly_competitive(form: SequenceForm, player: int, rival: int) -> bool:
    """Whether the rival's payoff falls in a straight line as the player's rises, as with a constant sum."""
    points = [(cell[0], cell[player + 1], cell[rival + 1]) for cell in form.cells.values() if cell[0]]
    weight, first, second = points[0]
    moves = [
        (own * weight - first * chance, other * weight - second * chance) for chance, own, other in points
    ]
    gain, loss = next((move for move in moves if any(move)), (1, -1))
    return gain * loss < 0 and all(own * loss == other * gain for own, other in moves)
