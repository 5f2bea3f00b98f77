"""The guided method around a model: a scripted one for the logic, and a real one for the path."""

import json

import pytest
from click.testing import CliRunner

from ludolog.backends import Choices, Reply, Usage
from ludolog.backends.llama.backend import LlamaBackend
from ludolog.cli import cli
from ludolog.files import load_example
from ludolog.formalize import formalize
from ludolog.formalize.conversation import Conversation
from ludolog.formalize.draft import Script
from ludolog.formalize.guided.doubts import with_open_points
from ludolog.formalize.guided.drafting import draft_from_script
from ludolog.formalize.guided.evidence import StoryNumbers
from ludolog.formalize.guided.examples import similar_example
from ludolog.formalize.guided.matching import best_assignment
from ludolog.formalize.guided.one_call import script_in
from ludolog.formalize.guided.playing import sketch
from ludolog.formalize.guided.readings import LedReader
from ludolog.formalize.guided.scripts import with_draws_compared, with_play
from ludolog.formalize.interview import Interview
from ludolog.game import Decision, as_matrix
from ludolog.game.nested import label_from_game
from ludolog.services.formalize import formalize_story
from ludolog.settings import LocalOptions
from ludolog.solver import write_program
from ludolog.tasks import NEVER, ignore
from tests.helpers import ScriptedBackend, matrix
from tests.loopback import Loopback

STORY = (
    "Ann and Bo each choose to row or sail, at the same time. If both row, each gets 4. If both sail, each "
    "gets 7. If one rows and the other sails, the rower gets 5 and the other gets 6."
)
CELLS = [[[4, 4], [5, 6]], [[6, 5], [7, 7]]]
OPTIONS = ' ["row", "sail"]\n'
PLAYERS = ' ["Ann", "Bo"]\n'
QUOTE = ' # "Ann moves"\n'
BODY = ' if ann == "row":\n        return 4 if bo == "row" else 5\n    return 6 if bo == "row" else 7'
SCRIPT = (
    f"```python\nplayers ={PLAYERS}ann_options ={OPTIONS}bo_options ={OPTIONS}"
    f"def ann_gets(ann, bo):\n   {BODY}\n"
    "def bo_gets(ann, bo):\n    return ann_gets(bo, ann)\n```"
)
MIRRORS = {"def bo_gets": " return ann_gets", "symmetric": "Yes"}
ZERO_SUM = {"zero-sum": "Yes"}
TABLE = "| | left | right |\n|---|---|---|\n| up | 4, 3 | 1, 0 |\n| down | 2, 6 | 5, 7 |"


def local(writes, likes=None):
    """It writes `writes` in turn. Of fixed answers it picks the first, unless `likes` has a cue."""
    queue, likes = iter(writes), {"make a choice": "Yes", "what the players get": "Yes", **(likes or {})}

    def answer(request):
        if not isinstance(request.constraint, Choices):
            return next(queue)
        options, asked = request.constraint.options, request.prefill or request.messages[-1].content
        liked = [pick for cue, pick in likes.items() if cue in asked and pick in options]
        pick = liked[0] if liked else options[0]
        return Reply(pick, "stop", Usage(), "small", scores=tuple(-9.0 * (o != pick) for o in options))

    return ScriptedBackend(answer, local=True)


def led(body=BODY, outcomes=("",), **likes):
    return local([PLAYERS, OPTIONS, OPTIONS, body, OPTIONS, OPTIONS, *outcomes], MIRRORS | likes)


def outcome(ann, bo, paid):
    return f' if bo == "{bo}" and ann == "{ann}":\n        return {{"Ann": {paid[0]}, "Bo": {paid[1]}}}\n'


def without_rules(monkeypatch):
    monkeypatch.setattr("ludolog.formalize.guided.method.read_by_rules", lambda *_: None)


def cells(result):
    return label_from_game(result.game)["payoffs"]


def test_a_local_model_writes_one_payoff_and_code_mirrors_it(solver):
    done = formalize_story(STORY, led(), solver)
    assert (cells(done.result), done.result.method, done.trusted) == (CELLS, "guided", True)
    (attempt,) = done.result.attempts
    assert BODY.strip() in attempt.reply.text and "payoff(" not in attempt.reply.text
    assert any(message.content == STORY for message in attempt.messages)


def test_the_options_of_a_crowd_are_written_only_twice(solver):
    crowd = ' ["Ann", "Bo", "Cy", "Di"]\n'
    model = local([crowd, OPTIONS, OPTIONS, ' return 4 if ann == bo == cy == di == "row" else 5'], MIRRORS)
    result = formalize(
        "Four friends row or sail. If all row, each gets 4, and else 5.", model, solver, attempts=1
    )
    assert result.game.outcome_count == 16


def test_a_game_that_the_rules_read_better_is_named_as_theirs(solver):
    result = formalize(STORY, led(BODY.replace("7", "99")), solver)
    assert (cells(result), result.method) == (CELLS, "rules") and "rules method" in result.program


def test_payoffs_that_fail_the_check_are_read_again_outcome_by_outcome(solver, monkeypatch):
    without_rules(monkeypatch)
    told = [
        ("sail", "sail", (7, 7)),
        ("row", "sail", (5, 6)),
        ("sail", "row", (6, 5)),
        ("row", "row", (4, 4)),
    ]
    model = led(BODY.replace("7", "4"), [outcome(*each) for each in told])
    assert cells(formalize(STORY, model, solver)) == CELLS
    left = [request.constraint.gbnf.count(" if ") // 2 for request in model.requests[-4:]]
    assert left == [4, 3, 2, 1]


def test_months_beside_years_are_put_in_one_unit(solver, monkeypatch):
    without_rules(monkeypatch)
    story = (
        "Ann and Bo each row or sail. If both row, each is jailed for 4 years. If both sail, each gets "
        "3 months. If one rows and the other sails, the rower serves 5 years and the other 6 years."
    )
    result = formalize(story, led(BODY.replace("7", "3")), solver)
    assert [paid for _, paid in result.game.outcomes()] == [(-4, -4), (-5, -6), (-6, -5), (-0.25, -0.25)]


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


def test_a_sentence_that_the_game_ignores_costs_the_trust(solver):
    done = formalize_story(
        f"{STORY} They meet again every week, and discount the future by 0.9.", led(), solver
    )
    assert cells(done.result) == CELLS and not done.trusted


@pytest.mark.parametrize(
    ("likes", "expected"),
    [
        ({}, [[[4, 3], [1, 0]], [[2, 6], [5, 7]]]),
        ({"written first": "Bo"}, [[[3, 4], [0, 1]], [[6, 2], [7, 5]]]),
    ],
)
def test_a_table_is_never_copied_by_the_model(solver, monkeypatch, likes, expected):
    model = local(['["Ann", "Bo"]'], likes)
    without_rules(monkeypatch)
    assert (
        cells(formalize(f"Ann has the rows, and Bo the columns.\n\n{TABLE}", model, solver, attempts=1))
        == expected
    )


def test_a_table_of_single_numbers_is_zero_sum(solver):
    story = "Bo pays Ann this much.\n\n| | left | right |\n|---|---|---|\n| up | 4 | -1 |\n| down | 2 | 5 |"
    result = formalize(story, local(['["Ann", "Bo"]']), solver, attempts=1)
    assert cells(result) == [[[4, -4], [-1, 1]], [[2, -2], [5, -5]]]


def test_a_letter_that_the_model_leaves_unset_gets_a_value_marked_as_assumed(solver):
    story = "Ann and Bo each bid from 0 to a cap, and each gets the other's bid times a bonus b."
    model = local([PLAYERS, *[" range(0, cap + 1)\n"] * 2, " return bo * b", " 7\n", " 4\n"], MIRRORS)
    result = formalize(story, model, solver, attempts=1)
    assert result.game.outcome_count == 25 and "% Assumed.\nparameter(b, 7)." in result.program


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


POKER = (
    "Ann and Bo each ante 2 and are dealt a card: an ace, a king or a jack. Ann checks or bets 3. After a "
    "check, Bo checks too, or folds. After a bet, Bo passes, calls, or raises 7, and Ann then folds or calls."
)


def poker(cards=' ["Ace", "King", "Jack"]\n', **likes):
    turns = [
        '{"check": 0, "bet": 3}',
        *['{"check": 0, "fold": 0}'] * ("then get to choose" in likes),
        '{"pass": 0, "call": 0, "raise": 7}',
        '{"fold": 4, "call": 7}',
    ]
    moves = [line for options in turns for line in (' "So it says"\n', f" {options})\n")]
    likes |= {"move first": "Yes", "dealt a card?": "Yes", "# Each starts": " Showdown\n"}
    return local([PLAYERS, " 2\n", *cards.splitlines(keepends=True), *moves], likes)


def endings(game):
    return {tuple(move.action for move in game.moves(history)): paid for history, paid in game.outcomes()}


def test_code_deals_and_keeps_the_accounts_of_a_betting_game(solver):
    game = formalize(POKER, poker(**{"then get to choose": "Yes"}), solver, attempts=1).game
    paid = {moves[2:]: ann for moves, (ann, _) in endings(game).items() if moves[:2] == ("Jack", "King")}
    assert paid == {
        ("check", "check"): -2,
        ("check", "fold"): 2,
        ("bet", "pass"): 2,
        ("bet", "call"): -5,
        ("bet", "raise", "fold"): -5,
        ("bet", "raise", "call"): -9,
    }
    assert endings(game)["Ace", "King", "bet", "raise", "call"] == (9, -9)
    assert len({node.information_set for node in game.nodes if isinstance(node, Decision)}) == 3 * 4


def test_one_player_may_hold_the_only_card_and_a_check_may_end_the_game(solver):
    card = '({"red": 1/4, "black": 3/4}, seen_by=["Ann"])\n 1 if card == "red" else -1\n'
    game = formalize(POKER, poker(card, **{"Is Bo dealt": "No"}), solver, attempts=1).game
    assert (endings(game)["red", "check"], endings(game)["black", "bet", "call"]) == ((2, -2), (-5, 5))


def test_a_pot_with_no_betting_is_an_ordinary_game(solver, monkeypatch):
    without_rules(monkeypatch)
    assert cells(formalize(f"{STORY} The coins come from the pot.", led(), solver)) == CELLS


def test_a_text_that_is_no_game_is_refused_and_repair_is_not_started(solver):
    model = local([' ["Cook", "Cook"]\n'], {"make a choice": "No"})
    result = formalize("Whisk 6 eggs with 200 grams of sugar, and bake for 25 minutes.", model, solver)
    assert "does not seem to describe a game" in result.refusal
    assert not any("Prolog" in message.content for request in model.requests for message in request.messages)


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


AUCTION = "Ann and Bo bid 1 or 2 for a vase worth 9. The higher bid wins and pays. A coin toss ends a tie."
BIDS = [PLAYERS, " [1, 2]\n", " [1, 2]\n"]
WINS = "return {0} if ann > bo else {0} / 2 if ann == bo else 0"


def test_a_well_known_kind_of_game_is_shown_after_the_fixed_examples(solver):
    model = local([*BIDS, f" {WINS.format('(9 - ann)')}"], MIRRORS)
    assert cells(formalize(AUCTION, model, solver, attempts=1)) == [[[4, 4], [0, 7]], [[7, 0], ["7/2"] * 2]]
    written = next(request for request in model.requests if request.prefill)
    example, _, story = written.messages[written.fixed_messages :]
    assert "bid" in example.content and story.content == AUCTION


def test_a_story_like_no_well_known_game_is_shown_none():
    assert similar_example("simultaneous", STORY) == (0, ())
    assert similar_example("simultaneous", AUCTION * 40) == (0, ())  # it would not fit beside the story
    assert similar_example("turns", "") == similar_example("betting", AUCTION) == (0, ())


def test_a_quantity_that_the_model_names_and_forgets_opens_its_next_try(solver):
    again = [" - ann\n", f"    {WINS.format('net_value')}"]
    model = local([*BIDS, "value = 9", "", f" {WINS.format('ann')}", *again], MIRRORS | {"2]\n": "#"})
    result = formalize(AUCTION, model, solver, attempts=1)
    assert cells(result)[1][0] == [7, 0] and "parameter(value, 9)." in result.program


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


def test_a_hosted_model_gets_one_call_and_one_chance_to_mend(solver):
    model = ScriptedBackend([SCRIPT.replace("return 6 if", "return 6 iff"), SCRIPT])
    assert cells(formalize(STORY, model, solver, method="guided")) == CELLS
    assert "is not Python" in model.requests[1].messages[-1].content


def test_a_hosted_model_may_say_what_is_missing_or_that_there_is_no_game(solver):
    gap = formalize(STORY, ScriptedBackend([SCRIPT.replace("else 7", "else None")]), solver, method="guided")
    assert "Ann plays sail and Bo plays sail" in gap.refusal
    one_sided = SCRIPT.replace("return ann_gets(bo, ann)", 'return None if ann == bo == "row" else 6')
    interview = Interview(
        STORY, formalize(STORY, ScriptedBackend([one_sided]), solver, method="guided").draft
    )
    assert (interview.remaining, interview.question.player) == (1, 1)
    interview.answer("1/2")
    assert next(interview.draft.game.outcomes())[1] == (4, 0.5)
    assert not (interview.draft.missing or interview.draft.doubts)
    none = formalize(STORY, ScriptedBackend(["```python\nplayers = []\n```"]), solver, method="guided")
    assert "does not seem to describe a game" in none.refusal


def test_a_reply_that_is_a_program_is_taken_as_one(solver):
    hunt = load_example("stag_hunt")
    result = formalize(
        hunt.story, ScriptedBackend([f"```prolog\n{hunt.program}```"]), solver, method="guided"
    )
    assert result.playable and result.program.strip() == hunt.program.strip()


def test_auto_is_guided_on_a_server_of_ones_own_and_the_json_says_trusted(tmp_path):
    (tmp_path / "story.txt").write_text(STORY)
    with Loopback(SCRIPT) as server:
        model = ["--model", "openai/mine", "--api-base", server.url]
        done = CliRunner().invoke(cli, ["formalize", str(tmp_path / "story.txt"), *model, "--json"])
    row = json.loads(done.stdout)
    assert (row["method"], row["trusted"], len(server.requests)) == ("guided", True, 1)


@pytest.mark.parametrize(
    ("script", "verdict"), [(SCRIPT, "agrees"), (SCRIPT.replace("else 7", "else 4"), "differs")]
)
def test_any_program_can_have_a_second_reading(tmp_path, monkeypatch, script, verdict):
    (tmp_path / "story.txt").write_text(STORY)
    (tmp_path / "game.pl").write_text(write_program(matrix(CELLS, [("row", "sail")] * 2).to_game()))
    monkeypatch.setattr("ludolog.backends.open_backend", lambda *_, **__: ScriptedBackend([script] * 2))
    arguments = [
        str(tmp_path / "game.pl"),
        "--story",
        str(tmp_path / "story.txt"),
        "--second-reading",
        "other",
    ]
    done = CliRunner().invoke(cli, ["check", *arguments, "--json"])
    assert json.loads(done.stdout)["files"][0]["second_reading"]["verdict"] == verdict


@pytest.mark.gguf
@pytest.mark.parametrize("story", [STORY, f"Ann has the rows, and Bo the columns.\n\n{TABLE}"])
def test_the_real_small_model_goes_through_in_4096_tokens(solver, tiny_gguf, story):
    model = LlamaBackend("tiny", tiny_gguf, LocalOptions(context=4096, threads=1))
    try:
        result = formalize(story, model, solver, attempts=1)
    finally:
        model.close()
    assert result.usage.completion_tokens and result.attempts[0].reply.text
    assert result.playable or result.refusal or result.diagnostics[0].code == "no-program"


def test_numbers_handed_out_in_the_storys_order_are_matched_to_their_cells(solver):
    story = "Ann scores 8 rowing past Bo's sail, 3 by his oars, 5 sailing past his oars, 1 by his sail."
    in_order = ' if ann == "row":\n        return 8 if bo == "row" else 3\n    return 5 if bo == "row" else 1'
    beliefs = {("row", "row"): " 3", ("row", "sail"): " 8", ("sail", "row"): " 5", ("sail", "sail"): " 5"}
    likes = {f'Ann chooses "{a}" and Bo chooses "{b}"': said for (a, b), said in beliefs.items()}
    writes = [PLAYERS, OPTIONS, OPTIONS, in_order, OPTIONS, OPTIONS, "no outcome"]
    model = local(writes, likes | {"def bo_gets": " return -"} | ZERO_SUM)
    assert cells(formalize(story, model, solver, attempts=1)) == [[[3, -3], [8, -8]], [[5, -5], [1, -1]]]


def test_the_best_assignment_is_not_the_greedy_one():
    assert best_assignment([[0, -1, -9], [0, -5, -9]]) == (1, 0)


def test_a_model_is_not_asked_for_payoffs_that_the_story_shows_to_mirror_the_first(solver):
    model = local([PLAYERS, OPTIONS, OPTIONS, BODY], {"def bo_gets": " if"})
    assert cells(formalize(STORY, model, solver)) == CELLS


def test_a_script_that_leaves_out_the_storys_chance_is_made_to_begin_with_it(solver):
    story = "Ann stops, for 3 each, or Bo waits, for 5 each, or goes: 8 each with probability 1/4, or 5."
    moves = (
        '    if choose("Ann", ["stop", "on"]) == "stop":\n        return 3, 3\n'
        '    return (5, 5) if choose("Bo", ["go", "wait"]) == "wait" else (prize, prize)\n'
    )
    drawn = " prize = draw({8: 1/4, 5: 3/4}, seen_by=[])\n"
    model = local([PLAYERS, " prize = 8\n", moves, drawn, moves], {"move first": "Yes"})
    assert formalize(story, model, solver).game.root.probabilities == (0.25, 0.75)


def test_the_model_says_in_a_script_who_sees_which_table_applies(solver):
    other = TABLE.replace("4, 3", "9, 8")
    story = f"Ann picks the row and Bo the column. Dry, with probability 1/2:\n\n{TABLE}\n\nWet:\n\n{other}"
    game = formalize(story, local([PLAYERS], {"seen_by=[": '"Bo"])\n'}), solver, attempts=1).game
    views = {(node.player, node.information_set) for _, node in game.walk() if hasattr(node, "player")}
    assert sorted(player for player, _ in views) == [0, 1, 1]


def test_a_party_that_never_moves_is_no_player(solver):
    story = "Ann offers Bo 2 or 4 of 12 figs. If Bo refuses, the hens get them all."
    moves = (
        '    if choose("Bo", ["accept", "refuse"]) == "refuse":\n'
        '        return {"Ann": 0, "Bo": 0, "Hens": 12}\n'
        '    return {"Ann": 12 - offer, "Bo": offer, "Hens": 0}\n'
    )
    writes = [' ["Ann", "Bo", "Hens"]\n', QUOTE, ' offer = choose("Ann", [2, 4])\n', moves]
    assert formalize(story, local(writes, {"move first": "Yes"}), solver).game.players == ("Ann", "Bo")
