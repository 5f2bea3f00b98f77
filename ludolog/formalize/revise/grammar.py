"""A grammar that holds a local model to the edits, and to the names that the game has."""

import json
import re
from collections.abc import Collection, Iterable

from ludolog.analysis.phrases import action_name
from ludolog.formalize.revise.arguments import mover_name, offers
from ludolog.formalize.revise.operations import OPERATIONS
from ludolog.game import Game

SET_PARAMETER, CANNOT = "set_parameter", "cannot"
MOST_ACTIONS_NAMED = 30

_SHARED_RULES = r"""
root ::= " " (call ("; " call){0,3} | "cannot()") "\n"?
number ::= "-"? ("0" | [1-9] [0-9]{0,8}) ("." [0-9]{1,6} | "/" [1-9] [0-9]{0,5})?
name ::= "\"" [^"\\\n]{1,40} "\""
names ::= "[" name (", " name){0,7} "]"
"""


def grammar_for(game: Game, parameters: Collection[str]) -> str:
    """An edit that has nothing to work on in this game is left out."""
    own = {mover: actions[:MOST_ACTIONS_NAMED] for mover, actions in offers(game).items()}
    names = {mover: _quoted(mover_name(game, mover)) for mover in own}
    actions = {
        mover: _any(_quoted(action_name(a)) for a in listed) for mover, listed in own.items() if listed
    }
    players = [mover for mover in own if mover is not None]
    more = f"{{0,{len(players) - 1}}}"
    rules = {
        "player": _any(names[player] for player in players),
        "mover": _any(names.values()),
        "action": _any(actions.values()),
        "chance-action": actions.get(None, ""),
        "parameter": _any(map(_quoted, parameters)),
        "two-movers": _any(f'{names[p]} ", " {names[other]}' for p in players for other in own if other != p),
        "mover-and-action": _any(f'{names[mover]} ", " {options}' for mover, options in actions.items()),
        "did": _any(f'{names[mover]} ": " {options}' for mover, options in actions.items()),
        "when": '"{" (did (", " did){0,5})? "}"' if actions else '"{}"',
        "players": f'"[" player (", " player){more} "]"',
        "amounts": f'"{{" player ": " number (", " player ": " number){more} "}}"',
    }
    calls = {name: operation.arguments for name, operation in OPERATIONS.items()}
    calls[SET_PARAMETER] = 'parameter ", " number'
    rules["call"] = _any(
        f'"{name}(" {arguments} ")"'
        for name, arguments in calls.items()
        if all(rules.get(rule, True) for rule in re.findall(r"[a-z-]+", arguments))
    )
    return _SHARED_RULES.lstrip() + "".join(f"{name} ::= {rule}\n" for name, rule in rules.items() if rule)


def _any(options: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(options))
    return f"({' | '.join(distinct)})" if distinct else ""


def _quoted(name: str) -> str:
    """A literal that matches the name as Python writes it."""
    return json.dumps(json.dumps(name, ensure_ascii=False), ensure_ascii=False)
