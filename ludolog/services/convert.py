"""Writes a game, from a file or from the editor, in another format."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ludolog.errors import InputError
from ludolog.files import PROJECT_SUFFIX, ProjectFile
from ludolog.files.export import DEFAULT_OPTIONS, HANDOUT_SUFFIXES, ExportOptions, exported, format_to_write
from ludolog.files.opening import GAMBIT_SUFFIXES
from ludolog.game import Game, as_matrix
from ludolog.game.gambit import name_warnings
from ludolog.services.load import ParameterValues, load_game, load_project, play_out
from ludolog.tasks import NEVER, CancelToken, Listener, Notice, ignore
from ludolog.textfiles import write_atomically, write_keeping_old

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
    """The name of `target` chooses the format, and a file of that name is kept beside the new one."""
    suffix = format_to_write(target)
    if source.exists() and target.exists() and source.samefile(target):
        raise InputError(f"{source} would be written over itself. Give the new file another name.")
    game: Game | None = None
    if suffix != PROJECT_SUFFIX:
        project, game = load_game(source, solver, text=text, parameters=parameters)
    if suffix == PROJECT_SUFFIX or (suffix == ".pl" and not project.program):
        project = load_project(source, text=text, parameters=parameters)
    if suffix in HANDOUT_SUFFIXES and not project.title:
        project = replace(project, title=source.stem)
    write_keeping_old(target, exported(suffix, project, game, options), on_event)
    _warn(suffix, game, options, on_event)


def export_project(
    project: ProjectFile,
    target: Path,
    solver: Solver,
    options: ExportOptions = DEFAULT_OPTIONS,
    *,
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> None:
    """Replaces `target`, as the user has agreed. A program with errors can still be written as Prolog."""
    suffix = format_to_write(target)
    game = None if suffix in (PROJECT_SUFFIX, ".pl") else play_out(project.program, solver, cancel=cancel)
    content = exported(suffix, project, game, options, cancel)
    cancel.check()
    write_atomically(target, content)
    _warn(suffix, game, options, on_event)


def _warn(suffix: str, game: Game | None, options: ExportOptions, on_event: Listener) -> None:
    if game is None or suffix not in GAMBIT_SUFFIXES:
        return
    if suffix == ".nfg" and as_matrix(game) is None:
        on_event(
            Notice("The game is a tree, so this is its reduced strategic form. Write .efg to keep the tree.")
        )
    for warning in name_warnings(game, with_actions=suffix == ".efg" or options.nfg_form == "outcomes"):
        on_event(Notice(warning))
