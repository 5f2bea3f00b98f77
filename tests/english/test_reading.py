from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ludolog.english import amounts, related, sentences, tables


def payoffs(text):
    return [amount.payoff for amount in amounts(text) if not amount.incidental]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann earns $1,200 and Bo loses 3.5.", [1200, Fraction(-7, 2)]),
        ("They get (3,4) or (−1, –2).", [3, 4, -1, -2]),
        ("Ann gets twenty-five, Bo minus three, Cy nothing.", [25, -3, 0]),
        ("She gains nothing (0 points).", [0]),
        ("It costs Ann 20 and Bo 26.", [-20, -26]),
        ("Ann loses the sale, ending with 3.", [3]),
        ("Each gets 5 years in prison.", [-5]),
        ("He receives a 4 point penalty.", [-4]),
        ("After the wait, she gains 2 minutes.", [2]),
        ("Ann pays 3, but sharing pays Bo 4.", [-3, 4]),
        ("Both want to minimise their time. The lane takes 12.", [-12]),
        ("Question 2. Since 1998, on 4 March at 7:30, two firms play a zero-sum game.", []),
        ("Each gets 1/3.", [Fraction(1, 3)]),
    ],
)
def test_numbers_take_their_sign_from_the_wording(text, expected):
    assert payoffs(text) == expected


def test_a_scale_is_kept_apart_from_the_value():
    (amount,) = amounts("It makes £4.5\u00a0million.")
    assert (amount.value, amount.scale, amount.unit) == (Fraction(9, 2), 10**6, "£")


def test_wrapped_lines_join_and_list_items_do_not():
    text = "Dr. Ames and her rival each choose between\nBath and York. Then:\n- both go: 3 each\n- neither: 0"
    assert [" ".join(span.of(text).split()) for span in sentences(text)] == [
        "Dr. Ames and her rival each choose between Bath and York.",
        "Then:",
        "both go: 3 each",
        "neither: 0",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "| | l | r |\n|---|---|---|\n| u | 1, 2 | 3, 4 |\n| d | 5, 6 | 7, 8 |",
        "\tl\tr\nu\t1, 2\t3, 4\nd\t5, 6\t7, 8",
        "     l      r\nu    1, 2   3, 4\nd    5, 6   7, 8",
    ],
)
def test_tables_in_three_styles(text):
    (table,) = tables(text)
    assert [cell.of(text) for cell in table.header] == ["", "l", "r"]
    assert [cell.of(text) for cell in table.rows[1]] == ["d", "5, 6", "7, 8"]


def test_words_are_related_by_root_and_not_by_a_shared_start():
    assert all(
        related(*pair) for pair in [("confess", "confessor"), ("defend", "defensive"), ("held", "holding")]
    )
    assert not any(
        related(*pair) for pair in [("sign", "significant"), ("compete", "company"), ("pass", "passive")]
    )


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*"0123456789,./-$()|\n\t ²٣", " one ", " hundred ", " loses ", "é"])).map(
        "".join
    )
)
def test_any_text_gives_spans_inside_it(text):
    spans = [*sentences(text), *(a.span for a in amounts(text)), *(table.span for table in tables(text))]
    assert all(0 <= span.start <= span.end <= len(text) for span in spans)
