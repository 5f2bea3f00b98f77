"""From a file or a program to its whole analysis."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ludolog.analysis import solve
from ludolog.analysis.syllabus import Syllabus, work_out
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
    repeated: bool = False,
    cancel: CancelToken = NEVER,
) -> Syllabus:
    _, game = load_game(path, solver, text=text, parameters=parameters, cancel=cancel)
    return work_out(solve(game, cancel=cancel), repeated=repeated, cancel=cancel)


def solve_program(
    program: str, solver: Solver, *, repeated: bool = False, cancel: CancelToken = NEVER
) -> Syllabus:
    game = play_out(program, solver, cancel=cancel)
    return work_out(solve(game, cancel=cancel), repeated=repeated, cancel=cancel)
