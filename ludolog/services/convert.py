"""Writes a game, from a file or from the editor, in another format."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ludolog.errors import InputError
from ludolog.files import PROJECT_SUFFIX, ProjectFile
from ludolog.files.export import DEFAULT_OPTIONS, ExportOptions, export, format_to_write
from ludolog.game import Game, as_matrix
from ludolog.services.load import ParameterValues, load_game, load_project, play_out
from ludolog.tasks import NEVER, CancelToken, Listener, Notice, ignore

if TYPE_CHECKING:
    from ludolog.solver import Solver


def convert_file(
    source: Path,
    target: Path,
    solver: Solver,
    options: ExportOptions = DEFAULT_OPTIONS,
    *,
    text: str | None = None,
    parameters: ParameterValues | None = None,
    on_event: Listener = ignore,
) -> None:
    """The name of `target` chooses the format. `text` stands in for that of `source`."""
    suffix = format_to_write(target)
    if source.exists() and target.exists() and source.samefile(target):
        raise InputError(f"{source} would be written over itself. Give the new file another name.")
    game: Game | None = None
    if suffix != PROJECT_SUFFIX:
        project, game = load_game(source, solver, text=text, parameters=parameters)
    if suffix == PROJECT_SUFFIX or (suffix == ".pl" and not project.program):
        project = load_project(source, text=text, parameters=parameters)
    _write(target, project, game, options, NEVER, on_event)


def export_project(
    project: ProjectFile,
    target: Path,
    solver: Solver,
    options: ExportOptions = DEFAULT_OPTIONS,
    *,
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> None:
    """A program with errors can still be written as Prolog."""
    as_text = format_to_write(target) in (PROJECT_SUFFIX, ".pl")
    game = None if as_text else play_out(project.program, solver, cancel=cancel)
    _write(target, project, game, options, cancel, on_event)


def _write(
    target: Path,
    project: ProjectFile,
    game: Game | None,
    options: ExportOptions,
    cancel: CancelToken,
    on_event: Listener,
) -> None:
    export(target, project, game, options, cancel=cancel)
    if format_to_write(target) == ".nfg" and game and as_matrix(game) is None:
        on_event(
            Notice("The game is a tree, so this is its reduced strategic form. Write .efg to keep the tree.")
        )
