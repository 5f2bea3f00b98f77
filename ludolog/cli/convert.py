"""`ludolog convert`: one game file to another format."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ludolog.cli.games import open_solver, piped_text, set_option
from ludolog.cli.output import progress_listener
from ludolog.errors import SetupError

if TYPE_CHECKING:
    from ludolog.files.export import View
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
@set_option
def command(
    source: Path, target: Path, view: View, plain: bool, nfg_form: NfgForm, parameters: dict[str, Fraction]
) -> None:
    """Write a game in another format.

    IN is a .pl, .efg, .nfg or .ludolog file. The name of OUT chooses the format: any of those, or .svg,
    .png, .tex or .csv.
    """
    from ludolog.files.export import ExportOptions, format_to_write
    from ludolog.services.convert import convert_file

    png = _png_writer() if format_to_write(target) == ".png" else None
    options = ExportOptions(view=view, marks=not plain, nfg_form=nfg_form, png=png)
    with open_solver() as solver, progress_listener() as listener:
        convert_file(
            source, target, solver, options, text=piped_text(source), parameters=parameters, on_event=listener
        )


def _png_writer() -> Callable[[str], bytes]:
    try:
        from ludolog.gui.widgets.png import svg_to_png
    except ImportError as error:
        raise SetupError(
            f"PNG needs Qt, which did not load ({error}). Run `ludolog doctor`, or write .svg instead."
        ) from error
    return svg_to_png
