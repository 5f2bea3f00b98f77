"""From a story to a checked program.

    with Solver() as solver:
        result = formalize(story, open_backend("gpt-4o"), solver)
    print(result.refusal or result.program)

While it works it reports `AttemptStarted`, `Text` and `AttemptFinished`, beside notices and progress.
"""

from ludolog.formalize.methods import MAX_ATTEMPTS, METHODS, formalize
from ludolog.formalize.result import Attempt, AttemptFinished, AttemptStarted, FormalizeResult

__all__ = [
    "MAX_ATTEMPTS",
    "METHODS",
    "Attempt",
    "AttemptFinished",
    "AttemptStarted",
    "FormalizeResult",
    "formalize",
]
