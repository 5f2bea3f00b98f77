"""`ludolog revise`: a game and a sentence in, the changed program out."""

from __future__ import annotations

import sys
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ludolog.cli.games import piped_text
from ludolog.cli.output import json_option, print_json, progress_listener, say
from ludolog.errors import InputError, LudologError

if TYPE_CHECKING:
    from ludolog.files import ProjectFile
    from ludolog.formalize.revise import RevisedProgram
    from ludolog.solver import ProgramCheck
    from ludolog.solver.patching import Patch
    from ludolog.tasks import Listener


@click.command("revise")
@click.argument("source", metavar="GAME", type=click.Path(path_type=Path))
@click.argument("words", metavar="WORDS")
@click.option(
    "--model", metavar="M", help="A litellm name, a .gguf file or a name from `ludolog models list`."
)
@click.option("--api-base", metavar="URL", help="The address of an OpenAI-style server.")
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), help="A .pl or .ludolog file. It may be GAME itself."
)
@click.option("--yes", "-y", is_flag=True, help="On a terminal, write the file without asking first.")
@json_option
def command(
    source: Path,
    words: str,
    model: str | None,
    api_base: str | None,
    output: Path | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Change a game as WORDS ask, such as "make Bo move first".

    A model chooses among Ludolog's edits, and the rest of the program stays as it is. The difference in
    the game and in the text is shown. Without -o, the program is printed. A file that is replaced is kept
    beside the new one.
    """
    from ludolog.backends import open_backend
    from ludolog.formalize.history import recorded
    from ludolog.formalize.revise import revise
    from ludolog.formalize.revise.method import validate_request
    from ludolog.services.edits import patched_project
    from ludolog.services.load import load_project, play_out
    from ludolog.solver import Solver

    output = None if str(output) == "-" else output
    _require_program_file(output)
    validate_request(words)
    project = load_project(source, text=piped_text(source))
    with ExitStack() as stack:
        tell = stack.enter_context(progress_listener())
        solver = stack.enter_context(Solver(on_event=tell))
        check = solver.check(project.program)
        if check.game is None:  # before a model is fetched for it
            play_out(project.program, solver, name=str(source))
        backend = stack.enter_context(closing(open_backend(model, api_base=api_base, on_event=tell)))
        recording = stack.enter_context(recorded(backend, tell))
        revised = revise(check, words, recording, solver, story=project.story, on_event=tell)
    patch = revised.patch
    if patch:
        _show_difference(check, patch, revised.steps)
        asks = output and not yes and not as_json and sys.stdin.isatty() and sys.stderr.isatty()
        if asks and not click.confirm(f"Write {output}?", default=True, err=True):
            raise LudologError("Nothing was written.")
        if output:
            with progress_listener() as tell:
                _write(output, patched_project(project, check, patch), tell)
        elif not as_json:
            click.echo(patch.program.rstrip("\n"))
    if as_json:
        print_json(_report(revised, backend.name, output))
    if patch is None:
        raise LudologError(f"Nothing was changed. {revised.refusal}")


def _require_program_file(output: Path | None) -> None:
    from ludolog.files.opening import SAVE_SUFFIXES

    if output and (output.is_dir() or output.suffix.lower() not in SAVE_SUFFIXES):
        raise InputError(
            f"{output} cannot hold the program. Name a .pl or .ludolog file; `ludolog convert` makes other "
            "formats from it."
        )


def _show_difference(check: ProgramCheck, patch: Patch, steps: tuple[str, ...]) -> None:
    from ludolog.services.edits import cautions, game_difference, text_difference

    assert check.game and patch.check.game
    say("\n".join([*steps, *cautions(patch)]))
    for heading, lines in (
        ("In the game:", game_difference(check.game, patch.check.game)),
        ("In the program:", text_difference(check.program, patch.program)),
    ):
        if lines:
            say(f"\n{heading}")
            for line in lines:
                click.secho(
                    f"{line[0]} {line[1:]}".rstrip(), fg={"-": "red", "+": "green"}.get(line[0]), err=True
                )


def _write(output: Path, project: ProjectFile, tell: Listener) -> None:
    from ludolog.files.project import PROJECT_SUFFIX, write_project
    from ludolog.textfiles import write_keeping_old

    try:
        whole = output.suffix.lower() == PROJECT_SUFFIX
        write_keeping_old(output, write_project(project) if whole else project.program, tell)
    except InputError:
        say(project.program)  # a reply was paid for, so it is not lost
        raise
    say(f"Wrote {output}")


def _report(revised: RevisedProgram, model: str, output: Path | None) -> dict[str, object]:
    patch = revised.patch
    return {
        "changed": patch is not None,
        "program": patch.program if patch else None,
        "edits": list(revised.steps),
        "rewritten": list(patch.dropped) if patch else [],
        "refusal": revised.refusal or None,
        "output": str(output) if output and patch else None,
        "model": model,
        "reply": revised.reply,
    }
