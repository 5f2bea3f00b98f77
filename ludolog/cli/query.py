"""`ludolog query`: the answers to a Prolog goal."""

from pathlib import Path

import click

from ludolog.cli.games import read_project
from ludolog.cli.output import json_option, print_json, progress_listener, say
from ludolog.errors import InputError, LudologError
from ludolog.solver.limits import MAX_ANSWERS


@click.command("query")
@click.argument("game", type=click.Path(path_type=Path))
@click.argument("goal")
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=MAX_ANSWERS,
    show_default=True,
    help="Stop after so many answers.",
)
@json_option
def command(game: Path, goal: str, limit: int, as_json: bool) -> None:
    """Ask a Prolog goal of a game.

    For example: ludolog query dilemma.pl "game(s0, F), finally(goal(p1, 100), F)"

    Each different answer is listed once. Variables that start with _ are left out.
    """
    from ludolog.solver import Solver

    program = read_project(game).program
    with progress_listener() as listener, Solver(on_event=listener) as solver:
        result = solver.query(program, goal, max_answers=limit)
    if as_json:
        answers = [dict(answer) for answer in result.answers]
        print_json(
            {
                "answers": answers,
                "complete": result.complete,
                "status": result.status,
                "message": result.message,
            }
        )
    else:
        for answer in result.answers:
            click.echo(", ".join(f"{variable} = {term}" for variable, term in answer.items()) or "true")
        if result.status == "none":
            click.echo("false")
    if result.status == "limit" and result.answers:
        say(result.message)
    elif not result.complete:
        raise (InputError if result.bad_goal else LudologError)(result.message)
