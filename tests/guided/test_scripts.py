"""A script is interpreted into a game, and its rules become Prolog that plays out to the same game."""

import re
from fractions import Fraction

import pytest

from ludolog.analysis.compare.games import compare_games
from ludolog.formalize.draft import Script
from ludolog.formalize.guided.drafting import draft_from_script
from ludolog.formalize.guided.evidence import StoryNumbers
from ludolog.formalize.guided.examples import LIBRARIES, library, worked_examples
from ludolog.formalize.guided.one_call import script_in
from ludolog.formalize.guided.outcomes import with_moves
from ludolog.formalize.guided.playing import play_script
from ludolog.formalize.guided.python.values import ScriptError
from ludolog.formalize.guided.scripts import with_play, with_value
from ludolog.formalize.writing import emit
from ludolog.game import Decision, as_matrix

TWO = 'players = ["Ann", "Bo"]\n'


def play(*lines, top=""):
    return TWO + top + "def play():\n" + "".join(f"    {line}\n" for line in lines)


def drafted(script, story=""):
    return draft_from_script(Script(with_play(script)), StoryNumbers(story))


def payoffs(script):
    return [paid for _, paid in play_script(Script(script)).game.outcomes()]


AUCTION = play(
    'a = choose_secretly("Ann", range(0, cap + 1))',
    'b = choose_secretly("Bo", range(0, 10, 3))',
    "if max(a, b) < reserve:",
    "    return 0, 0",
    'winner = draw(["Ann", "Bo"]) if a == b else "Ann" if a > b else "Bo"',
    "gain = worth - min(a, b) / 2",
    'return {"ann": gain if winner == "Ann" else 0, "Bo": gain * (winner == "Bo")}',
    top="cap = 4\nworth = 7.5\nreserve = 0\n",
)
CROWD = """players = ["A", "B", "C", "D"]
cost = 3
def play():
    moves = [choose_secretly(name, ["give", "keep"]) for name in players]
    pot = 2 * moves.count("give")
    return [pot - (cost if move == "Give" else 0) for move in moves]
"""
REPEATED = play(
    "totals = [0, 0]",
    "for _ in range(rounds):",
    '    a, b = choose_secretly("Ann", ["hi", "lo"]), choose_secretly("Bo", ["hi", "lo"])',
    '    totals[0] += {"hi": prize, "lo": 1}[b]',
    "    totals[1] += prize if a == b else -1",
    "return totals",
    top="rounds = 2\nprize = 5\n",
)
SIGNAL = play(
    'kind = draw({"it\'s good": p, "bad": 1 - p}, seen_by=["Ann"])',
    'said = choose("Ann", ["boast", "shrug"])',
    'hired = choose("Bo", ["hire", "pass"]) == "hire"',
    'return (4 * hired - (said == "boast"), (2 if kind != "bad" else -3) * hired)',
    top="p = 0.3\n",
)


def whole(script):
    listing = re.search(r"def payoffs\((.+)\)", script)
    return with_moves(script, listing[1].split(", ")) if listing else script


EXAMPLES = [
    (messages[at].content, whole(script_in(messages[at + 1].content)))
    for messages in map(worked_examples, ("simultaneous", "outcomes", "turns", "chance", "betting"))
    for at in range(1, len(messages), 2)
] + [(each["story"], each["script"]) for kind in LIBRARIES for each in library(kind)]
SCRIPTS = [AUCTION, CROWD, REPEATED, SIGNAL, *(script for _, script in EXAMPLES)]


@pytest.mark.parametrize("script", SCRIPTS, ids=range(len(SCRIPTS)))
def test_the_program_plays_out_to_the_scripts_game_and_fits_the_editor(solver, script):
    draft, _ = drafted(script)
    check = solver.check(emit(draft))
    assert [found.message for found in check.diagnostics] == []
    assert compare_games(draft.game, check.game).relation == "same"
    assert max(map(len, check.program.splitlines())) <= 64


@pytest.mark.parametrize(("story", "script"), EXAMPLES, ids=range(len(EXAMPLES)))
def test_each_worked_example_passes_the_checks(story, script):
    numbers = StoryNumbers(story)
    draft, faults = draft_from_script(Script(with_play(script), ranked=not numbers.payoff_like), numbers)
    assert (faults, draft.doubts, draft.missing) == ([], (), ())


@pytest.mark.parametrize(
    ("script", "name", "old", "new"),
    [(AUCTION, "reserve", "0", "2"), (AUCTION, "cap", "4", "3"), (CROWD, "cost", "3", "9")],
    ids=["a rule that no play reached", "the options", "a cost"],
)
def test_another_value_of_a_parameter_gives_that_values_game(solver, script, name, old, new):
    program = emit(drafted(script)[0])
    assert f"parameter({name}, {old})." in program
    changed = solver.check(program.replace(f"parameter({name}, {old}).", f"parameter({name}, {new})."))
    expected = drafted(with_value(script, name, Fraction(new)))[0].game
    assert compare_games(expected, changed.game).relation == "same"


def test_a_rule_stays_one_rule_however_many_outcomes_it_pays():
    lines = ('a = choose_secretly("Ann", range(41))', 'b = choose_secretly("Bo", range(41))')
    draft, _ = drafted(play(*lines, "return a * (top - a - b), b * (top - a - b)", top="top = 40\n"))
    assert as_matrix(draft.game) and draft.game.outcome_count == 41 * 41
    assert "U1 is A * (Top - A - B)" in draft.rules and len(emit(draft).splitlines()) < 60


def test_an_enormous_range_becomes_a_grid_that_is_marked_as_assumed():
    lines = ('a = choose_secretly("Ann", range(1001))', 'b = choose_secretly("Bo", range(1001))')
    draft, _ = drafted(play(*lines, "return a - b, b * 2"), "Each picks from 0 to 1000.")
    assert draft.doubts == ("The choices 0, 50, ..., 1000 are assumed.",)


def test_a_letter_without_a_value_is_marked_and_asked_for():
    draft, _ = drafted(CROWD, "Giving costs c, and adds 2 for all.")
    assert "% Assumed.\nparameter(cost, 3)." in draft.rules
    assert [question.text for question in draft.questions] == ["What is the value of “cost”?"]


def test_who_knows_what():
    def sets(script, player):
        nodes = [n for _, n in play_script(Script(script)).game.walk() if isinstance(n, Decision)]
        return len({n.information_set or id(n) for n in nodes if n.player == player})

    assert (sets(SIGNAL, 0), sets(SIGNAL, 1)) == (2, 2)
    assert (sets(REPEATED, 0), sets(REPEATED, 1)) == (5, 5)


@pytest.mark.parametrize(
    ("lines", "top", "expected"),
    [
        (["return 6 / (0 or 2), Fraction(9, 10)"], "", (3, Fraction(9, 10))),
        (["return sum(table), 0"], "table = []\nfor n in range(4):\n    table.append(n)\n", (6, 0)),
        (["add()", "return pot, 0"], "pot = 1\ndef add():\n    global pot\n    pot += 4\n", (5, 0)),
        (['return {"x", "y"} == {"y", "x", "x"}, len({1, 1})'], "", (1, 1)),
        (["xs = [3, 1]", "xs.sort()", 'return max(*xs), str(xs[0]) + "2"'], "", (3, 12)),
        (["return next(i for i, _ in enumerate([7], 5)), math.sqrt(16)"], "", (5, 4)),
        (["return sum(move * day for day in range(365)), 0"], "", (66430, 0)),
        (["x = move", "for _ in range(30):", "    x = x + x", "return x, 0"], "", (2**30, 0)),
        (["return coin, 0"], "coin = draw([(2, 0.9), (3, 0.1)])\n", (2, 0)),
    ],
)
def test_ordinary_python_means_what_it_does_in_python(solver, lines, top, expected):
    draft, _ = drafted(play('move = choose("Ann", [1, 2])', *lines, top=top) + "print(play())\n")
    assert next(draft.game.outcomes())[1] == expected
    assert compare_games(draft.game, solver.check(emit(draft)).game).relation == "same"


def test_options_and_payoffs_go_by_name_and_not_by_place():
    script = TWO + (
        "bo_options: list = [10]\nann_options = [1]\n"
        "def bo_gets(bo, ann):\n    return bo - ann\ndef ann_gets(ann, bo):\n    return ann\n"
    )
    assert payoffs(with_play(script_in(f"```python\n{script}```\n```\nprint(players)\n```"))) == [(1, 9)]


def test_the_one_name_that_is_no_player_stands_for_the_one_who_is_left_out():
    assert payoffs(play('choose("Ann", ["go"])', 'return {"opponent": -1, "Bo": 4}')) == [(-1, 4)]


def test_a_game_that_starts_itself_again_on_several_branches_never_ends():
    script = play('if choose("Ann", [0, 1]) and choose("Bo", [0, 1]):', "    return 6, 6", "return play()")
    with pytest.raises(ScriptError, match="never ends"):
        payoffs(script)


def test_the_steps_of_all_plays_together_are_bounded(monkeypatch):
    monkeypatch.setattr("ludolog.formalize.guided.playing._MAX_STEPS", 1000)
    script = play('return sum(choose("Ann", [0, 1]) for _ in range(10)), 0')
    with pytest.raises(ScriptError, match="too many plays"):
        payoffs(script)


def test_numbers_are_exact():
    assert payoffs(play('choose("Ann", ["go"])', "return 0.1 + 0.2, 1 / 3")) == [
        (Fraction(3, 10), Fraction(1, 3))
    ]


def test_each_payoff_keeps_its_sentence_and_an_invented_one_is_unsure():
    story = "Ann stops or goes. Stopping pays her 5 and Bo 6. Going pays her 7."
    draft, faults = drafted(
        play('return (5, 6) if choose("Ann", ["stop", "go"]) == "stop" else (7, 44)'), story
    )
    assert [source.words for source in draft.sources[0,]] == ["Stopping pays her 5 and Bo 6."] * 2
    assert [source.unsure for source in draft.sources[1,]] == [False, True]
    assert "The story does not give 44." in [fault.message for fault in faults]


@pytest.mark.parametrize(
    "line",
    [
        '__import__("os").system("true")',
        'open("x", "w")',
        '"".__class__',
        "play.__globals__",
        "eval('1')",
        "while True: pass",
        "x = 9 ** 9 ** 9",
        "x = [0] * 10 ** 9",
        "x = sum(range(10 ** 12))",
        "x = list(permutations(range(30)))",
        "x = 1 / 0",
        "x = set(range(10000))",
        'draw({"a": 0.3, "b": 0.3})',
        'draw([1, 2], seen_by=["Cy"])',
        "play()",
        "class A: pass",
        "x = (",
    ],
)
def test_nothing_outside_the_script_is_reached_and_nothing_runs_on(line):
    with pytest.raises(ScriptError):
        play_script(Script(play(line, 'choose("Ann", ["a", "b"])', "return 1, 2")))


def test_a_payoff_in_a_table_keeps_its_own_row_though_another_has_the_same_numbers():
    rows = {"Hold Firm": "1, 2 | 3, 4", "Wait": "3, 4 | 1, 2"}
    story = "| | Hold Firm | Wait |\n|---|---|---|\n" + "".join(f"| {a} | {b} |\n" for a, b in rows.items())
    script = play(
        'a, b = (choose_secretly(who, ["Hold Firm", "Wait"]) for who in players)',
        "return (1, 2) if a == b else (3, 4)",
    )
    draft, _ = drafted(script, story)
    quoted = [sources[0].words.strip("| ").partition(" |")[0] for sources in draft.sources.values()]
    assert quoted == ["Hold Firm", "Hold Firm", "Wait", "Wait"]
