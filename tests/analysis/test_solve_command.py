import json
from fractions import Fraction
from xml.etree import ElementTree

from click.testing import CliRunner

import ludolog
from ludolog.cli.solve import command
from ludolog.game.efg import write_efg
from ludolog.game.nested import game_from_label
from ludolog.solver import write_program
from tests.analysis.games import entry_game, kuhn_poker, rule_matrix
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
    assert result.exception.exit_status == 1 and not result.stdout and "broken.pl:1:" in str(result.exception)


def test_an_irrational_equilibrium_is_marked_with_its_regret(tmp_path):
    game = rule_matrix([2] * 3, lambda profile, i: 8 if profile[i] == 0 else 10 * (0 in profile)).to_game()
    *exact, rounded = json.loads(run(tmp_path, "volunteer.efg", write_efg(game), "--json").stdout)["nash"]
    assert all(each["exact"] and "regret" not in each for each in exact)
    assert (
        not rounded["exact"] and 0 < Fraction(rounded["regret"]) < 1e-11 and rounded["payoffs"] == ["8"] * 3
    )
    assert rounded["choices"][0]["play"]["1"] == "0.4472135955"
    assert "with about 0.4472" in run(tmp_path, "volunteer.efg", write_efg(game)).stdout


def test_json_has_the_rest_of_the_syllabus_and_the_plots_keep_names_as_text(tmp_path):
    dilemma = matrix([[(3, 3), (0, 5)], [(5, 0), (1, 1)]], players=("<ann>", "bo")).to_game()
    plot = tmp_path / "plots.svg"
    found = json.loads(
        run(tmp_path, "d.efg", write_efg(dilemma), "--json", "--repeated", "--plot", str(plot)).stdout
    )
    assert (found["maximin"], found["correlated"]["best_total"]) == (["1", "1"], "2")
    assert found["repeated"][0] == {
        "moves": ["cooperate"] * 2,
        "payoffs": ["3", "3"],
        "least_discount": "1/2",
    }
    assert [
        (b["after"], b["probability"]) for b in found["sequential"][0]["beliefs"] if b["player"] == "bo"
    ] == [
        (["cooperate"], "0"),
        (["defect"], "1"),
    ]
    assert "<ann>'s best response" in ElementTree.parse(plot).getroot().itertext()


def test_the_library_gives_beliefs_and_discount_factors():
    market = ludolog.solve(ludolog.example("job_market").program)
    apart = next(each for each in market.sequential if each.kind == "separating")
    assert ludolog.Belief(player="employer", after=("able", "study"), probability=1) in apart.beliefs
    dilemma = ludolog.solve(ludolog.example("prisoner_dilemma").program, repeated=True)
    assert dilemma.least_discount["cooperate", "cooperate"] == Fraction(1, 2) and dilemma.maximin == (1, 1)
    assert "grim trigger" in dilemma.explanation and set(dilemma.plots) == {"Best responses", "Payoff region"}
