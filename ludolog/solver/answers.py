"""A user's goal on its way to Prolog, and the result on its way back."""

from collections.abc import Iterable

from ludolog.solver.language import definitions
from ludolog.solver.messages import LIMIT_ERRORS, error_words
from ludolog.solver.predicates import ANALYSIS, EACH_OUTCOME
from ludolog.solver.reading import load_diagnostics
from ludolog.solver.results import QueryResult
from ludolog.solver.tokens import is_functor, tokens
from ludolog.wording import counted
from ludolog.worker import Json


def as_clause(goal: str) -> str:
    """With or without `?-` and a full stop, as people type it."""
    goal = goal.replace("\0", "\ufffd").strip().removeprefix("?-")
    found = list(tokens(goal))
    return goal if not found or found[-1].kind == "end" else f"{goal}\n."


def supplied_calls(program: str, goal: str, supplied: Iterable[tuple[str, int]]) -> list[tuple[str, int]]:
    """Those of `supplied` that `goal` calls by name and `program` does not define."""
    found = list(tokens(goal))
    named = {token.name for index, token in enumerate(found) if is_functor(found, index)}
    return [entry for entry in supplied if entry[0] in named and entry not in definitions(program)]


def query_result(clause: str, result: Json, defined: list[list[object]]) -> QueryResult:
    if "issues" in result:
        defined = [*defined, *([*entry, 0, 0] for entry in (*EACH_OUTCOME, *ANALYSIS))]  # for "did you mean"
        first = load_diagnostics(clause, {"issues": result["issues"], "defined": defined})[0]
        return QueryResult("error", message=f"{first.message} {first.hint}", bad_goal=True)
    variables = tuple(result["variables"])
    answers = tuple(dict(zip(variables, row, strict=True)) for row in result["answers"])
    if "error" not in result:
        return QueryResult("answers" if answers else "none", variables, answers)
    if result["error"] == "answers":
        message = f"The query has more than {counted(len(answers), 'answer')}. Narrow it to see the rest."
    else:
        did, hint = error_words(result)
        message = f"The query {did}. {hint}"
    return QueryResult("limit" if result["error"] in LIMIT_ERRORS else "error", variables, answers, message)
