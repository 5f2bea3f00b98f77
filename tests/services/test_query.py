"""Goals that call on the analysis."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner

import ludolog
from ludolog.cli import cli
from ludolog.files import load_example
from ludolog.services.query import run_queries
from ludolog.solver import write_program
from ludolog.solver.predicates import ANALYSIS, EACH_OUTCOME
from tests.helpers import matrix
from tests.solver.programs import CASES, DILEMMA, changed

MANUAL = (Path(__file__).parents[2] / "docs" / "language.md").read_text("utf-8")
MIX_WINS = matrix([[(3, 0), (0, 0)], [(0, 0), (3, 0)], [(1, 0), (1, 0)]], (("a", "b", "c"), ("l", "r")))


def ask(solver, program, goal):
    (result,) = run_queries(program, [goal], solver)
    return result


def rows(result):
    return [" ".join(answer.values()) for answer in result.answers]


@pytest.mark.parametrize(
    ("example", "goal", "expected"),
    [
        ("prisoner_dilemma", "nash(E, Payoffs), pure(E)", ["ne1 [1,1]"]),
        ("prisoner_dilemma", "dominated(P, A, By, 1)", ["ann cooperate defect", "bo cooperate defect"]),
        ("prisoner_dilemma", "best_response(bo, A, [Other])", ["defect cooperate", "defect defect"]),
        ("prisoner_dilemma", "equilibrium_outcome(ne1, _F, P), finally(goal(bo, U), _F)", ["1 1"]),
        ("matching_pennies", "nash(E, _), pure(E)", []),
        ("matching_pennies", "dominated(P, A, _, _)", []),
        ("inspection_game", "equilibrium_move(ne1, choice(passenger, dodge), P, _)", ["0.25"]),
        ("monopoly_game", "subgame_perfect(E, Payoffs)", ["spe1 [2,1]"]),
        ("sealed_bid_auction", r"between(0, 5, B), \+ weakly_dominated(ann, B, _, 1)", ["4"]),
        ("public_goods", "best_response(dev, Gift, [10, 10, 5])", ["0"]),
        ("public_goods", "aggregate_all(count, each_outcome(s0, _), N)", ["81"]),
        ("kuhn_poker", "aggregate_all(count, each_outcome(s0, _), N)", ["30"]),
    ],
)
def test_a_goal_about_an_example(solver, example, goal, expected):
    result = ask(solver, load_example(example).program, goal)
    assert (rows(result), result.complete) == (expected, True)


def test_an_action_that_only_a_mix_dominates(solver):
    program = write_program(MIX_WINS.to_game())
    assert rows(ask(solver, program, "dominated(P, A, [a-_, b-_], 1)")) == ["'Ann' c"]


def test_actions_are_the_terms_that_the_program_writes(solver):
    program = DILEMMA.replace("'D'", "0.5").replace("'C'", "bid(2, 'X')")
    assert rows(ask(solver, program, "dominated(p1, bid(N, _), By, _), By < 1")) == ["2 0.5"]


def test_a_list_that_may_lack_some_never_says_no(solver):
    result = ask(solver, load_example("tic_tac_toe").program, "nash(_, [1, -1])")
    assert (result.status, result.answers) == ("limit", ())
    assert result.message.startswith("There may be more.")


def test_an_irrational_equilibrium_is_rounded(solver):
    program = (CASES / "solving" / "volunteer3.pl").read_text("utf-8")
    assert rows(ask(solver, program, "rounded(_E), equilibrium_move(_E, choice(_, wait), P, _)")) == [
        "0.447214"
    ]


def test_the_programs_own_predicate_comes_first_and_rules_cannot_call_the_analysis(solver):
    assert rows(ask(solver, DILEMMA + "nash(john, 1950).", "nash(A, B)")) == ["john 1950"]
    assert "nash/2 is not defined" in ask(solver, DILEMMA + "a :- nash(_, _).", "nash(_, _)").message


def test_mistakes_are_explained(solver):
    broken = changed("payoff('C', 'D', 10, 100).", "")
    first, second = run_queries(broken, ["nash(E, P)", "initial(S)"], solver)
    assert "needs a playable game" in first.message and "No payoff" in first.message
    assert rows(second) == ["s0"]
    assert "Did you mean nash/2?" in ask(solver, DILEMMA, "nash(E)").message
    assert "Did you mean best_response/3?" in ask(solver, DILEMMA, "best_responses(A, B, C)").message


def test_the_manual_lists_each_predicate_and_its_example_is_true(solver):
    assert all(f"`{about.signature}`" in MANUAL for about in {**ANALYSIS, **EACH_OUTCOME}.values())
    hunt = re.search(r"```prolog\n(.*?)```", MANUAL, re.S)[1]
    goal, shown = re.search(r'query hunt.pl "(nash.*)"\n(.*)', MANUAL).groups()
    (answer,) = ask(solver, hunt, goal).answers
    assert ", ".join(f"{name} = {term}" for name, term in answer.items()) == shown


def test_the_library_and_the_command_line_reach_the_analysis():
    assert ludolog.query(DILEMMA, "nash(_, Payoffs)").answers == ({"Payoffs": "[35,35]"},)
    run = CliRunner().invoke(cli, ["query", "inspection_game", "nash(_, U)", "--set", "fine=30"])
    assert run.stdout == "U = [-2,2]\n"
