"""Help for an editor: what is under the cursor, where it is defined, and what could be typed next.

All of it reads the text alone, so it works on a broken program and needs no SWI-Prolog.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from ludolog.diagnostics import Span, line_and_column
from ludolog.solver.messages import shortened
from ludolog.solver.predicates import BUILT_INS, LANGUAGE, TERMS, PredicateHelp
from ludolog.solver.tokens import Token, arguments, clauses, is_functor, tokens

__all__ = [
    "BUILT_INS",
    "LANGUAGE",
    "TERMS",
    "Completion",
    "PredicateHelp",
    "Symbol",
    "completions",
    "definition_at",
    "definitions",
    "help_at",
    "symbol_at",
]

_KNOWN = {**BUILT_INS, **TERMS, **LANGUAGE}
_WORD_BEFORE = re.compile(r"(?<!\w)[^\W\d]\w*\Z")


@dataclass(frozen=True)
class Symbol:
    """A `name` with `arity` arguments. One with none is a player, an action or another constant."""

    name: str
    arity: int
    span: Span
    is_variable: bool = False


@dataclass(frozen=True)
class Completion:
    """`text` replaces `span`, the word typed so far. A predicate's text ends in its opening bracket."""

    text: str
    span: Span
    kind: Literal["predicate", "name", "variable"]
    label: str
    summary: str = ""


@lru_cache(maxsize=1)
def _clauses(program: str) -> tuple[Sequence[Token], ...]:
    return tuple(clauses(program))


def _clause_at(program: str, offset: int) -> Sequence[Token]:
    return next((c for c in _clauses(program) if offset <= c[-1].end or c[-1].kind != "end"), [])


def _symbol(clause: Sequence[Token], index: int) -> Symbol:
    token = clause[index]
    declared = [t.text for t in clause[index + 1 : index + 3]] if clause[0].text == ":-" else []
    is_indicator = (
        len(declared) == 2 and declared[0] == "/" and declared[1].isdecimal() and len(declared[1]) < 5
    )
    arity = int(declared[1]) if is_indicator else len(arguments(clause, index))
    return Symbol(token.name, arity, token.span, token.kind == "variable")


def symbol_at(program: str, offset: int) -> Symbol | None:
    """The name or variable that `offset` is in or touches."""
    clause = _clause_at(program, offset)
    for index, token in enumerate(clause):
        if token.start <= offset <= token.end and (token.is_atom or token.kind == "variable"):
            return _symbol(clause, index)
    return None


def definitions(program: str) -> Mapping[tuple[str, int], Sequence[Span]]:
    """The clauses of each (name, arity), in the order of the text."""
    found: dict[tuple[str, int], list[Span]] = {}
    for clause in _clauses(program):
        if clause[0].is_atom:
            head = _symbol(clause, 0)
            found.setdefault((head.name, head.arity), []).append(Span(clause[0].start, clause[-1].end))
    return found


def definition_at(program: str, offset: int) -> Span | None:
    """Where to go for what is at `offset`.

    That is a predicate's first clause, the first clause that makes a fluent hold, a variable's first use
    in its clause, or a constant's first use.
    """
    symbol = symbol_at(program, offset)
    if symbol is None:
        return None
    if symbol.is_variable:
        return next(token.span for token in _clause_at(program, offset) if token.text == symbol.name)
    key = (symbol.name, symbol.arity)
    if spans := definitions(program).get(key):
        return spans[0]
    for clause in _clauses(program):
        starts_fluent = clause[0].text in ("initially", "effect") and len(clause) > 2 and clause[2].is_atom
        if starts_fluent and clause[2].name == symbol.name and _symbol(clause, 2).arity == symbol.arity:
            return Span(clause[0].start, clause[-1].end)
    if symbol.arity:
        return None
    return next(token.span for token, _ in _atoms(program) if token.name == symbol.name)


def help_at(program: str, offset: int) -> PredicateHelp | None:
    """Plain text about the predicate at `offset`: the language's own help, or the program's comment."""
    symbol = symbol_at(program, offset)
    if symbol is None or symbol.is_variable:
        return None
    key = (symbol.name, symbol.arity)
    if key in _KNOWN:
        return _KNOWN[key]
    spans = definitions(program).get(key)
    if not spans:
        return None
    line, _ = line_and_column(program, spans[0].start)
    where = f"{len(spans):,} clauses from line {line}." if len(spans) > 1 else f"Defined on line {line}."
    summary = f"{_comment_above(program, spans[0].start)} {where}".lstrip()
    return PredicateHelp(f"{symbol.name}/{symbol.arity}", summary, shortened(spans[0].of(program), 200))


def _comment_above(program: str, offset: int) -> str:
    lines = []
    for line in reversed(program[max(0, offset - 2000) : offset].split("\n")[:-1]):
        if not line.lstrip().startswith("%"):
            break
        lines.append(line.strip().lstrip("%! "))
    return shortened(" ".join(reversed(lines)), 300)


def _atoms(program: str) -> Iterator[tuple[Token, bool]]:
    """Each atom, and whether it has arguments."""
    for clause in _clauses(program):
        yield from ((token, is_functor(clause, i)) for i, token in enumerate(clause) if token.is_atom)


def completions(program: str, offset: int) -> list[Completion]:
    """What could finish the word before `offset`; with no word, all there is. Nothing inside a comment."""
    if _in_text(program, offset):
        return []
    typed = _WORD_BEFORE.search(program, max(0, offset - 200), offset)
    prefix = typed[0] if typed else ""
    span = Span(offset - len(prefix), offset)
    found: dict[str, Completion] = {}
    for candidate in _candidates(program, span):
        if candidate.text.lstrip("'").lower().startswith(prefix.lower()) and candidate.text != prefix:
            found.setdefault(candidate.label, candidate)
    return sorted(found.values(), key=lambda candidate: not candidate.text.startswith(prefix))


def _in_text(program: str, offset: int) -> bool:
    """Whether `offset` is inside a comment or quotes."""
    before = [
        clause[-1].end
        for clause in _clauses(program)
        if clause[-1].kind == "end" and clause[-1].end <= offset
    ]
    start = before[-1] if before else 0
    for token in tokens(program[start:], comments=True):
        if token.start >= offset - start:
            break
        runs_on = token.text.startswith("%")
        if token.kind in ("comment", "quoted", "string") and offset - start < token.end + runs_on:
            return True
    return False


def _candidates(program: str, span: Span) -> Iterator[Completion]:
    for token in _clause_at(program, span.end):
        if token.kind == "variable" and token.start != span.start and token.text != "_":
            yield Completion(token.text, span, "variable", token.text)
    for about in (*LANGUAGE.values(), *TERMS.values()):
        yield Completion(f"{about.name}(", span, "predicate", about.signature, about.summary)
    defined = [key for key, spans in definitions(program).items() if spans[0].start != span.start]
    named = {name for name, _ in (*defined, *_KNOWN)}
    for name, arity in defined:
        if arity and (name, arity) not in _KNOWN and name.isidentifier():
            yield Completion(f"{name}(", span, "predicate", f"{name}/{arity}", "Defined in this program.")
    others = {(token.text, called) for token, called in _atoms(program) if token.start != span.start}
    for text, called in sorted(others):
        if not called:
            yield Completion(text, span, "name", text)
        elif text not in named:
            yield Completion(f"{text}(", span, "predicate", f"{text}(…)")
    for about in BUILT_INS.values():
        yield Completion(f"{about.name}(", span, "predicate", about.signature, about.summary)
