import contextlib
from fractions import Fraction as F
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ludolog.errors import InputError, TooLargeError
from ludolog.game import Decision, Game, Outcome, as_matrix
from ludolog.game.efg import MAX_DEPTH, read_efg, write_efg
from ludolog.game.nfg import read_nfg, write_nfg
from tests.games import damaged, matrices, names, seeded, shape, trees

SAMPLES = Path(__file__).parents[1] / "samples"
EFG = (SAMPLES / "signal.efg").read_text("utf-8")
NFG = (SAMPLES / "prices.nfg").read_text("utf-8")
HEAD = 'EFG 2 R "" { "A" "B" } ""\n'
PIECES = ['"', "{", "}", "\\", " 0 ", " 99999999999999999999 ", "1/0", "1e999", " p ", " c ", "-", "٣"]


def test_outcomes_of_inner_nodes_add_up_and_numbers_stay_exact():
    game, comment = read_efg(EFG)
    assert (game.title, game.players) == ('A toll, then a "signal"', ("Zoë", "Bo"))
    assert comment.startswith("Outcome 1")
    assert game.root.probabilities == (F(1, 4), F(3, 4))
    assert [payoffs for _, payoffs in game.outcomes()] == [
        (2, F(13, 30)),
        (-1, F(1, 10)),
        (-1, F(1, 10)),
        (3, F(1, 3)),
        (F(-5, 2), 100),
        (0, 0),
    ]
    assert game.node_at((0, 0)).information_set == game.node_at((1, 0)).information_set is not None
    assert game.node_at((0,)).information_set is None


def test_both_nfg_forms_list_the_first_player_fastest():
    by_outcome = as_matrix(read_nfg(NFG)[0])
    by_payoff = as_matrix(read_nfg('NFG 1 D "" { "A" "B" } { 3 2 }\n1 2 .5 -1/3 5 6 0 0 5 6 1 2')[0])
    assert by_outcome.payoffs == by_payoff.payoffs
    assert by_outcome.payoffs[1, 0] == (F(1, 2), F(-1, 3))
    assert by_outcome.payoffs[0, 1] == (0, 0)
    assert by_payoff.actions == (("1", "2", "3"), ("1", "2"))


def test_blank_and_repeated_names_are_numbered():
    game, _ = read_efg('EFG 2 R "" { "" "" } p "" 1 1 "" { "a" "a" "" "3" } 0' + ' t "" 0' * 4)
    assert game.players == ("Player 1", "Player 2")
    assert game.root.actions == ("a", "a (2)", "3'", "3")


def test_thirds_that_an_older_gambit_rounded_are_thirds():
    game, _ = read_efg(HEAD + 'c "" 1 "" { "a" 0.333333 "b" 0.333333 "c" 0.333333 } 0' + ' t "" 0' * 3)
    assert game.root.probabilities == (F(1, 3),) * 3


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('p "" 3 1 "" { "a" } 0 t "" 0', "line 2, column 6: There is no player 3"),
        ('p "" 1 1 0 t "" 0', "list its actions"),
        ('p "" 1 1 "" { "a" } 0 p "" 1 1 "" { "b" } 0 t "" 0', "other actions above"),
        ('p "" 1 1 "" { "a" "b" } 0 t "" 0', "cut short"),
        ('p "" 1 1 "" { "a" "b" } 0 t "" 1 "" { 1 2 } t "" 1 "" { 1 3 }', "other payoffs above"),
        ('c "" 1 "" { "a" 0.33 "b" 0.66 } 0', "add up to 1"),
        ('c "" 1 "" { "a" -1 "b" 2 } 0', "negative"),
        ('t "" 1 "" { 1,200 5 }', "3 payoffs, but there are 2 players"),
        ('t "" 1', "give its payoffs"),
        ('t "" 0 "" { 1 2 }', "Outcome 0"),
        ('t "" 0 t "" 0', "end of the file"),
        ("t “” 0", "straight quotes"),
        ('t " 0', "never closed"),
    ],
)
def test_a_bad_tree_is_refused_with_its_cause(body, cause):
    with pytest.raises(InputError, match=cause):
        read_efg(HEAD + body)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{ 2 } 1 2", "each of the 2 players"),
        ("{ 1 0 }", "at least one strategy"),
        ("{ 1 2 } 1 2 3", "cut short"),
        ("{ 1 1 } 1 2 3", "end of the file"),
        ('{ 1 1 } { { "" 1 2 } } 2', "no outcome 2"),
        ("{ 999999999 999999999 }", "limit of 1,000,000 cells"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(body, cause):
    with pytest.raises(InputError, match=cause):
        read_nfg('NFG 1 R "" { "A" "B" } ' + body)


def test_a_deep_tree_needs_no_recursion_and_has_a_limit():
    def chain(depth):
        return HEAD + "".join(f'p "" 1 {n} "" {{ "on" }} 0\n' for n in range(depth)) + 't "" 1 "" { 1 2 }'

    game, _ = read_efg(write_efg(read_efg(chain(MAX_DEPTH))[0]))
    assert list(game.outcomes()) == [((0,) * MAX_DEPTH, (1, 2))]
    with pytest.raises(InputError, match="past the limit"):
        read_efg(chain(MAX_DEPTH + 1))


def test_a_shared_subtree_is_unfolded_unless_that_is_too_large():
    def doubling(levels):
        node = Outcome((F(1),))
        for _ in range(levels):
            node = Decision(0, ("l", "r"), (node, node))
        return Game(("A",), node)

    assert shape(read_efg(write_efg(doubling(3)))[0]) == shape(doubling(3))
    with pytest.raises(TooLargeError, match="limited to"):
        write_efg(doubling(60))


@seeded(60)
@given(trees(), names)
def test_a_tree_survives_efg(game, comment):
    again, comment_again = read_efg(write_efg(game, comment))
    assert (shape(again), comment_again) == (shape(game), comment)


@seeded(40)
@given(matrices(), names)
def test_a_matrix_survives_both_nfg_forms(matrix, title):
    again, _ = read_nfg(write_nfg(matrix, title))
    assert (as_matrix(again), again.title) == (matrix, title)
    assert as_matrix(read_nfg(write_nfg(matrix, form="payoffs"))[0]).payoffs == matrix.payoffs


@seeded(300)
@given(damaged(EFG, PIECES) | damaged(NFG, PIECES) | st.text())
def test_any_text_gives_a_game_or_our_own_error(text):
    for read in (read_efg, read_nfg):
        with contextlib.suppress(InputError):
            game, _ = read(text)
            assert all(len(payoffs) == len(game.players) for _, payoffs in game.outcomes())
