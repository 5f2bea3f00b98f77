"""Whether a saved query still gives the answers that it gave."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from ludolog.solver.messages import shortened
from ludolog.solver.results import QueryResult
from ludolog.solver.tokens import tokens

Answer = Mapping[str, str]


@dataclass(frozen=True)
class AnswerComparison:
    """`status` is "unknown" if the query did not finish. That is never a pass."""

    status: Literal["passed", "failed", "unknown"]
    message: str
    missing: tuple[Answer, ...] = ()
    unexpected: tuple[Answer, ...] = ()


def compare_answers(expected: Iterable[Answer], result: QueryResult) -> AnswerComparison:
    """The order of answers makes no difference, and nor do spaces or needless quotes in their terms."""
    if not result.complete:
        return AnswerComparison("unknown", result.message)
    wanted = {_key(answer): answer for answer in expected}
    given = {_key(answer): answer for answer in result.answers}
    missing = tuple(answer for key, answer in wanted.items() if key not in given)
    unexpected = tuple(answer for key, answer in given.items() if key not in wanted)
    if not missing and not unexpected:
        return AnswerComparison("passed", "The answers are as expected.")
    if not result.variables and not any(missing):
        message = "Expected yes, but the answer is no." if missing else "Expected no, but the answer is yes."
    else:
        message = " ".join(filter(None, [_some("Missing", missing), _some("Not expected", unexpected)]))
    return AnswerComparison("failed", message, missing, unexpected)


def _key(answer: Answer) -> frozenset[object]:
    return frozenset(
        (variable, tuple(("name", token.name) if token.is_atom else token.text for token in tokens(term)))
        for variable, term in answer.items()
    )


def _some(heading: str, answers: tuple[Answer, ...]) -> str:
    if not answers:
        return ""
    first = shortened(", ".join(f"{variable} = {term}" for variable, term in answers[0].items()), 160)
    return f"{heading}: {first}{f', and {len(answers) - 1:,} more' if answers[1:] else ''}."
