"""Writes docs/cli.md from the commands themselves: `python -m tools.cli_reference`."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path

import click

from ludolog.cli import cli

PAGE = Path(__file__).resolve().parents[1] / "docs" / "cli.md"

_OPENING = """\
<!-- Written by `python -m tools.cli_reference`. Change the commands' help or that tool, not this page. -->

# The command line

In a checkout, `./run ARGS` is `ludolog ARGS`. With no command it opens the window. `ludolog --version`
gives the version, and `-h` after any command gives its help.

Results go to standard output and progress to standard error. With `--json`, exact numbers are strings such
as `"3/2"`, and means are numbers. Later versions may add keys, but keep those that this manual names.

| Exit status | Meaning |
|---|---|
| 0 | Done, perhaps with warnings |
| 1 | The game has errors or is too large, or none could be made |
| 2 | Bad usage or input, or something is not installed |
| 3 | A model could not be fetched or called; in a run of many calls, every one failed |
| 130 | Stopped by Ctrl+C |
"""

_PLACEHOLDERS = {"integer": "N", "float": "X"}
_EXPLAINED_IN = {
    "gui": "editing.md",
    "formalize": "models.md",
    "revise": "views.md#changes-in-words",
    "check": "diagnostics.md",
    "query": "language.md#queries",
    "solve": "analysis.md",
    "sweep": "parameters.md",
    "convert": "formats.md#converting",
    "bench": "comparing.md#running-a-benchmark",
    "models": "models.md",
    "reason": "reasoning.md",
    "play": "arena.md",
    "negotiate": "arena.md",
    "tournament": "arena.md",
    "doctor": "installing.md#checking-an-install",
}


def _commands(group: click.Group, parent: click.Context) -> Iterator[click.Context]:
    for name in group.list_commands(parent):
        command = group.get_command(parent, name)
        assert command
        context = click.Context(command, parent, name)
        if isinstance(command, click.Group):
            yield from _commands(command, context)
        else:
            yield context


def _option_row(option: click.Option) -> str:
    """From the option's own fields, since click words its help differently from version to version."""
    usage, meaning = ", ".join(option.opts + option.secondary_opts), option.help or ""
    if isinstance(option.type, click.Choice):
        usage += f" {option.metavar or 'NAME'}"
        meaning += f" One of {', '.join(f'`{choice}`' for choice in option.type.choices)}."
    elif not option.is_flag:
        kind = option.type.name.split()[0]
        usage += f" {option.metavar or _PLACEHOLDERS.get(kind, kind.upper())}"
    if isinstance(option.type, click.IntRange | click.FloatRange) and option.type.max is not None:
        meaning += f" From {option.type.min:,} to {option.type.max:,}."
    if option.required:
        meaning += " Required."
    elif isinstance(option.default, str | int | float) and not option.is_flag and option.default != "":
        meaning += f" Default: `{option.default}`."
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in (f"`{usage}`", meaning.strip())) + " |"


def _paragraphs(text: str) -> str:
    # Click keeps the layout of a paragraph that opens with a backspace.
    text = re.sub(r"\x08\n((?:.+\n)*.+)", r"```\n\1\n```", inspect.cleandoc(text))
    return re.sub(r"(?m)^For example: (.*)$", r"For example: `\1`", text)


def _section(context: click.Context) -> str:
    command, name = context.command, context.command_path.removeprefix("ludolog ")
    usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
    options = [param for param in command.params if isinstance(param, click.Option) and not param.hidden]
    parts = [f"## {name}", f"```\n{usage if options else usage.replace(' [OPTIONS]', '')}\n```"]
    parts.append(_paragraphs(command.help or ""))
    if options:
        rows = (_option_row(option) for option in options)
        parts.append("\n".join(["| Option | Meaning |", "|---|---|", *rows]))
    link = _EXPLAINED_IN[name.split()[0]]
    return "\n\n".join([*parts, f"See [{link.partition('.')[0]}]({link}).\n"])


def reference() -> str:
    return "\n".join([_OPENING, *map(_section, _commands(cli, click.Context(cli, info_name="ludolog")))])


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8", newline="\n")
