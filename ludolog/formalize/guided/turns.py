"""Leads a local model through a game with turns or chance."""

import ast
from collections.abc import Sequence

from ludolog.formalize.conversation import Conversation
from ludolog.formalize.guided.python.values import ScriptError
from ludolog.formalize.guided.skeleton import Skeleton, literal

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh")
_MOST_TURNS = 12
# It must not open a table of outcomes, whose keys it would then offer as moves.
_FIRST_LINE = r'" " ([^\n{#]{1,200} | word " = draw(" [^\n]{1,200}) "\n"'


def written_script(conversation: Conversation, story: str) -> str:
    """The model writes `play` as it would any function. Held to a stricter form, it writes nonsense."""
    skeleton = Skeleton(conversation, "turns", story)
    skeleton.players()
    skeleton.parameters()
    skeleton.write("def play():\n   ", _FIRST_LINE, limit=200)
    skeleton.write("", stop=("```", "\n\n\n", "\ndef ", "\nprint"), limit=480)
    return skeleton.text


def grown_script(conversation: Conversation, story: str) -> str:
    """Code grows the tree a node at a time. After each move, the model says whether the game ends there."""
    skeleton = Skeleton(conversation, "turns", story)
    players = skeleton.players()
    skeleton.add("def play():\n")
    _grow(skeleton, players, 0)
    return skeleton.text


def _grow(skeleton: Skeleton, players: Sequence[str], depth: int) -> None:
    if depth == len(_ORDINALS) or skeleton.text.count("choose(") > _MOST_TURNS:
        raise ScriptError("never ends")
    indent, move = "    " * (depth + 1), _ORDINALS[depth]
    start = f'{indent}{move} = choose("'
    mover = players[skeleton.pick(start, [f'{name}",' for name in players])]
    said = skeleton.write(f'{start}{mover}",', r'" [" name (", " name){1,5} "])\n"')
    for option in dict.fromkeys(ast.literal_eval(said.strip()[:-1])):
        skeleton.add(f"{indent}if {move} == {literal(option)}:\n")
        following = _ORDINALS[min(depth + 1, len(_ORDINALS) - 1)]
        if skeleton.pick(f"{indent}   ", (" return", f" {following}")):
            _grow(skeleton, players, depth + 1)
            continue
        for place, name in enumerate(players):
            lead = f" {literal(name)}:" if place else f"{indent}    return {{{literal(name)}:"
            skeleton.write(lead, r'" " number ","' if place < len(players) - 1 else r'" " number "}\n"')
