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
_BRACKET = re.compile(r"[(),]")
_TERM = re.compile(rf"\s*+([+-]?)\s*+(?:({NUMBER})\s*+\*)?(?:[^=+*,()-]*+=)?\s*+({NUMBER})\s*+")
_WEIGHT = re.compile(rf"\bweight\s++({NUMBER})\s*+$")
_FACTOR = re.compile(r"\s*+([+-]?)\s*+(?:([0-9]{1,3})\s*+\*\s*+)?(\w++)\s*+")
_MAX_NESTING = 8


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
            depth += {"(": 1, ")": -1}.get(bracket[0], 0)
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
        depth += {"(": 1, ")": -1}.get(mark[0], 0)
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


def named_values(arguments: str) -> dict[str, Fraction]:
    """Evaluate "a: mean(1, 2), b: 3"."""
    parts = [part.partition(":") for part in split(arguments)]
    if not parts or not all(colon for _, colon, _ in parts):
        raise CallError("write each argument as NAME: mean(numbers)")
    return {name.strip("\"'` "): evaluate(expression) for name, _, expression in parts}


def evaluate(expression: str, nesting: int = 0) -> Fraction:
    """A sum or a mean of sums. A number may have a label ("red Ann=3"), and a mean's item a weight."""
    items = inside("mean", expression.strip())
    if items is None or nesting > _MAX_NESTING:
        return _sum(expression)
    total = weights = Fraction(0)
    for item in split(items):
        weighted = _WEIGHT.search(item)
        weight = _number(weighted[1]) if weighted else 1
        total += weight * evaluate(item[: weighted.start()] if weighted else item, nesting + 1)
        weights += weight
    if weights <= 0:
        raise CallError("a mean needs at least one number with a weight above 0")
    return total / weights


def read_formula(text: str, names: Sequence[str]) -> tuple[int, ...]:
    """The weight of each player in "Ann - 2*Bob"."""
    weights = [0] * len(names)
    for sign, factor, name in _terms(_FACTOR, text):
        weights[pick([name], names)[0]] += int(factor or 1) * (-1 if sign == "-" else 1)
    return tuple(weights)


def _sum(text: str) -> Fraction:
    terms = _terms(_TERM, text)
    signed = (_number(factor or "1") * _number(n) * (-1 if sign == "-" else 1) for sign, factor, n in terms)
    return sum(signed, Fraction(0))


def _terms(pattern: re.Pattern[str], text: str) -> list[tuple[str, ...]]:
    terms: list[tuple[str, ...]] = []
    at = 0
    while at < len(text) or not terms:
        term = pattern.match(text, at)
        if not term or (terms and not term[1]):
            raise CallError(f"cannot read {text.strip()[:60]!r}; join the terms with + or -")
        terms.append(term.groups(""))
        at = term.end()
    return terms


def _number(text: str) -> Fraction:
    try:
        return exact(text)
    except InputError as error:
        raise CallError(f"{text[:20]} is not a number") from error
