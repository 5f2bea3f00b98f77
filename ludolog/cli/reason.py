"""ludolog reason"""

from pathlib import Path

import click

from ludolog.agents.reasoning import EXACT, METHODS
from ludolog.backends import open_backend
from ludolog.cli.output import json_option, progress_listener, say
from ludolog.cli.runs import finish_run, run_options
from ludolog.evaluate.reasoning import ReasoningPlan, run_reasoning, suite_names
from ludolog.evaluate.reasoning_report import reasoning_report
from ludolog.runs.trials import Limits, new_run_folder


@click.command()
@click.option("--suite", "suites", multiple=True, required=True, metavar="NAME", help="May be repeated.")
@click.option(
    "--model",
    "models",
    multiple=True,
    metavar="M",
    help="Or exact. May be repeated. Default: the local model.",
)
@click.option(
    "--method",
    "methods",
    multiple=True,
    type=click.Choice(METHODS),
    help="May be repeated. Default: factored.",
)
@click.option("--api-base", metavar="URL", help="The server of the hosted models.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Use the first N items of each suite.")
@click.option("--seed", type=click.IntRange(0, 2**30), default=0, metavar="N", help="Draws other games.")
@run_options
@json_option
def command(
    suites: tuple[str, ...],
    models: tuple[str, ...],
    methods: tuple[str, ...],
    api_base: str | None,
    limit: int | None,
    seed: int,
    out: Path | None,
    concurrency: int,
    max_calls: int | None,
    max_cost: float | None,
    as_json: bool,
) -> None:
    """Score how well models reason about games.

    \b
    NAME is all (the nine suites of games), or one of these, by name or number:
      1 simultaneous   4 more-actions   7 hidden-state   broker
      2 sequential     5 more-players   8 truthfulness   negotiator
      3 two-stage      6 objectives     9 level-k
    """
    names = suite_names(suites)
    folder = out or new_run_folder("reason")
    with progress_listener() as listener:
        models = models or (open_backend(None, api_base=api_base, on_event=listener).name,)
        if out is None and set(models) != {EXACT}:
            say(f'To resume this run later, add --out "{folder}"')
        run = run_reasoning(
            ReasoningPlan(names, models, methods or ReasoningPlan.methods, seed, limit),
            folder,
            lambda name: open_backend(name, api_base=api_base, on_event=listener),
            limits=Limits(concurrency, max_calls, max_cost),
            on_event=listener,
        )
    finish_run(run, reasoning_report(run.results()), as_json=as_json)
