"""Lays clauses and comments out to fit the editor's width, as far as the names in them allow."""

import textwrap
from collections.abc import Sequence
from itertools import pairwise

from ludolog.solver.terms import comment
from ludolog.solver.tokens import tokens

WIDTH = 64
_INDENT = " " * 4


def term(name: str, *arguments: str) -> str:
    return f"{name}({', '.join(arguments)})"


def clause(head: str, *goals: str) -> str:
    """A fact, or a rule: on one line if it fits, and otherwise with a line for each goal."""
    if not goals:
        return _broken(f"{head}.", "")
    if len(line := f"{head} :- {', '.join(goals)}.") <= WIDTH:
        return line
    body = (_broken(goal + ",."[number == len(goals)], _INDENT) for number, goal in enumerate(goals, 1))
    return "\n".join([_broken(f"{head} :-", ""), *body])


def comment_lines(text: str) -> str:
    """A long line is broken between its words."""
    lines = []
    for line in text.splitlines():
        fits = len(line) <= WIDTH - 2
        lines += (
            [line] if fits else textwrap.wrap(line, WIDTH - 2, break_long_words=False, break_on_hyphens=False)
        )
    return comment("\n".join(lines))


def _broken(text: str, indent: str) -> str:
    if len(indent + text) <= WIDTH:
        return indent + text
    lines = [indent]
    for piece in _pieces(text):
        if lines[-1].strip() and len(lines[-1] + piece.rstrip()) > WIDTH:
            lines.append(indent + 2 * _INDENT)
        lines[-1] += piece
    return "\n".join(line.rstrip() for line in lines)


def _pieces(text: str) -> Sequence[str]:
    """Cut after each comma or operator that a space follows, which is never inside a name."""
    cuts = [
        after.start
        for token, after in pairwise(tokens(text))
        if (token.text == "," or token.kind == "symbol") and after.start > token.end
    ]
    return [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]
