"""The prompt compiler, its ablations and the baselines."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ludolog.agents.reasoning import METHODS, SUITES, Parts, Problem, ask, compile_demonstration
from ludolog.agents.reasoning.free_text import read_answer
from ludolog.backends.protocol import Choices, Reply, Usage
from tests.helpers import ScriptedBackend, matrix

PROBLEM = Problem(matrix([[(9, 1), (2, 4)], [(0, 3), (5, 6)]], (("up", "down"), ("left", "right"))).to_game())
WORKED = """\
Ann is asked, so start with the other side: Bo.
Bo, level 1, picks left or right.
Bo wants Bo's points.
Bo expects any of the hidden moves.
left: up left Bo=1, down left Bo=3, sum 4, worth 2.
right: up right Bo=4, down right Bo=6, sum 10, worth 5.
The highest is 5.
So Bo plays right.
Ann, level 2, picks up or down.
Ann wants Ann's points.
Ann expects right.
up: up right Ann=2, worth 2.
down: down right Ann=5, worth 5.
The highest is 5.
So Ann plays down.
Answer: down"""


def test_a_demonstration_shows_search_values_and_beliefs():
    shown = compile_demonstration(PROBLEM)
    assert "down right: Ann=5, Bo=6" in shown.question
    assert shown.answer == WORKED


@pytest.mark.parametrize(
    ("parts", "gone", "kept"),
    [
        (Parts(search=False), ["Bo plays", "up right"], ["worth 5", "expects right"]),
        (Parts(values=False), ["worth", "=", "wants"], ["Bo plays right", "expects right", "up right"]),
        (Parts(beliefs=False), ["expects"], ["Bo plays right", "worth 5"]),
    ],
)
def test_each_part_can_be_switched_off(parts, gone, kept):
    answer = compile_demonstration(PROBLEM, parts).answer
    assert [text for text in gone + kept if text in answer] == kept
    assert answer.endswith("Answer: down")


@pytest.mark.parametrize("found", SUITES, ids=lambda found: found.name)
def test_a_compiled_demonstration_passes_its_own_check(found):
    problem = found.item(2)
    answer = ask(problem, ScriptedBackend([compile_demonstration(problem).answer]), "compiled")
    assert (answer.correct, answer.first_fault) == (True, None)


@pytest.mark.parametrize(
    ("right", "wrong", "fault"),
    [
        ("down left Bo=3", "down left Bo=7", "down left Bo is 3, not 7."),
        ("sum 10, worth 5", "sum 10, worth 10", "right is worth 5."),
        ("So Bo plays right", "So Bo plays left", "Bo plays right."),
        ("Answer: down", "Answer: up", "Ann plays down."),
    ],
)
def test_the_first_wrong_line_of_a_free_reply_is_marked(right, wrong, fault):
    answer = ask(PROBLEM, ScriptedBackend([WORKED.replace(right, wrong)]), "compiled")
    assert wrong in answer.first_fault.text
    assert answer.first_fault.fault == fault


def test_the_two_examples_ask_from_both_seats_and_neither_is_a_tie():
    shown = SUITES[0].examples(other_than=PROBLEM.game)
    assert [problem.player for problem in shown] == [0, 1]
    assert [len(ask(problem, None).best) for problem in shown] == [1, 1]


def test_each_method_has_a_prompt_of_its_own():
    backend = ScriptedBackend(lambda _: "Answer: down")
    for method in METHODS[1:]:
        assert ask(PROBLEM, backend, method).correct
    sent = dict(zip(METHODS[1:], backend.requests, strict=True))
    assert len({request.messages for request in sent.values()}) == len(sent)
    assert [len(sent[method].messages) for method in ("zero-shot", "chain-of-thought", "two-shot")] == [
        2,
        2,
        6,
    ]
    assert all(len(m.content.split()) == 2 for m in sent["two-shot"].messages if m.role == "assistant")


def test_a_local_baseline_picks_among_the_moves():
    backend = ScriptedBackend([" up"], local=True)
    assert ask(PROBLEM, backend, "two-shot").move == "up"
    assert backend.requests[0].constraint == Choices((" up", " down"))


def test_a_reply_that_is_cut_off_says_so():
    answer = ask(PROBLEM, ScriptedBackend([Reply("<think>Answer: down", "length", Usage(), "m")]), "compiled")
    assert (answer.move, answer.correct, answer.cut_off) == (None, False, True)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Answer: go\nNo, wait.\n**Answer:** `Stay out`.", 1),
        ("The answer is: go_fast (not go)", 2),
        ("Answer: go, because stay out pays less", 0),
        ("Answer:\nAnn should go", 0),
        ("GO.", 0),
        ("Answer: go or stay_out", None),
        ("Ann might go, who knows", None),
        ("", None),
    ],
)
def test_reading_the_answer(reply, expected):
    assert read_answer(reply, ("go", "stay_out", "go_fast")) == expected


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(0, len(WORKED)), st.text("=/0.\n:é ", max_size=5))
def test_any_free_reply_can_be_checked(at, inserted):
    answer = ask(PROBLEM, ScriptedBackend([WORKED[:at] + inserted + WORKED[at:]]), "zero-shot")
    assert answer.move in (None, "down")
