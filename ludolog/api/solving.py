"""The one SWI-Prolog process behind the public functions, and its findings as public records."""

import atexit
import logging
import os
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ludolog import diagnostics
from ludolog.api.results import Check, Diagnostic
from ludolog.errors import InputError
from ludolog.services.load import ParameterValues
from ludolog.solver import ProgramCheck, Solver
from ludolog.solver.parameters import with_parameters
from ludolog.tasks import Event, Notice

if TYPE_CHECKING:
    from ludolog.storycheck import StoryCheck

_FILE_NAME = re.compile(r"[^\n%]{1,4096}\.(pl|efg|nfg|ludolog|txt|md)", re.IGNORECASE)

# By process id: a forked child must not speak through its parent's pipes.
_solvers: dict[int, Solver] = {}


def log_notices(event: Event) -> None:
    if isinstance(event, Notice):
        logging.getLogger("ludolog").warning("%s", event.message)


def shared_solver() -> Solver:
    pid = os.getpid()
    return _solvers.get(pid) or _solvers.setdefault(pid, Solver(on_event=log_notices))


@atexit.register
def _close() -> None:
    if solver := _solvers.get(os.getpid()):
        solver.close()


def require_text(value: object, what: str) -> None:
    """A file's name in place of its text is the likeliest slip, and would only give a syntax error."""
    if isinstance(value, str) and not _FILE_NAME.fullmatch(value):
        return
    given = f"the file name {value!r}" if isinstance(value, str) else f"a {type(value).__name__}"
    reader = "ludolog.load(path).program" if what == "program" else "Path(path).read_text()"
    raise InputError(f"The {what} must be text, not {given}. For a file, pass {reader}.")


def program_text(program: str, parameters: ParameterValues | None = None) -> str:
    require_text(program, "program")
    return with_parameters(program, parameters or {})


def check_record(
    program: str,
    found: ProgramCheck | None,
    findings: Iterable[diagnostics.Diagnostic],
    story: "StoryCheck | None",
) -> Check:
    game = found.game if found else None
    return Check(
        loads=found is not None and found.loads,
        playable=game is not None,
        diagnostics=tuple(_public_diagnostic(program, finding) for finding in findings),
        players=game.players if game else (),
        outcome_count=game.outcome_count if game else 0,
        story_verdict=story.verdict if story else "unchecked",
        _game=game,
    )


def _public_diagnostic(program: str, found: diagnostics.Diagnostic) -> Diagnostic:
    line, column = diagnostics.line_and_column(program, found.span.start)
    return Diagnostic(
        severity=found.severity,
        code=found.code,
        line=line,
        column=column,
        message=found.message,
        hint=found.hint,
    )
