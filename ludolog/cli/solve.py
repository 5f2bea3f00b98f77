"""`ludolog solve`: equilibria, dominance, Pareto-optimal outcomes and the game's family."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ludolog.cli.games import load_game, read_game
from ludolog.cli.output import json_option, print_json

if TYPE_CHECKING:
    from ludolog.analysis import GameSolution


@click.command("solve")
@click.argument("game", type=click.Path(path_type=Path))
@json_option
def command(game: Path, as_json: bool) -> None:
    """Find a game's equilibria, exactly.

    GAME is a Prolog program, a project, or a Gambit .efg or .nfg file; - is standard input. Each result
    says whether it is complete.
    """
    from ludolog.analysis import solve
    from ludolog.analysis.solution_json import solution_json

    solution = solve(load_game(game, read_game(game))[1])
    if as_json:
        print_json(solution_json(solution))
    else:
        _print(solution)


def _print(solution: "GameSolution") -> None:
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
