import contextlib
import json
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ludolog.errors import InputError
from ludolog.game import as_matrix
from ludolog.game.nested import game_from_label, label_from_game
from tests.games import matrices, seeded, shape, trees


def test_payoffs_are_indexed_by_each_action_in_turn():
    label = {"players": ["A", "B"], "actions": [["u"], ["l", "r"]], "payoffs": [[[1, 0.1], ["3/2", -4]]]}
    cells = as_matrix(game_from_label(label)).payoffs
    assert cells == {(0, 0): (1, Fraction(1, 10)), (0, 1): (Fraction(3, 2), -4)}


@seeded(40)
@given(trees() | matrices().map(lambda matrix: matrix.to_game()))
def test_a_game_survives_its_label(game):
    again = game_from_label(json.loads(json.dumps(label_from_game(game))))
    assert as_matrix(again) == as_matrix(game)
    assert as_matrix(game) or shape(again) == shape(game)


def test_endless_nesting_is_refused():
    tree = [0]
    for _ in range(5_000):
        tree = {"player": 0, "moves": {"on": tree}}
    with pytest.raises(InputError, match="deeper than the limit"):
        game_from_label({"players": ["A"], "tree": tree})


keys = st.sampled_from(["player", "moves", "probabilities", "information_set", "a"])
values = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 2) | st.floats() | st.text(max_size=2),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=8,
)


@seeded(100)
@given(st.dictionaries(st.sampled_from(["players", "actions", "payoffs", "tree"]), values))
def test_any_label_gives_a_game_or_our_own_error(label):
    with contextlib.suppress(InputError):
        assert game_from_label({"players": ["A"], **label}).outcome_count >= 1
