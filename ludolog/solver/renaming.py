"""Notices that a game is an earlier one under other names, so that goals about it can follow."""

from collections.abc import Iterator, Mapping

from ludolog.game import Node, Outcome
from ludolog.solver.results import ProgramCheck
from ludolog.solver.terms import name_term
from ludolog.solver.tokens import Token, is_functor, tokens


def renamings(before: ProgramCheck, after: ProgramCheck) -> dict[str, str]:
    """The new name of each player or action whose old one is gone. Empty if anything else has changed."""
    old, new = _names(before), _names(after)
    if not before.game or not after.game or old == new or len(before.game.nodes) != len(after.game.nodes):
        return {}
    terms = {(",".join(before.player_terms), ",".join(after.player_terms))}
    for was, now in zip(before.game.nodes, after.game.nodes, strict=True):
        if isinstance(was, Outcome) or isinstance(now, Outcome):
            if not (isinstance(was, Outcome) and isinstance(now, Outcome) and was.payoffs == now.payoffs):
                return {}
        else:
            terms.add((_terms(before, was), _terms(after, now)))
    found: dict[str, str] = {}
    for first, second in terms:
        ours, theirs = list(_constants(first)), list(_constants(second))
        if len(ours) != len(theirs):
            return {}
        for a, b in zip(ours, theirs, strict=True):
            if a.name not in new and (b.name in old or found.setdefault(a.name, b.name) != b.name):
                return {}
    return found


def renamed(text: str, names: Mapping[str, str]) -> str:
    """A goal or a term with the new `names`. Predicates and functors of the same name stay."""
    for token in reversed(list(_constants(text))):
        if token.name in names:
            new = name_term(names[token.name])
            new = f"'{new}'" if new[0] in "-0123456789" else new  # it was an atom, and so it stays
            text = text[: token.start] + new + text[token.end :]
    return text


def _terms(check: ProgramCheck, node: Node) -> str:
    return ",".join(move.term for move in check.node_moves[node])


def _names(check: ProgramCheck) -> set[str]:
    terms = {*check.player_terms, *(move.term for moves in set(check.node_moves.values()) for move in moves)}
    return {token.name for term in terms for token in _constants(term)}


def _constants(text: str) -> Iterator[Token]:
    found = list(tokens(text))
    return (token for index, token in enumerate(found) if token.is_atom and not is_functor(found, index))
