"""The Prolog must play as the function does. These functions are the tests' own, so Python may run them."""

from textwrap import indent

import pytest

from ludolog.agents.tournament.matches import play_strategies
from ludolog.agents.tournament.strategies import load_strategy, strategy_errors
from ludolog.formalize.strategy.asking import SIGNATURE
from ludolog.formalize.strategy.function import strategy_program
from ludolog.formalize.strategy.values import FunctionError
from tests.arena.helpers import DILEMMA

ACTIONS = {"cooperate": "cooperate", "defect": "defect"}


def function(body):
    text = body.replace("C", '"cooperate"').replace("D", '"defect"')
    return f"{SIGNATURE}\n{indent(text, '    ')}\n"


def play(solver, body, rounds):
    program = strategy_program(function(body), ACTIONS)
    assert strategy_errors(program, DILEMMA, solver) == []
    match = play_strategies(DILEMMA, [program, load_strategy("random")], "ab", rounds, solver)
    assert match.forfeit is None, (match.reason, program)
    return match.profiles


@pytest.mark.parametrize(
    "body",
    [
        "return their_moves[-1] if their_moves else C",
        "if not my_moves:\n    return D\nelif my_moves[-1] != their_moves[-1]:\n"
        "    return C\nelse:\n    return D",
        "return D if D in their_moves[-2:] and round_number % 3 != 0 or round_number == 2 else C",
        "if len(their_moves) >= 2 and all(m == D for m in their_moves[-2:]):\n    return D\nreturn C",
        "return D if any(m == t == C for m, t in zip(my_moves[-3:], their_moves[-3:])) else C",
        "bad = their_moves.count(D)\n"
        "if round_number > 1 and bad / len(their_moves) > 0.45:\n    return D\nreturn C",
        "last = their_moves[-1] if their_moves else None\nreturn C if last is None or last == D else D",
        "move = C\n"
        "if my_payoffs and my_payoffs[-1] < 3:\n    move = D if my_moves[-1] == C else C\nreturn move",
        "lead = sum(my_payoffs)\nlead -= sum(their_payoffs)\nreturn C if -4 <= lead < abs(-6) else D",
        "return [C, C, D][(round_number - 1) % 3]",
        "other = {C: D, D: C}\nreturn other[their_moves[0]] if round_number // 2 % 2 else C",
        "return max([D, C], key=their_moves.count)",
        "return min([D, C], key=lambda a: sum(m == a for m in their_moves[1:-1]))",
        "n = max(1, round_number - 4)\n"
        "return D if len([m for m in their_moves[-n:] if m not in (C,)]) > n / 2 else C",
        "return D if any(their_moves[i : i + 3] == [D, C, D] for i in range(len(their_moves))) else C",
        "return D if round_number in range(3, 7) else C",
        "tired = len(set(their_moves[-3:])) == 1\nif tired:\n    return D\nreturn C",
    ],
)
def test_the_program_plays_as_the_function_does(solver, body):
    names, profiles, defined = DILEMMA.actions[0], play(solver, body, 30), {}
    exec(function(body), defined)
    for number, profile in enumerate(profiles):
        moves = [[names[past[side]] for past in profiles[:number]] for side in (0, 1)]
        paid = [[DILEMMA.payoffs[past][side] for past in profiles[:number]] for side in (0, 1)]
        assert defined["strategy"](number + 1, *moves, *paid) == names[profile[0]]


def test_two_draws_in_a_round_are_independent(solver):
    body = "if random.random() < 0.5:\n    return C\nreturn random.choice([C, D])"
    assert 0.18 < sum(mine for mine, _ in play(solver, body, 400)) / 400 < 0.32


def test_a_look_at_a_round_that_has_not_been_is_false(solver):
    assert play(solver, "if my_moves[-2] == C:\n    return D\nreturn C", 3)[1][0] == 0


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("for m in their_moves:\n    return m", "loop"),
        ("return __import__('os').system('true')", "not"),
        ("return 'x). halt. y('", "not an action"),
        ("return round_number", "not an action"),
        ("return last", "`last` without"),
        ("return C if their_moves[-1] > 2 else D", "arithmetic on an action"),
        ("return C if C in round_number else D", "for a list"),
        ("return C if any(their_moves) else D", "not allowed"),
        ("if round_number", "not Python"),
        ("pass", "never returns"),
        ("x = 1\n" + "x = x + x\n" * 40 + "return C if x else D", "too involved"),
        ("x = 1\n" + "if round_number > 2:\n    x = 2\n" * 30 + "return C", "too many branches"),
    ],
)
def test_what_cannot_be_translated_is_named(body, words):
    with pytest.raises(FunctionError, match=words):
        strategy_program(function(body), ACTIONS)
