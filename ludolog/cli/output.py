"""Results go to standard output, progress to standard error."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction

import click

from ludolog.tasks import Event, Listener, Notice, Progress

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def _fraction_as_text(value: object) -> str:
    if isinstance(value, Fraction):
        return str(value)
    raise TypeError(f"{type(value).__name__} is not JSON")


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2, ensure_ascii=False, default=_fraction_as_text))


def say(message: str) -> None:
    click.echo(message, err=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(title=Text(title) if title else None, title_justify="left", box=box.SIMPLE_HEAD)
    for heading in header:
        table.add_column(Text(heading), overflow="fold")
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)


@contextmanager
def progress_listener() -> Iterator[Listener]:
    """Show notices and progress: a bar on a terminal, and a line for each tenth elsewhere."""
    from rich import progress as bars
    from rich.console import Console

    live = sys.stderr.isatty()
    bar = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    task = bar.add_task("", visible=False)
    last_shown: object = None

    def listen(event: Event) -> None:
        nonlocal last_shown
        if isinstance(event, Notice):
            bar.console.print(event.message, markup=False, highlight=False, emoji=False, soft_wrap=True)
        elif isinstance(event, Progress) and live:
            bar.start()
            bar.update(task, description=event.message, completed=event.done, total=event.total, visible=True)
        elif isinstance(event, Progress):
            step = (event.total, 10 * event.done // event.total) if event.total else event.message
            if step != last_shown:
                say(f"{event.message} ({event.done / event.total:.0%})" if event.total else event.message)
            last_shown = step

    try:
        yield listen
    finally:
        if live:
            bar.stop()
