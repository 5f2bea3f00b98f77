"""From a file, or the name of an example, to a project and its game."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from ludolog.errors import InputError, LudologError
from ludolog.files import ProjectFile, list_examples, load_example
from ludolog.files.opening import IMPORT_SUFFIXES, format_of, import_game, project_from_text, read_game_text
from ludolog.game import Game
from ludolog.solver.parameters import with_parameters
from ludolog.tasks import NEVER, CancelToken

if TYPE_CHECKING:
    from ludolog.solver import Solver

ParameterValues = Mapping[str, Fraction | int | float | str]

_ERRORS_SHOWN = 5


class UnplayableError(InputError):
    """The job needs a game, and the program has errors."""

    exit_status = LudologError.exit_status


def load_project(
    path: Path | str, *, text: str | None = None, parameters: ParameterValues | None = None
) -> ProjectFile:
    """What is in any game file, or else the example of that name. `text` stands in for the file's."""
    if text is None and _is_example(path):
        project = load_example(str(path))
    else:
        project = project_from_text(path, read_game_text(path) if text is None else text)
    return replace(project, program=with_parameters(project.program, parameters or {}))


def load_game(
    path: Path | str,
    solver: Solver,
    *,
    text: str | None = None,
    parameters: ParameterValues | None = None,
    cancel: CancelToken = NEVER,
) -> tuple[ProjectFile, Game]:
    """A matrix or a Gambit file is a game already: it needs no SWI-Prolog, and its project has no program."""
    if text is None and not _is_example(path):
        text = read_game_text(path)
    if text is not None and not parameters and format_of(path, text) in IMPORT_SUFFIXES:
        game, comment = import_game(path, text)
        return ProjectFile(story=comment), game
    project = load_project(path, text=text, parameters=parameters)
    return project, play_out(project.program, solver, name=str(path), cancel=cancel)


def play_out(program: str, solver: Solver, *, name: str = "The program", cancel: CancelToken = NEVER) -> Game:
    """The game that `program` defines. Raises `UnplayableError`, which lists the first errors."""
    check = solver.check(program, cancel=cancel)
    if check.game is None:
        errors = "\n".join(f"{name}:{error.describe(program)}" for error in check.errors[:_ERRORS_SHOWN])
        raise UnplayableError(f"{name} is not a playable game. Mend these first:\n{errors}")
    return check.game


def _is_example(path: Path | str) -> bool:
    """A file of the same name comes first. A bare name that is neither is an error."""
    name = str(path)
    if os.path.isfile(name) or not name.replace("_", "").isalnum():  # noqa: PTH113 (must not raise)
        return False
    examples = [example.name for example in list_examples()]
    if name not in examples and not os.path.lexists(name):
        raise InputError(
            f"There is no file or example called {name!r}. The examples are: {', '.join(examples)}."
        )
    return name in examples
