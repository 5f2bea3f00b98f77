"""Stages, chance and views."""

from fractions import Fraction

import pytest

from ludolog.analysis import solve
from ludolog.errors import InputError
from ludolog.files import load_example
from ludolog.game import Chance, Decision, as_matrix
from ludolog.solver import source_hash
from tests.solver.programs import DILEMMA, changed, codes

WEATHER = """
initial(s0). initially(start, s0).
legal(choice(nature, W), S) :- holds(start, S), member(W, [rain, sun, fog]).
legal(choice(ann, A), S) :- holds(sky(_), S), member(A, [walk, drive]).
effect(sky(W), choice(nature, W), _). effect(went, choice(ann, _), _). abnormal(start, _, _).
final(S) :- holds(went, S). finally(goal(ann, 1), _).
"""

ROUNDS = """
initial(s0). initially(player(a), s0). initially(player(b), s0).
initially(left(P, 2), s0) :- member(P, [a, b]).
legal(choice(P, M), S) :- holds(left(P, N), S), N > 0, \\+ (holds(left(_, K), S), K > N), member(M, [l, r]).
effect(left(P, K), choice(P, _), S) :- holds(left(P, N), S), K is N - 1.
abnormal(left(P, _), choice(P, _), _).
final(S) :- holds(left(a, 0), S), holds(left(b, 0), S).
finally(goal(_, 0), _).
"""


def information_sets(game):
    nodes = [(history, node) for history, node in game.walk() if isinstance(node, Decision)]
    return {(n.player, h if n.information_set is None else n.information_set) for h, n in nodes}


def test_the_dilemma_is_one_stage(solver):
    check = solver.check(DILEMMA)
    matrix = as_matrix(check.game)
    assert (check.diagnostics, check.source_hash) == ((), source_hash(DILEMMA))
    assert (matrix.players, matrix.actions) == (("p1", "p2"), (("D", "C"), ("D", "C")))
    assert matrix.payoffs == {(0, 0): (35, 35), (0, 1): (100, 10), (1, 0): (10, 100), (1, 1): (65, 65)}
    assert [move.term for move in check.moves((0, 1))] == ["choice(p1,'D')", "choice(p2,'C')"]


def test_players_follow_their_declaration(solver):
    program = "initially(player(p2), s0).\n" + changed("initially(player(p2), s0).", "")
    matrix = as_matrix(solver.check(program).game)
    assert matrix.players == ("p2", "p1")
    assert matrix.payoffs[0, 1] == (100, 10)


def test_handing_over_control_makes_turns(solver):
    game = solver.check(changed("initially(control(p2), s0).", "effect(control(p2), choice(p1, _), _).")).game
    assert as_matrix(game) is None
    assert len(information_sets(game)) == 3


@pytest.mark.parametrize("playout", ["paper", "carried"])
def test_earlier_stages_are_public_even_where_situations_are_equal(solver, playout):
    game = solver.check(ROUNDS, playout=playout).game
    assert game.outcome_count == 16
    assert len(information_sets(game)) == 2 + 4 * 2


def test_a_tree_too_large_to_unfold(one_solver):
    assert codes(one_solver.check(changed("left(P, 2)", "left(P, 12)", ROUNDS))) == ["too-large"]


def test_many_players_at_once(solver):
    program = changed("[a, b]).", "[a, b, c, d, e]).", changed("left(P, 2)", "left(P, 1)", ROUNDS))
    program = changed("holds(left(a, 0), S), holds(left(b, 0), S)", "\\+ holds(left(_, 1), S)", program)
    matrix = as_matrix(solver.check(program).game)
    assert (matrix.players, len(matrix.payoffs)) == (tuple("abcde"), 32)


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("0.1", "1/10"),
        ("1r3", "1/3"),
        ("-2/3", "-2/3"),
        ("2.5e-3", "1/400"),
        ("0.12345678901234567891", None),
    ],
)
def test_numbers_are_exact(solver, written, value):
    check = solver.check(changed("35, 35", f"{written}, 35"))
    assert check.game.node_at((0, 0)).payoffs[0] == Fraction(value or written)
    assert check.sources((0, 0))[0].number.of(check.program) == written


def test_computed_numbers_are_exact(solver):
    program = changed("payoff(A, B, U, _)", "payoff(A, B, V, _), U is V / 3 + 0.1 + 0.2")
    assert solver.check(program).game.node_at((0, 0)).payoffs[0] == Fraction(35, 3) + Fraction(3, 10)


def test_the_mover_is_the_first_argument_whatever_the_functor(solver):
    program = """initial(s0). final(do(_, s0)). finally(goal(ann, 1), _).
        legal(M, s0) :- member(M, [bid(ann, 1), ask(ann, 1), pass(ann), mark(ann, 1, 'B')])."""
    assert solver.check(program).game.root.actions == ("bid(1)", "ask(1)", "pass", "mark(1,'B')")


def test_chance_is_uniform_unless_stated(solver):
    game = solver.check(WEATHER).game
    assert game.players == ("ann",)
    assert isinstance(game.root, Chance) and game.root.probabilities == (Fraction(1, 3),) * 3
    odds = "probability(choice(nature, W), P, _) :- member(W-P, [rain-0.1, sun-0.7, fog-1/5])."
    assert solver.check(WEATHER + odds).game.root.probabilities == tuple(Fraction(n, 10) for n in (1, 7, 2))


@pytest.mark.parametrize(
    ("rule", "code", "words"),
    [
        ("probability(_, 0.33, _).", "probability", "add up to 0.99"),
        ("probability(choice(_, rain), 1, _).", "probability", "nothing for `sun`"),
        ("probability(_, -1, _).", "probability", "`-1`"),
        ("view(ann, _, _).", "view", "variable"),
        ("view(ann, blind, _). legal(choice(ann, swim), S) :- holds(sky(sun), S).", "view", "swim"),
    ],
)
def test_faults_of_chance_and_views(solver, rule, code, words):
    (error,) = solver.check(WEATHER + rule).diagnostics
    assert error.code == code and words in error.message


def test_equal_views_are_one_information_set_with_one_order_of_actions(solver):
    program = "legal(choice(ann, drive), S) :- holds(sky(fog), S)." + WEATHER
    game = solver.check(program + "view(ann, dry, S) :- \\+ holds(sky(rain), S).").game
    rain, sun, fog = game.root.children
    assert rain.information_set is None
    assert (sun.information_set, sun.actions) == (fog.information_set, fog.actions)


def test_kuhn_poker_is_worth_minus_an_eighteenth(solver):
    game = solver.check(load_example("kuhn_poker").program).game
    assert (game.outcome_count, len(information_sets(game))) == (30, 12)
    assert solve(game).nash.equilibria[0].payoffs[0] == Fraction(-1, 18)


def test_stepping_through(solver):
    moves = ["choice(p2,'D')", "choice(p1, 'C')"]
    start, middle, end = (solver.situation(DILEMMA, moves[:count]) for count in range(3))
    assert len(start.legal) == 4 and not start.final
    assert [(move.player, move.action) for move in middle.legal] == [("p1", "D"), ("p1", "C")]
    assert set(middle.fluents) == {"player(p1)", "player(p2)", "control(p1)", "did(p2,'D')"}
    assert (end.final, end.legal, end.payoffs) == (True, (), (("p1", 10), ("p2", 100)))
    with pytest.raises(InputError, match="not a legal move"):
        solver.situation(DILEMMA, moves[:1] * 2)
