import json
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ludolog.backends import open_backend
from ludolog.errors import InputError
from ludolog.formalize import formalize
from ludolog.formalize.guided import emit, formalize_guided, formulas
from ludolog.formalize.guided.form import draft_from_form, parse_form
from ludolog.game import as_matrix
from ludolog.game.nested import label_from_game
from ludolog.tasks import Notice
from tests.helpers import ScriptedBackend
from tests.loopback import Loopback

STORY = "Ann and Bo each go up or down. If they match, Ann gets 3 and Bo gets 1. If they differ, both get 0."
PLAYERS = [{"name": name, "actions": ["up", "down"]} for name in ("Ann", "Bo")]


def outcome(first, second, payoffs, quote="both get 0"):
    return {"quote": quote, "moves": [["Ann", first], ["Bo", second]], "payoffs": payoffs}


def form(matched=("3", "1"), **changes):
    outcomes = [outcome(action, action, matched, "Ann gets 3 and Bo gets 1") for action in ("up", "down")]
    outcomes += [outcome("up", "down", [0, 0]), outcome("down", "up", ["0", "0"])]
    fields = {"kind": "simultaneous", "assumed": False, "players": PLAYERS, "rules": [], "outcomes": outcomes}
    return json.dumps(fields | changes)


def test_a_hosted_model_fills_the_form_through_litellm(solver):
    with Loopback(f"```json\n{form()}\n```") as server:
        result = formalize(STORY, open_backend("openai/test", api_base=server.url), solver, method="guided")
    assert label_from_game(result.game)["payoffs"] == [[[3, 1], [0, 0]], [[0, 0], [3, 1]]]
    assert result.draft.sources[0, 0][0].span.of(STORY) == "Ann gets 3 and Bo gets 1"
    assert (result.method, len(server.requests), result.draft.doubts) == ("guided", 1, ())


def test_the_story_checks_warnings_are_fed_back_once(solver):
    backend = ScriptedBackend([form(matched=("1", "3")), form()])
    result = formalize_guided(STORY, backend, solver)
    assert as_matrix(result.game).payoffs[0, 0] == (3, 1)
    assert "Ann" in backend.requests[1].messages[-1].content


def test_a_game_that_still_disagrees_is_marked_unsure(solver):
    result = formalize_guided(STORY, ScriptedBackend(lambda _: form(matched=("1", "3"))), solver)
    assert result.playable and result.draft.unsure


def test_a_missing_payoff_gives_no_program_until_it_is_supplied(solver):
    result = formalize_guided(STORY, ScriptedBackend([form(matched=("3", "?"))]), solver)
    assert result.program == "" and "Ann plays up and Bo plays up" in result.refusal
    with pytest.raises(InputError, match="missing"):
        emit(result.draft)
    completed = result.draft.completed(dict.fromkeys(result.draft.missing, (Fraction(3), Fraction(9))))
    assert as_matrix(solver.check(emit(completed)).game).payoffs[1, 1] == (3, 9)


def test_a_text_that_is_no_game_is_refused(solver):
    result = formalize_guided("Boil the rice.", ScriptedBackend([form(kind="not_a_game")]), solver)
    assert result.program == "" and "does not seem to describe a game" in result.refusal


def test_a_game_outside_the_forms_goes_on_with_repair(solver):
    program, events = emit(draft_from_form(STORY, parse_form(form()))), []
    backend = ScriptedBackend([form(kind="other"), f"```prolog\n{program}```"])
    result = formalize(STORY, backend, solver, method="guided", on_event=events.append)
    assert (result.method, result.playable) == ("repair", True)
    assert any(isinstance(event, Notice) and "repair" in event.message for event in events)


def test_a_rule_pays_every_outcome():
    players = [{"name": name, "actions": ["1", "2", "3"]} for name in "AB"]
    rules = [{"quote": "", "formula": f"{own} * (8 - a1 - a2) / 2"} for own in ("a1", "a2")]
    draft = draft_from_form("", parse_form(form(players=players, rules=rules, outcomes=[])))
    assert as_matrix(draft.game).payoffs[2, 1] == (Fraction(9, 2), 3)
    assert draft.unsure, "its quotes are not in the story"


def test_formulas_compare_and_count_actions():
    assert formulas.payoff("0.5 * count('give') - (3 if a1 == 'Give' else 0)", ["give", "keep", "give"]) == -2


@pytest.mark.parametrize(
    "formula", ["__import__('os')", "a1.real", "9**9**9", "'x' * 10**9", "1/0", "a9", "(" * 500]
)
def test_formulas_never_run_as_python(formula):
    with pytest.raises(InputError, match="cannot be worked out"):
        formulas.payoff(formula, ["1", "2"])


NAMES = st.sampled_from(["Ann", "Bo", "up", "down", "?", "1", ""])
ENTRIES = st.fixed_dictionaries(
    {
        "quote": NAMES,
        "moves": st.lists(st.lists(NAMES, max_size=3), max_size=3),
        "payoffs": st.lists(NAMES, max_size=3),
    }
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(["simultaneous", "sequential"]), st.lists(ENTRIES, max_size=4), st.integers(0, 900))
def test_any_reply_gives_a_draft_or_our_own_error(kind, outcomes, length):
    try:
        draft = draft_from_form(STORY, parse_form(form(kind=kind, outcomes=outcomes)[:length]))
    except InputError as error:
        assert str(error)
    else:
        assert set(draft.sources) == {history for history, _ in draft.game.outcomes()}
