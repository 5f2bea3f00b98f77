import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ludolog.solver import SOLVER_RULES
from ludolog.solver.limits import MAX_PROGRAM_CHARACTERS
from tests.helpers import needs_shared, shared_rows
from tests.solver.programs import DILEMMA, GOALS, MOVES, PAYOFFS, changed, codes, unfolded

CONTROL = "abnormal(control(P), choice(P, _M), _S)."
FINAL = "S = do(choice(_, _), do(choice(_, _), I))"

# The program, the code, how the marked text starts, and words of the message or the hint.
FAULTS = [
    (changed("35, 35).", "35, 35)"), "syntax", ")", "full stop is missing"),
    (DILEMMA.rstrip(".\n"), "syntax", ")", "full stop is missing"),
    ("// payoffs\n" + DILEMMA, "syntax", "//", "Start comments with %"),
    (changed("35, 35).", "35, 35). # Ann's worst"), "syntax", "#", "Start comments with %"),
    (changed("payoff('D', 'D'", "payoff(‘D’, ‘D’"), "syntax", "‘", "straight quotes"),
    (changed("35, 35", "−35, 35"), "syntax", "−", "minus"),
    (changed("35, 35", "35, \u200b35"), "syntax", "\u200b", "invisible character (U+200B)"),
    (changed("35, 35", "3 5, 35"), "syntax", "3", "comma"),
    (changed("35, 35)", "35, 35"), "syntax", "(", "never closed"),
    (changed("35, 35)", "35, 35))"), "syntax", ")", "closes nothing"),
    (changed("35, 35", "35,, 35"), "syntax", ",", "doubled comma"),
    (DILEMMA + "/* the end", "syntax", "/*", "never closed"),
    (DILEMMA + "Prize(3).", "syntax", "Prize", "lower case"),
    (DILEMMA + "small(X) :- X <= 3.", "syntax", "<=", "=<"),
    (DILEMMA + "That is the game.", "syntax", "That is the", "comment"),
    (DILEMMA + "```", "syntax", "`", "code fence"),
    (changed("35, 35).", "35, 35),"), "bad-clause", "payoff('D', 'D'", "not a comma"),
    (DILEMMA + "length(_, 3).", "bad-clause", "length", "redefine"),
    (DILEMMA + "X.", "bad-clause", "X", "neither a fact nor a rule"),
    (DILEMMA + "a :- 3.", "bad-clause", "3", "not a goal"),
    (DILEMMA + ":- initialization(main).", "directive", ":- init", "not run"),
    (changed("payoff(A, B, U, _)", "payof(A, B, U, _)"), "undefined", "payof(", "Did you mean payoff/4?"),
    (changed("payoff(A, B, U, _)", "payoff(A, B, U)"), "undefined", "payoff(", "Count the arguments"),
    (changed(CONTROL, ""), "missing-predicate", "", "abnormal/3"),
    (changed("legal(", "legall("), "missing-predicate", "legall(", "legall/2"),
    ("hello(world).", "missing-predicate", "", "initial/1"),
    ("", "missing-predicate", "", "initial/1"),
    (DILEMMA + "luck(X) :- X is random(6).", "forbidden", "X is", "nature"),
    (DILEMMA + "show :- write(hello).", "forbidden", "write", "prints nothing"),
    (DILEMMA + "initial(s1).", "initial", "initial", "`s0` and `s1`"),
    (changed("holds(control(P), S).", "holds(turn(P), S)."), "no-legal-move", "legal", "at the start"),
    (changed(FINAL, "S = do(_, do(_, do(_, I)))"), "dead-end", "final", "p1 plays `D` and p2 plays `D`"),
    (changed("choice(P, 'D')", "choice(P, _)"), "bad-move", "legal", "variable"),
    (DILEMMA + "legal(pass, _).", "bad-move", "legal", "who makes it"),
    (changed(CONTROL, "abnormal(none, _, _)."), "order", "legal", "can move again"),
    (changed(FINAL, "S = do(choice(p2, _), do(choice(p1, _), I))"), "order", "final", "p2 plays `D` and p1"),
    (changed(FINAL, "S = do(_, I)"), "order", "legal", "the game is over"),
    (
        changed("holds(did(p1, A), S), holds(did(p2, B), S)", "S = do(choice(_, B), do(choice(_, A), _))"),
        "order",
        "finally",
        "payoffs are different",
    ),
    (changed("payoff('C', 'D', 10, 100).", ""), "missing-payoff", "payoff", "p1 plays `C` and p2 plays `D`"),
    (PAYOFFS + MOVES + GOALS.splitlines()[0], "missing-payoff", "finally", "No payoff for p2"),
    (DILEMMA + "payoff('D', 'D', 1, 35).", "doubled-payoff", "payoff('D', 'D', 1,", "1 and 35"),
    (changed("35, 35", "low, 35"), "non-numeric-payoff", "payoff('D', 'D'", "`low`"),
    (changed("35, 35", "_, 35"), "non-numeric-payoff", "payoff('D', 'D'", "no value"),
    (
        changed("payoff(A, B, U, _)", "half(A, B, U)") + "half(A, _, U) :- U is A / 2.",
        "runtime",
        "half",
        "'D'",
    ),
    (changed("ground(S),", "ground(S), spin(0),") + "spin(N) :- spin(N).", "limit", "spin(N)", "spin/1"),
]


@pytest.mark.parametrize(("program", "code", "marked", "words"), FAULTS, ids=[f[1] for f in FAULTS])
def test_a_fault_is_named_and_placed(solver, program, code, marked, words):
    check = solver.check(program)
    error = check.errors[0]
    assert not check.playable
    assert error.code == code
    assert error.span.of(program).startswith(marked)
    assert words in f"{error.message} {error.hint}"
    assert error.hint


def test_a_comma_in_a_number_is_named(solver):
    hints = {found.code: found.hint for found in solver.check(changed("35, 35", "1,200, 35")).diagnostics}
    assert "write 1200" in hints["unused-payoff"]


def test_every_code_is_documented():
    root = Path(__file__).parents[2]
    page = (root / "docs" / "diagnostics.md").read_text("utf-8")
    source = "".join(path.read_text("utf-8") for path in (root / "ludolog" / "solver").glob("*.py"))
    used = set(re.findall(r'"(?:error|warning|note)",\s+"([a-z-]+)",', source)) | {
        fault[1] for fault in FAULTS
    }
    assert {code for code in used - {"warning", "limit"} if f"`{code}`" not in page} == set()


def test_the_manual_shows_a_game_that_plays(one_solver):
    page = (Path(__file__).parents[2] / "docs" / "language.md").read_text("utf-8")
    example, rules = re.findall(r"```prolog\n(.*?)```", page, re.S)[:2]
    assert rules == SOLVER_RULES
    assert one_solver.check(example).diagnostics == ()
    for answer in one_solver.query(example, re.search(r'query hunt.pl "(.*)"', page)[1]).answers:
        assert f"F = {answer['F']}" in page


def test_all_syntax_errors_are_reported_without_a_cascade(solver):
    program = changed("10, 100).", "10, 100)", changed("35, 35).", "35, 35)")) + "a(1,,2).\nb(.\n"
    check = solver.check(program)
    assert codes(check) == ["syntax"] * 4
    assert [d.to_json(program)["line"] for d in check.diagnostics] == [1, 2, 19, 20]
    assert not check.loads


def test_places_count_characters(solver):
    program = "\ufeff% 🎲 é\n\tp('🎲', Once).\n" + DILEMMA
    (warning,) = solver.check(program).diagnostics
    assert (warning.severity, warning.code, warning.span.of(program)) == ("warning", "singleton", "Once")
    assert warning.to_json(program)["column"] == 9


def test_levels_of_the_verdict(solver):
    hello, sloppy = solver.check("hello(world)."), solver.check(changed("_M", "M"))
    assert hello.loads and not hello.playable
    assert sloppy.playable and [d.code for d in sloppy.load_diagnostics] == ["singleton"]


def test_control_that_is_never_handed_over(solver):
    program = changed("initially(control(p2), s0).", "", changed(FINAL, "S = do(_, I)"))
    assert "If p2 should have moved" in solver.check(program).errors[0].hint


def test_a_payoff_fact_that_no_play_reaches(solver):
    program = DILEMMA + "payoff('C', 'X', 1, 2)."
    check = solver.check(program)
    assert check.playable
    assert [(d.code, d.span.of(program)) for d in check.diagnostics] == [
        ("unused-payoff", "payoff('C', 'X', 1, 2).")
    ]


def test_a_misspelt_fact_is_shown_beside_the_payoff_that_it_leaves_missing(solver):
    assert codes(solver.check(changed("35, 35", "35,000, 35"))) == ["missing-payoff", "unused-payoff"]
    assert codes(solver.check(changed("payoff('C', 'D'", "payoff('C', d"))) == [
        "missing-payoff",
        "unused-payoff",
    ]


@pytest.mark.parametrize(
    "effect", ["effect(lit, _, _).", "effect(n(M), _, S) :- holds(n(N), S), M is N + 1."]
)
def test_a_play_that_never_ends(solver, effect):
    program = f"""initial(s0). initially(n(0), s0). legal(choice(ann, wait), _). {effect}
        abnormal(_, _, _). final(S) :- holds(done, S). finally(goal(ann, 0), _)."""
    (error,) = solver.check(program).diagnostics
    assert error.code == "endless"
    assert "ann plays `wait`" in error.message


@pytest.mark.parametrize(
    "extra",
    [
        ":- discontiguous holds/2, game/2, payoff/4.",
        ":- dynamic([holds/2, legal/2]).",
        ":- use_module(library(lists)).",
        "member(X, [X|_]). select(_, _, _, _).",
        "payoff('D', 'D', 35, 35) :- true.",
        "twice(L, M) :- maplist([X, Y]>>(Y is 2 * X), L, M).",
    ],
)
def test_what_stock_prolog_tolerates(solver, extra):
    check = solver.check(f"{extra}\n{DILEMMA}")
    assert unfolded(check.game) == unfolded(solver.check(DILEMMA).game)


def test_repeating_the_solver_gives_notes_and_no_doubled_answers(solver):
    program = SOLVER_RULES + DILEMMA
    assert [(d.severity, d.code) for d in solver.check(program).diagnostics] == [
        ("note", "solver-clause")
    ] * 5
    assert solver.query(program, "aggregate_all(count, game(s0, _), N)").answers == ({"N": "8"},)


def test_too_long_a_program_is_refused(one_solver):
    assert codes(one_solver.check(" " * (MAX_PROGRAM_CHARACTERS + 1))) == ["program-size"]


PIECES = [
    *"()[]{},.|'\"`%\\ \n\0\ud800é",
    ":-",
    "/*",
    "0'",
    "->",
    ";",
    "\\+",
    "1.0e999",
    "X",
    "f()",
    "a:b",
    "_{a:1}",
]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.integers(0, len(DILEMMA)), st.integers(0, 9), st.sampled_from(PIECES)), max_size=3)
)
def test_any_damage_gives_a_verdict_and_never_a_restart(one_solver, damage):
    program = DILEMMA
    for at, length, piece in damage:
        program = program[:at] + piece + program[at + length :]
    one_solver.start()
    process = one_solver.pid
    check = one_solver.check(program)
    assert check.playable != bool(check.errors)
    assert all(0 <= d.span.start <= d.span.end <= len(program) for d in check.diagnostics)
    assert one_solver.pid == process


@needs_shared
def test_published_replies_that_are_correct_are_playable(solver):
    rows = [row for row in shared_rows("stories/paper-replies.jsonl") if row["correct"]]
    assert rows
    for row in rows:
        code = re.search(r"```\w*\n(.*?)```", row["reply"], re.S) or re.search("@(.*)@", row["reply"], re.S)
        check = solver.check(code[1].replace("@", ""))
        assert check.playable, row["id"]
        assert all(source.number for history, _ in check.game.outcomes() for source in check.sources(history))
