"""What the commands that run many trials have in common."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from ludolog.cli.output import print_json, print_table, say
from ludolog.errors import BackendError
from ludolog.reports.exports import write_reports
from ludolog.reports.report import Report, cell_text
from ludolog.runs.runner import MAX_CONCURRENCY
from ludolog.runs.trials import Limits, Run

Command = TypeVar("Command", bound=Callable[..., Any])

_OPTIONS = (
    click.option(
        "--out",
        type=click.Path(file_okay=False, path_type=Path),
        metavar="DIR",
        help="Folder for the run record and the reports. Name it again to resume.",
    ),
    click.option(
        "--concurrency",
        type=click.IntRange(1, MAX_CONCURRENCY),
        default=Limits.concurrency,
        show_default=True,
        metavar="N",
        help="Hosted calls at a time.",
    ),
    click.option("--max-calls", type=click.IntRange(0), metavar="N", help="Stop after this many new calls."),
    click.option(
        "--max-cost", type=click.FloatRange(0), metavar="USD", help="Stop once new calls have cost this much."
    ),
)


def run_options(command: Command) -> Command:
    """Adds the parameters `out`, `concurrency`, `max_calls` and `max_cost`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def finish_run(run: Run, report: Report, *, as_json: bool, tables: int | None = None) -> None:
    """Print the report (its first `tables` tables) and write it beside the run record.

    The exit status is 3 if every trial that needs a back end failed. Some failures are results like others.
    """
    folder = run.record.parent
    if as_json:
        print_json(dict(report.data))
    else:
        click.echo("\n".join(report.summary) + "\n")
        for table in report.tables[:tables]:
            print_table(table.header, ([cell_text(cell) for cell in row] for row in table.rows), table.title)
    write_reports(report, folder)
    say(f"The report is {folder / 'report.html'}")
    errors = [result.error for result in run.results() if result.backends]
    failures = [error for error in errors if error is not None]
    again = f'Run again with --out "{folder}"'
    if run.stopped:
        say(f"{run.stopped} {again} for the remaining {run.pending:,}.")
    if failures and len(failures) == len(errors):
        raise BackendError(f"No trial could be finished. {failures[0]}")
    if failures:
        say(f"{len(failures):,} could not be finished. {failures[0]}\n{again} to try them again.")
