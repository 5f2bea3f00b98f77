"""Exact numbers as people read and type them."""

import re
from fractions import Fraction

from ludolog.errors import InputError

_NUMBER = re.compile(r"[-+]?(\d{1,400}/\d{1,400}|(\d{1,400}\.?\d{0,400}|\.\d{1,400})([eE][-+]?\d{1,3})?)")
_MAX_DECIMALS = 12


def exact(value: int | float | str | Fraction) -> Fraction:
    """The number as it was written: 0.1 is one tenth, and "3/2" is three halves."""
    if isinstance(value, int | Fraction):
        return Fraction(value)
    text = str(value).strip().replace("−", "-")
    if not _NUMBER.fullmatch(text) or re.search(r"/0+$", text):
        raise InputError(f"{text[:40]!r} is not a number. Write one such as 3, -0.5 or 2/3.")
    return Fraction(text)


def show(value: Fraction) -> str:
    """A short decimal where that is exact, and a fraction otherwise. JSON uses `str` instead."""
    if value.denominator == 1 or 10**_MAX_DECIMALS % value.denominator:
        return str(value)
    whole, part = divmod(int(abs(value) * 10**_MAX_DECIMALS), 10**_MAX_DECIMALS)
    return f"{'-' if value < 0 else ''}{whole}.{part:0{_MAX_DECIMALS}}".rstrip("0")
