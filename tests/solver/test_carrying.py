"""Carrying fluents forward and sharing situations must give the game that the paper's holds/2 gives."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ludolog.files import load_example
from ludolog.solver import limits
from tests.solver.programs import codes, unfolded

# Two players take turns to claim three of four cells. Each part can be written in several ways: first
# those that leave equal situations equal, and then those that can tell two such plays apart.
COMMON = """
initial(s0). initially(player(x), s0). initially(player(o), s0). initially(control(x), s0).
initially(free(C), s0) :- between(1, 4, C).
other(x, o). other(o, x).
effect(has(P, C), choice(P, C), _).
abnormal(free(C), choice(_, C), _). abnormal(control(P), choice(P, _), _).
finally(goal(o, 0), _).
owns(P, S, C) :- holds(has(P, C), S).
cells(P, S, Cells) :- findall(C, owns(P, S, C), Cells).
"""
LEGAL = [
    "legal(choice(P, C), S) :- holds(control(P), S), holds(free(C), S).",
    "legal(choice(P, C), S) :- \\+ final(S), holds(control(P), S), between(1, 4, C), \\+ owns(_, S, C).",
    "legal(choice(P, C), S) :- ( S == s0 -> P = x ; holds(control(P), S) ), holds(free(C), S).",
    "legal(choice(P, C), S) :- ( S = do(choice(Q, _), _) -> other(Q, P) ; P = x ), holds(free(C), S).",
]
LEGAL_TELLING = [
    "legal(choice(P, C), S) :- holds(control(P), S), holds(free(C), S), S \\= do(_, do(choice(x, 2), _)) ; "
    "S = do(_, do(choice(x, 2), s0)), P = x, once(holds(free(C), S)).",
]
HAND_OVER = [
    "effect(control(Q), choice(P, _), _) :- other(P, Q).",
    "effect(control(Q), choice(P, _), S) :- holds(player(Q), S), Q \\== P.",
    "effect(control(Q), _, S) :- ( holds(control(x), S) -> Q = o ; Q = x ).",
    "effect(control(Q), choice(P, _), _) :- other(P, Q). effect(player(P), _, S) :- holds(player(P), S).",
    "effect(control(Q), choice(P, _), _) :- other(P, Q), !. effect(played(C), choice(x, C), _).",
    "effect(control(Q), choice(P, _), _) :- next(P, Q). next(x, o) :- !. next(o, x).",
    "effect(control(Q), choice(P, _), _) :- next(P, Q). next(P, Q) :- P == x, !, Q = o. next(_, x).",
]
HAND_OVER_TELLING = [
    "effect(control(Q), choice(P, _), _) :- other(P, Q). effect(has(x, 5), _, _) :- !. "
    "effect(has(x, 9), _, _).",
    "effect(control(Q), choice(P, _), _) :- other(P, Q). effect(has(x, N), _, _) :- n(N). n(5) :- !. n(9).",
    "effect(control(Q), choice(P, _), _) :- other(P, Q), !. effect(on, _, _). holds(has(x, 7), S) :- "
    "S = do(M, B), findall(F, effect(F, M, B), [_]).",
    "effect(control(Q), choice(P, _), _) :- other(P, Q). holds(has(x, 9), S) :- \\+ holds(free(1), S), "
    "holds(free(2), S).",
    "effect(control(Q), choice(P, _), _) :- other(P, Q), !. effect(has(x, 9), choice(o, 1), _).",
    "effect(control(Q), choice(P, _), _) :- other(P, Q). effect(has(Q, 7), choice(_, 3), _) :- Q \\= o.",
    "effect(control(Q), choice(P, _), _) :- other(P, Q). effect(has(_, 8), choice(x, 1), _).",
    "effect(control(Q), choice(P, _), _) :- other(P, Q). holds(has(x, 6), do(choice(o, 2), _)).",
]
FINAL = [
    "final(S) :- aggregate_all(count, holds(free(_), S), 1).",
    "final(S) :- ground(S), S \\= s0, cells(x, S, Cells), length(Cells, N), N >= 2, !.",
    "final(do(choice(_, _), do(_, do(_, S)))) :- initial(S).",
    "final(S) :- depth(S, 3). depth(s0, 0). depth(do(_, S), N) :- depth(S, M), N is M + 1.",
]
PAYOFF = [
    "U) :- cells(x, S, Cells), sum_list(Cells, U).",
    "U) :- setof(C, owns(x, S, C), [U|_]).",
    "U) :- cells(x, S, Cells), ( subset([1, 2], Cells) -> U = 1 ; memberchk(3, Cells) -> U = 2 ; U = 0 ).",
    "U) :- include(owns(x, S), [1, 2, 3], Own), length(Own, U).",
    "U) :- ( member(L, [[1, 2], [3, 4]]), maplist([C]>>holds(has(x, C), S), L) -> U = 1 ; U = 0 ).",
    "U) :- aggregate_all(count, holds(player(_), S), U).",
]
PAYOFF_TELLING = [
    "U) :- once(owns(x, S, U)).",
    "U) :- owns(x, S, U), !.",
    "U) :- ( owns(x, S, C) -> U = C ; U = 0 ).",
    "U) :- ( owns(x, S, U), ! ; U = 0 ).",
    "U) :- cells(x, S, [U|_]).",
    "U) :- cells(x, S, Cells), last(Cells, U).",
    "U) :- cells(x, S, Cells), memberchk(U, Cells).",
    "U) :- cells(x, S, Cells), foldl([C, A, B]>>(B is 5 * A + C), Cells, 0, U).",
    "U) :- cells(x, S, Cells), ( msort(Cells, Cells) -> U = 1 ; U = 0 ).",
    "U) :- bagof(C, owns(x, S, C), [U|_]).",
    "U) :- S = do(choice(_, U), _).",
    "U) :- S =.. [_, Move, _], arg(2, Move, U).",
    "U) :- S = do(_, Before), ( holds(has(x, 1), Before) -> U = 1 ; U = 0 ).",
    "U) :- S = do(A, do(_, do(B, _))), ( A @< B -> U = 1 ; U = 0 ).",
    "U) :- ( S == do(choice(x, 1), do(choice(o, 2), do(choice(x, 3), s0))) -> U = 1 ; U = 0 ).",
    "U) :- ( memberchk(S, [do(choice(x, 1), _)]) -> U = 1 ; U = 0 ).",
    "U) :- ( S \\= do(choice(x, 1), _) -> U = 1 ; U = 0 ).",
    "U) :- ( holds(has(x, 7), S) -> U = 7 ; holds(has(x, 9), S) -> U = 9 ; U = 0 ).",
]


def program(legal=LEGAL[0], hand_over=HAND_OVER[0], final=FINAL[0], payoff=PAYOFF[0]):
    return "\n".join(
        [COMMON, legal, hand_over, final, payoff.replace("U) :-", "finally(goal(x, U), S) :-", 1)]
    )


def played_both_ways(solver, text):
    paper, carried = (solver.check(text, playout=playout) for playout in ("paper", "carried"))
    assert set(codes(carried)) == set(codes(paper))
    if paper.playable:
        assert unfolded(carried.game, any_order=True) == unfolded(paper.game, any_order=True)
    return paper.game, carried.game


@pytest.mark.parametrize(
    "part",
    [
        *({"legal": text} for text in LEGAL),
        *({"hand_over": text} for text in HAND_OVER[1:]),
        *({"final": text} for text in FINAL[1:]),
        *({"payoff": text} for text in PAYOFF[1:]),
    ],
)
def test_equal_situations_are_shared(solver, part):
    paper, carried = played_both_ways(solver, program(**part))
    assert (len(paper.nodes), len(carried.nodes)) == (41, 29)


@pytest.mark.parametrize("payoff", PAYOFF_TELLING)
def test_rules_that_can_tell_plays_apart_are_not_fooled(solver, payoff):
    assert played_both_ways(solver, program(payoff=payoff))[0]


@pytest.mark.parametrize("hand_over", HAND_OVER_TELLING)
def test_fluents_that_cannot_be_listed_are_not_lost(solver, hand_over):
    assert played_both_ways(solver, program(hand_over=hand_over, payoff=PAYOFF_TELLING[-1]))[0]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.builds(
        program,
        st.sampled_from(LEGAL + LEGAL_TELLING),
        st.sampled_from(HAND_OVER + HAND_OVER_TELLING),
        st.sampled_from(FINAL),
        st.sampled_from(PAYOFF + PAYOFF_TELLING),
    )
)
def test_any_mixture_has_the_plays_that_game_and_holds_list(one_solver, text):
    played_both_ways(one_solver, text)
    check = one_solver.check(text, playout="carried")
    if check.playable:
        listed = one_solver.query(text, "game(s0, F), finally(goal(x, U), F)")
        assert {(a["F"], a["U"]) for a in listed.answers} == {
            (situation(check.moves(history)), str(payoffs[0])) for history, payoffs in check.game.outcomes()
        }


def situation(moves):
    return "".join(f"do({move.term}," for move in reversed(moves)) + "s0" + ")" * len(moves)


def test_tic_tac_toe(one_solver):
    game = one_solver.check(load_example("tic_tac_toe").program).game
    assert (game.outcome_count, len(game.nodes)) == (255_168, 5_478)


def test_a_long_game_on_which_the_papers_holds_takes_exponential_time(solver):
    nim = """initial(s0). initially(pile(60, a), s0). other(a, b). other(b, a). abnormal(_, _, _).
        legal(choice(P, N), S) :- holds(pile(K, P), S), between(1, 2, N), N =< K.
        effect(pile(L, Q), choice(P, N), S) :- holds(pile(K, P), S), L is K - N, other(P, Q).
        final(S) :- holds(pile(0, _), S).
        finally(goal(P, U), S) :- other(P, _), ( holds(pile(0, P), S) -> U = 0 ; U = 1 )."""
    assert solver.check(nim).game.outcome_count == 2_504_730_781_961
    assert solver.situation(nim, ["choice(a,1)", "choice(b,1)"] * 25).fluents == ("pile(10,a)",)


def test_past_the_stated_size(solver):
    small = replace(limits.QUICK_SIZE, situations=200)
    (error,) = solver.check(load_example("tic_tac_toe").program, size=small).diagnostics
    assert (error.code, error.message) == ("too-large", "The game has more than 200 situations.")
