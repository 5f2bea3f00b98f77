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
root ::= " " (calls | "cannot()") "\n"?
number ::= "-"? ("0" | [1-9] [0-9]{0,8}) ("." [0-9]{1,6} | "/" [1-9] [0-9]{0,5})?
"""
_ANY_NAME = r'"\"" [^"\\\n]{1,40} "\""'
_LONGEST_NAME, _MOST_NAMES = 4, 200
# One sentence may need these once for each player, or for each outcome.
_REPEATED = ("add_action", "remove_action", "set_payoffs", "add_to_payoffs", "sees", "does_not_see")


def grammar_for(game: Game, parameters: Collection[str], request: str) -> str:
    """An edit that has nothing to work on in this game is left out.

    Left free, a small model invents names and adds edits that nobody asked for. So a new name is made of
    the request's words, and a request with one clause gets one kind of edit.
    """
    own = {mover: actions[:MOST_ACTIONS_NAMED] for mover, actions in offers(game).items()}
    names = {mover: _quoted(mover_name(game, mover)) for mover in own}
    actions = {
        mover: _any(_quoted(action_name(a)) for a in listed) for mover, listed in own.items() if listed
    }
    players = [mover for mover in own if mover is not None]
    more = f"{{0,{len(players) - 1}}}"
    known = {mover_name(game, mover) for mover in own}
    rules = {
        "name": _any(_quoted(phrase) for phrase in _phrases(request) if phrase not in known) or _ANY_NAME,
        "item": "action | name" if actions else "name",
        "names": '"[" item (", " item){0,7} "]"',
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
    usable = {
        name: f'"{name}(" {arguments} ")"'
        for name, arguments in calls.items()
        if all(rules.get(rule, True) for rule in re.findall(r"[a-z-]+", arguments))
    }
    if re.search(r"[;.!?]\s+\w|\b(and|also|then)\b", request):
        rules |= {"call": _any(usable.values()), "calls": 'call ("; " call){0,3}'}
    else:
        rules["calls"] = _any(
            f'{call} ("; " {call}){{0,3}}' if name in _REPEATED else call for name, call in usable.items()
        )
    return _SHARED_RULES.lstrip() + "".join(f"{name} ::= {rule}\n" for name, rule in rules.items() if rule)


def _phrases(request: str) -> list[str]:
    """Each run of a few words, as it is written and with a capital."""
    runs = [
        " ".join(words[start : start + length])
        for part in re.split(r'[,;:!?"“”()]|\.(?!\d)', request)
        for words in [[word.strip("'‘’") for word in part.split()]]
        for length in range(1, _LONGEST_NAME + 1)
        for start in range(len(words) - length + 1)
        if words[start] not in ("a", "an", "the")
    ]
    shortest = sorted(filter(None, runs), key=lambda run: run.count(" "))[:_MOST_NAMES]
    return [spelling for run in shortest for spelling in (run, run[0].upper() + run[1:], run.lower())]


def _any(options: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(options))
    return f"({' | '.join(distinct)})" if distinct else ""


def _quoted(name: str) -> str:
    """A literal that matches the name as Python writes it."""
    return json.dumps(json.dumps(name, ensure_ascii=False), ensure_ascii=False)
