import random
from fractions import Fraction

import numpy as np
import pytest

from ludolog.analysis.algebra import linear_program
from ludolog.analysis.algebra.linear_program import Constraint, maximize
from ludolog.analysis.algebra.polynomials import interpolated, multiplied, real_roots, value_at
from ludolog.analysis.algebra.rationals import simplest_between
from ludolog.tasks import NEVER


def fractions(*values):
    return [Fraction(value) for value in values]


@pytest.mark.parametrize(
    ("low", "high", "simplest"),
    [
        ("0.333", "0.334", "1/3"),
        ("-2.6", "-2.4", "-5/2"),
        ("-1", "7", "0"),
        ("3", "3", "3"),
        ("1.1", "2", "2"),
    ],
)
def test_the_simplest_fraction_in_a_range(low, high, simplest):
    assert simplest_between(*fractions(low, high)) == Fraction(simplest)


def test_rational_roots_are_exact_and_a_repeated_one_comes_once():
    third, close = fractions(-1, 3), fractions(-333_333_334, 10**9)
    polynomial = multiplied(third, third, close, fractions(-1, 0, 2), fractions(-1, 1), fractions(0, 1))
    first, second, last = real_roots(polynomial, *fractions(0, 1))
    assert (first, second) == ((Fraction(1, 3), True), (Fraction(333_333_334, 10**9), True))
    assert not last.exact and abs(last.value**2 - Fraction(1, 2)) < 1e-19


@pytest.mark.parametrize("seed", range(10))
def test_numpy_finds_the_same_roots_of_an_interpolated_polynomial(seed):
    rng = random.Random(seed)
    polynomial = fractions(*(rng.randrange(1, 99) * rng.choice((-1, 1)) for _ in range(6)))
    values = [value_at(polynomial, Fraction(x, 2)) for x in range(-3, 9)]
    assert interpolated(*fractions("-3/2", "1/2"), values) == polynomial
    theirs = sorted(root.real for root in np.roots([float(c) for c in polynomial[::-1]]) if not root.imag)
    assert [float(root.value) for root in real_roots(polynomial, *fractions(-200, 200))] == pytest.approx(
        theirs
    )


@pytest.mark.parametrize("seed", range(6))
def test_floating_point_and_exact_pivoting_reach_the_same_optimum(seed, monkeypatch):
    rng = random.Random(seed)
    rows = [Constraint({**{j: -rng.randrange(10**9) for j in range(8)}, 8: 1}, 0) for _ in range(8)]
    program = [0] * 8 + [1], [*rows, Constraint(dict.fromkeys(range(8), 1), 1, equal=True)], NEVER, [8]
    with monkeypatch.context() as patch:
        patch.setattr(linear_program, "MAX_UNKNOWNS_PIVOTED", 0)
        through_floats = maximize(*program)
    monkeypatch.setattr(linear_program, "_through_floats", lambda *_: None)
    assert maximize(*program) == through_floats and through_floats.point[8] == through_floats.prices[8]


def test_a_difference_too_fine_for_floating_point_still_decides():
    huge = 10**30
    for gains, best in (([huge, huge + 1], [0, 1]), ([huge + 1, huge], [1, 0])):
        assert maximize(gains, [Constraint({0: 1, 1: 1}, 1)], NEVER).point == best
