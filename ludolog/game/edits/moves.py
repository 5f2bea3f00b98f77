"""Adds, deletes and copies the moves of a tree."""

from collections.abc import Sequence
from fractions import Fraction

from ludolog.errors import InputError
from ludolog.game.edits import nodes
from ludolog.game.edits.nodes import Mover
from ludolog.game.edits.values import UNSET, untraced
from ludolog.game.numbers import show
from ludolog.game.tree import Chance, Decision, Game, History, Node, Outcome


def insert_move(
    game: Game,
    places: Sequence[History],
    mover: Mover,
    actions: Sequence[str],
    probabilities: Sequence[Fraction] = (),
) -> Game:
    """A new move just before each of `places`. Every action leads to a copy of what was there.

    Chance picks evenly unless `probabilities` are given.
    """
    names, labels = nodes.new_actions(actions), nodes.unused_labels(game)
    copies = [nodes.copier(game, set(places), labels) for _ in names[1:]]

    def insert(node: Node) -> Node:
        return _move(mover, names, (node, *(copy(node) for copy in copies)), probabilities)

    return nodes.changed_at(game, places, insert)


def delete_move(game: Game, history: History, keep: int = 0) -> Game:
    """What followed the action at index `keep` takes the move's place."""
    branch = nodes.node_at(game, (*history, keep))
    return nodes.changed_at(game, [history], lambda _: branch)


def end_at(game: Game, history: History) -> Game:
    """Delete the move and all that follows it. The game then ends there, with payoffs of 0."""
    nodes.move_at(game, history)
    return nodes.changed_at(game, [history], lambda _: Outcome((UNSET,) * len(game.players)))


def set_mover(game: Game, history: History, mover: Mover) -> Game:
    """The whole information set changes hands."""
    if nodes.mover_of(nodes.move_at(game, history)) == mover:
        return game
    label = next(nodes.unused_labels(game))

    def hand_over(node: Node) -> Node:
        assert not isinstance(node, Outcome)
        return nodes.labelled(_move(mover, node.actions, node.children, ()), label)

    return nodes.changed_at(game, nodes.information_set(game, history), hand_over)


def set_probabilities(game: Game, places: Sequence[History], probabilities: Sequence[Fraction]) -> Game:
    def weigh(node: Node) -> Node:
        if not isinstance(node, Chance):
            raise InputError("Only a move of chance has probabilities. Select one.")
        return _move(None, node.actions, node.children, probabilities)

    return nodes.changed_at(game, places, weigh)


def copy_subtree(game: Game, source: History, target: History) -> Game:
    """All that follows `source` replaces what is at `target`."""
    copy = nodes.copier(game, {source}, nodes.unused_labels(game))(nodes.node_at(game, source))
    copy = nodes.rebuilt_below(
        copy,
        lambda _, node: Outcome(tuple(map(untraced, node.payoffs))) if isinstance(node, Outcome) else node,
    )
    return game if source == target else nodes.changed_at(game, [target], lambda _: copy)


def _move(
    mover: Mover, actions: tuple[str, ...], children: tuple[Node, ...], probabilities: Sequence[Fraction]
) -> Node:
    if mover is not None:
        return Decision(mover, actions, children)
    shares = tuple(probabilities) or (Fraction(1, len(actions)),) * len(actions)
    if len(shares) != len(actions):
        raise InputError(f"Give one probability for each of {', '.join(actions)}.")
    if min(shares) < 0:
        raise InputError("A probability cannot be negative. Give numbers from 0 to 1.")
    if (whole := sum(shares, Fraction(0))) != 1:
        raise InputError(f"The probabilities add up to {show(whole)}. Make them add up to 1.")
    return Chance(actions, shares, children)
