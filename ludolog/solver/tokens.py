"""A forgiving look at Prolog text, for edits and editor help. It never fails, however broken the text.

What a program means is decided by SWI-Prolog's own reader, never here.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ludolog.diagnostics import Span

_TOKEN = re.compile(
    r"""(?P<comment>%[^\n]*|/\*.*?(?:\*/|\Z))
      | (?P<number>0'(?:\\.|''|[^\n])|0[xob][0-9a-fA-F]+|\d+r\d+|\d+(?:_\d+)*(?:\.\d+)?(?:[eE][-+]?\d+)?)
      | (?P<quoted>'(?:\\x[0-9a-fA-F]+\\|\\[0-7]+\\|\\.|''|[^'\\\n])*+')
      | (?P<string>"(?:\\.|""|[^"\\\n])*+"|`(?:\\.|[^`\\\n])*+`)
      | (?P<word>[^\W\d]\w*)
      | (?P<end>\.(?=\s|%|\Z))
      | (?P<symbol>[-+*/\\^<>=~:.?@\#&$]+)
      | (?P<mark>\S)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\x([0-9a-fA-F]{1,6})\\|\\u([0-9a-fA-F]{4})|\\U([0-9a-fA-F]{8})|\\(.)|''", re.DOTALL)
_CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v", "\n": ""}
OPENING, CLOSING = ("(", "[", "{"), (")", "]", "}")


class Token(NamedTuple):
    """`kind` is comment, number, quoted, string, atom, variable, end, symbol or mark."""

    kind: str
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def is_atom(self) -> bool:
        return self.kind in ("atom", "quoted")

    @property
    def name(self) -> str:
        """An atom's text without its quotes."""
        return _ESCAPE.sub(_unescaped, self.text[1:-1]) if self.kind == "quoted" else self.text


def _unescaped(match: re.Match[str]) -> str:
    if digits := match[1] or match[2] or match[3]:
        return chr(min(int(digits, 16), 0x10FFFF))
    return _CONTROLS.get(match[4], match[4]) if match[4] else "'"


def tokens(text: str, *, comments: bool = False) -> Iterator[Token]:
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup or "mark"
        if kind == "word":
            kind = "variable" if match[0][0] == "_" or match[0][0].isupper() else "atom"
        if comments or kind != "comment":
            yield Token(kind, match[0], match.start())


def clauses(text: str) -> Iterator[list[Token]]:
    """The tokens of each clause, with its full stop if it has one."""
    clause: list[Token] = []
    for token in tokens(text):
        clause.append(token)
        if token.kind == "end":
            yield clause
            clause = []
    if clause:
        yield clause


def is_functor(clause: Sequence[Token], index: int) -> bool:
    """Whether a bracket opens directly after the token at `index`."""
    after = clause[index + 1] if index + 1 < len(clause) else None
    return after is not None and after.text == "(" and after.start == clause[index].end


def arguments(clause: Sequence[Token], index: int) -> list[Sequence[Token]]:
    """The tokens of each argument of the term whose name is at `index`."""
    if not is_functor(clause, index):
        return []
    found, depth, start = [], 0, index + 2
    for at in range(start, len(clause)):
        text = clause[at].text
        if depth == 0 and text in (",", *CLOSING):
            found.append(clause[start:at])
            if text != ",":
                return found
            start = at + 1
        depth += (text in OPENING) - (text in CLOSING)
    return [*found, clause[start:]]
