"""Games with chance and hidden information are right in any layout, and only if they are the same game."""

from itertools import permutations

import pytest

from ludolog.errors import InputError
from ludolog.evaluate.scoring import score
from ludolog.files.story_sets.labels import read_label
from ludolog.files.story_sets.sets import load_story_set
from ludolog.game import exact
from ludolog.game.nested import game_from_label
from tests.helpers import needs_shared, shared_rows

CARDS = ("jack", "queen", "king")


def move(player, infoset, **moves):
    return {"player": player, "infoset": infoset, "moves": moves}


def betting(ann, bo, *, ranks=CARDS, peeks=False, stake=2, words=("bet", "check", "call", "fold")):
    win = 1 if ranks.index(ann) > ranks.index(bo) else -1
    answers = {words[2]: [stake * win, -stake * win], words[3]: [1, -1]}
    return move(0, ann, **{words[0]: move(1, bo + ann * peeks, **answers), words[1]: [win, -win]})


def in_pairs(name="{}, {}", **rules):
    return {"chance": {name.format(a, b): ["1/6", betting(a, b, **rules)] for a, b in permutations(CARDS, 2)}}


def in_two_deals(odds=("1/2", "1/2"), **rules):
    def second(a):
        rest = zip((b for b in CARDS if b != a), odds, strict=True)
        return {"chance": {f"deal(bo, {b})": [p, betting(a, b, **rules)] for b, p in rest}}

    return {"chance": {f"deal(ann, {a})": ["1/3", second(a)] for a in CARDS}}


def is_right(label, tree, text=""):
    row = {"players": ["Ann", "Bo"], "tree": label, "text": text}
    return score(row, game_from_label({**row, "tree": tree})).correct


@pytest.mark.parametrize(
    "layout", [in_pairs, in_two_deals, lambda **rules: in_pairs("deal({}, {})", **rules)]
)
@pytest.mark.parametrize("label", [in_pairs(), in_two_deals()])
def test_deals_may_be_split_or_merged_but_the_game_may_not_change(label, layout):
    assert is_right(label, layout())
    assert is_right(label, layout(words=("raise", "pass", "see", "quit")))
    assert not is_right(label, layout(peeks=True))
    assert not is_right(label, layout(stake=3))
    assert not is_right(label, layout(ranks=CARDS[::-1]))
    assert not is_right(label, layout(words=("bet", "check", "fold", "call")))
    assert not is_right(label, in_two_deals(odds=("1/3", "2/3")))


def test_a_draw_that_nobody_sees_may_come_before_or_after_the_move():
    def before(seen):
        days = {"rain": ("1/4", 0), "no rain": ("3/4", 8)}
        return {
            "chance": {
                day: [p, move(0, day * seen, sail=[paid, 0], stay=[3, 0])] for day, (p, paid) in days.items()
            }
        }

    def after(wet, dry):
        return move(0, "", sail={"chance": {wet: ["1/4", [0, 0]], dry: ["3/4", [8, 0]]}}, stay=[3, 0])

    assert is_right(before(seen=False), after("rain", "sun"))
    assert not is_right(before(seen=False), after("sun", "rain"))
    assert not is_right(before(seen=True), after("rain", "sun"))
    assert not is_right(before(seen=False), move(0, "", sail=[6, 0], stay=[3, 0]))


def test_draws_with_one_result_may_be_merged_and_a_forced_move_left_out():
    faces = {str(face): ["1/6", [5 * (face > 4), 0]] for face in range(1, 7)}
    label = move(0, "", roll=move(1, "", watch={"chance": faces}), stop=[1, 1])
    merged = {"chance": {"miss": ["2/3", [0, 0]], "hit": ["1/3", [5, 0]], "edge": [0, [9, 9]]}}
    assert is_right(label, move(0, "", roll=merged, stop=[1, 1]))


@pytest.mark.parametrize(
    ("text", "paid", "right"),
    [
        ("in millions of dollars", [2_000_000, 3_000_000], True),
        ("2 cents and 3 cents", ["0.02", "0.03"], True),
        ("2 points and 3 points", [200, 300], False),
        ("in millions of dollars", [2_000_000, 3], False),
        ("in millions of dollars", [4, 6], False),
    ],
)
def test_payoffs_may_be_in_another_unit_that_the_story_gives(text, paid, right):
    assert is_right(move(0, "", go=[2, 3], stop=[0, 0]), move(0, "", go=paid, stop=[0, 0]), text) == right


@pytest.mark.parametrize("draws", [[], {}, {"a": 1}, {"a": ["1/2", [0, 0]]}, {"a": ["often", [0, 0]]}])
def test_a_malformed_move_of_chance_is_refused(draws):
    with pytest.raises(InputError):
        game_from_label({"players": ["Ann", "Bo"], "tree": {"chance": draws}})


@needs_shared
def test_each_label_that_people_wrote_is_right_for_its_own_story_alone():
    rows = shared_rows("stories/people.jsonl")
    for row in rows:
        assert all(score(row, game).correct for game in read_label(row).games), row["id"]
    for row, other in permutations([row for row in rows if row["kind"] == "chance"], 2):
        assert not score(row, read_label(other).games[0]).correct


def test_a_wrong_payoff_is_named_as_such_whatever_the_layout():
    row = {"players": ["Ann", "Bo"], "tree": in_pairs()}
    assert (
        score(row, game_from_label({**row, "tree": in_two_deals(stake=3)})).error == "wrong payoffs or odds"
    )


def single_faults(node):
    """Each tree that has one payoff raised, one more information set, or other odds."""
    if isinstance(node, list):
        yield [str(exact(node[0]) + 1), *node[1:]]
    elif "chance" in node:
        draws = node["chance"]
        (one, (p, first)), (other, (q, second)) = list(draws.items())[:2]
        shift = exact(p) / 2
        yield {"chance": {**draws, one: [str(shift), first], other: [str(exact(q) + shift), second]}}
        for name, (odds, child) in draws.items():
            yield from ({"chance": {**draws, name: [odds, wrong]}} for wrong in single_faults(child))
    else:
        if "infoset" in node:
            yield {**node, "infoset": "sees everything"}
        for name, child in node["moves"].items():
            yield from ({**node, "moves": {**node["moves"], name: wrong}} for wrong in single_faults(child))


@pytest.mark.parametrize("story", load_story_set("chance").stories, ids=lambda story: story.id)
def test_no_single_fault_passes_a_shipped_label(story):
    row = story.fields
    assert all(score(row, game).correct for game in read_label(row).games)
    for tree in list(single_faults(row["tree"]))[::3]:
        assert not score(row, game_from_label({**row, "tree": tree})).correct
