"""`ludolog formalize`: stories in, checked programs out."""

from __future__ import annotations

import os
import sys
from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ludolog.backends import Backend, open_backend
from ludolog.cli.output import json_option, print_json, progress_listener
from ludolog.errors import BackendError, InputError, LudologError
from ludolog.files.stories import read_story, story_files, story_in, validate_story
from ludolog.formalize import (
    MAX_ATTEMPTS,
    METHODS,
    AttemptFinished,
    AttemptStarted,
)
from ludolog.tasks import Event, Listener, Notice, Progress
from ludolog.textfiles import read_stream, write_keeping_old

if TYPE_CHECKING:
    from ludolog.solver import Solver


@dataclass(frozen=True)
class _Run:
    backend: Backend
    solver: Solver
    method: str
    attempts: int | None
    seed: int | None
    tell: Listener
    print_program: bool


@click.command()
@click.argument("source", metavar="STORY", type=click.Path(allow_dash=True, path_type=Path, readable=False))
@click.option(
    "--model", metavar="M", help="A litellm name, a .gguf file or a name from `ludolog models list`."
)
@click.option("--method", type=click.Choice(list(METHODS)), default="auto", help=METHODS["auto"] + " (auto).")
@click.option(
    "--attempts",
    type=click.IntRange(1, MAX_ATTEMPTS),
    metavar="N",
    help="At most this many (5, or 3 for guided).",
)
@click.option("--api-base", metavar="URL", help="The address of an OpenAI-style server.")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="Makes sampling repeatable.")
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), help="The program's file, or a folder for many."
)
@json_option
def command(
    source: Path,
    model: str | None,
    method: str,
    attempts: int | None,
    api_base: str | None,
    seed: int | None,
    output: Path | None,
    as_json: bool,
) -> None:
    """Turn a story, or each story in a folder, into a checked Prolog game.

    A story is plain text, Markdown, LaTeX, HTML, .docx or PDF; - is standard input. With no --model, the
    default local model is used, and downloaded first if need be.
    """
    from ludolog.formalize.history import recorded
    from ludolog.solver import Solver

    is_folder = str(source) != "-" and source.is_dir()
    targets = _folder_targets(source, output) if is_folder else {source: _file_target(source, output)}
    story = None if is_folder else _read_story(source)  # before a model is fetched for it
    with ExitStack() as stack:
        tell = _with_attempts(stack.enter_context(progress_listener()))
        backend = stack.enter_context(closing(open_backend(model, api_base=api_base, on_event=tell)))
        solver = stack.enter_context(Solver(on_event=tell))
        solver.start()  # before a reply is paid for
        run = _Run(
            stack.enter_context(recorded(backend, tell)), solver, method, attempts, seed, tell, not as_json
        )
        rows = (
            _formalize_all(run, targets)
            if story is None
            else [_formalize(run, source, story, targets[source])]
        )
    if as_json:
        print_json({"results": rows} if is_folder else rows[0])
    click.get_current_context().exit(max(row["status"] for row in rows))


def _read_story(source: Path) -> str:
    if str(source) == "-":
        story = story_in(read_stream(sys.stdin.buffer, "The input"), "The input")
    else:
        story = read_story(source)
    validate_story(story)
    return story


def _file_target(source: Path, output: Path | None) -> Path | None:
    if output is None or str(output) == "-":
        return None
    target = output / f"{source.stem}.pl" if os.path.isdir(output) else output  # noqa: PTH112 (must not raise)
    if os.path.realpath(target) == os.path.realpath(source):
        raise InputError(f"{target} is the story itself. Name another file for the program, such as game.pl.")
    if target.suffix.lower() in (".efg", ".nfg", ".ludolog"):
        raise InputError(
            f"The program is Prolog, so name a .pl file. `ludolog convert` makes {target.suffix} from it."
        )
    if os.path.isfile(target) or not os.path.exists(target):  # noqa: PTH110, PTH113 (not a device or a pipe)
        _require_writable(target.parent)
    return target


def _folder_targets(folder: Path, output: Path | None) -> dict[Path, Path | None]:
    if output is None:
        raise InputError("A folder of stories needs a folder for the programs. Add -o DIR.")
    stories = story_files(folder)
    if not stories:
        raise InputError(f"{folder} holds no story. Save each as .txt, .md, .tex, .html, .docx or .pdf.")
    name, count = Counter(path.stem for path in stories).most_common(1)[0]
    if count > 1:
        raise InputError(f"Two stories in {folder} would both become {name}.pl. Rename one.")
    _require_writable(output)
    return {path: output / f"{path.stem}.pl" for path in stories}


def _require_writable(folder: Path) -> None:
    """Found out now, and not after minutes of a model's work."""
    existing = next(
        place for place in (folder.absolute(), *folder.absolute().parents) if os.path.lexists(place)
    )
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InputError(
            f"Cannot write into {existing}: it is read-only, or no folder. Choose another with -o."
        )


def _formalize_all(run: _Run, targets: dict[Path, Path | None]) -> list[dict[str, Any]]:
    rows = []
    for number, (source, target) in enumerate(targets.items(), 1):
        run.tell(Notice(f"\n{source.name} ({number} of {len(targets)})"))
        try:
            rows.append(_formalize(run, source, _read_story(source), target))
        except (InputError, BackendError) as error:
            run.tell(Notice(f"Error: {error}"))
            rows.append(_failed(source, error))
            # A refused request may be this story's fault, and trying the next one costs nothing.
            if isinstance(error, BackendError) and not error.of_one_request and error.kind != "bad-request":
                rows += [_failed(other, error) for other in list(targets)[number:]]
                break
    playable = sum(row["status"] == 0 for row in rows)
    run.tell(Notice(f"\n{playable} of {len(targets)} stories gave a playable game."))
    return rows


def _failed(source: Path, error: LudologError) -> dict[str, Any]:
    return {"story": str(source), "status": error.exit_status, "playable": False, "error": str(error)}


def _formalize(run: _Run, source: Path, story: str, target: Path | None) -> dict[str, Any]:
    from ludolog.cli.verdict import usage_line, verdict_json, verdict_lines
    from ludolog.services.formalize import formalize_story

    done = formalize_story(
        story,
        run.backend,
        run.solver,
        method=run.method,
        attempts=run.attempts,
        seed=run.seed,
        on_event=run.tell,
    )
    result = done.result
    wrote = _deliver(run, result.program, target)
    run.tell(Notice("\n".join(filter(None, [*verdict_lines(done), usage_line(done), wrote]))))
    return {
        "story": str(source),
        "status": 0 if result.playable else 1,
        "output": str(target) if target and result.program else None,
        "model": done.model,
        **verdict_json(done),
    }


def _deliver(run: _Run, program: str, target: Path | None) -> str:
    """Write or print the program, and say what became of `target`."""
    if not program:
        return f"{target} is from an earlier run, and is unchanged." if target and target.exists() else ""
    if target is None:
        if run.print_program:
            click.echo(program.rstrip("\n"))
        return ""
    try:
        write_keeping_old(target, program, run.tell)
    except InputError:
        click.echo(program, err=not run.print_program)  # it took long to make, so it is not lost
        raise
    return f"Wrote {target}"


def _with_attempts(listener: Listener) -> Listener:
    def listen(event: Event) -> None:
        if isinstance(event, AttemptStarted):
            one_of = f"Attempt {event.number} of at most {event.limit}"
            listener(Progress(one_of if event.limit > 1 else "Reading the story"))
        elif isinstance(event, AttemptFinished) and not event.attempt.accepted:
            worst = min(event.attempt.diagnostics, key=lambda found: found.severity != "error", default=None)
            if worst:
                listener(Notice(f"Attempt {event.attempt.number}: {worst.message}"))
        else:
            listener(event)

    return listen
