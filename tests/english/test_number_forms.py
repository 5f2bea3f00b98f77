from fractions import Fraction
from pathlib import Path

import pytest

from ludolog.english import amounts, number_doubts

CASES = Path(__file__).parent / "numbers"


def values(story):
    return [amount.payoff * amount.scale for amount in amounts(story) if not amount.incidental]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("cents.txt", "3 1/2 5 0"),
        ("dot.txt", "1/2 1/4 3/4 0"),
        ("frac.txt", "3 1 5 1/2"),
        ("mixed.txt", "7/2 3/2 5 0"),
        ("paren.txt", "3 -1 5 -2"),
        ("texminus.txt", "3 -1 5 -2"),
        ("sci.txt", "3000 1000 5000 0"),
        ("story.tex", "3 -1 5 1/2"),
    ],
)
def test_whole_stories(name, expected):
    story = (CASES / name).read_text()
    assert values(story) == [*map(Fraction, expected.split())]
    assert number_doubts(story) == []


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        *[
            (form, "7/2")
            for form in ("3½", "3 ½", "3-1/2", "7/2", r"$\frac72$", "three and a half", "３.５", "€3,50")
        ],
        *[(form, "-1/2") for form in ("-.5", "−½", r"$-\tfrac{1}{2}$", "$-.50", "($0.50)", "– 0.5", "-5e-1")],
        *[
            (form, "2500")
            for form in ("2.5e3", "2.5 × 10³", r"$2{,}500$", r"2\,500", "2'500", "2.5k", "$2 500")
        ],
        ("two thousand five hundred", "2500"),
        ("half a million", "500000"),
        ("two-thirds", "2/3"),
        ("3 1/3", "10/3"),
        ("1/100", "1/100"),
        ("1.000.000", "1000000"),
        ("1,00,000", "100000"),
        ("a hundred", "100"),
        ("(100,200)", "100 200"),
    ],
)
def test_one_number_however_it_is_written(written, expected):
    assert values(f"If both wait, Ann earns {written} in all.") == [*map(Fraction, expected.split())]


def test_an_amount_points_at_what_was_written():
    story = "**Ann** waits.<!-- 9 --> She earns 3 1/2 coins."
    (amount,) = amounts(story)
    assert amount.span.of(story) == "3 1/2"


@pytest.mark.parametrize(
    ("story", "place", "cause"),
    [
        ((CASES / "dots.txt").read_text(), "3.000", "separate thousands"),
        ("Each earns 2,5 points.", "2,5", "decimal point"),
        ("Ann earns 3 500 if she waits.", "3 500", "separate thousands"),
        ("Ann earns (3) if she waits.", "(3)", "loss"),
        ("Ann earns 3-5 points.", "3-5", "range"),
        ("| | L | R |\n| U | 1/2 | 1/3 |\n| D | 2/3 | 1/4 |", "1/2", "fraction"),
    ],
)
def test_a_number_with_two_readings_is_a_doubt(story, place, cause):
    (doubt,) = number_doubts(story)
    assert doubt.span.of(story) == place
    assert cause in doubt.message


def test_plain_numbers_raise_no_doubt():
    assert (
        number_doubts("In Table 2.1.100, Ann gets 0.125, 1.375 or $1,200, and they get (3,5) points.") == []
    )
