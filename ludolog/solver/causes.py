"""Faults whose cause lies elsewhere than where they show, each with the edit that mends it."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from ludolog.diagnostics import Diagnostic, Severity, Span
from ludolog.solver.messages import shortened
from ludolog.solver.predicates import LANGUAGE, TERMS
from ludolog.solver.results import ProgramFix
from ludolog.solver.terms import name_term
from ludolog.solver.tokens import Token, arguments, clauses
from ludolog.worker import Json

Indicator = tuple[str, int]
Cause = tuple[Diagnostic, ProgramFix | None]

_ALIKE = 0.75
_MAX_PREDICATES = 200
_MAX_LISTED_CELLS = 100
_READ_BY_LUDOLOG = {*LANGUAGE, ("title", 1), ("parameter", 2)}


def misspellings(program: str, defined: Sequence[Indicator], severity: Severity) -> dict[Indicator, Cause]:
    """By the predicate that was meant: one that nothing calls, and whose name is nearly that one's."""
    pairs = _alike(tuple(defined)) if len(defined) <= _MAX_PREDICATES else ()
    if not pairs:
        return {}
    heads: dict[Indicator, list[Token]] = {}
    called = set(_READ_BY_LUDOLOG)
    for clause in clauses(program):
        heads.setdefault((clause[0].name, len(arguments(clause, 0))), []).append(clause[0])
        named = {token.name for token in clause[1:] if token.is_atom and clause[0].text != ":-"}
        called.update(entry for pair in pairs for entry in pair if entry[0] in named)
    found: dict[Indicator, Cause] = {}
    for written, meant in pairs:
        if written not in called and meant in called and (places := heads.pop(written, None)):
            message = f"Nothing calls {shortened(written[0])}/{written[1]}, so it has no effect."
            hint = f"Did you mean {meant[0]}/{meant[1]}?"
            fix = ProgramFix(f"Write {meant[0]}", tuple((t.span, name_term(meant[0])) for t in places))
            found.setdefault(meant, (Diagnostic(severity, "misspelt", places[0].span, message, hint), fix))
    return found


@lru_cache(maxsize=8)
def _alike(defined: tuple[Indicator, ...]) -> list[tuple[Indicator, Indicator]]:
    """Pairs of what is written and what may be meant, the closest first. Numbered names are no slips."""
    scored = (
        (SequenceMatcher(None, written[0].lower(), meant[0].lower()).ratio(), written, meant)
        for written in defined
        if written not in _READ_BY_LUDOLOG and written not in TERMS
        for meant in {*defined, *_READ_BY_LUDOLOG}
        if meant[1] == written[1] and meant[0].rstrip("_0123456789") != written[0].rstrip("_0123456789")
    )
    return [(written, meant) for score, written, meant in sorted(scored, reverse=True) if score >= _ALIKE]


def same_role(program: str, clash: Json, doubled: str) -> Cause:
    """`clash` is from roles.pl, and `doubled` says what comes of it."""
    rule, (first, second) = Span(*clash["rule"]), (Span(*place).of(program) for place in clash["variables"])
    if not (first != second and first.isidentifier() and "_" not in (first, second)):
        message = f"In this rule, two variables can both be {clash['player']}. So {doubled}"
        hint = "Give them names, and add a test that they differ, such as `P \\== Q`."
        return Diagnostic("error", "doubled-payoff", rule, message, hint), None
    test = f"{first} \\== {second}"
    message = f"In this rule, `{first}` and `{second}` can both be {clash['player']}. So {doubled}"
    hint = f"The payoff facts are not at fault. Add `{test}`, or give each player a role of their own."
    fix = ProgramFix(f"Add {test}", ((Span(rule.end - 1, rule.end - 1), f", {test}"),))
    return Diagnostic("error", "doubled-payoff", rule, message, hint), None if clash["branches"] else fix


def catch_all(program: str, places: Sequence[Span], doubled: str) -> Cause | None:
    """If one of the clauses at `places` is a fact with variables that also covers another one's cell."""
    facts = {place: fact for place in places if (fact := _fact(next(clauses(place.of(program)), [])))}
    for place, (name, parts) in facts.items():
        if any(name == other and _overlap(parts, row) for other, row in facts.values()):
            rows = [fact[1] for fact in map(_fact, clauses(program)) if fact and fact[0] == name]
            rule = _without_cells(name, parts, rows)
            message = f"This fact has variables, so it matches the listed cells too, and {doubled}"
            hint = "Prolog has no “otherwise”: every fact that matches counts. "
            hint += (
                f"Write `{' '.join(rule.split())}`" if len(rule) < 200 else "List each of the other cells."
            )
            fix = ProgramFix("Leave the listed cells out", ((place, rule),))
            diagnostic = Diagnostic("error", "doubled-payoff", place, message, hint)
            return diagnostic, fix if len(rows) <= _MAX_LISTED_CELLS else None
    return None


def _fact(clause: Sequence[Token]) -> tuple[str, list[Sequence[Token]]] | None:
    if not clause or any(token.text in (":-", "-->") for token in clause):
        return None
    return clause[0].text, arguments(clause, 0)


def _text(part: Sequence[Token]) -> str:
    return "".join(token.text for token in part)


def _is_variable(part: Sequence[Token]) -> bool:
    return len(part) == 1 and part[0].kind == "variable"


def _overlap(general: Sequence[Sequence[Token]], row: Sequence[Sequence[Token]]) -> list[int]:
    """Where `general` has a variable and `row` a value. Nowhere if they name different actions."""
    if len(general) != len(row):
        return []
    pairs = list(zip(general, row, strict=True))
    if any(a[0].is_atom and b[0].is_atom and [t.name for t in a] != [t.name for t in b] for a, b in pairs):
        return []
    ground = [all(token.kind != "variable" for token in b) for b in row]
    return [index for index, part in enumerate(general) if _is_variable(part) and ground[index]]


def _without_cells(
    name: str, parts: Sequence[Sequence[Token]], rows: Sequence[Sequence[Sequence[Token]]]
) -> str:
    """dif/2 gives the same answers whether or not the actions are known when the fact is called."""
    overlaps = [(row, places) for row in rows if (places := _overlap(parts, row))]
    tested = {index for _, places in overlaps for index in places}
    fresh = _fresh_names({_text(part) for part in parts})
    head = [
        next(fresh) if i in tested and part[0].text == "_" else _text(part) for i, part in enumerate(parts)
    ]
    tests = dict.fromkeys(
        f"dif([{', '.join(head[i] for i in places)}], [{', '.join(_text(row[i]) for i in places)}])"
        for row, places in overlaps
    )
    return f"{name}({', '.join(head)}) :-\n    " + ",\n    ".join(tests) + "."


def _fresh_names(taken: set[str]) -> Iterator[str]:
    names = (*"ABCDEFGH", *(f"A{number}" for number in range(2 * len(taken) + 1000)))
    return (name for name in names if name not in taken)
