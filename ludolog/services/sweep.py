"""From a program and one of its parameters to the values at which the equilibria change."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from ludolog.analysis.sweep.search import SweepResult, sweep_parameter
from ludolog.game import Game, show
from ludolog.services.load import play_out
from ludolog.solver.parameters import find_parameter, with_parameters
from ludolog.tasks import NEVER, CancelToken, Listener, ignore

if TYPE_CHECKING:
    from ludolog.solver import Solver


def sweep_program(
    program: str,
    name: str,
    start: Fraction,
    stop: Fraction,
    solver: Solver,
    *,
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> SweepResult:
    find_parameter(program, name)

    def game_at(value: Fraction) -> Game:
        varied = with_parameters(program, {name: value})
        return play_out(varied, solver, name=f"The program with {name} = {show(value)}", cancel=cancel)

    return sweep_parameter(name, game_at, start, stop, cancel=cancel, on_event=on_event)
