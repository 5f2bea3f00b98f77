"""From fractions to integers, and from approximations back to fractions."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import ceil, floor, lcm

DECIMALS = 12
"""How many places of an irrational number are kept."""
PAYOFF_DECIMALS = 9
"""How many places are shown of a payoff that comes from such numbers."""


def common_denominator(values: Iterable[Fraction]) -> int:
    return lcm(*{value.denominator for value in values})


def integers(values: Sequence[Fraction]) -> list[int]:
    """The values times their least common denominator."""
    scale = common_denominator(values)
    if scale == 1:
        return [value.numerator for value in values]
    return [value.numerator * (scale // value.denominator) for value in values]


def simplest_between(low: Fraction, high: Fraction) -> Fraction:
    """The fraction of least denominator from `low` to `high`, both included."""
    if low <= 0 <= high:
        return Fraction(0)
    if high < 0:
        return -simplest_between(-high, -low)
    wholes = []
    while ceil(low) > high:  # the continued fractions of the two ends agree so far
        wholes.append(floor(low))
        low, high = 1 / (high - wholes[-1]), 1 / (low - wholes[-1])
    top, bottom = ceil(low), 1
    for whole in reversed(wholes):
        top, bottom = whole * top + bottom, top
    return Fraction(top, bottom)


def summing_to_one(shares: Sequence[Fraction]) -> tuple[Fraction, ...]:
    """Rounded probabilities, with the largest taking up the error."""
    largest = shares.index(max(shares))
    return (*shares[:largest], shares[largest] + 1 - sum(shares), *shares[largest + 1 :])


def rounded_mix(shares: Sequence[Fraction]) -> tuple[Fraction, ...]:
    return summing_to_one([round(share, DECIMALS) for share in shares])
