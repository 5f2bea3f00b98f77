"""A diagnostic stands on the cause, and Prolog that people know is accepted or named."""

import pytest

from ludolog.game import as_matrix, show
from ludolog.solver import standalone
from tests.solver.programs import CASES, DILEMMA, changed, codes, run_in_stock_prolog, unfolded


def case(name):
    return (CASES / "programs" / f"{name}.pl").read_text("utf-8")


def fixed(check):
    program = check.program
    for span, text in sorted(check.fixes[check.diagnostics[0]].edits, reverse=True):
        program = program[: span.start] + text + program[span.end :]
    return program


def first_payoffs(check):
    return [show(payoffs[0]) for payoffs in as_matrix(check.game).payoffs.values()]


def in_stock_prolog(program, goal, folder):
    (folder / "game.pl").write_text(standalone(program), "utf-8")
    run = run_in_stock_prolog(folder / "game.pl", f"{goal}, print(U)")
    assert run.stderr == ""
    return run.stdout


def test_two_roles_that_can_be_one_player(solver):
    check = solver.check(case("same-role"))
    (error,) = check.diagnostics
    assert error.span.of(check.program).startswith("result(P, U, Q, V, S) :-")
    assert "`P` and `Q` can both be mira" in error.message
    assert first_payoffs(solver.check(fixed(check))) == ["6", "1", "9", "2"]


def test_two_roles_without_names(solver):
    program = changed("did(p1, A), S), holds(did(p2, B)", "did(_, A), S), holds(did(_, B)")
    check = solver.check(program)
    (error,) = check.diagnostics
    assert error.span.of(program).startswith("played(") and "Give them names" in error.hint
    assert not check.fixes


def test_a_rule_that_means_one_player_twice_is_not_blamed(solver):
    bonus = "finally(goal(P, 7), S) :- holds(did(W, 'C'), S), P == W."
    errors = solver.check(DILEMMA + bonus).errors
    assert errors and all("can both be" not in error.message for error in errors)


@pytest.mark.parametrize(
    ("last", "payoffs"),
    [
        ("payoff(_, _, 0, 0).", ["4", "0", "0", "3"]),
        ("payoff(north, _, 1, 1). payoff(south, north, 2, 2).", ["4", "1", "2", "3"]),
    ],
)
def test_a_fact_meant_as_otherwise(solver, last, payoffs):
    check = solver.check(changed("payoff(_, _, 0, 0).", last, case("otherwise")))
    (error,) = check.diagnostics
    assert last.startswith(error.span.of(check.program))
    assert "matches the listed cells too" in error.message
    mended = solver.check(fixed(check))
    assert (mended.diagnostics, first_payoffs(mended)) == ((), payoffs)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("payoff('C', 'D'", "payff('C', 'D'"),
        ("initially(control(p2)", "initialy(control(p2)"),
        ("finally(goal(p2", "finaly(goal(p2"),
        ("possible(choice(P, 'C')", "posible(choice(P, 'C')"),
    ],
)
def test_a_misspelt_name_is_reported_where_it_stands(solver, right, wrong):
    program = changed(right, wrong)
    check = solver.check(program)
    (typo,) = [found for found in check.diagnostics if found.code == "misspelt"]
    assert typo.span.start == program.index(wrong)
    assert check.playable or check.errors[0] == typo
    assert "payff" not in wrong or codes(check) == ["misspelt"]
    assert fixed(check) == DILEMMA


def test_a_misspelt_optional_predicate_is_a_warning_and_other_helpers_are_none(solver):
    check = solver.check(DILEMMA + "veiw(_, blind, _).")
    assert check.playable and codes(check) == ["misspelt"]
    assert codes(solver.check(DILEMMA + "payoff2(a, b, c, d). final_state(x). players(2).")) == []


@pytest.mark.parametrize(
    ("name", "payoffs"), [("assertion", "2 1 5 4"), ("dcg", "3 4 5 6"), ("op", "0 0 1 0")]
)
def test_pure_prolog_is_accepted_and_means_what_it_does_in_stock_prolog(solver, tmp_path, name, payoffs):
    check, carried = solver.check(case(name)), solver.check(case(name), playout="carried")
    assert (check.diagnostics, first_payoffs(check)) == ((), payoffs.split())
    assert unfolded(carried.game) == unfolded(check.game)
    assert in_stock_prolog(case(name), "earns(2, 1, U)", tmp_path) == payoffs.split()[2]


def test_an_operator_serves_its_own_program_and_its_queries_only(solver):
    assert solver.query(case("op"), "A beats 1").answers == ({"A": "2"},)
    assert codes(solver.check(DILEMMA + "2 beats 1.")) == ["syntax"]
    for names in ("is", "user:beats", "[beats, -]"):
        assert codes(solver.check(f":- op(200, xfy, {names}).\n{DILEMMA}")) == ["directive"]


def test_a_grammar_rule_is_vetted_like_any_other(solver):
    for text in ("a --> { tell(x) }.", "a --> G, { G = b }.", "a :- phrase({tell(x)}, _).", "3 --> a."):
        assert not solver.check(DILEMMA + text).playable


def test_a_false_assertion_is_placed(solver):
    (error,) = solver.check(changed("A > 0", "A > 1", case("assertion"))).diagnostics
    assert "earns/3 has an assertion that is false" in error.message


@pytest.mark.parametrize(
    ("name", "feature", "way_round"),
    [
        ("clpfd", "library(clpfd)", "`is`"),
        ("ssu", "single-sided", "Head :- !, Body"),
        ("dict", "Dicts", "a fact for each key"),
        ("table", "Tabling", "symmetric"),
        ("format-atom", "format/3", "atomic_list_concat"),
    ],
)
def test_another_feature_is_named_with_a_way_round_it(solver, name, feature, way_round):
    found = solver.check(case(name)).diagnostics
    assert found and all(feature in error.message and way_round in error.hint for error in found)


@pytest.mark.parametrize(
    ("old", "new"),
    [("[X]>>", "{B}/[X]>>"), (":- use_module(library(yall)).", "")],
    ids=["shared", "unloaded"],
)
def test_a_lambda_that_differs_in_stock_prolog(solver, tmp_path, old, new):
    (warning,) = solver.check(case("lambda")).diagnostics
    assert (warning.code, warning.severity) == ("lambda", "warning") and "{B}/" in warning.hint
    mended = changed(old, new, case("lambda"))
    assert solver.check(mended).diagnostics == ()
    assert solver.query(mended, "earns(2, 1, U)").answers == ({"U": "0"},)
    assert in_stock_prolog(mended, "earns(2, 1, U)", tmp_path) == "0"


def test_an_irrational_payoff_is_rounded_and_marked(solver):
    check = solver.check(case("irrational"))
    assert first_payoffs(check) == ["2", "3", "2.414214", "3.414214"]
    assert check.game.rounded and codes(check) == ["rounded"]
    exact = solver.check(changed("sqrt(A)", "sqrt(A * A) / 4", case("irrational")))
    assert (exact.game.rounded, first_payoffs(exact)[0]) == (False, "1.25")
