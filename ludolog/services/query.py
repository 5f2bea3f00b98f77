"""Asks goals of a program. A goal that calls on the analysis gets the facts that it needs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ludolog.solver.answers import supplied_calls
from ludolog.solver.limits import MAX_ANSWERS, MAX_PROGRAM_CHARACTERS
from ludolog.solver.predicates import ANALYSIS
from ludolog.solver.results import ProgramCheck, QueryResult
from ludolog.tasks import NEVER, CancelToken

if TYPE_CHECKING:
    from ludolog.solver import Solver


def run_queries(
    program: str | ProgramCheck,
    goals: Sequence[str],
    solver: Solver,
    *,
    max_answers: int = MAX_ANSWERS,
    cancel: CancelToken = NEVER,
) -> list[QueryResult]:
    """One result for each goal. With its check in place of the text, a game is not played out again."""
    text = program if isinstance(program, str) else program.program
    needs = {goal: supplied_calls(text, goal, ANALYSIS) for goal in goals}
    plain = [goal for goal in needs if not needs[goal]]
    found = solver.query_many(text, plain, max_answers=max_answers, cancel=cancel) if plain else []
    results = dict(zip(plain, found, strict=True))
    for goal in needs:
        if needs[goal]:
            program = solver.check(program, cancel=cancel) if isinstance(program, str) else program
            results[goal] = _with_analysis(program, goal, needs[goal], solver, max_answers, cancel)
    return [results[goal] for goal in goals]


def _with_analysis(
    check: ProgramCheck,
    goal: str,
    needed: Sequence[tuple[str, int]],
    solver: Solver,
    max_answers: int,
    cancel: CancelToken,
) -> QueryResult:
    from ludolog.services.analysis_facts import fact_table  # slow to import

    if check.game is None:
        error = check.errors[0]
        why = f"line {error.to_json(check.program)['line']}: {error.message} {error.hint}"
        return QueryResult("error", message=f"{needed[0][0]}/{needed[0][1]} needs a playable game. See {why}")
    lines, gap = [check.program], ""
    for name, arity in needed:
        table = fact_table(check, name, cancel)
        lines += [f":- dynamic {name}/{arity}.", *(f"{name}({','.join(f.arguments)})." for f in table.facts)]
        gap = gap or table.gap
    if len(text := "\n".join(lines)) > MAX_PROGRAM_CHARACTERS:
        return QueryResult("limit", message="The game is too large for a goal to go through its analysis.")
    result = solver.query(text, goal, max_answers=max_answers, cancel=cancel)
    # "No" would be a claim about what was not looked at.
    return (
        replace(result, status="limit", message=f"There may be more. {gap}")
        if gap and result.complete
        else result
    )
