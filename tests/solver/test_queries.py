from fractions import Fraction

import pytest

from ludolog.solver import QueryResult
from ludolog.solver import questions as form
from ludolog.solver.saved import compare_answers
from tests.solver.programs import DILEMMA


def test_the_papers_query_has_its_two_answers(solver):
    result = solver.query(DILEMMA, "?- game(s0,F), finally(goal(p1,100),F).")
    assert result.complete
    assert [answer["F"] for answer in result.answers] == [
        "do(choice(p2,'C'),do(choice(p1,'D'),s0))",
        "do(choice(p1,'D'),do(choice(p2,'C'),s0))",
    ]


@pytest.mark.parametrize(
    ("goal", "status", "count", "words"),
    [
        ("initial(s0) % true", "answers", 1, ""),
        ("payoff(_A, _, U, _)", "answers", 4, ""),
        ("member(X, [a, a, b])", "answers", 2, ""),
        ("between(1, 5, X)", "answers", 5, ""),
        ("initial(s1)", "none", 0, ""),
        ("member(X, [1, 0]), Y is 1 / X", "error", 1, "divided by zero"),
        ("X is Y + 1", "error", 0, "no value yet"),
        ("gaem(s0, F)", "error", 0, "Did you mean game/2?"),
        ("game(s0, F", "error", 0, "never closed"),
        ("true. true.", "error", 0, "one goal"),
        ("", "error", 0, "one goal"),
        ("between(1, 6, X)", "limit", 5, "more than 5 answers"),
        ("between(1, inf, X), X < 3", "limit", 2, "limit on steps"),
    ],
)
def test_four_distinct_results(solver, goal, status, count, words):
    (result,) = solver.query_many(DILEMMA, [goal], max_answers=5, max_steps=50_000)
    assert (result.status, len(result.answers)) == (status, count)
    assert words in result.message


def test_decimals_in_answers(solver):
    result = solver.query("price(2.50).", "price(P), Q is P / 3, price(2.5), R is 0.1 + 0.2")
    assert result.answers == ({"P": "2.5", "Q": "5r6", "R": "0.3"},)


def test_a_program_that_does_not_load_is_not_asked(solver):
    result = solver.query("a.\nb(.", "a")
    assert (result.status, result.bad_goal) == ("error", False)
    assert "line 2" in result.message


def test_programs_that_are_no_games(solver):
    strategy = "select(_, [], _, c). select(_, [_-Last|_], _, Last)."
    assert solver.vet(strategy, [("select", 4)]) == ()
    assert [d.code for d in solver.vet("pick(c).", [("select", 4)])] == ["missing-predicate"]
    results = solver.query_many(strategy, ["select(1, [], 0, A)", "select(2, [c-d], 0, A)"])
    assert [result.answers for result in results] == [({"A": "c"},), ({"A": "d"},)]


@pytest.mark.parametrize(
    ("question", "summary", "first"),
    [
        (
            form.PayoffQuestion(0, "more than", Fraction(99)),
            "1 outcome.",
            "If p1 plays `D` and p2 plays `C`, p1 gets 100.",
        ),
        (form.PayoffQuestion(1, "less than", Fraction(-1, 3)), "No outcome gives p2 less than -1/3.", None),
        (
            form.OutcomeQuestion((1, 0)),
            "1 outcome.",
            "If p1 plays `C` and p2 plays `D`, p1 gets 10 and p2 gets 100.",
        ),
        (
            form.OutcomeQuestion((0,)),
            "2 outcomes.",
            "If p1 plays `D` and p2 plays `D`, p1 gets 35 and p2 gets 35.",
        ),
        (form.LegalMovesQuestion((0,)), "2 answers.", "p2 can play `D`."),
        (form.FactsQuestion((0,)), "4 answers.", "`did(p1,'D')` holds."),
        (
            form.LegalMovesQuestion((0, 0)),
            "After p1 plays `D` and p2 plays `D`, no move is legal: the game is over.",
            None,
        ),
    ],
)
def test_questions_in_words(one_solver, question, summary, first):
    check = one_solver.check(DILEMMA)
    result = one_solver.query(DILEMMA, form.goal_for(check, question))
    assert form.summary(check, result, question) == summary
    assert next(iter(form.sentences(check, result, question)), None) == first


def test_a_typed_goal_in_words(one_solver):
    check = one_solver.check(DILEMMA)
    result = one_solver.query(DILEMMA, "game(s0, End), finally(goal(p1, 100), End), X is 1 / 3")
    assert (
        form.sentences(check, result)[1]
        == "End is the situation after p2 plays `C` and p1 plays `D`; X is 1/3."
    )
    assert {form.outcome_of(check, answer) for answer in result.answers} == {(0, 1)}
    assert "write each_outcome in place of game" in form.summary(check, result)
    assert [move.action for move in form.options(check, (0,))] == ["D", "C"]


def test_saved_answers_are_compared_as_a_set():
    result = QueryResult("answers", ("X",), ({"X": "f(a,'B')"}, {"X": "1"}))
    assert compare_answers([{"X": "1"}, {"X": "f('a', 'B')"}], result).status == "passed"
    failed = compare_answers([{"X": "1"}, {"X": "f(a,B)"}], result)
    assert (failed.status, failed.message) == ("failed", "Missing: X = f(a,B). Not expected: X = f(a,'B').")
    assert compare_answers([{}], QueryResult("none")).message == "Expected yes, but the answer is no."
    assert compare_answers([], QueryResult("limit", message="Too long.")).status == "unknown"
