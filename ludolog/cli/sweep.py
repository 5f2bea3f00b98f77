"""`ludolog sweep`: the values of a parameter at which the equilibria change."""

from fractions import Fraction
from pathlib import Path

import click

from ludolog.cli.games import open_solver, piped_text, set_option
from ludolog.cli.output import json_option, print_json, progress_listener
from ludolog.cli.solve import plot_option, print_sections, save_plots
from ludolog.errors import InputError


def _number(context: click.Context, option: click.Parameter, text: str) -> Fraction:
    from ludolog.game import exact

    try:
        return exact(text)
    except InputError as error:
        raise click.BadParameter(str(error)) from error


@click.command("sweep")
@click.argument("game", type=click.Path(path_type=Path))
@click.argument("name")
@click.option("--from", "start", required=True, metavar="NUMBER", callback=_number, help="The least value.")
@click.option("--to", "stop", required=True, metavar="NUMBER", callback=_number, help="The greatest value.")
@set_option
@plot_option
@json_option
def command(
    game: Path,
    name: str,
    start: Fraction,
    stop: Fraction,
    parameters: dict[str, Fraction],
    plot: Path | None,
    as_json: bool,
) -> None:
    """Find the values of a parameter at which the equilibria change.

    GAME is a Prolog program, a project or an example's name; - is standard input. NAME is that of one of
    its parameter/2 facts.
    """
    from ludolog.analysis.sweep.report import sweep_json, sweep_sections
    from ludolog.services.load import load_project
    from ludolog.services.sweep import sweep_program

    program = load_project(game, text=piped_text(game), parameters=parameters).program
    with open_solver() as solver, progress_listener() as listener:
        found = sweep_program(program, name, start, stop, solver, on_event=listener)
    if as_json:
        print_json(sweep_json(found))
    else:
        print_sections(sweep_sections(found))
    if plot:
        save_plots(plot, sweep_sections(found))
