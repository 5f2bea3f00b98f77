"""The part of every game that Ludolog supplies: the first paper's solver."""

from collections.abc import Sequence

from ludolog.solver.tokens import Token, clauses

SOLVER_RULES = r"""game(F, F) :- final(F).
game(S, F) :- \+ final(S), legal(M, S), game(do(M, S), F).

holds(F, S) :- initially(F, S).
holds(F, do(M, S)) :- effect(F, M, S).
holds(F, do(M, S)) :- holds(F, S), \+ abnormal(F, M, S).
"""

# The order within a stage makes no difference, so one of its movers may always go first.
EACH_OUTCOME_RULE = """each_outcome(S, F) :-
    (   final(S)
    ->  F = S
    ;   findall(Move, legal(Move, S), All),
        list_to_set(All, [First|Others]),
        arg(1, First, Player),
        member(Next, [First|Others]),
        arg(1, Next, Player),
        each_outcome(do(Next, S), F)
    ).
"""

_PREAMBLE = f""":- encoding(utf8).
:- style_check(-discontiguous).

% The solver: every play from a situation, and what holds in a situation.
{SOLVER_RULES}
"""


def standalone(program: str) -> str:
    """`program` with the solver in front, so that stock SWI-Prolog can consult it alone."""
    program = program.removeprefix(_PREAMBLE)
    supplied = {_shape(clause) for clause in clauses(SOLVER_RULES)}
    kept, position = [], 0
    for clause in clauses(program):
        if clause[0].text in ("game", "holds") and _shape(clause) in supplied:  # it would double each answer
            kept.append(program[position : clause[0].start])
            position = clause[-1].end
    return _PREAMBLE + "".join([*kept, program[position:]]).strip("\n") + "\n"


def _shape(clause: Sequence[Token]) -> tuple[str | int, ...]:
    """The same for clauses that differ only in layout and in the names of variables."""
    numbers: dict[str, int] = {}
    return tuple(numbers.setdefault(t.text, len(numbers)) if t.kind == "variable" else t.text for t in clause)
