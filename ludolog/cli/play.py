"""`ludolog play`: agents talk, then play a game of complete information."""

from collections.abc import Sequence
from typing import Any

import click

from ludolog.agents.play.referee import MAX_TALK
from ludolog.agents.play.variations import VARIATIONS
from ludolog.agents.seats import AgentSpec
from ludolog.cli.arena import (
    ArenaOptions,
    arena_options,
    run_at_terminal,
    started_solver,
    temperature_option,
)
from ludolog.cli.runs import finish_run
from ludolog.evaluate.arena.plan import seats_person
from ludolog.evaluate.arena.plays import PlayRules, plan_plays
from ludolog.files import WORKFLOW_GAMES
from ludolog.runs.trials import new_run_folder
from ludolog.services.load import load_game


@click.command("play")
@click.argument("games", nargs=-1, metavar="[GAME]...")
@click.option(
    "--trials", type=click.IntRange(1), metavar="N", help="Plays of each game: 10, or 1 for a person."
)
@click.option("--talk", type=click.IntRange(0, MAX_TALK), default=0, help="Rounds of talk before moving.")
@click.option("--first", type=click.IntRange(1), default=1, metavar="N", help="The player who speaks first.")
@click.option(
    "--variation",
    multiple=True,
    type=click.Choice(VARIATIONS),
    help="Other payoffs with the same equilibria.",
)
@click.option("--repeated", is_flag=True, help="Let the players see the earlier plays, and so retaliate.")
@temperature_option(PlayRules.temperature)
@arena_options
def command(
    games: Sequence[str],
    trials: int | None,
    talk: int,
    first: int,
    variation: Sequence[str],
    repeated: bool,
    temperature: float,
    **common: Any,
) -> None:
    """Let agents play each GAME, and count how often they reach an equilibrium.

    GAME is a file or an example's name; the default is the ten games of Hua et al. A single --agent takes
    every seat, and with none the players are exact.
    """
    options = ArenaOptions(**common)
    agents = options.agents() or [AgentSpec("exact")]
    with started_solver() as solver:
        plan = plan_plays(
            {name: load_game(name, solver)[1] for name in games or WORKFLOW_GAMES},
            agents,
            PlayRules(talk, first - 1, temperature, options.seed),
            solver,
            trials=trials or (1 if seats_person(agents) else 10),
            variations=variation or VARIATIONS[:1],
            repeated=repeated,
        )
        run = run_at_terminal(plan, options.out or new_run_folder("play"), options)
    finish_run(run, plan.report(run), as_json=options.as_json)
