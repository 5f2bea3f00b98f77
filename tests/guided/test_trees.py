"""Turns, timing and chance, read with a scripted model."""

import pytest

from ludolog.backends import Reply, Usage
from ludolog.formalize import formalize
from ludolog.formalize.conversation import Conversation
from ludolog.formalize.draft import Script
from ludolog.formalize.guided.doubts import with_open_points
from ludolog.formalize.guided.drafting import draft_from_script
from ludolog.formalize.guided.evidence import StoryNumbers
from ludolog.formalize.guided.one_call import script_in
from ludolog.formalize.guided.playing import sketch
from ludolog.formalize.guided.readings import LedReader
from ludolog.formalize.guided.scripts import with_draws_compared, with_play
from ludolog.formalize.interview import Interview
from ludolog.game import Decision, as_matrix
from ludolog.game.nested import label_from_game
from ludolog.services.formalize import formalize_story
from ludolog.tasks import NEVER, ignore
from tests.guided.scripted import (
    CELLS,
    PLAYERS,
    QUOTE,
    SCRIPT,
    STORY,
    cells,
    local,
    without_rules,
)
from tests.helpers import ScriptedBackend


@pytest.mark.parametrize(("order", "at_once"), [("", True), ("Ann moves first. ", False)])
def test_a_matrix_is_played_in_turn_only_if_the_story_gives_an_order(solver, monkeypatch, order, at_once):
    without_rules(monkeypatch)
    paid = "{'rowrow': (4, 4), 'rowsail': (5, 6), 'sailrow': (6, 5), 'sailsail': (7, 7)}"
    lines = [
        QUOTE,
        ' a = choose("Ann", ["row", "sail"])\n',
        f'    b = choose("Bo", ["row", "sail"])\n    return {paid}[a + b]',
    ]
    model = local([PLAYERS, *lines], {"move first": "Yes"})
    result = formalize(order + STORY.replace(", at the same time", ""), model, solver, attempts=1)
    assert bool(as_matrix(result.game)) == at_once


def test_a_failed_tree_is_written_again_without_quotations(solver):
    story = "First Ann, who may stop: (5, 6). Past that, Bo: low (7, 8), high (9, 4)."
    first = ' first = choose("Ann", ["stop", "go"])\n'
    rest = (
        '    if first == "stop":\n        return 5, 6\n'
        '    return (7, 8) if choose("Bo", ["low", "high"]) == "low" else (9, 4)'
    )
    model = local(
        [PLAYERS, QUOTE, first, "    return nonsense()", PLAYERS, first, rest], {"move first": "Yes"}
    )
    tree = label_from_game(formalize(story, model, solver).game)["tree"]
    assert tree["moves"] == {"stop": [5, 6], "go": {"player": 1, "moves": {"low": [7, 8], "high": [9, 4]}}}


@pytest.mark.parametrize(("mover", "trusted"), [("Bo", True), ("Ann", False)])
def test_a_move_that_goes_to_the_wrong_player_costs_the_trust(solver, mover, trusted):
    story = (
        "Ann moves first, and can stop, go or wait. If she stops, Ann gets 5 and Bo gets 6. "
        "If she goes, Bo can yield, and Ann gets 7 and Bo 8, or resist, and Ann gets 9 and Bo 4. "
        "If she waits, Bo can leave, and Ann gets 11 and Bo 12, or stay, and Ann gets 13 and Bo 14."
    )
    script = (
        f'```python\nplayers ={PLAYERS}def play():\n    first = choose("Ann", ["stop", "go", "wait"])\n'
        '    if first == "stop":\n        return 5, 6\n    if first == "go":\n'
        '        return (7, 8) if choose("Bo", ["yield", "resist"]) == "yield" else (9, 4)\n'
        f'    return (11, 12) if choose("{mover}", ["leave", "stay"]) == "leave" else (13, 14)\n```'
    )
    assert formalize_story(story, ScriptedBackend([script] * 2), solver, method="guided").trusted == trusted


def test_the_user_settles_the_timing():
    draft, _ = draft_from_script(Script(with_play(script_in(SCRIPT))), StoryNumbers(STORY))
    interview = Interview(STORY, with_open_points(draft, [], timing=True, sign=True, agrees=False))
    assert interview.question.text == "Does Bo see Ann's move?" and as_matrix(interview.draft.game)
    interview.answer("Yes")
    interview.answer("Yes")
    assert not as_matrix(interview.draft.game) and not interview.draft.doubts and not interview.question
    assert next(interview.draft.game.outcomes())[1] == (-4, -4)


def test_a_timing_that_the_story_contradicts_is_mended_without_the_model(solver):
    moves = 'def play():\n    a, b = choose("Ann", ann_options), choose("Bo", bo_options)\n'
    in_turns = f"{SCRIPT[:-3]}{moves}    return ann_gets(a, b), bo_gets(a, b)\n```"
    assert cells(formalize(STORY, ScriptedBackend([in_turns]), solver, method="guided")) == CELLS


@pytest.mark.parametrize(
    ("knows", "hidden"), [("that she went but not whether up or down", True), ("which", False)]
)
def test_a_move_that_the_story_hides_is_hidden(solver, knows, hidden):
    story = (
        f"Ann can stop, for (5, 6), or go up or down. Bo knows {knows}, and picks left or right. "
        "Matching pays (7, 8), and anything else (9, 4)."
    )
    script = (
        f'```python\nplayers ={PLAYERS}def play():\n    first = choose("Ann", ["stop", "up", "down"])\n'
        '    if first == "stop":\n        return 5, 6\n    second = choose("Bo", ["left", "right"])\n'
        '    return (7, 8) if (first == "up") == (second == "left") else (9, 4)\n```'
    )
    game = formalize(story, ScriptedBackend([script] * 2), solver, method="guided").game
    assert any(isinstance(node, Decision) and node.information_set for node in game.nodes) == hidden


@pytest.mark.parametrize(
    ("says", "story", "in_turns"),
    [
        ("Yes", "Ann and Bo each row or sail, for 4 or 5.", False),
        ("Yes", "Ann rows or sails, for 4 or 5. If she sails, Bo can row.", True),
        ("No", "Ann rows or sails, for 4 or 5. If she sails, Bo can row.", False),
    ],
)
def test_the_storys_words_tip_a_doubtful_timing(says, story, in_turns):
    def answer(request):
        odds = {"Yes": 0.5, "No": -2.0}[says]
        return Reply("", "stop", Usage(), "small", scores=(-3.0, odds - 3))

    conversation = Conversation(ScriptedBackend(answer, local=True), 0, NEVER, ignore)
    assert (LedReader(conversation, StoryNumbers(story)).in_turns > 0) == in_turns


@pytest.mark.parametrize("results", [("success", "failure"), ("yes", "no")])
def test_a_draw_that_is_asked_about_by_its_name_is_compared(results):
    script = (
        f"players ={PLAYERS}def play():\n"
        f"    success = draw({{'{results[1]}': 3/4, '{results[0]}': 1/4}})\n"
        "    return (5, 6) if success else (7, 8)\n"
    )
    assert [paid for _, paid in sketch(with_draws_compared(script)).outcomes()] == [(7, 8), (5, 6)]


def test_a_script_that_leaves_out_the_storys_chance_is_made_to_begin_with_it(solver):
    story = "Ann stops, for 3 each, or Bo waits, for 5 each, or goes: 8 each with probability 1/4, or 5."
    moves = (
        '    if choose("Ann", ["stop", "on"]) == "stop":\n        return 3, 3\n'
        '    return (5, 5) if choose("Bo", ["go", "wait"]) == "wait" else (prize, prize)\n'
    )
    drawn = " prize = draw({8: 1/4, 5: 3/4}, seen_by=[])\n"
    model = local([PLAYERS, " prize = 8\n", moves, drawn, moves], {"move first": "Yes"})
    assert formalize(story, model, solver).game.root.probabilities == (0.25, 0.75)


def test_a_party_that_never_moves_is_no_player(solver):
    story = "Ann offers Bo 2 or 4 of 12 figs. If Bo refuses, the hens get them all."
    moves = (
        '    if choose("Bo", ["accept", "refuse"]) == "refuse":\n'
        '        return {"Ann": 0, "Bo": 0, "Hens": 12}\n'
        '    return {"Ann": 12 - offer, "Bo": offer, "Hens": 0}\n'
    )
    writes = [' ["Ann", "Bo", "Hens"]\n', QUOTE, ' offer = choose("Ann", [2, 4])\n', moves]
    assert formalize(story, local(writes, {"move first": "Yes"}), solver).game.players == ("Ann", "Bo")
