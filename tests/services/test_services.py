import json
import sys
from dataclasses import replace

import pytest
from click.testing import CliRunner

import ludolog
from ludolog.cli import cli
from ludolog.files import load_example, open_project, save_project
from ludolog.game.efg import write_efg
from tests.helpers import matrix

HONEY = load_example("prisoner_dilemma")
PRICED = (
    HONEY.program.replace(
        "payoff(defect, defect, 1, 1).",
        "parameter(war, 1).\npayoff(defect, defect, U, U) :- parameter(war, U).",
    ).replace("parameter(war, 1).\n", "")
    + "\nparameter(war, 1).\n"
)


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def priced(tmp_path):
    (tmp_path / "game.pl").write_text(PRICED)
    return tmp_path / "game.pl"


def test_a_project_is_checked_against_its_own_story_everywhere(tmp_path):
    swapped = HONEY.program.replace("cooperate, defect, 0, 5", "cooperate, defect, 5, 0")
    save_project(replace(HONEY, program=swapped), tmp_path / "a.ludolog")
    printed = json.loads(run("check", tmp_path / "a.ludolog", "--json").stdout)
    returned = ludolog.check(ludolog.load(tmp_path / "a.ludolog"))
    assert printed["files"][0]["story"] == returned.story_verdict == "disagrees"
    assert [(found["code"], found["line"], found["hint"]) for found in printed["diagnostics"]] == [
        (found.code, found.line, found.hint) for found in returned.diagnostics
    ]


def test_set_changes_a_parameter_for_each_command_and_leaves_the_file(priced, tmp_path):
    assert run("query", priced, "payoff(defect, defect, U, _)", "--set", "war=2.5").stdout == "U = 2.5\n"
    assert run("check", priced, "--set", "war = -1").exit_code == 0
    run("convert", priced, tmp_path / "out.csv", "--set", "war=1/3")
    assert "defect,defect,1/3,1/3" in (tmp_path / "out.csv").read_text()
    assert ludolog.solve(PRICED, parameters={"war": 2}).nash[0].payoffs == (2, 2)
    assert priced.read_text() == PRICED


@pytest.mark.parametrize(
    ("setting", "words"), [("war", "NAME=VALUE"), ("war=high", "needs a number"), ("peace=1", "It has `war`")]
)
def test_a_bad_setting_names_the_way_out(priced, setting, words):
    done = run("check", priced, "--set", setting)
    assert done.exit_code == 2 and words in done.stderr


def test_a_file_comes_before_an_example_of_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert ludolog.load("stag_hunt").title == load_example("stag_hunt").title
    (tmp_path / "stag_hunt").write_text(PRICED)
    assert ludolog.load("stag_hunt").program == PRICED
    assert "The examples are" in run("check", "stag").stderr


def test_converting_over_a_project_keeps_its_story(priced, tmp_path):
    save_project(HONEY, tmp_path / "keep.ludolog")
    done = run("convert", priced, tmp_path / "keep.ludolog")
    assert done.exit_code == 0 and "keep.old1.ludolog" in done.stderr
    assert open_project(tmp_path / "keep.old1.ludolog") == HONEY
    assert open_project(tmp_path / "keep.ludolog").program == PRICED
    assert run("convert", priced, tmp_path / "keep.ludolog").stderr == ""


@pytest.mark.parametrize("suffix", [".efg", ".nfg"])
@pytest.mark.parametrize(
    ("name", "words"),
    [("Ann Lee", ""), ("José", "only ASCII"), ("Ann  Lee", "single spaces"), ("Ann\tLee", "single spaces")],
)
def test_a_warning_comes_with_each_name_that_gambit_refuses(tmp_path, suffix, name, words):
    game = matrix([[[1, "-1/3"], [0, 5]], [[5, 0], [2, 1]]], players=(name, "Bo")).to_game()
    (tmp_path / "in.efg").write_text(write_efg(game), "utf-8")
    done = run("convert", tmp_path / "in.efg", target := tmp_path / f"out{suffix}")
    assert done.exit_code == 0 and words in done.stderr and bool(done.stderr) == bool(words)
    if sys.platform == "linux":  # only there is Gambit 17 installed with the tests
        import pygambit

        read = pygambit.read_efg if suffix == ".efg" else pygambit.read_nfg
        if words == "single spaces":
            with pytest.raises(ValueError, match="label"):
                read(str(target))
        else:
            assert len(read(str(target)).players) == 2
