import copy

import pytest

from ludolog.errors import InputError
from ludolog.evaluate.scoring import score
from ludolog.files.story_sets.labels import read_label
from ludolog.files.story_sets.sets import load_story_set
from ludolog.formalize.extract import extract
from ludolog.game.nested import game_from_label
from ludolog.solver import Solver
from tests.helpers import needs_shared, shared_rows

SHIPPED = [story.fields for name in ("families", "varied") for story in load_story_set(name).stories]
GAMES = [row for row in SHIPPED if row["kind"] != "refuse"]
YEARS = {
    "players": ["Ann", "Bo"],
    "actions": [["stay silent", "confess"]] * 2,
    "payoffs": [[[-1, -1], [-9, 0]], [[0, -9], [-5, -5]]],
}
RANKED = {
    **YEARS,
    "numeric": False,
    "order": [
        *([0, a, ">", b] for a, b in (("10", "00"), ("00", "11"), ("11", "01"))),
        *([1, a, ">", b] for a, b in (("01", "00"), ("00", "11"), ("11", "10"))),
    ],
}


def changed(row, **changes):
    return game_from_label({**row, **changes})


def each_payoff(row, change):
    def visit(value):
        if isinstance(value, dict):
            return {**value, "moves": {action: visit(child) for action, child in value["moves"].items()}}
        return [visit(item) for item in value] if isinstance(value[0], list) else change(value)

    field = "tree" if "tree" in row else "payoffs"
    return changed(row, **{field: visit(row[field])})


def in_turn(row):
    moves = {
        action: {"player": 1, "moves": dict(zip(row["actions"][1], cells, strict=True))}
        for action, cells in zip(row["actions"][0], row["payoffs"], strict=True)
    }
    return changed(row, tree={"player": 0, "moves": moves})


@needs_shared
def test_the_scorer_agrees_with_every_published_mark():
    stories = {row["id"]: row for row in shared_rows("stories/paper.jsonl")}
    replies = shared_rows("stories/paper-replies.jsonl")
    with Solver() as solver:
        games = {row["id"]: solver.check(extract(row["reply"]).program).game for row in replies}
    marks = {name: score(stories[name], game).correct for name, game in games.items()}
    assert marks == {row["id"]: row["correct"] for row in replies}
    assert (sum(marks.values()), len(marks)) == (44, 50)


def test_every_shipped_label_and_alternative_is_right_by_its_own_standard():
    for row in GAMES:
        assert all(score(row, game).correct for game in read_label(row).games), row["id"]


def test_no_shipped_label_passes_flipped_signs_swapped_payoffs_or_wrong_timing():
    for row in GAMES:
        assert "flipped signs" in score(row, each_payoff(row, lambda paid: [-n for n in paid])).error
        assert not score(row, each_payoff(row, lambda paid: paid[::-1])).correct, row["id"]
        if "payoffs" in row and len(row["players"]) == 2:
            assert score(row, in_turn(row)).error == "wrong timing", row["id"]


@pytest.mark.parametrize("row", [YEARS, RANKED])
@pytest.mark.parametrize("names", [["confess", "silent"], ["Confesses", "not_confess"], ["c", "ss"]])
def test_swapped_actions_fail(row, names):
    assert "swapped actions" in score(row, changed(row, actions=[names] * 2)).error
    assert score(row, changed(row, actions=[names[::-1]] * 2)).correct


def test_a_wrong_cell_is_named_and_found_in_the_scored_game():
    cells = [[[-5, -5], [0, -8]], [[-9, 0], [-1, -1]]]
    marked = score(YEARS, changed(YEARS, actions=[["D", "C"]] * 2, payoffs=cells))
    assert (marked.error, marked.wrong_history) == ("right order, wrong numbers", (0, 1))
    assert (
        marked.explanation()
        == "When Ann confesses and Bo stays silent: (0, -9) in the label, but (0, -8) in the program."
    )
    assert score(YEARS, each_payoff(YEARS, lambda paid: paid[::-1])).error == "swapped payoffs"


def test_any_numbers_that_keep_the_order_are_right_and_a_tie_is_not():
    assert score(RANKED, changed(RANKED, payoffs=[[[3, 30], [0, 50]], [[5, 0], [1, 10]]])).correct
    tied = score(RANKED, changed(RANKED, payoffs=[[[3, 3], [1, 5]], [[5, 0], [1, 1]]]))
    assert (tied.error, tied.wrong_history) == ("wrong order", (1, 1))


def test_a_tree_with_the_wrong_mover_or_a_lost_branch_fails():
    row = next(row for row in GAMES if row["id"] == "tree_ferry_route")
    mover, branch = copy.deepcopy(row["tree"]), copy.deepcopy(row["tree"])
    mover["moves"]["enter"]["player"] = 0
    branch["moves"]["enter"] = [3, 4]
    assert [score(row, changed(row, tree=tree)).error for tree in (mover, branch)] == ["wrong timing"] * 2


def test_only_a_refusal_is_right_for_a_text_to_refuse_and_only_there():
    recipe = {"kind": "refuse"}
    assert score(recipe, None, refused=True).correct
    assert score(recipe, None).error == "no game"
    assert score(recipe, changed(YEARS), refused=True).error == "should have refused"
    assert score(YEARS, None, refused=True).error == "refused a game"
    with pytest.raises(InputError, match="no label"):
        score({"text": "Unlabelled."}, None)
