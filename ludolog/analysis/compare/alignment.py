"""Puts one game's players and actions in the order of another's, so that the two can be read side by side."""

import math
from collections.abc import Mapping, Sequence

from ludolog.analysis.compare.games import closest_overlay, count_unequal_payoffs
from ludolog.game import Chance, Decision, Game, History, Matrix, Node, Outcome, as_matrix, history_of
from ludolog.tasks import NEVER, CancelToken

_MOST_OUTCOMES = 5000


def aligned(game: Game, reference: Game, *, cancel: CancelToken = NEVER) -> Game:
    """The same game under its own names. What has no counterpart in `reference` comes last."""
    if max(game.outcome_count, reference.outcome_count) > _MOST_OUTCOMES:
        return game
    overlay = closest_overlay(reference, game, count_unequal_payoffs, cancel=cancel)
    if not overlay.cells:
        return game
    ours, theirs = as_matrix(game), as_matrix(reference)
    if ours and theirs:
        profiles = {history_of(reference, profile): profile for profile in theirs.profiles()}
        places = {cell.second_history: profiles[cell.first_history] for cell in overlay.cells}
        return _aligned_matrix(game, ours, overlay.players, places).to_game(game.title)
    return _aligned_tree(game, overlay.players, {c.second_history: c.first_history for c in overlay.cells})


def same_history(history: History, reordered: Game, game: Game) -> History:
    """Where the moves of `history` in `aligned(game, …)` lead in `game`."""
    moves: dict[str | None, list[str]] = {}
    for move in reordered.moves(history):
        moves.setdefault(None if move.player is None else reordered.players[move.player], []).append(
            move.action
        )
    node, way = game.root, []
    while not isinstance(node, Outcome):
        left = moves.get(game.players[node.player] if isinstance(node, Decision) else None)
        if not left:
            break
        way.append(node.actions.index(left.pop(0)))
        node = node.children[way[-1]]
    return tuple(way)


def _aligned_matrix(
    game: Game, matrix: Matrix, players: Sequence[int], places: Mapping[History, Sequence[int]]
) -> Matrix:
    ranks = [[math.inf] * len(matrix.actions[player]) for player in players]
    for profile in matrix.profiles():
        for seat, place in enumerate(places.get(history_of(game, profile), ())):
            ranks[seat][profile[players[seat]]] = place
    orders = [sorted(range(len(rank)), key=rank.__getitem__) for rank in ranks]
    payoffs = {}
    for profile, paid in matrix.payoffs.items():
        cell = tuple(order.index(profile[player]) for order, player in zip(orders, players, strict=True))
        payoffs[cell] = tuple(paid[player] for player in players)
    actions = (tuple(matrix.actions[p][i] for i in order) for order, p in zip(orders, players, strict=True))
    return Matrix(tuple(matrix.players[player] for player in players), tuple(actions), payoffs)


def _aligned_tree(game: Game, players: Sequence[int], places: Mapping[History, History]) -> Game:
    """Each move stands where the first outcome below it stands in the other game."""
    ranks: dict[History, tuple[float, ...]] = {}
    for history, place in sorted(places.items(), key=lambda pair: pair[1]):
        for depth in range(1, len(history) + 1):
            ranks.setdefault(history[:depth], place)
    set_orders: dict[object, list[int]] = {}
    built: dict[History, Node] = {}
    for history, node in reversed(list(game.walk())):
        if isinstance(node, Outcome):
            built[history] = Outcome(tuple(node.payoffs[player] for player in players))
            continue
        below = [ranks.get((*history, index), (math.inf,)) for index in range(len(node.actions))]
        order = sorted(range(len(below)), key=below.__getitem__)
        if isinstance(node, Decision) and node.information_set is not None:
            order = set_orders.setdefault((node.player, node.information_set), order)
        actions = tuple(node.actions[index] for index in order)
        children = tuple(built.pop((*history, index)) for index in order)
        if isinstance(node, Chance):
            built[history] = Chance(actions, tuple(node.probabilities[index] for index in order), children)
        else:
            built[history] = Decision(players.index(node.player), actions, children, node.information_set)
    return Game(tuple(game.players[player] for player in players), built[()], game.title)
