"""Beliefs, maximin, correlated equilibria and grim trigger, each against a plain or an outside judge."""

import random
from fractions import Fraction
from itertools import permutations, product

import numpy as np
import pytest

from ludolog.analysis import solve, strategic_form
from ludolog.analysis.plots import best_response_plot
from ludolog.analysis.syllabus import work_out
from ludolog.analysis.syllabus.report import syllabus_sections
from ludolog.game import Chance, Decision, Game, Outcome, with_action
from tests.analysis.games import (
    case,
    end,
    in_gambit,
    kuhn_poker,
    move,
    pygambit,
    random_matrix,
    random_tree,
    rule_matrix,
    tic_tac_toe,
    tree_regret,
)
from tests.helpers import matrix

CHICKEN = matrix([[(6, 6), (2, 7)], [(7, 2), (0, 0)]], (("swerve", "drive"),) * 2).to_game()
DILEMMA = matrix([[(3, 3), (0, 5)], [(4, 0), (1, 1)]]).to_game()


def worked(game):
    return work_out(solve(game), repeated=True)


def text(game):
    return "\n".join(
        line for each in syllabus_sections(worked(game)) for line in (each.heading, *each.lines())
    )


def signalling(pay, signals=2, replies=2, prior=Fraction(1, 3)):
    def sender(kind):
        def reply(signal):
            return move(1, str(signal), **{f"r{r}": end(*pay(kind, signal, r)) for r in range(replies)})

        return move(0, **{f"s{signal}": reply(signal) for signal in range(signals)})

    return Game(("S", "R"), Chance(("high", "low"), (prior, 1 - prior), (sender(0), sender(1))))


def judge(game, found):
    """Asserts that each choice is best on its beliefs, and that Bayes' rule holds wherever it applies."""

    def key(node, history):
        return history if node.information_set is None else (node.player, node.information_set)

    plan = {key(game.node_at(c.history), c.history): c.probabilities for c in found.profile.choices}

    def shares(history):
        node = game.node_at(history)
        return node.probabilities if isinstance(node, Chance) else plan[key(node, history)]

    def value(history, player):
        node = game.node_at(history)
        if isinstance(node, Outcome):
            return node.payoffs[player]
        return sum(p * value((*history, i), player) for i, p in enumerate(shares(history)) if p)

    def steps(history):
        return [shares(history[:depth])[action] for depth, action in enumerate(history)]

    decisions = {history for history, node in game.walk() if isinstance(node, Decision)}
    assert {history for belief in found.beliefs for history in belief.histories} == decisions
    for belief in found.beliefs:
        held = list(zip(belief.histories, belief.probabilities, strict=True))
        mix = shares(held[0][0])
        worths = [sum(p * value((*h, a), belief.player) for h, p in held) for a in range(len(mix))]
        assert max(worths) - sum(p * w for p, w in zip(mix, worths, strict=True)) <= found.profile.regret
        assert sum(belief.probabilities) == 1

        # Two nodes that take the same slips keep their odds, and one that takes a further slip has none.
        def slips(history):
            ways = ((history[:depth], action) for depth, action in enumerate(history))
            return {(key(game.node_at(way), way), action) for way, action in ways if not shares(way)[action]}

        for (first, p), (second, q) in permutations(held, 2):
            if slips(first) == slips(second):
                assert p * np.prod([s for s in steps(second) if s]) == q * np.prod(
                    [s for s in steps(first) if s]
                )
            elif slips(first) < slips(second):
                assert q == 0
    assert tree_regret(game, found.profile) <= found.profile.regret < 1e-4


def test_beer_and_quiche_has_two_pooling_outcomes(solver):
    game = case(solver, "beer-quiche.pl")
    found = worked(game).sequential
    assert found.complete
    assert [(each.kind, float(each.profile.payoffs[0])) for each in found.equilibria] == [
        ("pooling", 2.9),
        ("pooling", 2.1),
    ]
    said = text(game)
    assert (
        "None is separating." in said and "By Bayes' rule the belief is 9/10 that chance picks strong" in said
    )
    assert "any belief from 0 to 1/2 that chance picks strong" in said


@pytest.mark.parametrize("seed", range(30))
def test_a_signalling_game_has_the_pure_outcomes_that_a_search_over_beliefs_finds(seed):
    rng = random.Random(seed)
    cells = {cell: (rng.randrange(1000), rng.randrange(6)) for cell in product(range(2), range(2), range(3))}
    game = signalling(lambda *cell: cells[cell], replies=3)
    found = worked(game).sequential

    def best(signal, belief):
        worths = [belief * cells[0, signal, r][1] + (1 - belief) * cells[1, signal, r][1] for r in range(3)]
        return {r for r in range(3) if worths[r] == max(worths)}

    beliefs = {Fraction(top, bottom) for bottom in range(1, 11) for top in range(bottom + 1)}
    expected = set()
    for sent, replies in product(product(range(2), repeat=2), product(range(3), repeat=2)):
        held = [
            {(0, 0): beliefs, (1, 0): [1], (0, 1): [0], (1, 1): [Fraction(1, 3)]}[sent[0] == s, sent[1] == s]
            for s in (0, 1)
        ]
        if all(any(replies[s] in best(s, b) for b in held[s]) for s in (0, 1)) and all(
            cells[t, s, replies[s]][0] >= cells[t, 1 - s, replies[1 - s]][0] for t, s in enumerate(sent)
        ):
            kind = "pooling" if sent[0] == sent[1] else "separating"
            expected.add((kind, tuple((t, s, replies[s]) for t, s in enumerate(sent))))
    listed = {(each.kind, tuple(history for history, _ in each.profile.plays)) for each in found.equilibria}
    pure = {
        (each.kind, tuple(h for h, _ in each.profile.plays)) for each in found.equilibria if each.profile.pure
    }
    assert found.complete and pure <= expected <= listed
    for each in found.equilibria:
        judge(game, each)


@pytest.mark.parametrize("seed", range(40))
def test_every_tree_gets_a_sequential_equilibrium_with_consistent_beliefs(seed):
    game = random_tree(seed, players=2 + seed % 2, moves=3 + seed % 3 // 2, values=20)
    found = worked(game).sequential.equilibria
    assert found
    for each in found[:3]:
        judge(game, each)


def test_a_threat_that_no_belief_supports_is_not_sequential():
    game = Game(
        ("A", "B"),
        move(
            0,
            out=end(1, 3),
            left=move(1, "in", fight=end(0, 0), give=end(2, 1)),
            right=move(1, "in", fight=end(0, 0), give=end(0, 2)),
        ),
    )
    syllabus = worked(game)
    assert (1, 3) in [each.payoffs for each in syllabus.solution.subgame_perfect.equilibria]
    assert [each.profile.payoffs for each in syllabus.sequential.equilibria] == [(2, 1)]


def test_a_mix_that_play_never_reaches_is_traced():
    def guess(*ends):
        return move(1, "unseen", heads=end(*ends[0]), tails=end(*ends[1]))

    hiding = move(0, "hide", heads=guess((0, 2), (3, 0)), tails=guess((3, 0), (0, 1)))
    game = Game(("A", "B"), move(0, out=end(9, 0), hide=hiding, give_up=guess((-5, 0), (-5, 0))))
    for each in worked(game).sequential.equilibria:
        judge(game, each)
        assert each.profile.exact and each.profile.payoffs == (9, 0)


def test_beliefs_are_shown_only_where_they_matter():
    assert "Sequential" in text(kuhn_poker()) and "signalling" not in text(kuhn_poker())
    staged = Game(("Ann", "Bo"), move(0, stay=end(2, 2), go=CHICKEN.root))
    assert "Sequential" not in text(CHICKEN) + text(staged) and len(worked(staged).sequential.equilibria) == 4


def gambit_value(game, player):
    sizes = [len(names) for names in game.actions]
    opposed = rule_matrix(sizes, lambda p, i: game.payoffs[p][player] * (1 if i == player else -1))
    return (
        pygambit()
        .nash.lp_solve(in_gambit(opposed.to_game()), rational=True)
        .equilibrium.payoffs["AB"[player]]
    )


@pytest.mark.parametrize("seed", range(8))
def test_maximin_is_the_value_that_gambit_finds(seed):
    game = random_matrix(4, 3, seed=seed)
    for player, found in enumerate(worked(game.to_game()).maximin):
        assert found.value == gambit_value(game, player)
        against = [with_action((other, other), player, 0) for other in range(len(game.actions[1 - player]))]
        secured = (
            sum(p * game.payoffs[with_action(c, player, a)][player] for a, p in enumerate(found.mix))
            for c in against
        )
        assert min(secured) == found.value


def test_maximin_of_a_tree_is_the_same_with_no_matrix(monkeypatch):
    games = [random_tree(seed, players=2, moves=3) for seed in range(5)]
    expected = [[gambit_value(strategic_form(game).matrix, player) for player in (0, 1)] for game in games]
    monkeypatch.setattr("ludolog.analysis.solution.form_if_small", lambda *_: None)
    assert [[found.value for found in worked(game).maximin] for game in games] == expected
    assert [found.value for found in worked(tic_tac_toe()).maximin] == [0, 0]


def test_a_traffic_light_beats_every_nash_equilibrium_of_chicken():
    found = worked(CHICKEN).correlated
    assert found.best_total == Fraction(21, 2)
    assert dict(found.lottery) == {(0, 0): Fraction(1, 2), (0, 1): Fraction(1, 4), (1, 0): Fraction(1, 4)}
    assert set(found.region) == {(2, 7), (7, 2), (Fraction(21, 4),) * 2, (Fraction(18, 5),) * 2}
    assert "Told swerve, Ann expects 14/3 from it and 14/3 from drive." in text(CHICKEN)


@pytest.mark.parametrize(("sizes", "seed"), list(product([(3, 3), (2, 2, 3)], range(5))))
def test_an_interior_point_method_agrees_on_correlated_equilibria(sizes, seed):
    linprog = pytest.importorskip("scipy.optimize").linprog
    game = random_matrix(*sizes, seed=seed)
    cells, found = list(game.profiles()), worked(game.to_game()).correlated
    gains = [
        [float(game.payoff(i, with_action(c, i, b)) - game.payoff(i, c)) * (c[i] == a) for c in cells]
        for i, size in enumerate(sizes)
        for a, b in permutations(range(size), 2)
    ]

    def most(weights):
        costs = [-float(np.dot(weights, game.payoffs[cell])) for cell in cells]
        return -linprog(costs, gains, [0] * len(gains), [[1] * len(cells)], [1], method="highs-ipm").fun

    assert float(found.best_total) == pytest.approx(most([1] * len(sizes)))
    assert all(
        np.dot(row, [float(dict(found.lottery).get(cell, 0)) for cell in cells]) < 1e-9 for row in gains
    )
    for weights in [(1, 3), (-2, 1), (-1, -1), (5, -2)] if len(sizes) == 2 else []:
        assert float(max(np.dot(weights, corner) for corner in found.region)) == pytest.approx(most(weights))


def test_grim_trigger_needs_the_patience_of_the_more_tempted_player():
    found = worked(DILEMMA).repetition
    assert [(each.history, each.least_discount) for each in found.sustained] == [
        ((0, 0), Fraction(1, 2)),
        ((1, 1), 0),
    ]
    assert "(4 − 3) / (4 − 1) = 1/3" in text(DILEMMA)


@pytest.mark.parametrize("seed", range(10))
def test_at_the_least_discount_straying_stops_paying(seed):
    game = random_matrix(3, 3, seed=seed)
    syllabus = worked(game.to_game())
    worst = [min(each.payoffs[i] for each in syllabus.solution.nash.equilibria) for i in (0, 1)]
    least = {each.history: each.least_discount for each in syllabus.repetition.sustained}

    def lasts(cell, discount):
        return all(
            game.payoff(i, cell) / (1 - discount)
            >= game.payoff(i, with_action(cell, i, a)) + discount * worst[i] / (1 - discount)
            for i, a in product((0, 1), range(3))
        )

    for cell in game.profiles():
        assert lasts(cell, 1 - Fraction(1, 10**9)) == (cell in least)
    for cell, discount in least.items():
        assert lasts(cell, discount) and not (discount and lasts(cell, discount - Fraction(1, 10**9)))


def test_trust_can_be_repeated_and_poker_cannot():
    trust = Game(("Ann", "Bo"), move(0, keep=end(1, 1), lend=move(1, repay=end(2, 3), steal=end(0, 4))))
    assert {e.history: e.least_discount for e in worked(trust).repetition.sustained} == {
        (1, 0): Fraction(1, 3),
        (0,): 0,
    }
    staged = Game(("Ann", "Bo"), move(0, stay=end(2, 2), go=DILEMMA.root))
    assert {e.history: e.least_discount for e in worked(staged).repetition.sustained} == {
        (1, 0, 0): Fraction(2, 3),
        (0,): 0,
    }
    poker = worked(kuhn_poker()).repetition
    assert not poker.complete and "without chance" in poker.note


def test_best_responses_cross_at_the_equilibria():
    first, second, rings = best_response_plot(
        solve(matrix([[(2, 1), (0, 0)], [(0, 0), (1, 2)]]).to_game())
    ).series
    assert first.paths == [[(0, 0), (0, 1 / 3), (1, 1 / 3), (1, 1)]]
    assert second.paths == [[(0, 0), (2 / 3, 0), (2 / 3, 1), (1, 1)]]
    assert rings.paths == [[(0, 0)], [(2 / 3, 1 / 3)], [(1, 1)]]
    cournot = rule_matrix([7, 7], lambda p, i: p[i] * (12 - 2 * i - sum(p)))
    first, second, _ = best_response_plot(solve(cournot.to_game())).series
    assert [(5, 2)] in first.paths and [(2, 4)] in second.paths
    assert best_response_plot(solve(random_matrix(2, 3).to_game())) is None


@pytest.mark.parametrize(
    "game",
    [
        Game(("Ann", "Bo"), end(1, 2)),
        Game(("Ann",), move(0, a=end(1), b=end(1))),
        Game(("Ann", "Bo"), Chance(("a", "b"), (Fraction(1), Fraction(0)), (end(1, 2), CHICKEN.root))),
        Game(("driver",), move(0, "exit", leave=end(0), go=move(0, "exit", leave=end(4), go=end(1)))),
        rule_matrix([2, 2], lambda profile, i: 0).to_game(),
        rule_matrix([1, 1, 1], lambda profile, i: i).to_game(),
        rule_matrix([3, 3], lambda p, i: (-1) ** i * ((p[0] - p[1] + 1) % 3 - 1) * 10**350).to_game(),
        rule_matrix(
            [3, 3, 2], lambda p, i: (p[i] + i == p[i - 1]) * Fraction(10) ** (400 * i - 400)
        ).to_game(),
    ],
)
def test_an_odd_game_is_still_put_into_words(game):
    assert "Maximin" in text(game)
