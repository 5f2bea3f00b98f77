"""ludolog bench"""

from pathlib import Path

import click

from ludolog.backends import open_backend
from ludolog.cli.output import json_option, progress_listener, say
from ludolog.cli.runs import finish_run, run_options
from ludolog.cli.sampling import sampling_options
from ludolog.evaluate.bench import BenchPlan, rescore, run_bench
from ludolog.evaluate.bench_report import bench_report
from ludolog.evaluate.contenders import AUTO, Contender
from ludolog.files.story_sets.sets import load_story_set
from ludolog.formalize import MAX_ATTEMPTS, METHODS
from ludolog.runs.trials import Limits, new_run_folder
from ludolog.settings import SamplingOptions
from ludolog.solver import Solver


@click.command()
@click.argument("source", metavar="SET")
@click.option(
    "--model", "models", multiple=True, metavar="M", help="May be repeated. Default: the local model."
)
@click.option(
    "--method",
    "methods",
    multiple=True,
    type=click.Choice(list(METHODS)),
    help="May be repeated. Default: one method that suits every model.",
)
@click.option("--api-base", metavar="URL", help="The server of the hosted models.")
@click.option("--attempts", type=click.IntRange(1, MAX_ATTEMPTS), metavar="N", help="At most, for one story.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Use N stories, spread over the set.")
@click.option(
    "--repeats", type=click.IntRange(1, 1000), default=1, metavar="N", help="Samples of each story."
)
@click.option(
    "--seed", type=click.IntRange(0, 2**30), metavar="N", help="The first sample's; the rest count up."
)
@sampling_options
@run_options
@click.option("--rescore", "offline", is_flag=True, help="Score the run in --out again, and call no model.")
@json_option
def command(
    source: str,
    models: tuple[str, ...],
    methods: tuple[str, ...],
    api_base: str | None,
    attempts: int | None,
    limit: int | None,
    repeats: int,
    seed: int | None,
    temperature: float | None,
    max_tokens: int | None,
    thinking: bool | None,
    out: Path | None,
    concurrency: int,
    max_calls: int | None,
    max_cost: float | None,
    offline: bool,
    as_json: bool,
) -> None:
    """Score models on a set of stories.

    SET is a .jsonl or .csv file, a folder of stories, or a set that comes with Ludolog: families, varied or
    chance. Without labels, the report gives playability and agreement.
    """
    if offline and out is None:
        raise click.UsageError("--rescore needs the folder of a run. Add --out DIR.")
    folder = out or new_run_folder("bench")
    sampling = SamplingOptions(temperature, max_tokens, thinking)
    with progress_listener() as listener, Solver(on_event=listener) as solver:
        story_set = load_story_set(source, on_event=listener)
        if offline:
            bench = rescore(story_set, folder, solver, on_event=listener)
        else:
            names = models or (open_backend(None, api_base=api_base, on_event=listener).name,)
            contenders = [Contender(name, method) for name in names for method in methods or (AUTO,)]
            if out is None:
                say(f'To resume this run later, add --out "{folder}"')
            bench = run_bench(
                story_set,
                BenchPlan(contenders, repeats, seed, attempts, limit),
                folder,
                lambda name: open_backend(name, api_base=api_base, sampling=sampling, on_event=listener),
                solver,
                limits=Limits(concurrency, max_calls, max_cost),
                on_event=listener,
            )
    finish_run(bench.run, bench_report(bench), as_json=as_json)
