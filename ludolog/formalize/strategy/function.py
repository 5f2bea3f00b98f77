"""Translates a strategy from a small Python function, which is never run, into select/4.

Each way through the function to a `return` is one clause. The first that fits is played, so a clause needs
no word on the branches that were not taken. An index past the start of a history makes its condition false.
"""

import ast
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from ludolog.formalize.strategy.clauses import ClauseBuilder
from ludolog.formalize.strategy.values import FunctionError, Scope, Substitution, unsupported

MAX_FUNCTION_LENGTH = 5_000
_MAX_CLAUSES = 64

_HELPERS = {
    "my_moves": "my_moves(Past, Moves) :- findall(M, member(M-_, Past), Ms), reverse(Ms, Moves).",
    "their_moves": "their_moves(Past, Moves) :- findall(M, member(_-M, Past), Ms), reverse(Ms, Moves).",
    "my_payoffs": "my_payoffs(Past, Payoffs) :-\n"
    "    findall(U, (member(M-T, Past), payoff(M, T, U, _)), Us), reverse(Us, Payoffs).",
    "their_payoffs": "their_payoffs(Past, Payoffs) :-\n"
    "    findall(U, (member(M-T, Past), payoff(M, T, _, U)), Us), reverse(Us, Payoffs).",
    "item": "% Places count from 0, or back from the end if they are negative.\n"
    "item(Place, List, Item) :- length(List, N), ( Place < 0 -> I is N + Place ; I is Place ),\n"
    "    I >= 0, nth0(I, List, Item).",
    "slice": "% The part of a list from one place up to, and without, another.\n"
    "slice(From, To, List, Part) :- length(List, N), within(From, N, Start), within(To, N, End),\n"
    "    findall(Item, (nth0(I, List, Item), I >= Start, I < End), Part).\n"
    "within(end, N, N) :- !.\n"
    "within(Place, N, I) :- ( Place < 0 -> I is max(0, N + Place) ; I is min(N, Place) ).",
}

_Condition = tuple[ast.expr, Scope]


def strategy_program(function: str, actions: Mapping[str, str]) -> str:
    """`actions` has the Prolog term of each action's name. Raises `FunctionError`."""
    try:
        ways = list(islice(_ways(_body(function), {}, ()), _MAX_CLAUSES + 1))
        if len(ways) > _MAX_CLAUSES:
            raise FunctionError("It has too many branches. Write it more simply.")
        if not any(result for _, result in ways):
            raise FunctionError("It never returns an action.")
        clauses, helpers, draws = [], set(), dict[ast.Call, int]()
        for conditions, result in ways:
            if result:
                builder = ClauseBuilder(actions, draws)
                clauses.append(builder.clause(conditions, result))
                helpers |= builder.helpers
    except (RecursionError, MemoryError) as error:
        raise FunctionError("It is nested too deeply. Write it more simply.") from error
    return (
        "\n\n".join(["\n".join(clauses), *(text for name, text in _HELPERS.items() if name in helpers)])
        + "\n"
    )


def _body(function: str) -> list[ast.stmt]:
    if len(function) > MAX_FUNCTION_LENGTH:
        raise FunctionError("It is too long. Write a shorter one.")
    try:
        module = ast.parse(function)
    except (SyntaxError, ValueError) as error:
        raise FunctionError(f"It is not Python: {getattr(error, 'msg', error)}.") from error
    found = next((node for node in module.body if isinstance(node, ast.FunctionDef)), None)
    if found is None:
        raise FunctionError("It defines no function.")
    return found.body


def _ways(
    statements: Sequence[ast.stmt], scope: Scope, conditions: tuple[_Condition, ...]
) -> Iterator[tuple[tuple[_Condition, ...], _Condition | None]]:
    """The conditions on the way to each end of the function, and what is returned there, if anything."""
    for place, statement in enumerate(statements):
        match statement:
            case ast.Return(ast.IfExp(test, body, otherwise)):
                branches = ast.If(test, [ast.Return(body)], [ast.Return(otherwise)])
                yield from _ways([branches], scope, conditions)
                return
            case ast.Return(ast.expr() as value):
                yield conditions, (value, scope)
                return
            case ast.If(test, body, otherwise):
                rest = statements[place + 1 :]
                yield from _ways([*body, *rest], scope, (*conditions, (test, scope)))
                yield from _ways([*otherwise, *rest], scope, conditions)
                return
            case ast.Assign([ast.Name(name)], value):
                scope = {**scope, name: Substitution(value, scope)}
            case ast.Assign([ast.Tuple(names)], ast.Tuple(values)) if len(names) == len(values):
                pairs = zip(map(ast.unparse, names), values, strict=True)
                scope = {**scope, **{name: Substitution(value, scope) for name, value in pairs}}
            case ast.AugAssign(ast.Name(name), operator, value):
                scope = {**scope, name: Substitution(ast.BinOp(ast.Name(name), operator, value), scope)}
            case ast.Expr(ast.Constant()) | ast.Pass() | ast.Import() | ast.ImportFrom():
                pass
            case ast.For() | ast.While():
                raise FunctionError("It has a loop. Use .count(), slices, any(), all() or sum() instead.")
            case _:
                raise unsupported(statement)
    yield conditions, None
