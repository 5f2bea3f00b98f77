"""Adds, removes, renames and reorders players."""

from collections.abc import Sequence
from dataclasses import replace

from ludolog.errors import InputError
from ludolog.game.edits import nodes
from ludolog.game.edits.moves import insert_move
from ludolog.game.edits.timing import at_same_time
from ludolog.game.edits.values import UNSET
from ludolog.game.matrix import as_matrix
from ludolog.game.tree import Decision, Game, History, Node, Outcome


def add_player(game: Game, name: str, actions: Sequence[str] = ()) -> Game:
    """They get 0. With `actions`, they move with the others in a simultaneous game, and last in a tree."""
    players = (*game.players, _player_name(name, game.players))
    paid = nodes.rebuilt(
        replace(game, players=players),
        lambda _, node: Outcome((*node.payoffs, UNSET)) if isinstance(node, Outcome) else node,
    )
    if not actions:
        return paid
    moving = insert_move(paid, [history for history, _ in paid.outcomes()], len(game.players), actions)
    return at_same_time(moving) if as_matrix(game) else moving


def remove_player(game: Game, player: int, keep: str = "") -> Game:
    """The game goes on as if they had played `keep`, or their first action where that is not on offer."""
    if len(game.players) == 1:
        raise InputError("A game needs a player. Add another before you remove this one.")

    def skip(_: History, node: Node) -> Node:
        if isinstance(node, Decision) and node.player == player:
            return node.children[node.actions.index(keep) if keep in node.actions else 0]
        return node

    return _in_order(
        nodes.tidy(nodes.rebuilt(game, skip)), [p for p in range(len(game.players)) if p != player]
    )


def rename_player(game: Game, player: int, name: str) -> Game:
    before, after = game.players[:player], game.players[player + 1 :]
    return replace(game, players=(*before, _player_name(name, before + after), *after))


def move_player(game: Game, player: int, position: int) -> Game:
    """Their place among the payoffs, and so whether they have the rows. Who moves when stays."""
    order = list(range(len(game.players)))
    order.insert(max(position, 0), order.pop(player))
    return _in_order(game, order)


def _player_name(name: str, taken: Sequence[str]) -> str:
    if name.strip() == "nature":
        raise InputError("`nature` is the mover that stands for chance. Choose another name.")
    return nodes.new_name(name, taken, "player")


def _in_order(game: Game, order: Sequence[int]) -> Game:
    def renumber(_: History, node: Node) -> Node:
        if isinstance(node, Outcome):
            return Outcome(tuple(node.payoffs[player] for player in order))
        return replace(node, player=order.index(node.player)) if isinstance(node, Decision) else node

    changed = replace(nodes.rebuilt(game, renumber), players=tuple(game.players[p] for p in order))
    return at_same_time(changed) if as_matrix(changed) else changed
