"""`ludolog check`: read programs, play them out, and say what is wrong."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ludolog.cli.games import open_solver, piped_text, set_option
from ludolog.cli.output import json_option, print_json, progress_listener
from ludolog.diagnostics import Diagnostic, Span
from ludolog.errors import InputError
from ludolog.wording import counted

if TYPE_CHECKING:
    from ludolog.game import Game
    from ludolog.services.second_reading import SecondReading
    from ludolog.solver import ProgramCheck, Solver
    from ludolog.storycheck import StoryCheck


@dataclass(frozen=True)
class _Report:
    path: Path
    diagnostics: tuple[Diagnostic, ...]
    check: "ProgramCheck | None" = None
    story: "StoryCheck | None" = None
    unaccounted: tuple[str, ...] = ()
    second_reading: "SecondReading | None" = None

    @property
    def ok(self) -> bool:
        return self.check is not None and self.check.playable

    @property
    def program(self) -> str:
        return self.check.program if self.check else ""


@click.command("check")
@click.argument(
    "games", metavar="GAME...", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False)
)
@click.option(
    "--story",
    "story_path",
    type=click.Path(path_type=Path),
    metavar="STORY",
    help="Warn where the game and this story disagree. A project is otherwise held to its own story.",
)
@click.option(
    "--second-reading",
    "model",
    metavar="M",
    help="Have this model read the story too, without the program, and compare the two games.",
)
@set_option
@json_option
def command(
    games: tuple[Path, ...],
    story_path: Path | None,
    model: str | None,
    parameters: dict[str, Fraction],
    as_json: bool,
) -> None:
    """Check that each program is a playable game.

    GAME is a Prolog program, a project, or a Gambit .efg or .nfg file; - is standard input. Warnings do
    not change the exit status.
    """
    from ludolog.files.stories import read_story
    from ludolog.services.check import check_project
    from ludolog.services.load import load_project

    story = read_story(story_path) if story_path else None
    if story is not None and not story.strip():
        raise InputError(f"{story_path} is empty. Give the file that holds the story.")
    reports = []
    with open_solver() as solver, _second_reader(model) as read_again:
        for path in games:
            try:
                project = load_project(path, text=piped_text(path), parameters=parameters)
                found = check_project(replace(project, story=story or project.story), solver)
                report = _Report(path, found.diagnostics, found.check, found.story, found.unaccounted)
                if read_again and found.check.game:
                    if not (story or project.story).strip():
                        raise InputError("A second reading needs the story. Add --story STORY.")
                    reading = read_again(story or project.story, found.check.game, solver)
                    report = replace(report, second_reading=reading)
            except InputError as error:
                if len(games) == 1:
                    raise
                report = _Report(path, (Diagnostic("error", "unreadable", Span(0, 0), str(error)),))
            reports.append(report)
            if not as_json:
                _print(report)
    if as_json:
        print_json(_to_json(reports))
    if any(report.check is None for report in reports):
        raise click.exceptions.Exit(InputError.exit_status)
    if not all(report.ok for report in reports):
        raise click.exceptions.Exit(1)


@contextmanager
def _second_reader(model: str | None) -> Iterator["Callable[[str, Game, Solver], SecondReading] | None"]:
    if model is None:
        yield None
        return
    from ludolog.backends import open_backend
    from ludolog.services.second_reading import read_again

    with progress_listener() as tell, closing(open_backend(model, on_event=tell)) as backend:
        yield lambda story, game, solver: read_again(story, game, backend, solver, on_event=tell)


def _print(report: _Report) -> None:
    for diagnostic in report.diagnostics:
        click.echo(f"{report.path}:{diagnostic.describe(report.program)}")
    if report.check is None:
        return
    if game := report.check.game:
        verdict = (
            f"Playable: {counted(len(game.players), 'player')}, {counted(game.outcome_count, 'outcome')}"
        )
    else:
        level = "Loads, but is not playable" if report.check.loads else "Does not load"
        verdict = f"{level}: {counted(len(report.check.errors), 'error')}"
    click.echo(f"{report.path}: {verdict}. {report.story.summary if report.story else ''}".rstrip())
    for sentence in report.unaccounted:
        click.echo(f'  Not accounted for: "{sentence}"')
    if reading := report.second_reading:
        click.echo("\n    ".join([f"  Second reading: {reading.summary}", *reading.differences]))


def _to_json(reports: list[_Report]) -> dict[str, Any]:
    return {
        "ok": all(report.ok for report in reports),
        "diagnostics": [
            {"file": str(report.path), **diagnostic.to_json(report.program)}
            for report in reports
            for diagnostic in report.diagnostics
        ],
        "files": [_file_json(report) for report in reports],
    }


def _file_json(report: _Report) -> dict[str, Any]:
    game = report.check.game if report.check else None
    return {
        "file": str(report.path),
        "loads": report.check is not None and report.check.loads,
        "playable": report.ok,
        "players": game.players if game else None,
        "outcomes": game.outcome_count if game else None,
        "story": report.story.verdict if report.story else None,
        "unaccounted": report.unaccounted,
        "second_reading": report.second_reading and asdict(report.second_reading),
    }
