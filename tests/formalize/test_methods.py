"""The loop's logic with scripted replies, and the published replies through litellm. The solver is real."""

from contextlib import closing
from dataclasses import replace

import pytest

from ludolog.backends import Reply, Usage, open_backend
from ludolog.errors import BackendError, InputError
from ludolog.files.stories import MAX_STORY_LENGTH
from ludolog.formalize import AttemptFinished, AttemptStarted, formalize
from ludolog.formalize.messages import EXAMPLES
from ludolog.prompts import render
from ludolog.tasks import Text
from tests.helpers import ScriptedBackend, needs_shared, shared_rows
from tests.loopback import Loopback

STORY = "Two {{ firms }} set prices."
GOOD = render("formalize/examples/costs.pl") + "\n"
SINGLETON = GOOD.replace("choice(P, A), _).", "choice(P, A), S).")
UNPAID = GOOD.replace("payoff(sail_late, dredge, 2, 4).\n", "")
BROKEN = "// the game\n" + GOOD


def fenced(program):
    return f"Here:\n```prolog\n{program}```"


def run(solver, method, *replies, **options):
    backend = ScriptedBackend(replies)
    return formalize(STORY, backend, solver, method=method, **options), backend.requests


def cut(text):
    return Reply(text, "length", Usage(), "scripted")


@pytest.mark.parametrize(
    ("name", "players", "payoffs"),
    [
        ("dilemma", 2, {(60, 60), (5, 90), (90, 5), (25, 25)}),
        ("costs", 2, {(-8, -3), (6, 1), (2, 4), (2, -5)}),
        ("turns", 2, {(1, 0), (7, 3), (-2, 1)}),
        (
            "three_players",
            3,
            {(6, 6, 6), (4, 4, 4), (9, 9, 12), (9, 12, 9), (12, 9, 9), (18, 6, 6), (6, 18, 6), (6, 6, 18)},
        ),
    ],
)
def test_each_worked_example_is_its_storys_game(solver, name, players, payoffs):
    check = solver.check(render(f"formalize/examples/{name}.pl"))
    assert name in EXAMPLES["paper"] + EXAMPLES["repair"]
    assert (check.diagnostics, len(check.game.players)) == ((), players)
    assert {paid for _, paid in check.game.outcomes()} == payoffs


def test_paper_has_the_papers_parameters_and_fails_on_a_warning(solver):
    events = []
    result, requests = run(solver, "paper", fenced(SINGLETON), fenced(GOOD), seed=7, on_event=events.append)
    assert [(r.temperature, r.max_tokens, r.seed) for r in requests] == [(1, 1024, 7), (1, 1024, 8)]
    assert [m.role for m in requests[0].messages] == ["system", "user", "assistant", "user"]
    assert STORY in requests[0].messages[-1].content
    assert SINGLETON in requests[1].messages[-2].content
    assert "effect(did(P, A), choice(P, A), S)." in requests[1].messages[-1].content
    assert (result.program, result.playable, result.usage.completion_tokens) == (GOOD, True, 10)
    assert [type(event) for event in events] == [AttemptStarted, Text, AttemptFinished] * 2


def test_paper_stops_at_a_program_that_loads_but_the_verdict_is_true(solver):
    result, requests = run(solver, "zero-shot", fenced("hello(world).\n"))
    assert [m.role for m in requests[0].messages] == ["system", "user"]
    assert (result.attempts[0].accepted, result.loads, result.playable) == (True, True, False)


def test_repair_feeds_back_what_playing_found_and_lets_warnings_pass(solver):
    result, requests = run(solver, "auto", fenced(UNPAID), fenced(SINGLETON))
    assert (result.method, result.program) == ("repair", SINGLETON)
    assert "sail_late" in requests[1].messages[-1].content
    assert result.attempts[1].messages == requests[1].messages
    assert requests[0].messages[:-1] == requests[1].messages[: requests[1].fixed_messages]


def test_the_last_attempt_is_checked_and_the_best_one_returned(solver):
    replies = [fenced(BROKEN), fenced(UNPAID), "Sorry.", fenced(BROKEN)]
    assert run(solver, "repair", *replies, fenced(GOOD))[0].playable
    result, requests = run(solver, "repair", *replies, cut("```prolog\ninitial("))
    assert (len(requests), result.program, result.loads, result.playable) == (5, UNPAID, True, False)
    assert result.diagnostics == result.check.diagnostics != ()
    assert len(requests[4].messages) == len(requests[1].messages)


@pytest.mark.parametrize("reply", [cut(fenced(GOOD)[:300]), cut("<think>Let me see"), "<think>Hm.</think>"])
def test_a_cut_off_reply_is_no_syntax_error(solver, reply):
    result, requests = run(solver, "repair", reply, reply, attempts=2)
    assert ([found.code for found in result.diagnostics], result.loads) == (["cut-off"], False)
    assert "cut off" in requests[1].messages[-1].content


def test_a_reply_cut_off_after_its_program_is_whole(solver):
    assert run(solver, "paper", cut(fenced(GOOD) + "\nThis program"))[0].attempts[0].accepted


@pytest.mark.parametrize(
    "reply", ["NO GAME: it is a recipe.", f"**MISSING:** it is a recipe.\n{fenced(UNPAID)}"]
)
def test_a_refusal_gives_no_program(solver, reply):
    result, _ = run(solver, "repair", fenced(UNPAID), reply)
    assert (result.program, result.playable, result.refusal.endswith("it is a recipe.")) == ("", False, True)


def test_a_playable_program_wins_over_a_line_that_looks_like_a_refusal(solver):
    assert run(solver, "repair", f"MISSING: nothing, on second look.\n{fenced(GOOD)}")[0].playable


def test_a_failed_call_is_not_an_attempt(solver):
    with pytest.raises(BackendError, match="outage"):
        run(solver, "repair", fenced(BROKEN), BackendError("outage", "outage"))
    result, _ = run(solver, "repair", fenced(BROKEN), BackendError("needs more", "context"))
    assert (result.program, len(result.attempts)) == (BROKEN, 1)


@pytest.mark.parametrize(
    ("story", "options"),
    [(" \n", {}), ("x" * (MAX_STORY_LENGTH + 1), {}), (STORY, {"method": "best"}), (STORY, {"attempts": 0})],
    ids=["empty", "long", "method", "attempts"],
)
def test_bad_input_is_refused_before_any_call(solver, story, options):
    with pytest.raises(InputError):
        formalize(story, ScriptedBackend([]), solver, **options)


@needs_shared
def test_the_published_replies_are_extracted_and_the_correct_ones_are_playable(solver, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    rows = shared_rows("stories/paper-replies.jsonl")
    stories = {row["id"]: row["text"] for row in shared_rows("stories/paper.jsonl")}
    with Loopback([row["reply"] for row in rows]) as server:
        backend = open_backend("gpt-4o", api_base=server.url)
        results = [formalize(stories[row["id"]], backend, solver, method="paper", attempts=1) for row in rows]
    assert sum(result.check is not None for result in results) == 50
    assert [
        row["id"] for row, got in zip(rows, results, strict=True) if row["correct"] and not got.playable
    ] == []


@pytest.mark.gguf
def test_a_real_model_goes_through_the_papers_method_with_default_settings(tiny_gguf, solver):
    story = "Two shops open early or late. Each gets 2 if they differ, and 1 if they do not."
    with closing(open_backend(str(tiny_gguf))) as backend:
        # The request keeps its room for 1,024 tokens; a blank line only spares the wait for them.
        brief = ScriptedBackend(lambda request: backend.complete(replace(request, stop=(".\n\n",))))
        result = formalize(story, brief, solver, method="paper", attempts=1, seed=1)
    (attempt,) = result.attempts
    assert attempt.reply.usage.prompt_tokens > 512
    assert attempt.reply.text.strip()
    assert result.playable == solver.check(result.program).playable
    assert result.playable or result.diagnostics
