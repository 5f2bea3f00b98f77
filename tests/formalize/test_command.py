"""`ludolog formalize`, through real litellm and the real solver."""

import json

import pytest
from click.testing import CliRunner

from ludolog.cli import cli
from ludolog.formalize.history import history_dir
from ludolog.prompts import render
from ludolog.records import read_entries
from tests.loopback import Answer, Failure, Loopback, last_message

KEY = "secret-Key-0123456789"
STORY = render("formalize/examples/dilemma.txt")
GOOD = render("formalize/examples/dilemma.pl") + "\n"


@pytest.fixture
def story(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    path = tmp_path / "mes récits" / "gold.TXT"
    path.parent.mkdir()
    path.write_bytes(STORY.encode("utf-16"))
    return path


def run(answers, *arguments, **options):
    with Loopback(answers) as server:
        command = ["formalize", *map(str, arguments), "--model", "openai/test", "--api-base", server.url]
        return CliRunner().invoke(cli, command, catch_exceptions=False, **options), server


def test_the_program_goes_to_the_output_and_the_verdict_beside_it(story):
    done, server = run(["No.", GOOD], "-", input=STORY)
    assert (done.exit_code, done.stdout) == (0, GOOD)
    assert "Playable:  yes: 2 players, 4 outcomes" in done.stderr
    (record,) = history_dir().iterdir()
    assert [entry["reply"]["text"] for entry in read_entries(record, "call")] == ["No.", GOOD]
    assert STORY in last_message(server.requests[0])


def test_a_playable_game_that_is_not_the_storys_gets_a_warning(story):
    done, _ = run(GOOD.replace("25, 25", "-7, -7"), story, "--json")
    report = json.loads(done.stdout)
    assert (done.exit_code, report["playable"], report["story_check"]["verdict"]) == (0, True, "disagrees")


def test_when_all_attempts_fail_the_best_is_written_with_status_1(story, tmp_path):
    done, server = run("hello(world).", story, "--attempts", 2, "-o", tmp_path / "new" / "game.pl")
    assert (done.exit_code, len(server.requests), "Playable:  no" in done.stderr) == (1, 2, True)
    assert (tmp_path / "new" / "game.pl").read_text() == "hello(world).\n"


@pytest.mark.parametrize(
    ("answer", "status", "words"),
    [
        ("NO GAME: a recipe", 1, "describes no game"),
        (Answer("Here it", "length"), 1, "cut off"),
        (Failure(401, f"bad key {KEY}"), 3, "did not accept the key"),
    ],
)
def test_with_no_program_the_output_file_is_left_alone(story, tmp_path, home, answer, status, words):
    (tmp_path / "game.pl").write_text("mine")
    done, _ = run(answer, story, "--attempts", 1, "-o", tmp_path / "game.pl")
    assert (done.exit_code, words in done.stderr, (tmp_path / "game.pl").read_text()) == (
        status,
        True,
        "mine",
    )
    assert KEY not in done.output + "".join(path.read_text() for path in home.rglob("*.jsonl"))


def test_a_folder_goes_on_past_a_bad_story(story, tmp_path):
    (story.parent / "a empty.txt").write_text("")
    (story.parent / "soup v1.2.txt").write_text("Boil water.")
    (story.parent / "notes.log").write_text("Not a story.")
    answer = lambda body: "NO GAME: soup" if "Boil" in str(body) else GOOD  # noqa: E731
    done, _ = run(answer, story.parent, "-o", tmp_path / "out", "--json")
    assert [row["status"] for row in json.loads(done.stdout)["results"]] == [2, 0, 1]
    assert (done.exit_code, [path.name for path in (tmp_path / "out").iterdir()]) == (2, ["gold.pl"])


def test_a_folder_stops_at_a_wrong_key(story, tmp_path):
    (story.parent / "second.txt").write_text(STORY)
    done, server = run(Failure(401), story.parent, "-o", tmp_path / "out")
    assert (done.exit_code, len(server.requests)) == (3, 1)


def test_bad_usage_costs_no_call(story):
    for arguments in ([story.parent], [story, "-o", story], [story, "-o", story / "x.pl"], [f"{story}x"]):
        done, server = run(GOOD, *arguments)
        assert (done.exit_code, server.requests) == (2, [])


def test_a_history_that_cannot_be_written_does_not_stop_the_run(story):
    history_dir().parent.mkdir()
    history_dir().write_text("in the way")
    done, _ = run(GOOD, story)
    assert (done.exit_code, "not kept in the history" in done.stderr) == (0, True)
