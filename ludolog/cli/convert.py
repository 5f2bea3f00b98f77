"""`ludolog convert`: one game file to another format."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ludolog.cli.games import open_solver, piped_text, set_option
from ludolog.cli.output import progress_listener
from ludolog.errors import SetupError

if TYPE_CHECKING:
    from ludolog.files.export import ExportOptions, View
    from ludolog.game.nfg import NfgForm


@click.command("convert")
@click.argument("source", metavar="IN", type=click.Path(path_type=Path))
@click.argument("target", metavar="OUT", type=click.Path(path_type=Path))
@click.option(
    "--view",
    type=click.Choice(["auto", "matrix", "tree"]),
    default="auto",
    help="How to show the game. By default a simultaneous game is a matrix, any other a tree.",
)
@click.option(
    "--plain",
    is_flag=True,
    help="Leave out the solution: the marks in a picture, and the working in a handout.",
)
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

    IN is a .pl, .efg, .nfg, .csv or .ludolog file. The name of OUT chooses the format: any of those, a
    picture (.svg, .png, .tex) or a handout (.pdf, .html). If OUT is there already, the old file is kept
    beside the new one.
    """
    from ludolog.files.export import NEEDS_QT, ExportOptions, format_to_write
    from ludolog.services.convert import convert_file

    options = ExportOptions(view=view, marks=not plain, nfg_form=nfg_form)
    if format_to_write(target) in NEEDS_QT:
        options = _with_qt(options)
    with open_solver() as solver, progress_listener() as listener:
        convert_file(
            source, target, solver, options, text=piped_text(source), parameters=parameters, on_event=listener
        )


def _with_qt(options: ExportOptions) -> ExportOptions:
    try:
        from ludolog.gui.widgets.png import svg_to_png
        from ludolog.gui.widgets.printing import handout_pdf
    except ImportError as error:
        raise SetupError(
            f"PNG and PDF need Qt, which did not load ({error}). "
            "Run `ludolog doctor`, or write .svg or .html instead."
        ) from error
    return replace(options, png=svg_to_png, pdf=handout_pdf)
