from fractions import Fraction
from itertools import product

import pytest
from hypothesis import assume, given

from ludolog.analysis import read_back, solve, strategic_form, subgame_perfect
from ludolog.analysis.nash import equilibrium_of, one_equilibrium
from ludolog.analysis.report import sections
from ludolog.analysis.sequence_form import sequence_form
from ludolog.analysis.unfolding import subgame_roots, unfold
from ludolog.errors import TooLargeError
from ludolog.files.opening import read_gambit
from ludolog.game import Chance, Decision, Game, Outcome
from ludolog.tasks import NEVER
from tests.analysis.games import end, entry_game, few, kuhn_poker, move, tic_tac_toe, tree_regret, trees
from tests.helpers import SHARED, matrix, needs_shared


def payoffs(found):
    return sorted(equilibrium.payoffs for equilibrium in found.equilibria)


def test_the_entry_game_has_one_perfect_equilibrium_and_an_empty_threat():
    solution = solve(entry_game())
    assert solution.complete and payoffs(solution.subgame_perfect) == [(1, 1)]
    assert set(payoffs(solution.nash)) == {(0, 2), (1, 1)}
    assert [(s.history, s.chosen) for s in solution.subgame_perfect.steps] == [((1,), 1), ((), 1)]
    assert [entry.text for entry in sections(solution)[1].entries] == [
        "Incumbent's threat to choose fight if Entrant enters is not credible: "
        "it would pay -1, and share pays 1."
    ]


def test_a_tie_gives_two_perfect_equilibria_and_makes_the_threat_credible():
    solution = solve(entry_game(fight=1))
    assert payoffs(solution.subgame_perfect) == [(0, 2), (1, 1)] and not solution.threats


def test_a_simultaneous_subgame_is_played_in_each_of_its_equilibria():
    battle = matrix([[(3, 1), (0, 0)], [(0, 0), (1, 3)]]).to_game().root
    found = subgame_perfect(Game(("Ann", "Bo"), move(0, read=end(2, 2), go_out=battle)))
    assert found.complete and payoffs(found) == [(2, 2), (2, 2), (3, 1)]


def test_kuhn_poker_is_worth_minus_an_eighteenth():
    game = kuhn_poker()
    solution = solve(game)
    assert not solution.complete
    for found in (solution.nash, solution.subgame_perfect):
        assert payoffs(found) == [(Fraction(-1, 18), Fraction(1, 18))]
        assert tree_regret(game, found.equilibria[0]) == 0


def test_tic_tac_toe_is_solved_on_its_shared_nodes():
    game = tic_tac_toe()
    solution = solve(game)
    assert game.outcome_count == 255_168 and not solution.complete
    assert payoffs(solution.subgame_perfect) == payoffs(solution.nash) == [(0, 0)]
    ((play, probability),) = solution.subgame_perfect.equilibria[0].plays
    assert (len(play), probability) == (9, 1)
    assert all(section.note for section in sections(solution))
    with pytest.raises(TooLargeError):
        strategic_form(game)


def test_a_tree_deeper_than_the_stack_is_solved():
    node = end(0, 0)
    for turn in range(1200):
        node = move(turn % 2, stop=end(*((1, -1) if turn % 2 == 0 else (-1, 1))), go=node)
    assert payoffs(subgame_perfect(Game(("Ann", "Bo"), node))) == [(-1, 1)]


def test_imperfect_recall_is_said_and_not_solved():
    driver = Game(("driver",), move(0, "exit", leave=end(0), go=move(0, "exit", leave=end(4), go=end(1))))
    solution = solve(driver)
    assert not solution.complete and not solution.nash.equilibria and not solution.subgame_perfect.equilibria
    assert "imperfect recall" in solution.nash.note and solution.dominance is None


@pytest.mark.parametrize(
    ("view", "said"),
    [("1", "If chance picks red or black and Fred raises,"), ("seen(blue,[raise])", "then seeing blue,")],
)
def test_a_choice_in_the_dark_is_told_by_what_its_player_knows(view, said):
    def hand(won):
        return move(0, **{"raise": move(1, view, meet=end(won, -won), fold=end(1, -1))})

    game = Game(("Fred", "Al"), Chance(("red", "black"), (Fraction(1, 2),) * 2, (hand(2), hand(-2))))
    assert any(said in detail for detail in sections(solve(game))[0].entries[0].details)


def test_a_game_with_no_move_has_its_one_outcome():
    solution = solve(Game(("Ann", "Bo"), end(1, 2)))
    assert solution.complete and payoffs(solution.nash) == [(1, 2)] and sections(solution)


@few
@given(trees())
def test_no_one_gains_by_leaving_an_equilibrium_in_any_subgame(game):
    assume(game.outcome_count <= 10)
    solution, roots = solve(game), subgame_roots(game, NEVER)
    assert solution.nash.equilibria and solution.subgame_perfect.equilibria and sections(solution)
    assert all(tree_regret(game, found) == 0 for found in solution.nash.equilibria[-2:])
    starts = [history for history, node in game.walk() if node in roots]
    assert all(
        tree_regret(game, e, start) == 0 for e in solution.subgame_perfect.equilibria[-2:] for start in starts
    )


@few
@given(trees())
def test_the_sequence_form_gives_an_equilibrium(game):
    assume(game.outcome_count <= 12)
    tree = unfold(game.players, game.root, NEVER)
    behaviour = one_equilibrium(sequence_form(tree, tree.leaf_payoffs(), NEVER), NEVER)
    assert tree_regret(game, equilibrium_of(tree, behaviour, NEVER)) == 0


@few
@given(trees(hidden=False))
def test_backward_induction_finds_what_trying_every_plan_finds(game):
    places = {history: node for history, node in game.walk() if isinstance(node, Decision)}

    def value(plan, history):
        node = game.node_at(history)
        return node.payoffs if isinstance(node, Outcome) else value(plan, (*history, plan[history]))

    plans = [dict(zip(places, actions, strict=True)) for actions in product((0, 1), repeat=len(places))]
    perfect = [
        plan
        for plan in plans
        if all(
            value(plan, h)[n.player] >= value(plan, (*h, 1 - plan[h]))[n.player] for h, n in places.items()
        )
    ]
    found = [{c.history: c.action for c in e.choices} for e in subgame_perfect(game).equilibria]
    assert len(found) == len(perfect) and all(plan in found for plan in perfect)


@needs_shared
def test_gambits_catalog_is_solved_with_no_regret():
    for path in sorted((SHARED / "games/gambit").glob("*.efg")):
        game = read_gambit(path, path.read_text("utf-8"))[0]
        solution = solve(game)
        assert solution.nash.equilibria or not solution.complete
        found = (*solution.nash.equilibria[-2:], *solution.subgame_perfect.equilibria[-2:])
        assert all(tree_regret(game, equilibrium) == 0 for equilibrium in found), path.name


def test_the_read_back_uses_verbs_only_where_the_actions_are_verbs():
    game = matrix([[(0, 0), (1, -1)], [(-1, 1), (0, 0)]], (("hold", "yield"),) * 2).to_game()
    assert "If Ann holds and Bo yields, Ann gets 1 and Bo gets -1." in [line.text for line in read_back(game)]
    game = Game(("you", "firm_b"), move(0, opera=move(1, stay_out=end("1/2", 3))))
    assert (
        read_back(game)[-1].text == "If you choose opera and Firm B stays out, you get 0.5 and Firm B gets 3."
    )
    assert read_back(kuhn_poker(), 2)[-1].text == "The game has 28 more outcomes."
