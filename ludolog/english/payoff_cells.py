"""The numbers in one cell of a table."""

import re
from dataclasses import dataclass
from fractions import Fraction

from ludolog.diagnostics import Span
from ludolog.english.amounts import amounts
from ludolog.english.number_forms import CURRENCY

_NUMBER = rf"(?<![\w.])([-+]?){CURRENCY}? ?(%s\d{{1,30}}(?:\.\d{{1,30}})?%s)(?!\d|\.\d)"
_THOUSANDS = r"[1-9]\d{0,2}(?:,\d{3})+(?!\d)(?:\.\d+)?|"
_FRACTION = r"(?:/[1-9]\d{0,9})?"
_WORDS = re.compile(rf"(?:[^\W_]|[\s:=.'()\[\]{{}}*%¢]|{CURRENCY}|(?<=[a-z])-(?=[a-z]))*")
_PARTS = re.compile(r"[,;/\\&]|\band\b|\bwhile\b")
_UNIT = re.compile(r"\s*(?:[a-zA-Z]{2,}|[kKmM]\b|[^a-zA-Z]|$)")


@dataclass(frozen=True)
class CellNumber:
    value: Fraction
    """As written, with its own sign: 3 for "Ann loses 3", and 2 for "$2 million"."""
    span: Span
    before: str = ""
    """The words in front of it, such as "A gets"."""
    after: str = ""
    """The words behind it, such as "years"."""


def cell_numbers(text: str, cell: Span, *, commas_part: bool, slashes_part: bool) -> tuple[CellNumber, ...]:
    """Nothing for a cell that holds a formula. "100,200" and "3/4" are two numbers each only if asked."""
    pattern = re.compile(_NUMBER % ("" if commas_part else _THOUSANDS, "" if slashes_part else _FRACTION))
    source = cell.of(text)
    numbers = list(pattern.finditer(source))
    hidden = pattern.sub(lambda number: "0" * len(number[0]), source)
    cuts = [0, *(edge for mark in _PARTS.finditer(hidden) for edge in mark.span()), len(source)]
    found = []
    for start, end in zip(cuts[::2], cuts[1::2], strict=True):
        if not _WORDS.fullmatch(hidden, start, end):
            return ()
        inside = [number for number in numbers if start <= number.start() < end]
        spelled = [] if not re.search("[a-z]{3}", source[start:end]) else amounts(source[start:end])
        spelled = [amount for amount in spelled if amount.spelled and (amount.is_idiom or amount.unit)]
        if len(inside) + len(spelled) > 1:  # "Firm 1 gets 5"
            inside = [n for n in inside if not _is_in_a_name(source, n)] or ([] if spelled else inside[-1:])
        if not all(_UNIT.match(source, number.end()) for number in inside):
            return ()
        places = [(Fraction(n[1] + n[2].replace(",", "")), n.start(), n.end()) for n in inside]
        places = places or [(a.value, start + a.span.start, start + a.span.end) for a in spelled[:1]]
        for index, (value, first, last) in enumerate(places):
            before = source[places[index - 1][2] if index else start : first]
            after = source[last:end] if index == len(places) - 1 else ""
            first += source[first] == " "
            span = Span(cell.start + first, cell.start + last)
            found.append(CellNumber(value, span, *(side.strip(" :=*()[]{}.") for side in (before, after))))
    return tuple(found)


def _is_in_a_name(source: str, number: re.Match[str]) -> bool:
    named = re.search(r"(?:\b[A-Z][a-z]+|player|firm) ?$", source[: number.start()])
    return bool(named) and number[0].strip() in ("1", "2", "3", "4")
