"""The game that a command is given, in a file or on standard input."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from ludolog.cli.output import progress_listener, say
from ludolog.errors import InputError, LudologError
from ludolog.textfiles import read_stream, read_text

if TYPE_CHECKING:
    from ludolog.files import ProjectFile
    from ludolog.game import Game


def read_game(path: Path) -> str:
    """The text of a game's file. `-` is standard input."""
    if str(path) == "-":
        return read_stream(sys.stdin.buffer, "The input")
    text = read_text(path)
    if path.suffix.lower() == ".txt" and "{" not in text and ":-" not in text:
        raise InputError(f"{path} seems to be a story. `ludolog formalize` makes a game from it.")
    return text


def read_project(path: Path) -> ProjectFile:
    from ludolog.files.opening import project_from_text

    return project_from_text(path, read_game(path))


def load_game(path: Path, text: str) -> tuple[ProjectFile, Game]:
    """A Gambit file is a game already, so it needs no SWI-Prolog, and its project holds no program."""
    from ludolog.files import ProjectFile
    from ludolog.files.opening import GAMBIT_SUFFIXES, format_of, project_from_text, read_gambit
    from ludolog.solver import Solver

    if format_of(path, text) in GAMBIT_SUFFIXES:
        game, comment = read_gambit(path, text)
        return ProjectFile(story=comment), game
    project = project_from_text(path, text)
    with progress_listener() as listener, Solver(on_event=listener) as solver:
        check = solver.check(project.program)
    if check.game is None:
        for diagnostic in check.errors:
            say(f"{path}:{diagnostic.describe(project.program)}")
        raise LudologError(f"{path} is not a playable game. Mend the errors above.")
    return project, check.game
