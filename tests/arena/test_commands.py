import json

import pytest
from click.testing import CliRunner

from ludolog.cli import cli
from ludolog.files import open_project
from tests.loopback import Failure, Loopback, last_message

LINE = "<input> 1 4 2 2 2 1 </input> <partner_input> 1 2 2 1 2 3 </partner_input>\r\n"
UNFAIR = "1 8 1 1 1 1 1 10 1 0 1 0\r\n"


def run(*arguments, typed=None):
    return CliRunner().invoke(
        cli, [str(argument) for argument in arguments], input=typed, catch_exceptions=False
    )


@pytest.fixture
def scenarios(tmp_path):
    path = tmp_path / "mes scénarios.TXT"
    path.write_bytes((LINE + UNFAIR).encode("utf-16"))
    return path


def test_negotiate_prints_the_promised_json(scenarios):
    result = run(
        "negotiate", "--scenarios", scenarios, "--fair-only", "--agent", "exact", "--agent", "exact", "--json"
    )
    data = json.loads(result.stdout)
    assert [data[key] for key in ("scenarios", "best_total", "total", "agreement")] == [1, 14, 13, 1]


def test_a_person_negotiates_without_seeing_the_other_side(scenarios):
    typed = "nonsense\ntake 5 books\ntake 1 book, 2 hats; all yours\naccept\n"
    result = run(
        "negotiate", "--scenarios", scenarios, "--limit", 1, "--agent", "me", "--agent", "exact", typed=typed
    )
    assert result.exit_code == 0
    assert "Alice values a book at 4" in result.stderr and "Bob offers" in result.stderr
    assert "That is not a move" in result.stderr and "There are only 1 book" in result.stderr
    assert "Bob values" not in result.stderr and "thinks" not in result.stderr


def test_a_person_plays_second_without_seeing_the_first_move():
    result = run(
        "play",
        "prisoner_dilemma",
        "--agent",
        "grim",
        "--agent",
        "me",
        "--talk",
        1,
        "--json",
        typed="hi\n9\n2\n",
    )
    assert "plays cooperate" not in result.stderr.rpartition("Your move")[0]
    assert json.loads(result.stdout)["results"][0]["payoffs"] == [0, 5]


def test_the_end_of_input_stops_a_persons_game():
    result = run("play", "stag_hunt", "--agent", "me", "--agent", "exact", typed="")
    assert result.exit_code == 2 and "input ended" in result.stderr


def test_a_hosted_model_plays_the_meta_game_and_the_game_is_saved(scenarios, tmp_path):
    def answer(body):
        asked = last_message(body)
        if "exactly one of these lines" in asked:
            return asked.splitlines()[-1]
        return "Move: accept" if "They offered" in asked else "Move: take 1 book"

    with Loopback(answer) as server:
        options = (
            "--scenarios",
            scenarios,
            "--fair-only",
            "--rounds",
            2,
            "--out",
            tmp_path / "out",
            "--json",
        )
        result = run("negotiate", "--meta-game", "--agent", "openai/m", "--api-base", server.url, *options)
    assert json.loads(result.stdout)["pairings"][3]["scores"] == [4, 8]
    assert "raw" in open_project(tmp_path / "out" / "meta-game.ludolog").program


def test_a_back_end_that_is_down_gives_status_3():
    with Loopback([Failure(401, "no key")]) as server:
        result = run("play", "stag_hunt", "--trials", 1, "--agent", "raw:openai/m", "--api-base", server.url)
    assert result.exit_code == 3


def test_an_english_strategy_and_a_file_enter_a_tournament(tmp_path):
    (tmp_path / "kind.pl").write_text("select(_, _, _, cooperate).")
    with Loopback("```prolog\nselect(_, _, _, defect).\n```") as server:
        english = ("--english", "Always defect.", "--model", "openai/m", "--api-base", server.url)
        result = run("tournament", "--agent", tmp_path / "kind.pl", *english, "--out", tmp_path, "--json")
    ranking = json.loads(result.stdout)["ranking"]
    assert [(row["agent"], row["score"]) for row in ranking] == [("english-1", 5), ("kind.pl", 0)]
    assert "Always defect." in next(tmp_path.glob("english-1*.pl")).read_text()
    assert "<svg" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("play", "no_such_game"), "prisoner_dilemma"),
        (("play", "stag_hunt", "--first", 3), "speak first"),
        (("play", "stag_hunt", "--agent", "exact", "--stance", "none", "--stance", "none"), "once for each"),
        (("negotiate", "--scenarios", "missing.txt"), "Cannot read"),
        (("tournament", "--agent", "grim"), "at least two"),
        (("tournament", "--agent", "grim", "--agent", "missing.pl"), "Cannot read"),
    ],
)
def test_bad_usage_names_the_way_out(arguments, words):
    result = run(*arguments)
    assert result.exit_code == 2 and words in result.stderr
