"""From a file or a program to its equilibria."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ludolog.analysis import GameSolution, solve
from ludolog.services.load import ParameterValues, load_game, play_out
from ludolog.tasks import NEVER, CancelToken

if TYPE_CHECKING:
    from ludolog.solver import Solver


def solve_file(
    path: Path | str,
    solver: Solver,
    *,
    text: str | None = None,
    parameters: ParameterValues | None = None,
    cancel: CancelToken = NEVER,
) -> GameSolution:
    _, game = load_game(path, solver, text=text, parameters=parameters, cancel=cancel)
    return solve(game, cancel=cancel)


def solve_program(program: str, solver: Solver, *, cancel: CancelToken = NEVER) -> GameSolution:
    return solve(play_out(program, solver, cancel=cancel), cancel=cancel)
