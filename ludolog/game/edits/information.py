"""Changes what players know when they move."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

from ludolog.errors import InputError
from ludolog.game.edits import nodes
from ludolog.game.edits.nodes import Mover
from ludolog.game.tree import Decision, Game, History, Node


def join(game: Game, places: Sequence[History]) -> Game:
    """One information set of these points and of those that they are joined to already.

    They take the first one's actions: by name if they have the same names, and otherwise by position.
    """
    first, *others = (nodes.move_at(game, history) for history in places)
    if not isinstance(first, Decision) or any(nodes.mover_of(other) != first.player for other in others):
        raise InputError("Only moves of one player can be joined. Change who moves first.")
    if any(len(other.actions) != len(first.actions) for other in others):
        raise InputError(
            "A player always knows their own actions, so joined points need the same number of them. "
            "Add or remove actions first."
        )
    label = first.information_set or next(nodes.unused_labels(game))

    def joined(node: Node) -> Node:
        assert isinstance(node, Decision)
        if node.actions != first.actions and sorted(set(node.actions)) == sorted(first.actions):
            node = replace(node, children=tuple(node.children[node.actions.index(a)] for a in first.actions))
        return replace(node, actions=first.actions, information_set=label)

    return nodes.changed_at(game, nodes.information_set(game, *places), joined)


def split(game: Game, places: Sequence[History]) -> Game:
    """The player can now tell each of these points from every other."""
    return nodes.changed_at(game, places, lambda node: nodes.labelled(node, None))


def sees(game: Game, observer: int, mover: Mover) -> bool | None:
    """Whether `observer` always knows what `mover` did. None if `mover` never moves earlier."""
    seen = [{_actions_of(game, history, mover) for history in members} for members in _sets(game, observer)]
    return all(len(ways) == 1 for ways in seen) if any(any(ways) for ways in seen) else None


def set_sight(game: Game, observer: int, mover: Mover, visible: bool) -> Game:
    """Show or hide all of `mover`'s earlier moves. What else `observer` knows stays."""
    sets = _sets(game, observer)
    if visible:
        parts = (_grouped((_actions_of(game, at, mover), at) for at in members) for members in sets)
        return _with_sets(game, [part for split_up in parts for part in split_up])
    set_of = {history: members for members in sets for history in members}
    for alike in _grouped((_without(game, history, mover), history) for history in set_of):
        united = sorted({member for history in alike for member in set_of[history]})
        set_of.update(dict.fromkeys(united, united))
    return _with_sets(game, {members[0]: members for members in set_of.values()}.values())


def _sets(game: Game, player: int) -> list[list[History]]:
    return _grouped((nodes.set_key(game.node_at(at)) or at, at) for at in nodes.moves_of(game, player))


def _grouped(pairs: Iterable[tuple[Hashable, History]]) -> list[list[History]]:
    groups = defaultdict(list)
    for key, history in pairs:
        groups[key].append(history)
    return list(groups.values())


def _actions_of(game: Game, history: History, mover: Mover) -> tuple[str, ...]:
    return tuple(move.action for move in game.moves(history) if move.player == mover)


def _without(game: Game, history: History, mover: Mover) -> Hashable:
    """All that there is to know at a point, but for what `mover` did."""
    others = tuple(move for move in game.moves(history) if move.player != mover)
    return nodes.move_at(game, history).actions, others


def _with_sets(game: Game, sets: Iterable[list[History]]) -> Game:
    """A set keeps its first point's label where it can, so that little of a program changes."""
    unused = nodes.unused_labels(game)
    labels: dict[History, str] = {}
    taken: set[str] = set()
    for members in sets:
        key = nodes.set_key(game.node_at(members[0]))
        label = key[1] if key and key[1] not in taken else next(unused) if members[1:] else ""
        taken.add(label)
        labels.update(dict.fromkeys(members, label))

    def relabel(history: History, node: Node) -> Node:
        return nodes.labelled(node, labels[history] or None) if history in labels else node

    return nodes.tidy(nodes.rebuilt(game, relabel))
