from fractions import Fraction
from pathlib import Path

import pytest

from benchmarks.planted_faults import labelled_cases
from benchmarks.story_check import read_rows
from ludolog.game.nested import game_from_label
from ludolog.storycheck import check_story
from tests.helpers import matrix

NUMBERS = Path(__file__).parents[1] / "english/numbers"
HONEY = (NUMBERS / "cents.txt").read_text().strip()
ROWS = read_rows(Path(__file__).parents[2] / "benchmarks/stories/development-people.jsonl")
STORIES = {row["id"][-2:]: row for row in ROWS}


def honey(reward=3, sucker=0, temptation=5, punishment="1/2"):
    r, s, t, p = map(Fraction, (reward, sucker, temptation, punishment))
    return matrix([[(r, r), (s, t)], [(t, s), (p, p)]], (("cooperate", "defect"),) * 2).to_game()


def codes(story, game):
    return [finding.code for finding in check_story(story, game).findings]


@pytest.mark.parametrize(
    ("name", "right", "misread"),
    [
        ("cents.txt", (3, 0, 5, "1/2"), (3, 0, 5, 50)),
        ("dot.txt", ("1/2", 0, "3/4", "1/4"), (5, 0, 75, 25)),
        ("frac.txt", (3, "1/2", 5, 1), (3, 1, 5, 1)),
        ("mixed.txt", ("7/2", 0, 5, "3/2"), (3, 0, 5, 1)),
        ("paren.txt", (3, -2, 5, -1), (3, 2, 5, 1)),
        ("texminus.txt", (3, -2, 5, -1), (3, 2, 5, 1)),
        ("story.tex", (3, "1/2", 5, -1), (4, "1/2", 5, -1)),
    ],
)
def test_a_misread_number_is_not_confirmed(name, right, misread):
    story = (NUMBERS / name).read_text()
    assert check_story(story, honey(*right)).verdict == "agrees"
    assert check_story(story, honey(*misread)).verdict == "disagrees"


def test_a_number_with_two_readings_denies_the_tick_and_names_the_cause():
    story = (NUMBERS / "dots.txt").read_text()
    (finding,) = check_story(story, honey(3, 500, 5, 1)).findings
    assert (finding.code, finding.span.of(story)) == ("story-unclear-number", "3.000")


@pytest.mark.parametrize(
    "sentence",
    [
        "They meet again every week, and discount the future by 0.9.",
        "Bo watches **Ann** set up her stall before he decides.",
        "With probability $\\frac{1}{4}$ it rains and nobody comes.",
        "Whoever defects is fined 2 coins.",
        "Each may cooperate, defect or stay at home.",
    ],
)
def test_a_sentence_that_the_game_ignores_is_pointed_out(sentence):
    story = f"{HONEY} {sentence}"
    check = check_story(story, honey())
    assert [span.of(story) for span in check.unaccounted] == [sentence]
    assert not check.earns_tick(confirmed=True)


def test_scenery_and_the_exercise_need_no_account():
    story = f"It is a sunny Saturday. {HONEY} Find all the Nash equilibria. Is the result efficient?"
    assert check_story(story, honey()).verdict == "agrees"


def test_a_rule_earns_the_tick_only_with_a_second_reading():
    story, game = STORIES["23"]["text"], game_from_label(STORIES["23"])
    check = check_story(story, game)
    assert (check.earns_tick(), check.earns_tick(confirmed=True)) == (False, True)
    assert "not compared" in check.summary
    assert any("minus the wage" in span.of(story) for span in check.unaccounted)
    assert not check_story(f"{story} This is repeated every week.", game).earns_tick(confirmed=True)


@pytest.mark.parametrize(
    ("number", "fault", "code"),
    [
        ("19", "a hidden move seen", "story-timing"),
        ("19", "one sign flipped", "story-asymmetric"),
        ("10", "an action left out", "story-missing-action"),
        ("14", "an action left out", "story-missing-action"),
        ("30", "probabilities changed", "story-probability"),
    ],
)
def test_a_fault_in_the_structure_is_named(number, fault, code):
    cases = [case for case in labelled_cases(STORIES[number]) if case.fault == fault]
    assert any(code in codes(case.story, case.game) for case in cases)


@pytest.mark.parametrize("number", ["01", "07", "08", "09", "10", "11", "12", "20", "30"])
def test_only_the_right_game_gets_the_tick(number):
    ticked = [c.fault for c in labelled_cases(STORIES[number]) if check_story(c.story, c.game).earns_tick()]
    assert ticked == [""]


def test_no_right_game_of_the_development_stories_gets_a_warning():
    assert [row["id"] for row in ROWS if codes(row["text"], game_from_label(row))] == []
