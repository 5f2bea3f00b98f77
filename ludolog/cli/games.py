"""The game that a command is given: a file, an example or standard input, and values for its parameters."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ludolog.cli.output import progress_listener
from ludolog.errors import InputError
from ludolog.textfiles import read_stream

if TYPE_CHECKING:
    from ludolog.solver import Solver


def _settings(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, Fraction]:
    from ludolog.game import exact

    values = {}
    for setting in given:
        name, _, value = (part.strip() for part in setting.rpartition("="))
        if not name:
            raise click.BadParameter(f"{setting!r} is not NAME=VALUE, such as fine=5.")
        try:
            values[name] = exact(value)
        except InputError as error:
            raise click.BadParameter(
                f"{name} needs a number, such as 5, 0.25 or 1/3, not {value!r}."
            ) from error
    return values


set_option = click.option(
    "--set",
    "parameters",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_settings,
    help="Another value for one of the game's parameter/2 facts. May be given several times.",
)


def piped_text(path: Path) -> str | None:
    """Standard input if `path` is `-`, for the `text` of a service."""
    return read_stream(sys.stdin.buffer, "The input") if str(path) == "-" else None


@contextmanager
def open_solver() -> Iterator[Solver]:
    """SWI-Prolog starts on first use. If it must be fetched, the progress is shown."""
    from ludolog.solver import Solver

    with progress_listener() as listener, Solver(on_event=listener) as solver:
        yield solver
