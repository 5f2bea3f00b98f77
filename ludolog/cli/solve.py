"""`ludolog solve`: equilibria, dominance, Pareto-optimal outcomes and the game's family."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ludolog.cli.output import json_option, print_json, progress_listener, say
from ludolog.errors import LudologError

if TYPE_CHECKING:
    from ludolog.analysis import Solution
    from ludolog.game import Game


@click.command("solve")
@click.argument("game", type=click.Path(path_type=Path))
@json_option
def command(game: Path, as_json: bool) -> None:
    """Find a game's equilibria, exactly.

    GAME is a Prolog program, a project, or a Gambit .efg or .nfg file. Each result says whether it is
    complete.
    """
    from ludolog.analysis import solve
    from ludolog.analysis.serial import solution_json

    solution = solve(_load(game))
    if as_json:
        print_json(solution_json(solution))
    else:
        _print(solution)


def _load(path: Path) -> "Game":
    from ludolog.files.opening import GAMBIT_SUFFIXES, format_of, project_from_text, read_gambit
    from ludolog.textfiles import read_text

    text = read_text(path)
    if format_of(path, text) in GAMBIT_SUFFIXES:
        return read_gambit(path, text)[0]

    from ludolog.solver import Solver

    program = project_from_text(path, text).program
    with progress_listener() as listener, Solver(on_event=listener) as solver:
        check = solver.check(program)
    if check.game is None:
        for diagnostic in check.errors:
            say(f"{path}:{diagnostic.describe(program)}")
        raise LudologError(f"{path} is not a playable game, so it cannot be solved. Mend the errors above.")
    return check.game


def _print(solution: "Solution") -> None:
    from ludolog.analysis.report import overview, sections

    click.echo(overview(solution))
    for section in sections(solution):
        click.echo()
        click.secho(section.heading, bold=True)
        click.echo(f"  {section.note}")
        for entry in section.entries:
            click.echo(f"  - {entry.text}")
            for detail in entry.details:
                click.echo(f"      {detail}")
        if section.left_out:
            click.echo(f"  {section.left_out}")
