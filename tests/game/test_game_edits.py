from fractions import Fraction as F

import pytest

from ludolog.errors import InputError
from ludolog.game import Chance, Decision, Game, Outcome, as_matrix, edits
from ludolog.game.edits import information_set, moves_of, same_game, sees
from tests.helpers import matrix

GAME = matrix([[(1, 2), (3, 4)], [(5, 6), (7, 8)]], (("up", "down"), ("left", "right"))).to_game()


def paying(*numbers):
    return Outcome(tuple(map(F, numbers)))


REPLY = Decision(1, ("fight", "share"), (paying(-1, -1), paying(1, 1)))
ENTRY = Game(("Ann", "Bo"), Decision(0, ("out", "enter"), (paying(0, 2), REPLY)))


def paid(game):
    return {" ".join(move.action for move in game.moves(at)): payoffs for at, payoffs in game.outcomes()}


def test_actions_of_a_matrix():
    game = edits.add_action(GAME, [()], "stay")
    game = edits.move_action(game, [(1,)], "right", 0)
    game = edits.rename_action(edits.remove_action(game, [()], "up"), [(0,)], "left", "back")
    wanted = matrix([[(7, 8), (5, 6)], [(0, 0), (0, 0)]], (("down", "stay"), ("right", "back")))
    assert as_matrix(game) == wanted


def test_a_matrix_with_one_row_is_still_a_matrix_with_two():
    assert as_matrix(edits.add_action(edits.remove_action(GAME, [()], "up"), [()], "up"))


def test_a_new_branch_is_seen_if_the_others_are():
    game = edits.add_action(edits.in_turn(GAME), [()], "stay")
    assert information_set(game, (2,)) == [(2,)]
    assert paid(edits.add_action(ENTRY, [()], "wait"))["wait"] == (0, 0)


def test_players_come_go_and_change_places():
    three = edits.add_player(GAME, "Cy", ["in", "out"])
    assert as_matrix(three).payoffs[1, 0, 1] == (5, 6, 0)
    assert same_game(edits.remove_player(three, 2), GAME)
    assert paid(edits.remove_player(GAME, 0, "down")) == {"left": (6,), "right": (8,)}
    turned = as_matrix(edits.move_player(GAME, 1, 0))
    assert (turned.players, turned.payoffs[0, 1]) == (("Bo", "Ann"), (6, 5))


def test_timing_keeps_what_each_pair_of_actions_pays():
    second_first = edits.move_first(GAME, 1)
    assert paid(second_first)["right up"] == (3, 4) and sees(second_first, 0, 1)
    assert same_game(edits.at_same_time(second_first), GAME)
    assert same_game(edits.move_last(GAME, 0), second_first)
    assert same_game(edits.in_turn(GAME), edits.move_first(GAME, 0))
    assert as_matrix(edits.at_same_time(ENTRY)).payoffs[0, 0] == (0, 2)
    assert paid(edits.move_first(ENTRY, 1))["share enter"] == (1, 1)


def test_one_mover_is_hidden_and_the_other_stays_seen():
    game = edits.insert_move(edits.in_turn(GAME), [()], None, ["sun", "rain"], [F(9, 10), F(1, 10)])
    hidden = edits.set_sight(game, 1, None, False)
    assert information_set(hidden, (0, 1)) == [(0, 1), (1, 1)]
    assert [sees(hidden, 0, None), sees(hidden, 1, None), sees(hidden, 1, 0)] == [True, False, True]
    assert sees(hidden, 0, 1) is None
    assert same_game(edits.set_sight(hidden, 1, None, True), game)
    assert same_game(edits.join(edits.join(game, [(0, 0), (1, 0)]), [(0, 1), (1, 1)]), hidden)
    assert same_game(edits.split(hidden, [(0, 0), (1, 1)]), game)


def test_a_copy_has_information_sets_of_its_own():
    game = edits.insert_move(GAME, [()], None, ["sun", "rain"])
    assert information_set(game, (1, 0)) == [(1, 0), (1, 1)]
    assert same_game(edits.copy_subtree(edits.end_at(game, (1,)), (0,), (1,)), game)
    assert same_game(edits.delete_move(game, (), 1), GAME)


def test_a_move_passes_to_chance_and_back():
    game = edits.set_probabilities(edits.set_mover(ENTRY, (1,), None), [(1,)], [F(1, 4), F(3, 4)])
    assert isinstance(game.node_at((1,)), Chance)
    assert edits.remove_action(game, [(1,)], "fight").node_at((1,)).probabilities == (1,)
    assert same_game(edits.set_mover(game, (1,), 1), ENTRY)


def test_patterns_of_payoffs():
    assert list(paid(edits.make_symmetric(GAME, 0)).values()) == [(1, 1), (3, 5), (5, 3), (7, 7)]
    assert paid(edits.make_zero_sum(GAME, 1))["down left"] == (5, -5)
    assert paid(edits.negate(GAME, [0]))["down left"] == (-5, 6)
    assert paid(edits.swap_payoffs(GAME, 0, 1))["down left"] == (6, 5)


def test_symmetry_matches_actions_by_name():
    game = matrix([[(0, 9), (3, 9)], [(1, 9), (5, 9)]], (("give", "keep"), ("keep", "give"))).to_game()
    assert paid(edits.make_symmetric(game, 0))["give keep"] == (0, 5)


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda game: edits.add_action(game, [()], "out"), "already an action"),
        (lambda game: edits.rename_player(game, 0, " "), "no name"),
        (lambda game: edits.add_player(game, "nature"), "chance"),
        (lambda game: edits.join(game, [(), (1,)]), "one player"),
        (lambda game: edits.insert_move(game, [()], None, ["a", "b"], [F(1, 2), F(1, 4)]), "add up to 0.75"),
        (lambda game: edits.make_symmetric(game, 0), "moves once"),
        (lambda game: edits.move_first(edits.set_mover(game, (1,), 0), 0), "one move"),
        (lambda game: edits.remove_action(edits.remove_action(game, [()], "out"), [()], "enter"), "only"),
        (lambda game: edits.end_at(game, (0, 3)), "no longer"),
        (lambda game: edits.set_probabilities(game, moves_of(game, 1), [F(1), F(0)]), "chance"),
    ],
)
def test_an_edit_that_makes_no_sense_is_refused(edit, words):
    with pytest.raises(InputError, match=words):
        edit(ENTRY)
