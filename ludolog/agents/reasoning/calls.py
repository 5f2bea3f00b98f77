"""Reads a model's calls, and does their arithmetic. Nothing here knows of any game."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from ludolog.errors import InputError, LudologError
from ludolog.game import exact

MAX_REPLY = 200_000
"""Characters that are searched for calls."""
NUMBER = r"-?[0-9]+(?:\.[0-9]+|/[0-9]+)?"

_START = re.compile(r"\b(search|expect|value|calculate|move|report)\(")
_BRACKET = re.compile(r"[][(),]")
_DEPTH = {"(": 1, "[": 1, ")": -1, "]": -1}
_TERM = re.compile(rf"\s*+([+-]?)\s*+(?:({NUMBER})\s*+\*\s*+)?(\[[^][]*+\]|{NUMBER})\s*+")
_WEIGHT = re.compile(rf"\bweight\s++({NUMBER})\s*+$")
_FACTOR = re.compile(r"\s*+([+-]?)\s*+(?:([0-9]{1,3})\s*+\*\s*+)?(\w++)\s*+")
_MAX_NESTING = 8

Amounts = dict[str, Fraction]
"""A number for each name. A plain number has the empty name."""


class CallError(LudologError):
    """A call that cannot be run. Its message goes back to the model."""


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: str

    def __str__(self) -> str:
        return f"{self.tool}({self.arguments})"

    @property
    def has_result(self) -> bool:
        return self.tool in ("search", "calculate")


def find_calls(text: str) -> list[Call]:
    """The calls in a reply, up to the first that has a result: what follows that one is made up."""
    text = text[:MAX_REPLY].replace("−", "-")
    calls: list[Call] = []
    at = 0
    while (start := _START.search(text, at)) and not (calls and calls[-1].has_result):
        depth = 1
        for bracket in _BRACKET.finditer(text, start.end()):
            depth += _DEPTH.get(bracket[0], 0)
            if depth == 0:
                calls.append(Call(start[1], " ".join(text[start.end() : bracket.start()].split())))
                at = bracket.end()
                break
        else:
            break
    return calls


def split(arguments: str) -> list[str]:
    """Split at the commas that stand outside brackets."""
    parts, depth, start = [], 0, 0
    for mark in _BRACKET.finditer(arguments):
        depth += _DEPTH.get(mark[0], 0)
        if mark[0] == "," and depth == 0:
            parts.append(arguments[start : mark.start()])
            start = mark.end()
    return [part.strip() for part in (*parts, arguments[start:]) if part.strip()]


def pick(words: Sequence[str], options: Sequence[str]) -> tuple[int, ...]:
    """The index of each of `words` among `options`, whatever its quotes or letter case."""
    indices = {option.casefold(): index for index, option in enumerate(options)}
    found = [indices.get(word.strip("\"'`* ").casefold()) for word in words]
    if not found or None in found:
        raise CallError(
            f"name one or more of: {', '.join(options)}" if options else "there is nothing to name"
        )
    return tuple(dict.fromkeys(index for index in found if index is not None))


def inside(function: str, text: str) -> str | None:
    """The arguments, if `text` is a call of `function`."""
    return text[len(function) + 1 : -1] if text.startswith(f"{function}(") and text.endswith(")") else None


def read_line(text: str) -> tuple[str, Amounts]:
    """The label and the numbers of "[label: a=1, b=2]". The label may be left out."""
    label, _, body = text.strip("[] ").rpartition(":")
    entries = [entry.partition("=") for entry in body.split(",")]
    if not all(name.strip() and equals for name, equals, _ in entries):
        raise CallError("write a line as [case: move=number, move=number]")
    return label.strip(), {name.strip(): _number(number) for name, _, number in entries}


def evaluate(expression: str, nesting: int = 0) -> Amounts:
    """A sum of lines or numbers, or a mean of such sums, name by name. An item may end in "weight N"."""
    items = inside("mean", expression.strip())
    if items is None or nesting > _MAX_NESTING:
        return _sum(expression)
    weighted: dict[str, list[tuple[Fraction, Fraction]]] = {}
    for item in split(items):
        stated = _WEIGHT.search(item)
        weight = _number(stated[1]) if stated else Fraction(1)
        if weight <= 0:
            raise CallError("a weight must be above 0")
        for name, amount in evaluate(item[: stated.start()] if stated else item, nesting + 1).items():
            weighted.setdefault(name, []).append((weight, amount))
    if not weighted:
        raise CallError("a mean needs at least one line")
    return {
        name: sum((w * amount for w, amount in pairs), Fraction(0)) / sum(w for w, _ in pairs)
        for name, pairs in weighted.items()
    }


def read_formula(text: str, names: Sequence[str]) -> tuple[int, ...]:
    """The weight of each player in "Ann - 2*Bob"."""
    weights = [0] * len(names)
    for sign, factor, name in _terms(_FACTOR, text):
        weights[pick([name], names)[0]] += int(factor or 1) * (-1 if sign == "-" else 1)
    return tuple(weights)


def _sum(text: str) -> Amounts:
    total: Amounts = {}
    for sign, factor, term in _terms(_TERM, text):
        scale = _number(factor or "1") * (-1 if sign == "-" else 1)
        for name, amount in (read_line(term)[1] if term.startswith("[") else {"": _number(term)}).items():
            total[name] = total.get(name, 0) + scale * amount
    return total


def _terms(pattern: re.Pattern[str], text: str) -> list[tuple[str, ...]]:
    terms: list[tuple[str, ...]] = []
    at = 0
    while at < len(text) or not terms:
        term = pattern.match(text, at)
        if not term or (terms and not term[1]):
            raise CallError(f"cannot read {text.strip()[:60]!r}; write it as in the examples")
        terms.append(term.groups(""))
        at = term.end()
    return terms


def _number(text: str) -> Fraction:
    try:
        return exact(text)
    except InputError as error:
        raise CallError(f"{text.strip()[:20]!r} is not a number") from error
