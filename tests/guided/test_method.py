"""The guided method from end to end: trust, refusals, hosted models, and a real model."""

import json

import pytest
from click.testing import CliRunner

from ludolog.backends.llama.backend import LlamaBackend
from ludolog.cli import cli
from ludolog.files import load_example
from ludolog.formalize import formalize
from ludolog.formalize.interview import Interview
from ludolog.services.formalize import formalize_story
from ludolog.settings import LocalOptions
from ludolog.solver import write_program
from tests.guided.scripted import (
    BODY,
    CELLS,
    SCRIPT,
    STORY,
    TABLE,
    cells,
    led,
    local,
)
from tests.helpers import ScriptedBackend, matrix
from tests.loopback import Loopback


def test_a_game_that_the_rules_read_better_is_named_as_theirs(solver):
    result = formalize(STORY, led(BODY.replace("7", "99")), solver)
    assert (cells(result), result.method) == (CELLS, "rules") and "rules method" in result.program


def test_a_sentence_that_the_game_ignores_costs_the_trust(solver):
    done = formalize_story(
        f"{STORY} They meet again every week, and discount the future by 0.9.", led(), solver
    )
    assert cells(done.result) == CELLS and not done.trusted


def test_a_text_that_is_no_game_is_refused_and_repair_is_not_started(solver):
    model = local([' ["Cook", "Cook"]\n'], {"make a choice": "No"})
    result = formalize("Whisk 6 eggs with 200 grams of sugar, and bake for 25 minutes.", model, solver)
    assert "does not seem to describe a game" in result.refusal
    assert not any("Prolog" in message.content for request in model.requests for message in request.messages)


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
