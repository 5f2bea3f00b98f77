import json

from click.testing import CliRunner

from ludolog.cli.solve import command
from ludolog.game.efg import write_efg
from ludolog.game.nested import game_from_label
from ludolog.solver import write_program
from tests.analysis.games import entry_game, kuhn_poker
from tests.helpers import matrix


def run(tmp_path, name, text, *options):
    path = tmp_path / name
    path.write_text(text, "utf-8")
    return CliRunner().invoke(command, [str(path), *options])


def test_json_lists_mixed_equilibria_with_fractions_as_text(tmp_path):
    battle = matrix([[(2, 1), (0, 0)], [(0, 0), (1, 2)]], (("opera", "boxing"),) * 2, ("ann", "bo")).to_game()
    found = json.loads(run(tmp_path, "battle.pl", write_program(battle), "--json").stdout)
    assert (found["players"], found["outcomes"], found["complete"]) == (["ann", "bo"], 4, True)
    assert [e["payoffs"] for e in found["nash"]] == [["2", "1"], ["1", "2"], ["2/3", "2/3"]]
    assert found["nash"][2]["choices"][0]["play"] == {"opera": "2/3", "boxing": "1/3"}
    assert (found["subgame_perfect"], found["family"]) == (found["nash"], "battle of the sexes")


def test_kuhn_poker_keeps_its_value_through_prolog(tmp_path):
    found = json.loads(run(tmp_path, "kuhn.pl", write_program(kuhn_poker()), "--json").stdout)
    assert ([e["payoffs"] for e in found["nash"]], found["complete"]) == ([["-1/18", "1/18"]], False)


def test_plain_text_is_in_the_games_words(tmp_path):
    text = run(tmp_path, "entry.efg", write_efg(entry_game())).stdout
    assert "Entrant enters and Incumbent shares: Entrant gets 1 and Incumbent gets 1." in text
    assert "is not credible" in text


def test_each_step_of_dominance_says_what_it_is_compared_against(tmp_path):
    dilemma = matrix([[(3, 3), (0, 5)], [(5, 0), (1, 1)]], (("share", "steal"),) * 2, ("ann", "bo")).to_game()
    text = run(tmp_path, "dilemma.efg", write_efg(dilemma)).stdout
    assert "If Bo shares: 5 rather than 3.\n      If Bo steals: 1 rather than 0." in text


def test_a_choice_off_the_path_says_when_it_would_come(tmp_path):
    def reply(up, down):
        return {"player": 1, "information_set": "unseen", "moves": {"U": up, "D": down}}

    moves = {"L": [2, 1], "C": reply([0, 1], [0, 0]), "R": reply([0, 1], [3, 0])}
    game = game_from_label({"players": ["Ann", "Bo"], "tree": {"player": 0, "moves": moves}})
    assert "If Ann chooses C or R, Bo chooses U." in run(tmp_path, "unseen.efg", write_efg(game)).stdout


def test_a_broken_program_is_an_error_with_its_place(tmp_path):
    result = run(tmp_path, "broken.pl", "initial(s0\n", "--json")
    assert result.exception.exit_status == 1 and not result.stdout and "broken.pl:1:" in result.stderr
