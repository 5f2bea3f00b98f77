"""`ludolog negotiate`: Deal or No Deal."""

from typing import Any

import click

from ludolog.agents.deal.belief import Learning
from ludolog.agents.deal.referee import DEFAULT_ROUNDS, MAX_ROUNDS
from ludolog.agents.seats import AgentSpec
from ludolog.cli.arena import ArenaOptions, arena_options, run_at_terminal, temperature_option
from ludolog.cli.output import say
from ludolog.cli.runs import finish_run
from ludolog.evaluate.arena.deals import DealRules, choose_scenarios, plan_deals, plan_meta_game
from ludolog.evaluate.arena.plan import seats_person
from ludolog.files import PROJECT_SUFFIX, ProjectFile, save_project
from ludolog.runs.trials import new_run_folder

_WEIGHT = click.FloatRange(0, 1)


@click.command("negotiate")
@click.option("--scenarios", metavar="FILE", help="One scenario a line. Without it, they are generated.")
@click.option("--fair-only", is_flag=True, help="Keep only the scenarios that have an envy-free split.")
@click.option(
    "--limit", type=click.IntRange(1), metavar="N", help="How many: all of a file, or 20 generated."
)
@click.option(
    "--rounds",
    type=click.IntRange(1, MAX_ROUNDS),
    default=DEFAULT_ROUNDS,
    show_default=True,
    help="Most offers.",
)
@click.option("--first", type=click.IntRange(1, 2), default=1, help="The agent that makes the first offer.")
@click.option(
    "--lambda", "weight", type=_WEIGHT, default=1.0, show_default=True, help="Weight of the posterior."
)
@click.option(
    "--gamma", type=_WEIGHT, default=1.0, show_default=True, help="Likelihood of refusing a fair offer."
)
@click.option("--chat", is_flag=True, help="Ask models for a sentence with each move.")
@click.option(
    "--meta-game", is_flag=True, help="Play the models with and without the workflow, and solve that."
)
@temperature_option(DealRules.temperature)
@arena_options
def command(
    scenarios: str | None,
    fair_only: bool,
    limit: int | None,
    rounds: int,
    first: int,
    weight: float,
    gamma: float,
    chat: bool,
    meta_game: bool,
    temperature: float,
    **common: Any,
) -> None:
    """Let two agents split books, hats and balls that each values in private.

    A single --agent takes both seats, and with none both are exact.
    """
    options = ArenaOptions(**common)
    agents = options.agents() or [AgentSpec("exact")]
    agents = agents * 2 if len(agents) == 1 else agents
    count = limit or (1 if seats_person(agents) and not scenarios else None)
    chosen = choose_scenarios(scenarios, count=count, fair_only=fair_only, seed=options.seed)
    rules = DealRules(rounds, first - 1, Learning(weight, gamma), chat, temperature, options.seed)
    plan = (plan_meta_game if meta_game else plan_deals)(chosen, agents, rules)
    folder = options.out or new_run_folder("negotiate")
    run = run_at_terminal(plan, folder, options)
    report = plan.report(run)
    finish_run(run, report, as_json=options.as_json)
    if "program" in report.data:
        path = folder / f"meta-game{PROJECT_SUFFIX}"
        save_project(
            ProjectFile(story=report.data["story"], program=report.data["program"], title=report.title), path
        )
        say(f'To see it solved in the editor: ludolog gui "{path}"')
