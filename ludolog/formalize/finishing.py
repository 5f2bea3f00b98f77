"""From a draft to the result of formalizing."""

from dataclasses import replace

from ludolog.analysis.compare.games import compare_games
from ludolog.diagnostics import Diagnostic, Span
from ludolog.formalize.draft import Draft
from ludolog.formalize.result import FormalizeResult
from ludolog.formalize.writing import emit, missing_payoffs
from ludolog.solver import Solver
from ludolog.tasks import CancelToken

NO_GAME = (
    "The text does not seem to describe a game. Say who the players are, what each can choose, "
    "and what each gets from every combination of choices."
)


def unread(why: str) -> Diagnostic:
    message = f"The story could not be read. {why}".strip()
    hint = "Say plainly who plays, what each can do and what each then gets; or try another model or method."
    return Diagnostic("error", "no-program", Span(0, 0), message, hint)


def finished(draft: Draft, method: str, solver: Solver, cancel: CancelToken) -> FormalizeResult:
    if draft.missing:
        return FormalizeResult("", None, method, refusal=missing_payoffs(draft), draft=draft)
    return written(draft, method, solver, cancel)


def written(draft: Draft, method: str, solver: Solver, cancel: CancelToken) -> FormalizeResult:
    """The draft's program. Rules that do not play out to the draft's game give way to a list of payoffs."""
    check = solver.check(emit(draft, method), cancel=cancel)
    if draft.rules and not (
        check.game and compare_games(draft.game, check.game, cancel=cancel).relation == "same"
    ):
        return written(replace(draft, rules=""), method, solver, cancel)
    return FormalizeResult(check.program, check, method, draft=draft)
