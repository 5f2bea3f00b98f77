"""The command line. Each command is `command` in the module of its name, imported only when it runs."""

import importlib
import io
import sys
from pathlib import PurePath

import click

from ludolog import __version__
from ludolog.errors import Cancelled, InputError, LudologError

_COMMANDS = (
    "gui",
    "formalize",
    "revise",
    "check",
    "query",
    "solve",
    "sweep",
    "convert",
    "bench",
    "models",
    "reason",
    "play",
    "negotiate",
    "tournament",
    "doctor",
)


def _meant_by(name: str) -> str:
    from difflib import get_close_matches

    if PurePath(name).suffix:
        return f" To open that file in the window, run `ludolog gui {name}`."
    return "".join(f" Did you mean `{near}`?" for near in get_close_matches(name.lower(), _COMMANDS, 1))


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"ludolog.cli.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0]
        if name not in _COMMANDS and not name.startswith("-") and not ctx.resilient_parsing:
            ctx.fail(f"There is no command {name!r}.{_meant_by(name)}")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo(str(Cancelled()), err=True)
            ctx.exit(Cancelled.exit_status)
        except LudologError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(error.exit_status)
        except BrokenPipeError:
            raise  # the reader has had enough, and click ends quietly
        except OSError as error:  # such as a full disk behind `> file`
            click.echo(f"Error: {error}. Check the free space and the permissions.", err=True)
            ctx.exit(InputError.exit_status)


@click.group(
    cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__, prog_name="ludolog")
@click.pass_context
def cli(ctx: click.Context) -> None:
    """Turn an English story into a checked Prolog game. With no command, open the window."""
    if ctx.invoked_subcommand is None:
        ctx.invoke(importlib.import_module("ludolog.cli.gui").command)


def main() -> None:
    if sys.stdin is None:  # started with it closed
        sys.stdin = io.TextIOWrapper(io.BytesIO())
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a name with accents must survive any locale
            stream.reconfigure(encoding="utf-8", errors="replace")
    cli(prog_name="ludolog")
