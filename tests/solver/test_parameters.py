from fractions import Fraction

import pytest

from ludolog.errors import InputError
from ludolog.solver.parameters import parameters, with_parameters

PROGRAM = """\ufeffparameter(fine, 2).  % parameter(no, 1).
parameter('Tax rate', -0.25).
parameter(odds, 1/3). parameter(share, 2r3). parameter(mask, 0x1F). parameter(big, 1_000).
parameter(word, high). parameter(X, 1). parameter(ruled, 3) :- true. parameter(sum, 1+2). parameter(a, 1 2).
pays(U) :- parameter(fine, 7), U = 1.
"""


def test_facts_with_a_plain_number_are_listed_with_their_places():
    assert [(p.name, p.value, p.span.of(PROGRAM)) for p in parameters(PROGRAM)] == [
        ("fine", 2, "2"),
        ("Tax rate", Fraction(-1, 4), "-0.25"),
        ("odds", Fraction(1, 3), "1/3"),
        ("share", Fraction(2, 3), "2r3"),
        ("mask", 31, "0x1F"),
        ("big", 1000, "1_000"),
    ]


def test_other_values_change_only_those_numbers():
    changed = with_parameters(PROGRAM, {"fine": "-10/3", "Tax rate": 0.1})
    assert changed == PROGRAM.replace("fine, 2)", "fine, -10r3)").replace("-0.25", "0.1")


def test_an_unknown_name_or_a_bad_value_is_refused():
    with pytest.raises(InputError, match=r"no parameter `fin`\. It has `fine`, `Tax rate`"):
        with_parameters(PROGRAM, {"fin": 1})
    with pytest.raises(InputError, match="not a number"):
        with_parameters(PROGRAM, {"fine": "1). halt("})
