from fractions import Fraction

import pytest

from ludolog.errors import InputError
from ludolog.solver.edits import SharedPayoffError, add_payoff_fact, apply_edits, rename, set_payoffs
from tests.solver.programs import DILEMMA, GOALS, MOVES, PAYOFFS, changed

NEW = (Fraction(-7), Fraction(1, 3))
CELLS = [("'D'", "'D'", 35, 35), ("'C'", "'D'", 10, 100), ("'D'", "'C'", 100, 10), ("'C'", "'C'", 65, 65)]


def written(row, rule):
    rows = "\n".join(row.format(*cell) for cell in CELLS)
    return f"{rows}\n{MOVES}finally(goal(P, U), S) :- played(A, B, S), {rule}."


LAYOUTS = [
    DILEMMA,
    written("prize({3}, {1}, {2}, {0}).", "prize(V, B, W, A), ( P = p1, U = W ; P = p2, U = V )"),
    written("cell({0}-{1}, [{2}, {3}]).", "cell(A-B, L), nth1(I, [p1, p2], P), nth1(I, L, U)"),
    written("cell({0}, {1}, [p1-{2}, p2-{3}]).", "cell(A, B, L), member(P-U, L)"),
    written("u(p1, {0}, {1}, {2}). u(p2, {0}, {1}, {3}).", "u(P, A, B, V), U is V"),
    written("u({0}, {1}, X, Y) :- !, X={2}, Y={3}.", "u(A, B, X, Y), ( P == p1 -> U = X ; U = Y )"),
]


def outcomes(check):
    return dict(check.game.outcomes())


@pytest.mark.parametrize("playout", ["paper", "carried"])
@pytest.mark.parametrize("program", LAYOUTS)
def test_a_cell_is_rewritten_however_the_payoffs_are_laid_out(solver, program, playout):
    check = solver.check(program, playout=playout)
    edits = set_payoffs(check, {(1, 0): NEW})
    assert sorted(edit.span.of(program) for edit in edits) == ["10", "100"]
    assert outcomes(solver.check(apply_edits(program, edits))) == {**outcomes(check), (1, 0): NEW}


def test_a_computed_payoff_is_read_only(one_solver):
    check = one_solver.check(changed("payoff(A, B, _, U)", "payoff(A, B, _, Years), U is -Years"))
    first, second = check.sources((0, 0))
    assert first.number and second.number is None
    assert second.clause.of(check.program) == "payoff('D', 'D', 35, 35)."
    assert len(set_payoffs(check, {(0, 0): (1, -35)})) == 1
    with pytest.raises(InputError, match="computed"):
        set_payoffs(check, {(0, 0): (35, 1)})


def test_a_number_that_pays_several_outcomes_is_changed_only_on_purpose(one_solver):
    program = "payoff(A, A, 1, 1). payoff(A, B, 0, 0) :- A \\== B.\n" + MOVES + GOALS
    check = one_solver.check(program)
    with pytest.raises(SharedPayoffError) as refusal:
        set_payoffs(check, {(0, 0): (2, 1)})
    assert refusal.value.uses == 2
    edits = set_payoffs(check, {(0, 0): (2, 1)}, everywhere=True)
    assert edits == set_payoffs(check, {(0, 0): (2, 1), (1, 1): (2, 1)})
    assert apply_edits(program, edits).startswith("payoff(A, A, 2, 1).")
    with pytest.raises(InputError, match="a fact for each"):
        set_payoffs(check, {(0, 0): (2, 1), (1, 1): (3, 1)})


@pytest.mark.parametrize(
    ("program", "gone"),
    [
        (changed("65, 65).", "65, 65).  % the reward"), "payoff('C', 'D', 10, 100)."),
        (LAYOUTS[1], "prize(100, 'D', 10, 'C')."),
        (LAYOUTS[4], "u(p1, 'C', 'D', 10). u(p2, 'C', 'D', 100)."),
    ],
)
def test_a_missing_fact_is_added_in_the_programs_own_form(solver, program, gone):
    check = solver.check(changed(gone, "", program))
    edits = [add_payoff_fact(check, missing, NEW) for missing in check.missing_payoffs]
    mended = solver.check(apply_edits(check.program, edits))
    assert outcomes(mended) == {**outcomes(solver.check(program)), (1, 0): NEW}
    assert mended.program.count("65).  % the reward\n") == program.count("% the reward")


@pytest.mark.parametrize("new", ["defect", "Tell on Bo", "it's 50%", "is", "7"])
def test_renaming_an_action_keeps_the_game(one_solver, new):
    check = one_solver.check(apply_edits(DILEMMA, rename(DILEMMA, "D", new)))
    assert check.game.root.actions == (new, "C")
    assert outcomes(check) == outcomes(one_solver.check(DILEMMA))


def test_renaming_leaves_predicates_prose_and_prologs_own_words():
    program = "% 'fail' may fail\nfail(fail). p(X) :- X = 'fail', (a -> fail ; b([fail]))."
    renamed = apply_edits(program, rename(program, "fail", "flop"))
    assert renamed == "% flop may fail\nfail(flop). p(X) :- X = flop, (a -> fail ; b([flop]))."


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("D", "C", "already uses"),
        ("p1", "s0", "already"),
        ("D", " ", "empty"),
        ("35", "x", "number"),
        ("p1", "nature", "chance"),
    ],
)
def test_a_rename_that_would_change_the_game_is_refused(old, new, words):
    with pytest.raises(InputError, match=words):
        rename(PAYOFFS + MOVES, old, new)
