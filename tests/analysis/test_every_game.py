"""Each way of finding an equilibrium, judged by a plain count of regret and by Gambit."""

from dataclasses import replace
from fractions import Fraction
from itertools import count, islice

import pytest

from ludolog.analysis import iterated_dominance, pure_nash, regret, solve
from ludolog.analysis.methods import lemke
from ludolog.analysis.nash import equilibrium_of, one_equilibrium
from ludolog.analysis.sequence_form import sequence_form
from ludolog.analysis.unfolding import unfold
from ludolog.game import Game
from ludolog.tasks import NEVER
from tests.analysis.games import (
    case,
    end,
    gambit_mixes,
    in_gambit,
    mixes,
    move,
    pygambit,
    random_matrix,
    random_tree,
    rule_matrix,
    tree_regret,
)
from tests.helpers import matrix


def one(game):
    tree = unfold(game.players, game.root, NEVER)
    form = sequence_form(tree, tree.leaf_payoffs(), NEVER)
    behaviour = one_equilibrium(form, NEVER)
    return equilibrium_of(tree, behaviour, NEVER, form.regret(behaviour))


def with_no_pure_equilibrium(sizes, values):
    games = (random_matrix(*sizes, seed=seed, values=values) for seed in count())
    return (game for game in games if not pure_nash(game).profiles)


def test_leduc_poker_has_its_known_value(solver):
    (found,) = solve(case(solver, "leduc3.pl")).nash.equilibria
    assert found.exact and float(found.payoffs[0]) == pytest.approx(-0.085606424078)


@pytest.mark.parametrize("seed", range(6))
def test_a_zero_sum_tree_has_the_value_that_gambit_finds(seed):
    def opposed(node):
        if hasattr(node, "payoffs"):
            return end(node.payoffs[0], 7 - node.payoffs[0])
        return replace(node, children=tuple(map(opposed, node.children)))

    game = Game(("A", "B"), opposed(random_tree(seed, players=2).root))
    found = one(game)
    assert found.exact and tree_regret(game, found) == 0
    assert (
        found.payoffs[0] == pygambit().nash.lp_solve(in_gambit(game), rational=True).equilibrium.payoffs["A"]
    )


@pytest.mark.parametrize("floats", [True, False])
def test_lemkes_algorithm_is_exact_with_or_without_floating_point(floats, monkeypatch):
    monkeypatch.setattr(lemke, "MAX_UNKNOWNS_PIVOTED" if floats else "_TRIES", 0)
    for seed in range(15):
        game = random_tree(seed, players=2, values=4)
        assert tree_regret(game, one(game)) == 0


@pytest.mark.parametrize(("sizes", "values"), [((3, 3, 3), 100), ((3, 3, 3), 4), ((2, 2, 2, 2), 3)])
def test_many_players_always_get_one_and_its_regret_is_true(sizes, values):
    exact = set()
    for game in islice(with_no_pure_equilibrium(sizes, values), 20):
        (found,) = solve(game.to_game()).nash.equilibria
        assert regret(game, mixes(found)) == found.regret < 1e-9
        exact.add(found.exact)
    assert exact == {True, False}


def test_gambit_sees_no_regret_in_a_traced_equilibrium():
    for game in islice(with_no_pure_equilibrium((3, 2, 3), 50), 5):
        shares = [[float(share) for share in mix] for mix in mixes(one(game.to_game()))]
        assert in_gambit(game.to_game()).mixed_strategy_profile(data=shares).max_regret() < 1e-9


def test_a_rational_equilibrium_with_long_numbers_is_exact():
    found = [one(game.to_game()) for game in islice(with_no_pure_equilibrium((3, 3, 2), 10**7), 10)]
    two_mix = [each for each in found if any(1 in mix for mix in mixes(each))]
    assert two_mix and all(each.exact for each in two_mix)


@pytest.mark.parametrize("seed", range(25))
def test_a_tree_for_three_gets_one_of_each_kind(seed):
    game = random_tree(seed, moves=3 + seed % 2, values=4 + 20 * (seed % 3))
    solution, traced = solve(game), one(game)
    assert tree_regret(game, traced) == traced.regret < 1e-9
    for found in (solution.nash.equilibria[-1], solution.subgame_perfect.equilibria[-1]):
        assert tree_regret(game, found) <= found.regret < 1e-9


@pytest.mark.parametrize("seed", range(25))
def test_gambit_finds_no_other_equilibrium_of_three_players_with_two_actions(seed):
    game = random_matrix(2, 2, 2, seed=seed, values=10_000).to_game()
    nash = solve(game).nash

    def seconds(profiles):
        return {tuple(round(float(mix[1]), 4) for mix in profile) for profile in profiles}

    theirs = pygambit().nash.enumpoly_solve(in_gambit(game)).equilibria
    assert nash.complete and seconds(map(mixes, nash.equilibria)) >= seconds(map(gambit_mixes, theirs))
    # Gambit misses a few that mix everything. With no ties, the true number is odd.
    assert len(nash.equilibria) % 2 and all(tree_regret(game, each) < 1e-7 for each in nash.equilibria)


def test_with_ties_such_a_game_is_complete_only_if_tracing_finds_nothing_new():
    completes = []
    for seed in range(60):
        game = random_matrix(2, 2, 2, seed=seed, values=6)
        nash = solve(game.to_game()).nash
        assert nash.equilibria and all(
            regret(game, mixes(each)) == each.regret < 1e-9 for each in nash.equilibria
        )
        if nash.complete and "extreme" not in nash.note:
            traced = [float(mix[1]) for mix in mixes(one(game.to_game()))]
            assert any(
                [float(mix[1]) for mix in mixes(each)] == pytest.approx(traced) for each in nash.equilibria
            )
        completes.append(nash.complete)
    assert set(completes) == {True, False}


@pytest.mark.parametrize("players", [3, 5, 8])
def test_volunteers_each_wait_with_the_textbook_probability(players):
    game = rule_matrix([2] * players, lambda profile, i: 8 if profile[i] == 0 else 10 * (0 in profile))
    nash = solve(game.to_game()).nash
    found = nash.equilibria[-1]
    assert [float(mix[1]) for mix in mixes(found)] == pytest.approx([0.2 ** (1 / (players - 1))] * players)
    assert not found.exact and found.regret < 1e-10 and float(found.payoffs[0]) == pytest.approx(8)
    assert nash.complete == (players == 3) and sum(each.pure for each in nash.equilibria) == players


def test_a_symmetric_game_with_three_actions_gets_its_symmetric_mix_whatever_their_order():
    game = rule_matrix([3] * 3, lambda profile, i: (profile[i] + 1) * (profile.count(profile[i]) == 1))
    cells = {(a, 2 - b, c): paid for (a, b, c), paid in game.payoffs.items()}
    turned = replace(game, actions=(("0", "1", "2"), ("2", "1", "0"), ("0", "1", "2")), payoffs=cells)
    first, second, third = mixes(solve(turned.to_game()).nash.equilibria[-1])
    assert first == second[::-1] == third and all(first) and regret(turned, (first, second, third)) < 1e-10


def test_dominance_and_pure_equilibria_have_no_limit_of_size():
    solution = solve(
        rule_matrix([150, 150], lambda profile, i: 2 * profile[i] - 3 * profile[1 - i]).to_game()
    )
    assert solution.complete and solution.dominance.solution == (149, 149)
    assert [found.payoffs for found in solution.nash.equilibria] == [(-149, -149)]


def test_the_travellers_dilemma_unravels_by_strict_dominance():
    game = rule_matrix([40, 40], lambda p, i: min(p) + 2 * (p[i] < p[1 - i]) - 2 * (p[i] > p[1 - i]))
    solution = solve(game.to_game())
    assert solution.complete and solution.dominance.solution == (0, 0)
    for step in solution.dominance.steps[::7]:
        assert sum(step.by) == 1 and all(better > worse for _, better, worse in step.comparisons(game))


@pytest.mark.parametrize("weak", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_each_removal_is_justified_and_gambit_can_remove_no_more(seed, weak):
    game = random_matrix(5, 4, seed=seed, values=5)
    dominance = iterated_dominance(game, weak=weak)
    for step in dominance.steps:
        gaps = [better - worse for _, better, worse in step.comparisons(game)]
        assert max(gaps) > 0 and (min(gaps) >= 0 if weak else min(gaps) > 0)
    rows, columns = dominance.remaining
    left = in_gambit(
        rule_matrix(
            [len(rows), len(columns)], lambda p, i: game.payoffs[rows[p[0]], columns[p[1]]][i]
        ).to_game()
    )
    assert (
        pygambit().supports.undominated_strategies_solve(left, strict=not weak)
        == left.strategy_support_profile()
    )


def test_a_mix_can_dominate_weakly():
    game = matrix([[(2, 0), (0, 0)], [(0, 0), (2, 0)], [(1, 0), (1, 0)]], ("abc", "xy"))
    assert not iterated_dominance(game, weak=True).steps
    wider = matrix(
        [[(2, 0), (0, 0), (1, 0)], [(0, 0), (2, 0), (1, 0)], [(1, 0), (1, 0), (0, 0)]], ("abc", "xyz")
    )
    (step,) = iterated_dominance(wider, weak=True).steps
    assert (step.action, step.by) == (2, (Fraction(1, 2), Fraction(1, 2), 0))


def test_a_list_is_not_complete_if_mixing_at_a_tie_can_change_an_earlier_move(solver):
    solution = solve(case(solver, "mixtie.efg"))
    assert not solution.complete and not solution.subgame_perfect.complete
    assert "earlier moves" in solution.subgame_perfect.note


@pytest.mark.parametrize(("outside", "complete"), [(-1, True), (2, False), (9, True)])
def test_a_tie_leaves_the_list_complete_if_no_earlier_choice_hangs_on_it(outside, complete):
    game = Game(("A", "B"), move(0, out=end(outside, 0), enter=move(1, x=end(0, 1), y=end(4, 1))))
    assert solve(game).subgame_perfect.complete == complete


def test_a_range_of_equilibria_in_a_subgame_counts_as_a_tie():
    stage = matrix([[(0, 1), (4, 1)], [(-1, 0), (-1, 0)]]).to_game().root
    assert not solve(Game(("A", "B"), move(0, out=end(2, 0), enter=stage))).subgame_perfect.complete


def test_a_tree_too_large_to_trace_gets_an_approximate_equilibrium_with_its_regret(monkeypatch):
    monkeypatch.setattr("ludolog.analysis.nash.MAX_ACTIONS_TRACED", 0)
    monkeypatch.setattr("ludolog.analysis.nash.MAX_STEPS_LEARNED", 10**6)
    for seed in range(5):
        game = random_tree(seed)
        found = one(game)
        assert tree_regret(game, found) == found.regret <= 0.01
