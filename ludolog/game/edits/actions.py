"""Changes the actions on offer. Each change reaches the whole information set of each of `places`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from ludolog.errors import InputError
from ludolog.game.edits import nodes
from ludolog.game.edits.timing import at_same_time
from ludolog.game.edits.values import UNSET
from ludolog.game.matrix import as_matrix
from ludolog.game.tree import Chance, Decision, Game, History, Node, Outcome


def add_action(game: Game, places: Sequence[History], name: str) -> Game:
    """If the same moves follow every other action, they follow this one too. Its payoffs are 0."""
    places = nodes.information_set(game, *places)
    last = {(*history, len(nodes.move_at(game, history).actions) - 1) for history in places}
    copy, blank = nodes.copier(game, last, nodes.unused_labels(game)), Outcome((UNSET,) * len(game.players))

    def add(node: Decision | Chance) -> Node:
        branch: Node = blank
        if all(_moves_below(child) == _moves_below(node.children[0]) for child in node.children):
            branch = nodes.rebuilt_below(
                copy(node.children[-1]), lambda _, below: blank if isinstance(below, Outcome) else below
            )
        actions = (*node.actions, nodes.new_name(name, node.actions, "action"))
        if isinstance(node, Chance):
            return Chance(actions, (*node.probabilities, Fraction(0)), (*node.children, branch))
        return replace(node, actions=actions, children=(*node.children, branch))

    changed = _each(game, places, add)
    # With one action there was nothing to hide, so no information set says that the others do not see it.
    return at_same_time(changed) if as_matrix(game) and not as_matrix(changed) else changed


def remove_action(game: Game, places: Sequence[History], name: str) -> Game:
    """At a move of chance, the other probabilities grow in proportion."""

    def remove(node: Decision | Chance) -> Node:
        gone = _index(node, name)
        if len(node.actions) == 1:
            raise InputError(f"`{name}` is the only action of this move. Delete the move, or the player.")
        return _keeping(node, [index for index in range(len(node.actions)) if index != gone])

    return _each(game, places, remove)


def rename_action(game: Game, places: Sequence[History], name: str, new: str) -> Game:
    def rename(node: Decision | Chance) -> Node:
        actions, index = list(node.actions), _index(node, name)
        actions[index] = nodes.new_name(new, actions[:index] + actions[index + 1 :], "action")
        return replace(node, actions=tuple(actions))

    return _each(game, places, rename)


def move_action(game: Game, places: Sequence[History], name: str, position: int) -> Game:
    def move(node: Decision | Chance) -> Node:
        order = list(range(len(node.actions)))
        order.insert(max(position, 0), order.pop(_index(node, name)))
        return _keeping(node, order)

    return _each(game, places, move)


def _each(game: Game, places: Sequence[History], change: Callable[[Decision | Chance], Node]) -> Game:
    everywhere = nodes.information_set(game, *places)
    return nodes.changed_at(
        game, everywhere, lambda node: node if isinstance(node, Outcome) else change(node)
    )


def _index(node: Decision | Chance, name: str) -> int:
    if name not in node.actions:
        raise InputError(f"This move has no action `{name}`. Select it again.")
    return node.actions.index(name)


def _keeping(node: Decision | Chance, order: Sequence[int]) -> Node:
    actions, children = tuple(node.actions[i] for i in order), tuple(node.children[i] for i in order)
    if isinstance(node, Decision):
        return replace(node, actions=actions, children=children)
    weights = [node.probabilities[i] for i in order]
    weights = weights if any(weights) else [Fraction(1)] * len(order)
    return Chance(actions, tuple(weight / sum(weights) for weight in weights), children)


def _moves_below(root: Node) -> list[object]:
    return [(at, nodes.mover_of(node), node.actions) for at, node in nodes.moves(Game((), root))]
