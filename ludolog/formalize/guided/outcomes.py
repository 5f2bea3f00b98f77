"""Leads a local model through the listed outcomes of a small two-player game, in the story's own order.

With the story's words just above each outcome, a small model puts more numbers in the right cell.
"""

import ast
from collections.abc import Sequence
from itertools import product

from ludolog.formalize.conversation import Conversation
from ludolog.formalize.guided.python.values import ScriptError
from ludolog.formalize.guided.scripts import identifiers
from ludolog.formalize.guided.skeleton import Skeleton, literal, quoted

MOST_CELLS = 9
_QUOTE = r'" # \"" [^\n]{1,220} "\n   "'
_AMOUNT = r'amount ::= number (" " [-+*/] " " number){0,3}'
_CASE_TOKENS = 160


def script_of_outcomes(conversation: Conversation, story: str, players: Sequence[str]) -> str:
    """The model picks each outcome from those that are left, so that every one is paid exactly once."""
    skeleton = Skeleton(conversation, "outcomes", story)
    skeleton.add(f"players = {quoted(players)}\n")
    names = identifiers(players)
    lists: list[str] = []
    for name in names:
        lists.append(skeleton.options(name, r'" [" name (", " name){1,3} "]\n"', lists))
    cells = list(product(*(dict.fromkeys(ast.literal_eval(said.strip())) for said in lists)))
    if len(cells) > MOST_CELLS:
        raise ScriptError("has too many outcomes to list")
    tests: dict[str, tuple[str, ...]] = {}
    for cell in cells:
        sides = [f"{name} == {literal(move)}" for name, move in zip(names, cell, strict=True)]
        tests |= {f" if {' and '.join(order)}:\n": cell for order in (sides, sides[::-1])}
    keys = [literal(f"{literal(player)}: ") for player in players]
    paid = " | ".join(f'{first} amount ", " {second} amount' for first, second in (keys, keys[::-1]))
    skeleton.add(f"def payoffs({', '.join(names)}):\n")
    while tests:
        left = " | ".join(map(literal, tests))
        quote = _QUOTE if len(tests) == 2 * len(cells) else f"({_QUOTE})?"
        rule = f'{quote} ({left}) "        return {{" ({paid}) "}}\\n"\n{_AMOUNT}'
        cases = [f"\n   {test}        return {{{literal(players[0])}: " for test in list(tests)[::2]]
        expected = [*cases, f", {literal(players[1])}: "]
        said = skeleton.write("   ", rule, limit=_CASE_TOKENS, expected=expected)
        done = next((cell for test, cell in tests.items() if test in said), None)
        if done is None:
            raise ScriptError("does not list the outcomes")
        tests = {test: cell for test, cell in tests.items() if cell != done}
    return with_moves(skeleton.text, names)


def with_moves(script: str, names: Sequence[str]) -> str:
    moves = (f"choose_secretly(players[{at}], {name}_options)" for at, name in enumerate(names))
    return f"{script}def play():\n    return payoffs({', '.join(moves)})\n"
