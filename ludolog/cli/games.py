"""The game in a file, for the commands that need a playable one."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ludolog.cli.output import progress_listener, say
from ludolog.errors import LudologError

if TYPE_CHECKING:
    from ludolog.files import Project
    from ludolog.game import Game


def load_game(path: Path, text: str) -> tuple[Project, Game]:
    """A Gambit file is a game already, so it needs no SWI-Prolog, and its project holds no program."""
    from ludolog.files import Project
    from ludolog.files.opening import GAMBIT_SUFFIXES, format_of, project_from_text, read_gambit
    from ludolog.solver import Solver

    if format_of(path, text) in GAMBIT_SUFFIXES:
        game, comment = read_gambit(path, text)
        return Project(story=comment), game
    project = project_from_text(path, text)
    with progress_listener() as listener, Solver(on_event=listener) as solver:
        check = solver.check(project.program)
    if check.game is None:
        for diagnostic in check.errors:
            say(f"{path}:{diagnostic.describe(project.program)}")
        raise LudologError(f"{path} is not a playable game. Mend the errors above.")
    return project, check.game
