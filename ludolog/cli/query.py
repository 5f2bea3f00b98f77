"""`ludolog query`: the answers to a Prolog goal."""

from fractions import Fraction
from pathlib import Path

import click

from ludolog.cli.games import open_solver, piped_text, set_option
from ludolog.cli.output import json_option, print_json, say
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
@set_option
@json_option
def command(game: Path, goal: str, limit: int, parameters: dict[str, Fraction], as_json: bool) -> None:
    """Ask a Prolog goal of a game.

    For example: ludolog query dilemma.pl "game(s0, F), finally(goal(p1, 100), F)"

    Each different answer is listed once. Variables that start with _ are left out.
    A goal can also ask for the analysis, as in "nash(E, Payoffs)" or "dominated(P, Action, By, Round)".
    """
    from ludolog.services.load import load_project
    from ludolog.services.query import run_queries

    program = load_project(game, text=piped_text(game), parameters=parameters).program
    with open_solver() as solver:
        (result,) = run_queries(program, [goal], solver, max_answers=limit)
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
