"""Tables, whose numbers code reads while a scripted model says whose they are."""

import pytest

from ludolog.formalize import formalize
from tests.guided.scripted import PLAYERS, TABLE, cells, local, without_rules


@pytest.mark.parametrize(
    ("likes", "expected"),
    [
        ({}, [[[4, 3], [1, 0]], [[2, 6], [5, 7]]]),
        ({"written first": "Bo"}, [[[3, 4], [0, 1]], [[6, 2], [7, 5]]]),
    ],
)
def test_a_table_is_never_copied_by_the_model(solver, monkeypatch, likes, expected):
    model = local(['["Ann", "Bo"]'], likes)
    without_rules(monkeypatch)
    assert (
        cells(formalize(f"Ann has the rows, and Bo the columns.\n\n{TABLE}", model, solver, attempts=1))
        == expected
    )


def test_a_table_of_single_numbers_is_zero_sum(solver):
    story = "Bo pays Ann this much.\n\n| | left | right |\n|---|---|---|\n| up | 4 | -1 |\n| down | 2 | 5 |"
    result = formalize(story, local(['["Ann", "Bo"]']), solver, attempts=1)
    assert cells(result) == [[[4, -4], [-1, 1]], [[2, -2], [5, -5]]]


def test_the_model_says_in_a_script_who_sees_which_table_applies(solver):
    other = TABLE.replace("4, 3", "9, 8")
    story = f"Ann picks the row and Bo the column. Dry, with probability 1/2:\n\n{TABLE}\n\nWet:\n\n{other}"
    game = formalize(story, local([PLAYERS], {"seen_by=[": '"Bo"])\n'}), solver, attempts=1).game
    views = {(node.player, node.information_set) for _, node in game.walk() if hasattr(node, "player")}
    assert sorted(player for player, _ in views) == [0, 1, 1]
