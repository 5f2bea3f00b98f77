"""Polynomials in one unknown with exact coefficients, lowest power first, and their real roots."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise, zip_longest
from typing import NamedTuple

from ludolog.analysis.algebra.rationals import integers

Polynomial = Sequence[Fraction]

_PLACES = 10**20


class Root(NamedTuple):
    """An irrational root is not `exact`, and its `value` is right to 20 places."""

    value: Fraction
    exact: bool


def value_at(polynomial: Polynomial, x: Fraction) -> Fraction:
    total = Fraction(0)
    for coefficient in reversed(polynomial):
        total = total * x + coefficient
    return total


def added(*polynomials: Polynomial) -> list[Fraction]:
    return _trimmed([sum(terms, Fraction(0)) for terms in zip_longest(*polynomials, fillvalue=Fraction(0))])


def multiplied(*polynomials: Polynomial) -> list[Fraction]:
    result = [Fraction(1)]
    for factor in polynomials:
        longer = [Fraction(0)] * (len(result) + len(factor))
        for i, first in enumerate(result):
            for j, second in enumerate(factor):
                longer[i + j] += first * second
        result = _trimmed(longer)
    return result


def interpolated(start: Fraction, step: Fraction, values: Sequence[Fraction]) -> list[Fraction]:
    """The polynomial of least degree that takes `values` at `start`, `start + step` and so on."""
    result: list[Fraction] = []
    basis, differences = [Fraction(1)], list(values)
    for order in range(len(values)):
        if not any(differences):
            break
        result = added(result, multiplied(basis, differences[:1]))
        divisor = step * (order + 1)
        basis = multiplied(basis, [-(start + order * step) / divisor, 1 / divisor])
        differences = [after - before for before, after in pairwise(differences)]
    return result


def real_roots(polynomial: Polynomial, low: Fraction, high: Fraction) -> list[Root]:
    """Each root strictly between `low` and `high` once, in order. The zero polynomial gives none."""
    polynomial = _trimmed(polynomial)
    if len(polynomial) <= 2:
        roots = [-polynomial[0] / polynomial[1]] if len(polynomial) == 2 else []
        return [Root(root, True) for root in roots if low < root < high]
    chain = _sturm_chain(polynomial)
    if len(chain[-1]) > 1:  # a repeated factor
        return real_roots(_divided(polynomial, chain[-1])[0], low, high)

    def sign_changes(x: Fraction) -> int:
        signs = [value > 0 for member in chain if (value := value_at(member, x))]
        return sum(before != after for before, after in pairwise(signs))

    found, waiting = [], [(low, high)]
    while waiting:
        left, right = waiting.pop()
        count = sign_changes(left) - sign_changes(right)  # of the roots in (left, right]
        if count == 1:
            found.append(_only_root(integers(polynomial), left, right))
        elif count:
            waiting += [((left + right) / 2, right), (left, (left + right) / 2)]
    return [root for root in found if root.value < high]


def _only_root(coefficients: Sequence[int], low: Fraction, high: Fraction) -> Root:
    """A rational root is a multiple of one over the leading coefficient, so the search is among such."""

    def sign(top: int, bottom: int) -> int:
        total, power = 0, 1
        for coefficient in reversed(coefficients):
            total, power = total * top + coefficient * power, power * bottom
        return (total > 0) - (total < 0)

    leading = abs(coefficients[-1])
    scale = low.denominator * high.denominator * leading * _PLACES
    left, right = int(low * scale), int(high * scale)
    at_right = sign(right, scale)
    while right - left > 1:
        middle = (left + right) // 2
        left, right = (left, middle) if sign(middle, scale) in (at_right, 0) else (middle, right)
    return Root(Fraction(right, scale), sign(right, scale) == 0)


def _sturm_chain(polynomial: Polynomial) -> list[Polynomial]:
    chain = [polynomial, [power * coefficient for power, coefficient in enumerate(polynomial)][1:]]
    while remainder := _divided(chain[-2], chain[-1])[1]:
        chain.append([-coefficient for coefficient in remainder])
    return chain


def _divided(dividend: Polynomial, divisor: Polynomial) -> tuple[list[Fraction], list[Fraction]]:
    rest, quotient = list(dividend), []
    for power in reversed(range(len(dividend) - len(divisor) + 1)):
        quotient.append(rest[power + len(divisor) - 1] / divisor[-1])
        for offset, coefficient in enumerate(divisor):
            rest[power + offset] -= quotient[-1] * coefficient
    return quotient[::-1], _trimmed(rest)


def _trimmed(polynomial: Polynomial) -> list[Fraction]:
    coefficients = list(polynomial)
    while coefficients and not coefficients[-1]:
        coefficients.pop()
    return coefficients
