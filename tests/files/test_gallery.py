from fractions import Fraction

import pytest

from ludolog.analysis import solve
from ludolog.errors import InputError
from ludolog.files import WORKFLOW_GAMES, blank_matrix, blank_tree, list_examples, load_example
from ludolog.game import as_matrix
from ludolog.game.nested import game_from_label
from ludolog.storycheck import check_story
from tests.helpers import needs_shared, shared_rows

# The number of outcomes, and what each subgame-perfect equilibrium pays.
EXPECTED = {
    "prisoner_dilemma": (4, ["1 1"]),
    "prison_years": (4, ["-5 -5"]),
    "stag_hunt": (4, ["3 3", "1 1"]),
    "stag_hunt_boat": (4, ["3 3", "1 1", "3/2 3/2"]),
    "battle_of_sexes": (4, ["2 1", "1 2", "2/3 2/3"]),
    "battle_of_standards": (4, ["3 2", "2 3", "6/5 6/5"]),
    "hawk_dove": (4, ["1 -1", "-1 1", "-1/10 -1/10"]),
    "matching_pennies": (4, ["0 0"]),
    "wait_go_game": (4, ["0 2", "2 0", "0 0"]),
    "rock_paper_scissors": (9, ["0 0"]),
    "duopolistic_competition": (36, ["6 6"]),
    "volunteers_dilemma": (8, ["3 4 4", "4 3 4", "4 4 3"]),
    "sequential_dilemma": (4, ["1 1"]),
    "monopoly_game": (3, ["2 1"]),
    "escalation_game": (4, ["0 0"]),
    "hot_cold_game": (4, ["2 3"]),
    "draco": (6, ["5 5"]),
    "trigame": (8, ["4 10"]),
    "kuhn_poker": (30, ["-1/18 1/18"]),
    "tic_tac_toe": (255_168, ["0 0"]),
    "job_market": (8, ["16/5 1", "2 3/5"]),
    "public_goods": (81, ["10 10 10 10"]),
    "sealed_bid_auction": (36, ["2 0"]),
    "inspection_game": (4, ["-2 7/4"]),
}


@pytest.mark.parametrize("name", [example.name for example in list_examples()])
def test_each_example_plays_out_cleanly_and_agrees_with_its_story(solver, name):
    example, (outcomes, equilibria) = load_example(name), EXPECTED[name]
    check = solver.check(example.program)
    assert check.diagnostics == ()
    assert check.game.outcome_count == outcomes
    found = {equilibrium.payoffs for equilibrium in solve(check.game).subgame_perfect.equilibria}
    assert found >= {tuple(map(Fraction, payoffs.split())) for payoffs in equilibria}
    assert [finding.message for finding in check_story(example.story, check.game).findings] == []


@needs_shared
def test_the_ten_have_the_published_payoffs(solver):
    rows = shared_rows("games/workflow-games.jsonl")
    assert tuple(row["id"] for row in rows) == WORKFLOW_GAMES
    for row in rows:
        game = solver.check(load_example(row["id"]).program).game
        actions = as_matrix(game) and as_matrix(game).actions
        published = game_from_label({"players": game.players, "actions": actions, **row})
        assert list(game.outcomes()) == list(published.outcomes())


def test_an_unknown_example_lists_the_real_ones():
    with pytest.raises(InputError, match="kuhn_poker"):
        load_example("../index")


@pytest.mark.parametrize(
    ("blank", "arguments", "outcomes", "simultaneous"),
    [(blank_matrix, (), 4, True), (blank_matrix, ([2, 3, 2],), 12, True), (blank_tree, (2, 3, 2), 8, False)],
)
def test_a_blank_game_is_playable_and_every_payoff_can_be_edited(
    solver, blank, arguments, outcomes, simultaneous
):
    check = solver.check(blank(*arguments).program)
    assert (check.game.outcome_count, as_matrix(check.game) is not None) == (outcomes, simultaneous)
    for history, payoffs in check.game.outcomes():
        assert not any(payoffs)
        assert [check.uses(source) for source in check.sources(history)] == [1] * len(payoffs)


def test_a_blank_game_has_a_size_limit():
    with pytest.raises(InputError, match="at most 1,000"):
        blank_tree(2, 20, 2)
