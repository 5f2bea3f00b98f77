import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from ludolog.cli import cli
from ludolog.files import ProjectFile, SavedQuery, save_project
from ludolog.solver import write_program
from tests.helpers import matrix
from tests.solver.programs import DILEMMA, changed


@pytest.fixture
def game(tmp_path):
    path = tmp_path / "the dilémma.PL"
    path.write_text(DILEMMA.replace("\n", "\r\n"), "utf-16", newline="")
    return path


def run(*arguments):
    return CliRunner().invoke(cli, [str(argument) for argument in arguments], catch_exceptions=False)


def test_check_needs_neither_qt_nor_litellm(game):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "ludolog", "check", game],
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.returncode, done.stdout) == (0, f"{game}: Playable: 2 players, 4 outcomes.\n")
    assert "PySide6" not in done.stderr and "litellm" not in done.stderr


def test_thirty_files_of_which_one_lacks_a_full_stop(tmp_path):
    paths = [tmp_path / f"{number}.pl" for number in range(30)]
    for path in paths:
        path.write_text(changed("10, 100).", "10, 100)") if path.stem == "7" else DILEMMA)
    result = run("check", *paths, "--json")
    report = json.loads(result.stdout)
    (error,) = report["diagnostics"]
    assert (result.exit_code, report["ok"]) == (1, False)
    assert (error["file"], error["line"], error["column"]) == (str(paths[7]), 2, 25)
    assert (error["severity"], error["code"]) == ("error", "syntax")
    assert [entry["playable"] for entry in report["files"]] == [number != 7 for number in range(30)]


def test_an_unreadable_file_spares_the_rest(game, tmp_path):
    result = run("check", tmp_path / "absent.pl", game)
    assert result.exit_code == 2
    assert "Cannot read" in result.stdout and "Playable" in result.stdout


def test_warnings_about_the_story_stand_on_the_payoff_facts(tmp_path):
    program = write_program(matrix([[(3, 3), (0, 5)], [(5, 0), (1, 9)]]).to_game())
    (tmp_path / "game.pl").write_text(program)
    (tmp_path / "story.txt").write_text(
        "Ann and Bo each cooperate or defect. If both cooperate, each gets 3 points. If both defect, "
        "each gets 1 point. If one defects and the other cooperates, the defector "
        "gets 5 points and the cooperator gets 0."
    )
    result = run("check", tmp_path / "game.pl", "--story", tmp_path / "story.txt", "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["ok"], report["files"][0]["story"]) == (0, True, "disagrees")
    lines = [program.splitlines()[found["line"] - 1] for found in report["diagnostics"]]
    assert "payoff(defect, defect, 1, 9)." in lines


def test_a_projects_saved_queries_are_run(tmp_path):
    queries = (SavedQuery("initial(S)", ({"S": "s0"},)), SavedQuery("payoff('D', 'D', U, _)", ({"U": "1"},)))
    save_project(ProjectFile(program=DILEMMA, queries=queries), tmp_path / "game.ludolog")
    (warning,) = json.loads(run("check", tmp_path / "game.ludolog", "--json").stdout)["diagnostics"]
    assert warning["code"] == "saved-query" and "U = 35" in warning["hint"]


@pytest.mark.parametrize(
    ("goal", "status", "answers", "complete"),
    [
        ("payoff('D', 'C', U, _)", 0, [{"U": "100"}], True),
        ("initial(s1)", 0, [], True),
        ("between(1, inf, N)", 0, [{"N": "1"}, {"N": "2"}], False),
        ("X is 1 / 0", 1, [], False),
        ("halt", 2, [], False),
    ],
)
def test_query(game, goal, status, answers, complete):
    result = run("query", game, goal, "--limit", 2, "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["answers"], report["complete"]) == (status, answers, complete)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["check"], "Playable"), (["solve"], "prisoner's dilemma"), (["query", "initial(S)"], "S = s0")],
)
def test_a_game_can_be_piped_in(arguments, words):
    result = CliRunner().invoke(cli, [arguments[0], "-", *arguments[1:]], input=DILEMMA)
    assert (result.exit_code, words in result.stdout) == (0, True)


def test_slips_on_the_command_line_name_the_way_out(game, tmp_path):
    (tmp_path / "story.txt").write_text("Ann and Bo each go left or right.")
    (tmp_path / "program.txt").write_text(DILEMMA)
    assert run("check", tmp_path / "program.txt").exit_code == 0
    for arguments, words in (
        (["chek", game], "Did you mean `check`?"),
        (["game.pl"], "ludolog gui game.pl"),
        (["solve", tmp_path / "story.txt"], "ludolog formalize"),
    ):
        result = run(*arguments)
        assert (result.exit_code, words in result.stderr) == (2, True)
