"""The one SWI-Prolog process behind the public functions, and its findings as public records."""

import atexit
import logging
import os
import re
from collections.abc import Iterable

from ludolog import diagnostics
from ludolog.api.results import Check, Diagnostic
from ludolog.errors import InputError
from ludolog.game import Game
from ludolog.solver import ProgramCheck as SolverCheck
from ludolog.solver import Solver
from ludolog.tasks import Event, Notice

_FILE_NAME = re.compile(r"[^\n%]{1,4096}\.(pl|efg|nfg|ludolog|txt|md)", re.IGNORECASE)
_ERRORS_SHOWN = 5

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


def play_out(program: str, name: str = "The program") -> Game:
    require_text(program, "program")
    found = shared_solver().check(program)
    if found.game is None:
        errors = "\n".join(error.describe(program) for error in found.errors[:_ERRORS_SHOWN])
        raise InputError(f"{name} is not a playable game. Mend these first:\n{errors}")
    return found.game


def public_check(
    program: str, found: SolverCheck | None, findings: Iterable[diagnostics.Diagnostic], story: str
) -> Check:
    game = found.game if found else None
    findings, compared = list(findings), None
    if found and game and story:
        from ludolog.storycheck import check_story

        compared = check_story(story, game)
        for finding in compared.findings:
            place, hint = found.place(finding.outcomes), finding.fix.label if finding.fix else ""
            findings.append(diagnostics.Diagnostic("warning", finding.code, place, finding.message, hint))
    return Check(
        loads=found is not None and found.loads,
        playable=game is not None,
        diagnostics=tuple(_public_diagnostic(program, finding) for finding in findings),
        players=game.players if game else (),
        outcome_count=game.outcome_count if game else 0,
        story_verdict=compared.verdict if compared else "unchecked",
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
