"""What a labelled story says the right result is."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ludolog.errors import InputError
from ludolog.game import Game, History, Outcome
from ludolog.game.nested import game_from_label

_OPERATORS: dict[str, Callable[[Fraction, Fraction], bool]] = {
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<=": operator.le,
    "<": operator.lt,
}


@dataclass(frozen=True)
class Preference:
    """One comparison that the text forces between two of a player's payoffs."""

    player: int
    left: History
    sign: str
    right: History

    def holds(self, left: Fraction, right: Fraction) -> bool:
        return _OPERATORS[self.sign](left, right)


@dataclass(frozen=True)
class Label:
    games: tuple[Game, ...] = ()
    """The game, then those that are equally right. Empty where the right result is to refuse."""
    order: tuple[Preference, ...] = ()
    numeric: bool = True


def read_label(row: Mapping[str, Any]) -> Label | None:
    """None for a story that has no label."""
    if row.get("kind") == "refuse":
        return Label()
    if row.get("tree") is None and row.get("payoffs") is None:
        return None
    game = game_from_label(row)
    field = "payoffs" if row.get("tree") is None else "tree"
    others = (game_from_label({**row, field: other}) for other in _listed(row, "alternatives"))
    order = tuple(_preference(entry, game) for entry in _listed(row, "order"))
    return Label((game, *others), order, row.get("numeric") is not False)


def _listed(row: Mapping[str, Any], field: str) -> list[Any]:
    value = row.get(field)
    if value is not None and not isinstance(value, list):
        raise InputError(f"`{field}` must be a list.")
    return value or []


def _preference(entry: object, game: Game) -> Preference:
    match entry:
        case [int(player), str(left), str(sign), str(right)] if sign in _OPERATORS:
            if 0 <= player < len(game.players):
                return Preference(player, _outcome(left, game), sign, _outcome(right, game))
    raise InputError(
        'Each entry of `order` must be a player, two outcomes and a sign, as in [0, "01", ">", "10"].'
    )


def _outcome(digits: str, game: Game) -> History:
    try:
        history = tuple(map(int, digits))
        if isinstance(game.node_at(history), Outcome):
            return history
    except (ValueError, IndexError):
        pass
    raise InputError(
        f"{digits[:20]!r} in `order` is no outcome. Give one digit for each move, counting from 0."
    )
