"""Classroom games that are large, and the short cuts that make them quick."""

from fractions import Fraction

import pytest

from ludolog.game import as_matrix
from ludolog.tasks import Progress
from tests.solver.programs import CASES, changed, codes, unfolded

STAGE = """initial(s0). initially(control(P), s0) :- member(P, [a, b, c]).
legal(choice(P, M), S) :- holds(control(P), S), between(1, 2, M).
effect(did(P, M), choice(P, M), _). abnormal(control(P), choice(P, _), _).
final(S) :- \\+ holds(control(_), S).
finally(goal(P, U), S) :- holds(did(P, M), S), aggregate_all(sum(X), holds(bid(X), S), T), U is M + T.
"""


def case(name):
    return (CASES / "solving" / f"{name}.pl").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "outcomes", "history", "payoffs"),
    [
        ("public8x3", 3**8, (2, *[0] * 7), (Fraction(2, 5), *[Fraction(12, 5)] * 7)),
        ("volunteer12", 2**12, (0, *[1] * 11), (8, *[10] * 11)),
        ("cournot200", 201**2, (60, 70), (4200, 4900)),
        ("repeated4", 4**4, (0, 0, 0, 1, 1, 0, 1, 1), (9, 9)),
    ],
)
def test_classroom_games_load(one_solver, name, outcomes, history, payoffs):
    check = one_solver.check(case(name))
    assert check.diagnostics == ()
    assert (check.game.outcome_count, check.game.node_at(history).payoffs) == (outcomes, payoffs)


def test_a_long_play_out_reports_its_progress(solver):
    events = []
    game = solver.check(changed("0,200,M", "0,30,M", case("cournot200")), on_event=events.append).game
    assert len(as_matrix(game).payoffs) == 31**2
    assert Progress("Playing the game out: 512 situations", 512) in events
    assert events[-1] == Progress("Working out the payoffs", 768, 31**2 + 1)


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        ("effect(bid(M), choice(_, M), _).", []),
        ("effect(bid(M), choice(_, M), _). abnormal(bid(_), choice(_, _), _).", ["order"]),
        ("effect(bid(1), choice(a, 2), _). abnormal(bid(1), choice(c, 2), _).", ["order"]),
        ("effect(mark, choice(a, _), _). abnormal(mark, choice(b, _), _).", []),
        ("effect(bid(5), choice(b, 2), S) :- holds(control(a), S).", ["order"]),
        ("legal(choice(a, 3), S) :- holds(control(a), S), holds(did(c, 2), S).", ["order"]),
        ("final(S) :- holds(did(c, 2), S), holds(did(b, 1), S).", ["order"]),
        ("initially(bid(1), do(_, _)). abnormal(bid(1), choice(c, _), _).", ["order"]),
    ],
)
def test_the_order_of_a_stage_is_passed_over_only_where_it_cannot_matter(solver, extra, expected):
    paper, carried = (solver.check(STAGE + extra, playout=playout) for playout in ("paper", "carried"))
    assert codes(paper) == codes(carried) == expected
    assert expected or unfolded(paper.game) == unfolded(carried.game)


def test_a_formula_is_the_source_of_its_payoffs(solver):
    program = "parameter(tax, 2). parameter(spare, 1).\n" + changed("M + T.", "M + T - F.", STAGE)
    check = solver.check(changed("U is", "parameter(tax, F), U is", program))
    source = check.sources((0, 0, 0))[0]
    assert (check.diagnostics, source.number) == ((), None)
    assert source.clause.of(check.program).startswith("finally(")
