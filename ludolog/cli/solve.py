"""`ludolog solve`: equilibria, beliefs, dominance, maximin and the rest, each with its working."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ludolog.cli.games import open_solver, piped_text, set_option
from ludolog.cli.output import json_option, print_json, progress_listener, say
from ludolog.errors import InputError

if TYPE_CHECKING:
    from ludolog.analysis.report import Section


def _svg_path(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() != ".svg":
        raise click.BadParameter(f"plots are drawn as SVG. Name a file such as {path.stem}.svg.")
    return path


plot_option = click.option(
    "--plot",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="FILE.svg",
    callback=_svg_path,
    help="Also draw the plots in this file.",
)


@click.command("solve")
@click.argument("game", type=click.Path(path_type=Path))
@set_option
@click.option(
    "--repeated",
    is_flag=True,
    help="Also find the least discount factor at which grim trigger sustains each outcome for ever.",
)
@plot_option
@json_option
def command(
    game: Path, parameters: dict[str, Fraction], repeated: bool, plot: Path | None, as_json: bool
) -> None:
    """Find a game's equilibria, beliefs, dominated choices and maximin values.

    GAME is a Prolog program, a project, an example's name, a .csv matrix, or a Gambit .efg or .nfg file;
    - is standard input. Each result says whether it is complete.
    """
    from ludolog.analysis.report import overview
    from ludolog.analysis.syllabus.as_json import syllabus_json
    from ludolog.analysis.syllabus.report import syllabus_sections
    from ludolog.services.solve import solve_file

    with open_solver() as solver:
        found = solve_file(game, solver, text=piped_text(game), parameters=parameters, repeated=repeated)
    sections = syllabus_sections(found) if plot or not as_json else ()
    if as_json:
        print_json(syllabus_json(found))
    else:
        click.echo(f"{overview(found.solution)}\n")
        print_sections(sections)
    if plot:
        save_plots(plot, sections)


def print_sections(sections: Sequence[Section]) -> None:
    """A section that is only a picture is left out."""
    for number, section in enumerate(each for each in sections if each.entries or not each.plots):
        click.secho("\n" * bool(number) + section.heading, bold=True)
        click.echo("\n".join(section.lines()))


def save_plots(path: Path, sections: Sequence[Section]) -> None:
    from ludolog.reports.plots import plots_svg
    from ludolog.textfiles import write_keeping_old

    plots = [plot for section in sections for plot in section.plots]
    if not plots:
        raise InputError("This game has no plot: they are drawn for two players. Leave out --plot.")
    with progress_listener() as listener:
        write_keeping_old(path, plots_svg(plots), listener)
    say(f"Drew the plots in {path}.")
