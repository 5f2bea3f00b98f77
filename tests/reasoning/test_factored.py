"""The model does the reasoning: whatever it gets wrong stays wrong."""

import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ludolog.agents.reasoning import SUITES, Objective, Problem, ask, suite
from ludolog.agents.reasoning.calls import CallError, evaluate, find_calls
from ludolog.agents.reasoning.demonstrations import demonstrations, worked_contexts
from ludolog.agents.reasoning.drawn_games import at_once, game_of_turns
from ludolog.backends import open_backend
from ludolog.errors import BackendError, Cancelled
from ludolog.tasks import CancelToken
from tests.helpers import ScriptedBackend, matrix

ACTIONS = (("up", "down"), ("left", "right"))
# Against a random Ann, Bo prefers right. Ann's best reply to right is down, and to left it is up.
GAME = matrix([[(9, 1), (2, 4)], [(0, 3), (5, 6)]], ACTIONS).to_game()


def reader(**mistakes):
    """A local model that knows only its prompt. `mistakes` change what it writes, tool by tool."""

    def write(request):
        *before, call = request.prefill.split("\n")
        tool, text = call.partition("(")[0], "\n".join(before)
        if tool in ("calculate", "report"):
            label, key = re.search(r"\[([^][]*): (?:[^][]*, )?(\w+)=?$", call).groups()
            written = re.findall(rf"\[{label}: [^]]*?\b{key}=([-\d./]+)", text)[-1]
        elif tool == "value":
            written = re.search(r"wants (\w+)", text)[1]
        else:
            written = re.findall(r"-> (?:\w+ plays )?(.*)", text)[-1]
        return mistakes.get(tool, lambda right, _: right)(written, call)

    return ScriptedBackend(write, local=True)


def test_a_model_that_reads_well_finds_the_best_reply():
    answer = ask(Problem(GAME), reader())
    assert (answer.move, answer.correct, answer.first_fault) == ("down", True, None)
    assert [line.text for line in answer.trace if not line.is_question and not line.depth] == [
        "search(Bo) -> Bo plays right",
        "expect(right)",
        "calculate(argmax([right: up=2, down=5])) -> down",
        "move(down)",
    ]
    for name in ("simultaneous", "sequential", "more-actions", "level-k"):
        assert all(ask(suite(name).item(number), reader()).correct for number in range(4))


@pytest.mark.parametrize(
    ("mistake", "fault"),
    [
        ({"calculate": lambda n, call: "8" if call.endswith("[right: up=") else n}, "up is 2, not 8"),
        ({"calculate": lambda n, call: "9" if call.endswith("[up: left=") else n}, "left is 1, not 9"),
        ({"expect": lambda *_: "left"}, "What can happen is: right"),
        ({"move": lambda move, _: move.replace("down", "up")}, "Ann plays down"),
    ],
)
def test_each_mistake_of_the_model_gives_the_wrong_move_and_is_marked(mistake, fault):
    answer = ask(Problem(GAME), reader(**mistake))
    assert (answer.move, answer.correct) == ("up", False)
    assert fault in answer.first_fault.fault


def test_counting_the_wrong_players_points_gives_the_wrong_move():
    problem = Problem(matrix([[(3, 3), (0, 5)], [(5, 0), (1, 1)]], ACTIONS).to_game(), (), Objective((0, 1)))
    assert ask(problem, reader()).correct
    answer = ask(problem, reader(value=lambda *_: "Ann"))
    assert (answer.correct, answer.first_fault.fault) == (False, "What counts is Bo.")


def test_a_later_stage_is_worth_what_the_model_reports():
    cells = {(0, 0): (9, 1), (0, 1): (2, 4), (1, 0): (0, 3), (1, 1): (5, 6)}
    problem = Problem(game_of_turns(("Ann", "Bo"), [(0, ACTIONS[0], ()), (1, ACTIONS[1], (0,))], cells.get))
    answer = ask(problem, reader(report=lambda n, _: "7" if n == "2" else n))
    assert answer.move == "up" and "right is 2, not 7" in answer.first_fault.fault


def test_grammars_and_forced_text_do_not_depend_on_the_payoffs():
    def asked(cells):
        fixed = {"calculate": lambda *_: "1", "expect": lambda *_: "left"}
        backend = reader(**fixed)
        ask(Problem(matrix(cells, ACTIONS).to_game()), backend)
        return [
            (r.messages, r.constraint, r.max_tokens, r.prefill.split("points.")[-1]) for r in backend.requests
        ]

    assert asked([[(9, 1), (2, 4)], [(0, 3), (5, 6)]]) == asked([[(0, 8), (7, 2)], [(6, 9), (3, 1)]])


def test_the_model_writes_both_brackets_of_a_call_as_its_tokenizer_joins_them():
    backend = reader()
    ask(Problem(GAME, (), Objective((0, 1))), backend)
    asked = {r.prefill.rpartition("\n")[2]: r.constraint.gbnf.split("\n")[0] for r in backend.requests}
    for tool in ("expect", "value", "move"):
        assert asked[tool].startswith('root ::= "("') and asked[tool].endswith(r'")" "\n"*')


def test_a_context_holds_only_its_own_stage():
    turns = [(turn % 2, ("x", "y"), range(turn)) for turn in range(7)]
    contexts = worked_contexts(Problem(game_of_turns("AB", turns, lambda history: [sum(history), 1])))
    assert len(contexts) == 127
    assert max(len(context.text) for context in contexts) < 80


def test_the_demonstrations_never_hold_the_game_asked_about():
    usual = demonstrations(GAME)
    assert usual is demonstrations(suite(7).item(0).game)
    shown = usual[-1].frame.setting.problem.game
    assert not {context.text for context in demonstrations(shown)} & {usual[-1].text, usual[-2].text}


def hosted(problem):
    """A hosted model that writes the exact calls, with chatter and a made-up result."""
    contexts = {context.text: context for context in worked_contexts(problem)}

    def write(request):
        question, *rest = request.messages[request.fixed_messages :]
        done = sum(len(m.content.split("\n")) for m in rest if m.role == "assistant")
        calls = [f"`{step.call}` -> nonsense" for step in contexts[question.content].steps[done:]]
        return "<think>move(wrong)</think>Here goes:\n" + "\n".join(calls)

    return ScriptedBackend(write)


@pytest.mark.parametrize("found", SUITES, ids=lambda found: found.name)
def test_a_hosted_model_writes_its_own_calls(found):
    problem = found.item(0)
    answer = ask(problem, hosted(problem))
    assert (answer.correct, answer.first_fault) == (True, None)


def test_a_bad_call_is_explained_to_the_model_and_calls_are_bounded():
    backend = ScriptedBackend(["search(Eve)", "calculate(argmax(up: 1, down: 2))", "move(DOWN)"])
    answer = ask(Problem(GAME), backend)
    assert backend.requests[1].messages[-1].content == "-> error: name one or more of: Bo"
    assert backend.requests[2].messages[-1].content == "-> down"
    assert answer.correct and answer.first_fault.text.startswith("search(Eve)")
    looping = ScriptedBackend(lambda _: "search(Bo)")
    assert ask(Problem(GAME), looping).move is None
    assert len(looping.requests) < 30


def test_no_answer_is_wrong_and_a_failed_call_is_no_answer_at_all():
    for local in (False, True):
        answer = ask(Problem(GAME), ScriptedBackend(lambda _: "I would rather not.", local=local))
        assert (answer.move, answer.correct) == (None, False)
    assert ask(Problem(GAME), ScriptedBackend(["No tools needed. Answer: down"])).correct
    with pytest.raises(BackendError):
        ask(Problem(GAME), ScriptedBackend([BackendError("down")]))
    cancel = CancelToken()
    with pytest.raises(Cancelled):
        ask(Problem(GAME), reader(), cancel=cancel, on_event=lambda _: cancel.cancel())


def test_any_names_can_stand_in_calls():
    actions = [('say "hi", (loudly)', "after"), ("1", "a=b]", "a b")]
    game = game_of_turns(("1", "<b>Zoë</b>"), at_once(actions), lambda h: [Fraction(-h[0], 3), h[1]])
    assert ask(Problem(game), reader()).move == 'say "hi", (loudly)'


def test_arithmetic_is_exact():
    assert evaluate("mean([a: x=1, y=0.5] - 2*[b: x=1/3, y=-1] weight 3, [x=1, y=0])") == {
        "x": Fraction(1, 2),
        "y": Fraction(15, 8),
    }
    for bad in ("mean()", "[x=1/0]", "1 2", "mean(1 weight 0)", "mean(" * 50 + "1" + ")" * 50):
        with pytest.raises(CallError):
            evaluate(bad)


PIECES = (
    "search( expect( value( calculate( move( report( argmax( mean( ) ) [ ] , : = - * / weight 0 3 up Bo right"
)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=2), max_size=14).map("".join))
def test_any_reply_gives_an_answer_or_none(reply):
    assert len(find_calls(reply)) <= reply.count("(")
    for wrapped in (reply, f"calculate(argmax({reply}))", f"move(left) report({reply})"):
        assert ask(Problem(GAME), ScriptedBackend(lambda _: wrapped)).move in (None, "up", "down")  # noqa: B023


@pytest.mark.gguf
def test_a_real_model_is_held_to_the_form(tiny_gguf, monkeypatch):
    monkeypatch.setattr(
        "ludolog.agents.reasoning.asking.demonstrations", lambda other_than: demonstrations(GAME)[-1:]
    )
    game = matrix([[(9, -1), (2, 14)], [(0, 3), (5, 6)]], (("café", "down"), ACTIONS[1])).to_game()
    backend = open_backend(str(tiny_gguf))
    try:
        answer = ask(Problem(game, objective=Objective.welfare(2)), backend)
    finally:
        backend.close()
    assert answer.move in ("café", "down")
    assert not [line for line in answer.trace if "error" in line.text]
