"""Reads a Prolog program safely, plays it out into a `Game`, and answers queries about it.

    with Solver() as solver:
        check = solver.check(write_program(game))
        check.playable, check.game, check.diagnostics
        solver.query(program, "game(s0, F), finally(goal(p1, 100), F)").answers

Beside these: `edits` (rewrite payoffs, rename), `questions` (the query form), `saved` (queries with
expected answers), `language` (help for an editor) and `runtime` (find or fetch SWI-Prolog).
"""

from typing import TYPE_CHECKING

from ludolog.solver.results import (
    LegalMove,
    MissingPayoff,
    PayoffClause,
    ProgramCheck,
    QueryResult,
    Situation,
    source_hash,
)
from ludolog.solver.rules import SOLVER_RULES, standalone
from ludolog.solver.terms import name_term, number_term
from ludolog.solver.writer import write_program

if TYPE_CHECKING:
    from ludolog.solver.service import Solver
else:

    def __getattr__(name):
        # On first use, so that `python -m ludolog.solver.runtime` is not imported before it is run.
        if name == "Solver":
            from ludolog.solver.service import Solver

            return Solver
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "SOLVER_RULES",
    "LegalMove",
    "MissingPayoff",
    "PayoffClause",
    "ProgramCheck",
    "QueryResult",
    "Situation",
    "Solver",
    "name_term",
    "number_term",
    "source_hash",
    "standalone",
    "write_program",
]
