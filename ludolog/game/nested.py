"""Games as nested JSON, the form that labelled story sets use.

A label has `players`, and either `actions` with `payoffs` (indexed by each player's action in turn) or a
`tree`: `{"player": index, "moves": {action: node or payoffs}}`. A move of chance is
`{"chance": {name: [probability, node]}}`, and a player's nodes with the same `infoset` look alike.
`information_set`, and `probabilities` beside `moves`, are other spellings of these two.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from ludolog.errors import InputError, TooLargeError
from ludolog.game.matrix import Matrix, Profile, as_matrix
from ludolog.game.numbers import exact
from ludolog.game.tree import Chance, Decision, Game, Node, Outcome, Payoffs

MAX_NESTING = 200
MAX_OUTCOMES = 100_000


def game_from_label(label: Mapping[str, Any]) -> Game:
    """The game that a label describes. Keys that say nothing of the game are passed over."""
    players = _names(label.get("players"), "`players`")
    if label.get("tree") is not None:
        return Game(players, _node(label["tree"], len(players), {}, 0))
    actions = label.get("actions")
    if not isinstance(actions, list | tuple) or len(actions) != len(players):
        raise InputError("A label needs a `tree`, or `actions` with one list for each player, and `payoffs`.")
    if len(players) > MAX_NESTING:
        raise InputError(f"A label has more than the limit of {MAX_NESTING} players.")
    names = tuple(_names(listed, "Each list in `actions`") for listed in actions)
    return Matrix(players, names, _cells(label.get("payoffs"), names)).to_game()


def label_from_game(game: Game) -> dict[str, Any]:
    """The label of a game. A number that is not whole is written as a string, such as "3/2"."""
    if game.outcome_count > MAX_OUTCOMES:
        raise TooLargeError(f"A label holds at most {MAX_OUTCOMES:,} outcomes. Use a smaller game.")
    matrix = as_matrix(game)
    if matrix is None:
        return {"players": list(game.players), "tree": _nested_tree(game)}
    return {
        "players": list(game.players),
        "actions": [list(actions) for actions in matrix.actions],
        "payoffs": _nested_cells(matrix, ()),
    }


def _names(value: object, what: str) -> tuple[str, ...]:
    if not isinstance(value, list | tuple) or not value or not all(isinstance(n, str | int) for n in value):
        raise InputError(f'{what} must be a list of names, such as ["left", "right"].')
    names = tuple(map(str, value))
    if len(set(names)) < len(names):
        raise InputError(f"{what} has the same name twice. Give each its own name.")
    return names


def _numbers(value: object, count: int, what: str) -> tuple[Fraction, ...]:
    if not isinstance(value, list | tuple) or len(value) != count or any(isinstance(n, bool) for n in value):
        raise InputError(f"{what} must be a list of {count} numbers.")
    return tuple(map(exact, value))


def _cells(payoffs: object, actions: Sequence[Sequence[str]]) -> dict[Profile, Payoffs]:
    level: dict[Profile, object] = {(): payoffs}
    for names in actions:
        below: dict[Profile, object] = {}
        for profile, entries in level.items():
            if not isinstance(entries, list | tuple) or len(entries) != len(names):
                raise InputError(f"`payoffs` needs one entry for each of the actions {', '.join(names)}.")
            below.update(((*profile, index), entry) for index, entry in enumerate(entries))
        level = below
    return {
        profile: _numbers(cell, len(actions), "Each cell of `payoffs`") for profile, cell in level.items()
    }


def _node(value: object, player_count: int, sets: dict[tuple[int, str], tuple[str, ...]], depth: int) -> Node:
    """`sets` has the actions of each information set met so far."""
    if depth > MAX_NESTING:
        raise InputError(f"`tree` is deeper than the limit of {MAX_NESTING} moves.")
    if not isinstance(value, Mapping):
        return Outcome(_numbers(value, player_count, "Each end of `tree`"))
    if "chance" in value:
        value = _with_probabilities(value["chance"])
    moves = value.get("moves")
    if not isinstance(moves, Mapping) or not moves:
        raise InputError("Each node of `tree` needs `moves`, which gives what follows each action.")
    actions = tuple(map(str, moves))
    children = tuple(_node(child, player_count, sets, depth + 1) for child in moves.values())
    if "probabilities" in value:
        probabilities = _numbers(value["probabilities"], len(actions), "`probabilities`")
        if sum(probabilities) != 1 or min(probabilities) < 0:
            raise InputError(
                "The probabilities of a move of chance must not be negative, and must add up to 1."
            )
        return Chance(actions, probabilities, children)
    player, information_set = value.get("player"), value.get("infoset", value.get("information_set"))
    if type(player) is not int or not 0 <= player < player_count:
        raise InputError(f"Each node of `tree` needs a `player` from 0 to {player_count - 1}.")
    if information_set is None:
        return Decision(player, actions, children)
    order = sets.setdefault((player, str(information_set)), actions)
    if sorted(order) != sorted(actions):
        raise InputError(f"Nodes of the information set {information_set!r} need the same moves.")
    after = dict(zip(actions, children, strict=True))
    return Decision(player, order, tuple(after[action] for action in order), str(information_set))


def _with_probabilities(draws: object) -> dict[str, Any]:
    pairs = list(draws.values()) if isinstance(draws, Mapping) else []
    if (
        not isinstance(draws, Mapping)
        or not pairs
        or any(not isinstance(p, list) or len(p) != 2 for p in pairs)
    ):
        raise InputError(
            '`chance` must give each draw its probability and node: {"rain": ["1/3", [0, 2]], …}.'
        )
    return {"probabilities": [pair[0] for pair in pairs], "moves": {name: draws[name][1] for name in draws}}


def _json_numbers(values: Sequence[Fraction]) -> list[int | str]:
    return [int(value) if value.denominator == 1 else str(value) for value in values]


def _nested_cells(matrix: Matrix, profile: Profile) -> list[Any]:
    if len(profile) == len(matrix.players):
        return _json_numbers(matrix.payoffs[profile])
    return [_nested_cells(matrix, (*profile, i)) for i in range(len(matrix.actions[len(profile)]))]


def _nested_tree(game: Game) -> Any:
    written: dict[Node, Any] = {}
    for node in game.nodes:
        if isinstance(node, Outcome):
            written[node] = _json_numbers(node.payoffs)
            continue
        entry: dict[str, Any] = {}
        if isinstance(node, Chance):
            entry["probabilities"] = _json_numbers(node.probabilities)
        else:
            entry["player"] = node.player
            if node.information_set is not None:
                entry["information_set"] = node.information_set
        entry["moves"] = {
            action: written[child] for action, child in zip(node.actions, node.children, strict=True)
        }
        written[node] = entry
    return written[game.root]
