"""`ludolog tournament`: a round robin of a repeated game."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from ludolog.agents.seats import AgentSpec
from ludolog.agents.tournament.matches import MAX_MATCH_ROUNDS
from ludolog.agents.tournament.strategies import SHIPPED, two_player_matrix
from ludolog.backends import open_backend
from ludolog.backends.recording import RecordingBackend
from ludolog.cli.arena import (
    ArenaOptions,
    arena_options,
    run_at_terminal,
    started_solver,
    temperature_option,
)
from ludolog.cli.output import progress_listener, say
from ludolog.cli.runs import finish_run
from ludolog.errors import LudologError
from ludolog.evaluate.arena.strategy_check import check_strategy, write_strategy
from ludolog.evaluate.arena.tournaments import MatchRules, plan_tournament
from ludolog.files import DEFAULT_EXAMPLE
from ludolog.game import Matrix
from ludolog.records import RunRecord, digest
from ludolog.runs.trials import RECORD_NAME, new_run_folder
from ludolog.services.load import load_game
from ludolog.solver import Solver
from ludolog.textfiles import write_atomically


@click.command("tournament", epilog=f"The shipped strategies are {', '.join(SHIPPED)}.")
@click.argument("game", default=DEFAULT_EXAMPLE)
@click.option("--english", multiple=True, metavar="TEXT", help="Also enter the strategy that this describes.")
@click.option("--model", metavar="M", help="The model that turns --english into Prolog.")
@click.option(
    "--rounds",
    type=click.IntRange(1, MAX_MATCH_ROUNDS),
    default=MatchRules.rounds,
    show_default=True,
    help="Rounds in a match.",
)
@click.option("--repeats", type=click.IntRange(1), default=1, help="Matches of each pair in each seating.")
@temperature_option(MatchRules.temperature)
@arena_options
def command(
    game: str,
    english: Sequence[str],
    model: str | None,
    rounds: int,
    repeats: int,
    temperature: float,
    **common: Any,
) -> None:
    """Repeat a two-player matrix GAME between every two agents, and rank them.

    GAME is a file or an example's name; the default is the prisoner's dilemma. With no --agent, the shipped
    strategies enter.
    """
    options = ArenaOptions(**common)
    folder = options.out or new_run_folder("tournament")
    agents = options.agents() or [AgentSpec("strategy", name) for name in SHIPPED]
    with started_solver() as solver:
        _, played = load_game(game, solver)
        if english:
            agents += _described(english, model, two_player_matrix(played), solver, folder, options)
        rules = MatchRules(rounds, temperature, options.seed)
        plan = plan_tournament(game, played, agents, rules, solver, repeats=repeats)
        run = run_at_terminal(plan, folder, options)
    finish_run(run, plan.report(run), as_json=options.as_json)


def _described(
    descriptions: Sequence[str],
    model: str | None,
    matrix: Matrix,
    solver: Solver,
    folder: Path,
    options: ArenaOptions,
) -> list[AgentSpec]:
    """Each program is saved in `folder`. The calls are recorded, so resuming gives the same programs."""
    agents = []
    with (
        progress_listener() as listener,
        RunRecord(folder / RECORD_NAME) as record,
        closing(open_backend(model, api_base=options.api_base, on_event=listener)) as backend,
    ):
        for number, description in enumerate(descriptions, 1):
            recorded = RecordingBackend(backend, record, "strategy")
            written = write_strategy(
                description, matrix, recorded, solver, seed=options.seed, on_event=listener
            )
            path = folder / f"english-{number}-{digest(written.program)[:6]}.pl"
            if not path.exists():  # the user may have mended it since
                write_atomically(path, written.program)
            if written.problems:
                raise LudologError(
                    f"No working strategy came of {written.attempts} attempts. {written.problems[0]}\n"
                    f"Mend {path} and enter it with --agent, or try other words or another model."
                )
            sample_play = check_strategy(written.program, matrix, solver).sample_play
            say("\n".join([written.program, f"It loads and plays, and is saved as {path}", *sample_play]))
            agents.append(AgentSpec("strategy", f"english-{number}", program=written.program))
    return agents
