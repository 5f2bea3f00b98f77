"""Strategies written as `select(Me, Rival, Situation, Move)`, as in the first paper's successors."""

from functools import lru_cache
from importlib import resources

from ludolog.solver.tokens import arguments, clauses

HOW_IT_DIFFERS = (
    "This strategy is read as select(Me, Rival, Situation, Move), since it asks about a situation. "
    "It may ask holds(last_move(P, M), S), holds(default_move(P, M), S), possible(move(P, M), S) and "
    "opposite_move(A, B). For chance, holds(luck(L), S) gives a number from 0 up to 1."
)
_ABOUT_A_SITUATION = {"holds", "possible", "game", "initially"}
# As long as `select`, so that the places of errors stay true.
_RENAMED = "choose"


@lru_cache(maxsize=64)
def is_situation_form(strategy: str) -> bool:
    """Whether it calls, and does not define, a predicate that only makes sense in that form."""
    found = list(clauses(strategy))
    called = {
        token.name
        for clause in found
        for at, token in enumerate(clause)
        if token.is_atom and token.name in _ABOUT_A_SITUATION and len(arguments(clause, at)) == 2
    }
    return bool(called - {clause[0].name for clause in found})


@lru_cache(maxsize=64)
def adapted(strategy: str) -> str:
    """A program that defines Ludolog's own select/4. One that does already is left as it is."""
    if not is_situation_form(strategy):
        return strategy
    text = strategy
    for clause in clauses(strategy):
        if clause[0].text == "select" and len(arguments(clause, 0)) == 4:
            text = text[: clause[0].start] + _RENAMED + text[clause[0].end :]
    return f"{text}\n{(resources.files(__package__) / 'situation_form.pl').read_text('utf-8')}"
