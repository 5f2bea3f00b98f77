"""Turns the arguments of a call into the players, actions and numbers of a game."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TypeVar

from ludolog.analysis.phrases import action_name, player_name
from ludolog.errors import InputError
from ludolog.formalize.revise.calls import Value
from ludolog.game import Game, Move, Outcome, exact, show
from ludolog.game.edits import Mover, mover_of
from ludolog.wording import listed

CHANCE = "chance"
T = TypeVar("T")


def offers(game: Game) -> dict[Mover, list[str]]:
    """Every action that each mover has somewhere."""
    found: dict[Mover, dict[str, None]] = {player: {} for player in range(len(game.players))}
    for node in reversed(game.nodes):
        if not isinstance(node, Outcome):
            found.setdefault(mover_of(node), {}).update(dict.fromkeys(node.actions))
    return {mover: list(actions) for mover, actions in found.items()}


def mover_name(game: Game, mover: Mover) -> str:
    return CHANCE if mover is None else player_name(game.players[mover])


def text(value: Value) -> str:
    if isinstance(value, tuple):
        raise InputError("A name was expected, not a list.")
    return value if isinstance(value, str) else show(value)


def number(value: Value) -> Fraction:
    return value if isinstance(value, Fraction) else exact(text(value))


def several(value: Value) -> Sequence[Value]:
    return value if isinstance(value, tuple) else (value,)


def pairs(value: Value) -> list[tuple[Value, Value]]:
    if not all(isinstance(pair, tuple) and len(pair) == 2 for pair in several(value)):
        raise InputError("A dict was expected.")
    return [(several(pair)[0], several(pair)[1]) for pair in several(value)]


def named(value: Value, options: Iterable[tuple[str, T]], kind: str) -> T:
    """Capitals and underscores make no difference, unless they tell two options apart."""
    known, wanted = list(options), text(value)
    alike = [found for name, found in known if name == wanted] or [
        found for name, found in known if action_name(name).casefold() == action_name(wanted).casefold()
    ]
    if not alike:
        there = listed(list(dict.fromkeys(f"`{name}`" for name, _ in known[:30]))) or "none"
        raise InputError(f"The game has no {kind} `{wanted[:60]}`. It has {there}.")
    return alike[0]


def player(game: Game, value: Value) -> int:
    return named(value, ((player_name(name), index) for index, name in enumerate(game.players)), "player")


def mover(game: Game, value: Value) -> Mover:
    by_chance = text(value).casefold() in (CHANCE, "nature") and CHANCE not in game.players
    return None if by_chance else player(game, value)


def action(game: Game, who: Mover, value: Value) -> str:
    own = offers(game).get(who, ())
    return named(
        value, ((action_name(name), name) for name in own), f"action of {mover_name(game, who)} called"
    )


def condition(game: Game, value: Value) -> list[Move]:
    movers = [(mover(game, who), done) for who, done in pairs(value)]
    return [Move(who, action(game, who, one)) for who, done in movers for one in several(done)]
