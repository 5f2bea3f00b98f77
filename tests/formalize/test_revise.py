import json
from fractions import Fraction as F

import pytest
from click.testing import CliRunner

from benchmarks.revise import INSTRUCTIONS, right_game
from ludolog.backends import open_backend
from ludolog.cli import cli
from ludolog.files import PayoffSource, ProjectFile, Provenance, SavedQuery, load_example
from ludolog.files.opening import open_project, save_project
from ludolog.formalize.revise import revise
from ludolog.formalize.revise.calls import read_calls
from ludolog.formalize.revise.method import CALL_NAMES
from ludolog.game import as_matrix
from ludolog.game.edits import same_game
from tests.helpers import ScriptedBackend
from tests.loopback import Failure, Loopback

BY_HAND = "\n% For the exercise.\nkind(cooperate).\n"
DILEMMA = load_example("prisoner_dilemma").program + BY_HAND


def revised(solver, *replies, program=DILEMMA, words="Change it", story="", local=False):
    backend = ScriptedBackend(replies, local=local)
    return revise(solver.check(program), words, backend, solver, story=story), backend


def paid(result):
    return [payoffs for _, payoffs in result.patch.check.game.outcomes()]


@pytest.mark.parametrize(
    ("reply", "payoffs"),
    [
        ('moves_first("Bo")', [(3, 3), (5, 0), (0, 5), (1, 1)]),
        ('sees("ann", "BO")', [(3, 3), (5, 0), (0, 5), (1, 1)]),
        ('set_payoffs({"Bo": "defect"}, {"Ann": -1/2})', [(3, 3), (-0.5, 5), (5, 0), (-0.5, 1)]),
        ('add_to_payoffs({}, {"Bo": 1}); multiply_payoffs(["Ann"], 2)', [(6, 4), (0, 6), (10, 1), (2, 2)]),
        ("negate([Ann, Bo])\nreplace_number(5, 8)", [(-3, -3), (0, -8), (-8, 0), (-1, -1)]),
        (
            "Not `in_turn()`, but:\n```python\nmake_zero_sum(loser=“Bo”)\n```",
            [(3, -3), (0, 0), (5, -5), (1, -1)],
        ),
        ('<think>cannot()?</think>remove_player("Ann")', [(3,), (5,)]),
        (
            'add_move({"Ann": "defect", "Bo": "defect"}, "Bo", ["sue (again)", "go"])',
            [(3, 3), (0, 5), (5, 0), (1, 1), (1, 1)],
        ),
    ],
)
def test_the_calls_of_a_reply_are_made_and_hand_edits_survive(solver, reply, payoffs):
    result, _ = revised(solver, reply)
    assert paid(result) == payoffs and BY_HAND in result.patch.program


def test_chance_and_parameters(solver):
    result, _ = revised(
        solver, 'add_chance({"sun": 0.5, "rain": 0.25, "snow": 0.25}); set_probability("sun", 80)'
    )
    assert result.patch.check.game.root.probabilities == (F(4, 5), F(1, 10), F(1, 10))
    program = load_example("inspection_game").program
    result, backend = revised(solver, 'set_parameter("Fine", 5)', program=program)
    assert result.patch.program == program.replace("parameter(fine, 10)", "parameter(fine, 5)")
    assert result.steps == ("Set fine to 5.",) and "fine is 10" in backend.requests[0].messages[-1].content


def test_a_hosted_model_is_told_what_was_wrong_once(solver):
    result, backend = revised(solver, 'moves_first("Bob")', 'moves_first("Bo")')
    assert "no player `Bob`. It has `Ann` and `Bo`" in backend.requests[1].messages[-1].content
    assert result.steps == ("Let Bo move first.",) and result.usage.prompt_tokens == 20


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ("cannot()", "no edit"),
        ("at_same_time()", "changes nothing"),
        ("payoff(a, b, 1, 1).", "none of the edits"),
        ('rename(__import__("os").getcwd(), "x")', "must be a name"),
        ('add_action("Bo"', "not finished"),
        ('add_action("Bo")', "takes 2"),
        ('set_payoffs("Ann", 3)', "dict"),
        ("replace_number(77, 1)", "No payoff is 77"),
    ],
)
def test_a_reply_with_no_usable_edit_is_a_refusal(solver, reply, words):
    result, _ = revised(solver, reply, reply)
    assert result.patch is None and words in result.refusal


def test_a_name_stays_a_name(solver):
    result, _ = revised(solver, """add_action("Bo", "x'). :- halt. %")""")
    assert as_matrix(result.patch.check.game).actions[1][2] == "x'). :- halt. %"


def test_a_local_model_gets_only_the_sentence_that_explains_a_word(solver):
    story = "Ann and Bo sell honey. A lone defector wins a bonus of 5 coins. Each gets 3 otherwise."
    result, backend = revised(
        solver, " replace_number(5, 4)", words="the bonus is 4", story=story, local=True
    )
    (request,) = backend.requests
    assert "bonus of 5" in request.prefill and "otherwise" not in request.prefill
    assert request.fixed_messages == len(request.messages) and paid(result)[1] == (0, 4)


@pytest.mark.gguf
def test_the_grammar_holds_a_real_model_to_the_edits(solver, tiny_gguf):
    backend = open_backend(str(tiny_gguf))
    try:
        result = revise(solver.check(load_example("job_market").program), "They take turns", backend, solver)
    finally:
        backend.close()
    assert read_calls(result.reply, CALL_NAMES)


def test_every_listed_instruction_has_an_answer_that_changes_its_game(solver):
    cases = [
        json.loads(line)
        for path in INSTRUCTIONS.glob("*.jsonl")
        for line in path.read_text("utf-8").splitlines()
    ]
    assert len(cases) == 40
    for case in cases:
        check = solver.check(load_example(case["game"]).program)
        right = right_game(check, case["right"], solver)
        assert case["right"] == "cannot()" or not same_game(right, check.game), case


def run(answers, *arguments):
    with Loopback(answers) as server:
        command = ["revise", *map(str, arguments), "--model", "openai/test", "--api-base", server.url]
        return CliRunner().invoke(cli, command, catch_exceptions=False), server


def test_the_command_shows_both_differences_and_prints_the_program(solver):
    done, _ = run('moves_first("Bo")', "prisoner_dilemma", "make Bo move first")
    assert done.exit_code == 0 and solver.check(done.stdout).game.root.player == 1
    assert "+ First, Bo chooses" in done.stderr and "- initially(control(ann), s0)." in done.stderr


def test_a_project_is_revised_in_place_with_its_queries_and_sources(tmp_path):
    path, source = tmp_path / "game.ludolog", PayoffSource(("defect", "cooperate"), "ann", "5 coins")
    query = SavedQuery("holds(player(ann), s0)", ({},))
    save_project(ProjectFile("A story.", DILEMMA, "", (query,), Provenance("m", sources=(source,))), path)
    done, _ = run('rename("Ann", "Alice")', path, "call Ann Alice", "-o", path, "--json")
    project, report = open_project(path), json.loads(done.stdout)
    assert (report["changed"], report["program"], project.story) == (True, project.program, "A story.")
    assert project.queries[0].goal == "holds(player(alice), s0)"
    assert [(s.player, s.words) for s in project.provenance.sources] == [("alice", "5 coins")]
    assert open_project(tmp_path / "game.old1.ludolog").program == DILEMMA


@pytest.mark.parametrize(
    ("answer", "program", "words", "name", "status", "calls"),
    [
        ("cannot()", DILEMMA, "who wins?", "out.pl", 1, 1),
        ("in_turn()", "hello(world).", "take turns", "out.pl", 1, 0),
        ("in_turn()", DILEMMA, " ", "out.pl", 2, 0),
        ("in_turn()", DILEMMA, "take turns", "out.efg", 2, 0),
        (Failure(401, "bad key"), DILEMMA, "take turns", "out.pl", 3, 1),
    ],
)
def test_a_failure_writes_nothing(tmp_path, answer, program, words, name, status, calls):
    (tmp_path / "game.pl").write_text(program)
    done, server = run(answer, tmp_path / "game.pl", words, "-o", tmp_path / name)
    assert (done.exit_code, len(server.requests), (tmp_path / name).exists()) == (status, calls, False)
