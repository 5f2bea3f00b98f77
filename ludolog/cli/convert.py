"""`ludolog convert`: one game file to another format."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ludolog.cli.games import load_game, read_game
from ludolog.cli.output import say
from ludolog.errors import InputError, SetupError

if TYPE_CHECKING:
    from ludolog.files import ProjectFile
    from ludolog.files.export import View
    from ludolog.game import Game
    from ludolog.game.nfg import NfgForm


@click.command("convert")
@click.argument("source", metavar="IN", type=click.Path(path_type=Path))
@click.argument("target", metavar="OUT", type=click.Path(path_type=Path))
@click.option(
    "--view",
    type=click.Choice(["auto", "matrix", "tree"]),
    default="auto",
    help="How pictures and CSV show the game. By default a simultaneous game is a matrix, any other a tree.",
)
@click.option("--plain", is_flag=True, help="Leave best replies and equilibria unmarked in pictures.")
@click.option(
    "--nfg-form",
    type=click.Choice(["outcomes", "payoffs"]),
    default="outcomes",
    help="Which of Gambit's two .nfg forms to write. Only the default, outcomes, keeps the names of actions.",
)
def command(source: Path, target: Path, view: View, plain: bool, nfg_form: NfgForm) -> None:
    """Write a game in another format.

    IN is a .pl, .efg, .nfg or .ludolog file. The name of OUT chooses the format: any of those, or .svg,
    .png, .tex or .csv.
    """
    from ludolog.files.export import export, format_to_write
    from ludolog.game import as_matrix

    suffix = format_to_write(target)
    if source.exists() and target.exists() and source.samefile(target):
        raise InputError(f"{source} would be written over itself. Give OUT another name.")
    png = _png_writer() if suffix == ".png" else None
    project, game = _read(source, suffix)
    export(target, project, game, view=view, marks=not plain, nfg_form=nfg_form, png=png)
    if suffix == ".nfg" and game and as_matrix(game) is None:
        say("The game is a tree, so this is its reduced strategic form. Write .efg to keep the tree.")


def _read(source: Path, target_suffix: str) -> tuple[ProjectFile, Game | None]:
    from ludolog.files import PROJECT_SUFFIX
    from ludolog.files.opening import GAMBIT_SUFFIXES, format_of, project_from_text

    text = read_game(source)
    is_gambit = format_of(source, text) in GAMBIT_SUFFIXES
    if target_suffix == PROJECT_SUFFIX or (target_suffix == ".pl" and is_gambit):
        return project_from_text(source, text), None
    return load_game(source, text)


def _png_writer() -> Callable[[str], bytes]:
    try:
        from ludolog.gui.widgets.png import svg_to_png
    except ImportError as error:
        raise SetupError(
            f"PNG needs Qt, which did not load ({error}). Run `ludolog doctor`, or write .svg instead."
        ) from error
    return svg_to_png
