"""Words for moves, errors and limits. Prolog sends the parts; its own messages are never shown."""

from collections.abc import Sequence

from ludolog.diagnostics import Diagnostic, Span
from ludolog.solver.results import LegalMove
from ludolog.wording import listed
from ludolog.worker import Json

LIMIT_ERRORS = ("steps", "memory", "huge_number", "answers")
_MAX_MOVES_NAMED = 12
_LOOP_HINT = "Look for a rule that calls itself without getting nearer to an end."


def shortened(text: str, length: int = 80) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"


def plays(moves: Sequence[LegalMove]) -> str:
    """Such as "Ann plays `hold` and Bo plays `yield`"."""
    parts = [
        f"{'chance picks' if move.chance else f'{shortened(move.player)} plays'} `{shortened(move.action)}`"
        for move in moves[:_MAX_MOVES_NAMED]
    ]
    if len(moves) > len(parts):
        parts.append(f"{len(moves) - len(parts):,} more moves follow")
    return listed(parts)


def after(moves: Sequence[LegalMove]) -> str:
    return f"After {plays(moves)}" if moves else "At the start"


def overrun(resource: str) -> Diagnostic:
    """For a program that had to be stopped from outside, so that no clause can be named."""
    message = {
        "time": "The program ran for too long and was stopped.",
        "memory": "The program used too much memory and was stopped.",
        "crash": "SWI-Prolog stopped while it ran the program, and has been restarted.",
    }[resource]
    return Diagnostic(
        "error", "limit", Span(0, 0), message, f"{_LOOP_HINT} If the game is huge, make it smaller."
    )


def error_words(error: Json) -> tuple[str, str]:
    """What a rule or a goal did, to follow its name, and a hint."""
    kind, parts = error["error"], [shortened(part) for part in error.get("parts", [])]
    inside = f" in {error['inside']}" if error.get("inside") else ""
    match kind, parts:
        case "steps", _:
            return "did not finish within the limit on steps", _LOOP_HINT
        case "memory", _:
            return "ran out of memory", _LOOP_HINT
        case "huge_number", _:
            return "made a number too large to keep", "Keep numbers under 2,000 digits."
        case "instantiation_error", _:
            return (
                f"used a variable that has no value yet{inside}",
                "Put the goal that gives it a value first.",
            )
        case "type_error", ["evaluable", culprit]:
            return (
                f"did arithmetic on `{culprit.removesuffix('/0')}`, which is not a number",
                "Use a number there.",
            )
        case "type_error" | "domain_error", [expected, culprit]:
            return (
                f"found `{culprit}` where it needs {expected}{inside}",
                "Check the arguments and their order.",
            )
        case "assertion_failed", _:
            return "has an assertion that is false", "Mend the values that it tests, or remove it."
        case "evaluation_error", ["zero_divisor"]:
            return "divided by zero", "Treat the case where the divisor is 0 separately."
        case _:
            return f"raised {kind}({', '.join(parts)}){inside}", "Check the arguments and their order."
