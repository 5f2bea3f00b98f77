"""Numbers that are written so that a careful reader could take them in two ways."""

import re
from dataclasses import dataclass

from ludolog.diagnostics import Span
from ludolog.english.amounts import has_slashed_pairs
from ludolog.english.number_forms import BEFORE_A_VALUE, CURRENCY
from ludolog.english.payoff_tables import payoff_tables
from ludolog.english.plain_text import plain_text

_START, _END = r"(?<![\w.,/])", r"(?![\w/]|[.,]\d)"
_LED = rf"\b(?:{BEFORE_A_VALUE}|loses?|costs?|pays?)\s+"
_MONEY = rf"(?= ?(?:{CURRENCY}|euros?\b|dollars?\b|pounds?\b|EUR\b))"
_UNIT = r"(?= ?(?:€|%|(?:point|euro|dollar|coin|token|unit|year|million|billion)s?\b))"
_THOUSANDS = r"[1-9]\d{0,2}\.\d{3}"

_DOTTED = "is read as a decimal, but its dot may separate thousands. Write it without the dot if so."
_COMMA = "is read as two numbers, but its comma may be a decimal point. Write it with a dot if so."
_SPACED = "is read as two numbers, but its space may separate thousands. Write it without the space if so."
_BRACKETS = "is read as a gain, but brackets may mark a loss. Write it with a minus sign if so."
_RANGE = "may be a range or a pair of payoffs. Give one number for each player."
_SLASH = "may be a fraction or a pair of payoffs. Write a decimal, or part the two with a comma."
_FORMS = (
    (rf"{_START}([1-9]\d{{0,2}}\.\d\d0){_END}", _DOTTED),
    (rf"(?<={CURRENCY})({_THOUSANDS}){_END}|{_START}({_THOUSANDS}){_MONEY}", _DOTTED),
    (rf"{_START}(?<![(\[])(\d+,\d\d?){_END}{_UNIT}|(?<={CURRENCY})(\d+,\d\d?){_END}", _COMMA),
    (rf"\beach {_LED}(-?\d+,\d\d?){_END}", _COMMA),
    (rf"{_LED}(\d{{1,3}} \d{{3}}){_END}|{_START}(\d{{1,3}} \d{{3}}){_END}{_UNIT}", _SPACED),
    (rf"{_LED}(\(\d+(?:\.\d+)?\))", _BRACKETS),
    (rf"{_LED}({CURRENCY}?\d+(?:\.\d+)?[-–]{CURRENCY}?\d+(?:\.\d+)?){_END}(?![-*])", _RANGE),
)


@dataclass(frozen=True)
class NumberDoubt:
    """`message` quotes the number, says how it was read, and says how to write it plainly."""

    span: Span
    message: str


def number_doubts(story: str) -> list[NumberDoubt]:
    """One doubt for each cause, at the first number that raises it."""
    plain = plain_text(story)
    forms = [*_FORMS]
    if has_slashed_pairs(plain.text):
        forms.append((rf"\beach {_LED}([1-9]\d*/[1-9]\d*){_END}", _SLASH))
    places = [
        (Span(*found.span(found.lastindex or 0)), cause)
        for pattern, cause in forms
        for found in re.finditer(pattern, plain.text)
    ]
    for table in payoff_tables(plain.text):
        cells = [cell for row in table.cells for cell in row]
        spans = [Span(cell[0].span.start, cell[-1].span.end) for cell in cells]
        if all(len(c) == 2 and 0 < c[0].value < c[1].value for c in cells) and "/" in spans[0].of(plain.text):
            places.append((spans[0], _SLASH))
        bracketed = [s for s in spans if plain.text[s.start - 1 : s.end + 1] == f"({s.of(plain.text)})"]
        if len(cells[0]) == 1 and bracketed:
            places.append((Span(bracketed[0].start - 1, bracketed[0].end + 1), _BRACKETS))
    doubts: dict[str, NumberDoubt] = {}
    for span, cause in sorted(places):
        doubts.setdefault(cause, NumberDoubt(plain.origin(span), f"“{span.of(plain.text)}” {cause}"))
    return list(doubts.values())
