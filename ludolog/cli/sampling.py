"""The options that say how a back end writes."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from ludolog.settings import MAX_REPLY_TOKENS, MAX_TEMPERATURE

Command = TypeVar("Command", bound=Callable[..., Any])


def _a_number(context: click.Context, option: click.Parameter, value: float | None) -> float | None:
    if value != value:  # "nan" passes every test of range
        raise click.BadParameter("nan is not a number.")
    return value


_OPTIONS = (
    click.option(
        "--temperature",
        type=click.FloatRange(0, MAX_TEMPERATURE),
        callback=_a_number,
        metavar="T",
        help="In place of the method's.",
    ),
    click.option(
        "--max-tokens",
        type=click.IntRange(1, MAX_REPLY_TOKENS),
        metavar="N",
        help="The longest reply, thoughts apart. In place of the method's.",
    ),
    click.option("--thinking/--no-thinking", default=None, help="Whether a model that can think does so."),
)


def sampling_options(command: Command) -> Command:
    """Adds the parameters `temperature`, `max_tokens` and `thinking`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
