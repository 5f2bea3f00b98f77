import json
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ludolog.backends import Reply, Usage
from ludolog.evaluate.scoring import score
from ludolog.formalize import formalize
from ludolog.formalize.conversation import Conversation
from ludolog.formalize.draft import Draft
from ludolog.formalize.rules.method import read_by_rules
from ludolog.game.nested import label_from_game
from ludolog.tasks import NEVER, ignore

STORIES = Path(__file__).parents[2] / "benchmarks" / "stories"


class Judge:
    """A small local model that scores an answer highly if `likes(question, answer)`."""

    name = "judge"
    local = True

    def __init__(self, likes=lambda _, answer: answer == "yes"):
        self.likes = likes
        self.questions = []

    def complete(self, request, **_):
        self.questions.append(request.prefill)
        options = request.constraint.options
        scores = tuple(0.0 if self.likes(request.prefill, option.strip()) else -6.0 for option in options)
        return Reply(options[scores.index(max(scores))], "stop", Usage(), self.name, scores=scores)


def read(story, judge=None):
    found = read_by_rules(story, Conversation(judge or Judge(), 0, NEVER, ignore))
    return found and found.draft


def payoffs(story):
    return label_from_game(read(story).game)["payoffs"]


OPENING = "Ann and Bo each choose to row or sail, without talking. "
ASYMMETRIC = [[[4, 3], [1, 0]], [[2, 6], [5, 7]]]
TELLINGS = {
    "if-clauses": OPENING + "If both row, Ann gets 4 and Bo gets 3. If both sail, Bo gets 7 and Ann gets 5. "
    "If Ann rows and Bo sails, Ann gets 1 and Bo gets 0. If Ann sails and Bo rows, Ann gets 2 and Bo gets 6.",
    "table": "Ann picks the row and Bo the column, at the same time.\n\n| | left | right |\n|---|---|---|\n"
    "| up | 4, 3 | 1, 0 |\n| down | 2, 6 | 5, 7 |",
    "two tables": "Ann picks up or down while Bo simultaneously picks left or right.\n\nBo:\n"
    "| | left | right |\n| up | 3 | 0 |\n| down | 6 | 7 |\n\nAnn:\n| | left | right |\n| up | 4 | 1 |\n| "
    "down | 2 | 5 |",
    "csv": "They choose at once.\n\nAnn,Bo,Bo_payoff,Ann_payoff\nup,left,3,4\nup,right,0,1\ndown,left,6,2\n"
    "down,right,7,5\n",
    "latex": "Ann picks the row and Bo the column, at the same time.\n\\begin{tabular}{c|cc}\n"
    " & left & right \\\\ \\hline\nup & $(4, 3)$ & $(1, 0)$ \\\\\ndown & $(2, 6)$ & $(5, 7)$\n\\end{tabular}",
}


@pytest.mark.parametrize("telling", TELLINGS)
def test_one_game_is_read_from_each_way_of_telling_it(telling):
    assert payoffs(TELLINGS[telling]) == ASYMMETRIC


def test_costs_become_negative():
    story = (
        "Two firms decide at once whether to filter or dump. If both filter, each pays $1,200. If both dump, "
        "each is fined $3,000. If one dumps and the other filters, the dumper loses $500 and the other "
        "$2,000."
    )
    assert payoffs(story) == [[[-1200, -1200], [-2000, -500]], [[-500, -2000], [-3000, -3000]]]


def test_three_players_from_stacked_tables():
    table = "| | left | right |\n| up | {}, 2, 3 | 4, 5, 6 |\n| down | 7, 8, 9 | 0, 0, {} |\n\n"
    story = (
        "Ann chooses the row, Bo the column and Cy the table, simultaneously.\n\n"
        f"Cy plays near:\n{table.format(1, 1)}Cy plays far:\n{table.format(11, 12)}"
    )
    assert payoffs(story) == [
        [[[1, 2, 3], [11, 2, 3]], [[4, 5, 6], [4, 5, 6]]],
        [[[7, 8, 9], [7, 8, 9]], [[0, 0, 1], [0, 0, 12]]],
    ]


TREE = {
    "player": 0,
    "moves": {"wait": [0, 5], "call": {"player": 1, "moves": {"answer": [3, 2], "hide": [-1, 4]}}},
}


@pytest.mark.parametrize(
    "story",
    [
        "Ann can wait, which gives her 0 and Bo 5, or call. Seeing a call, Bo can answer (3 for Ann, 2 for "
        "Bo) "
        "or hide, in which case Ann loses 1 and Bo gets 4.",
        "Payoffs are (Ann, Bo).\n\nAnn\n  wait -> (0, 5)\n  call -> Bo\n    answer -> (3, 2)\n    hide -> "
        "(-1, 4)",
    ],
)
def test_turns_make_a_tree(story):
    assert label_from_game(read(story).game)["tree"] == TREE


DESCRIBED = (
    "Two gardeners must decide whether to water or neglect a shared plot. If both water, the plot blooms. If "
    "one waters and the other neglects it, the waterer toils in vain, while the other feasts for free. If "
    "both "
    "neglect it, they harvest a small reward."
)


def test_the_model_says_which_descriptions_are_good(solver):
    judge = Judge(lambda question, answer: answer == ("bad" if "toils" in question else "good"))
    result = formalize(DESCRIBED, judge, solver, method="rules")
    assert label_from_game(result.game)["payoffs"] == [[[3, 3], [1, 4]], [[4, 1], [2, 2]]]
    assert result.draft.sources[0, 0][0].words == "If both water, the plot blooms."
    assert result.method == "rules" and judge.questions


def test_an_unsure_answer_marks_its_payoff():
    draft = read(DESCRIBED, Judge(lambda question, answer: "blooms" in question or answer == "good"))
    assert draft.sources[0, 0][0].unsure and not draft.sources[1, 1][0].unsure
    assert any("the plot blooms" in doubt for doubt in draft.doubts)


def test_a_named_outcome_is_not_mirrored_to_fill_a_gap(solver):
    story = (
        OPENING
        + "If both row, each gets 4. If both sail, each gets 2. If Ann rows and Bo sails, Ann gets 1 and "
        "Bo gets 0."
    )
    result = formalize(story, Judge(), solver, method="rules")
    assert not result.playable and "Ann plays sail and Bo plays row" in result.refusal


def test_a_game_that_is_not_zero_sum_is_not_completed_as_one():
    story = OPENING + "It is not zero-sum. Ann gets 5 if both row and 2 if both sail, and otherwise 1."
    draft = read(story)
    assert not isinstance(draft, Draft) or draft.missing


def test_background_numbers_are_no_payoffs():
    assert payoffs(f"Ticket 4471. {TELLINGS['if-clauses']} The lake is 3 km wide.") == ASYMMETRIC


def test_soft_hyphens_in_pasted_text_change_nothing():
    story = TELLINGS["if-clauses"]
    broken = story.replace("sail", "sa\xadil", 1).replace("rows", "ro\xadws")
    assert label_from_game(read(broken).game) == label_from_game(read(story).game)


DEVELOPMENT = [
    json.loads(line)
    for path in sorted(STORIES.glob("development-*.jsonl"))
    for line in path.read_text(encoding="utf-8").splitlines()
]


def test_plain_stories_with_numbers_need_no_model_to_be_mostly_right():
    stories = [story for story in DEVELOPMENT if story["numeric"] and story["id"].startswith("pd1")]
    right = sum(score(story, getattr(read(story["text"]), "game", None)).correct for story in stories)
    assert Fraction(right, len(stories)) >= Fraction(9, 10)


@st.composite
def mangled(draw):
    pieces = draw(st.sampled_from([*TELLINGS.values(), *(story["text"] for story in DEVELOPMENT)])).split(" ")
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(pieces)))
        noise = draw(
            st.lists(st.sampled_from(["or", ",", "(", "|", "\n", "if", "0", "both", "."]), max_size=2)
        )
        pieces[start : start + draw(st.integers(0, 12))] = noise
    return " ".join(pieces)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(mangled())
def test_any_text_gives_a_draft_or_none(text):
    assert isinstance(read(text), Draft | None)
