"""Changes when the players move."""

from dataclasses import replace
from itertools import permutations

from ludolog.errors import InputError
from ludolog.game.edits import nodes
from ludolog.game.edits.grid import Grid, grid_of
from ludolog.game.edits.information import set_sight
from ludolog.game.edits.nodes import Mover
from ludolog.game.tree import Game


def at_same_time(game: Game) -> Game:
    """No player sees another's move. What they see of chance stays."""
    grid = grid_of(game)
    if grid is None:
        return _with_sight(game, False)
    sight = frozenset(pair for pair in grid.sight if pair[1] is None)
    players = iter(sorted(mover for mover in grid.order if mover is not None))
    order = grid.order if sight else tuple(mover if mover is None else next(players) for mover in grid.order)
    return replace(grid, order=order, sight=sight).to_game()


def in_turn(game: Game) -> Game:
    """Every player sees the other players' earlier moves."""
    return _with_sight(game, True)


def move_first(game: Game, player: int) -> Game:
    """`player` moves before the other players, and they see that move."""
    grid = _grid_with(game, player)
    start: list[Mover] = [None] if grid.order[0] is None or (player, None) in grid.sight else []
    later = [mover for mover in grid.order if mover != player and mover not in start]
    sight = grid.sight | {(mover, player) for mover in later}
    return replace(grid, order=(*start, player, *later), sight=sight).to_game()


def move_last(game: Game, player: int) -> Game:
    """`player` moves after the other players, and sees their moves."""
    grid = _grid_with(game, player)
    earlier = [mover for mover in grid.order if mover != player]
    sight = grid.sight | {(player, mover) for mover in earlier if mover is not None}
    return replace(grid, order=(*earlier, player), sight=sight).to_game()


def _grid_with(game: Game, player: int) -> Grid:
    grid = grid_of(game)
    if grid is None or player not in grid.order:
        raise InputError(
            "The order can be changed in one step only where each player has one move, with the same "
            "actions wherever it comes. In the tree, change who moves at each point."
        )
    return grid


def _with_sight(game: Game, visible: bool) -> Game:
    movers = {mover for _, node in nodes.moves(game) if (mover := nodes.mover_of(node)) is not None}
    for observer, mover in permutations(sorted(movers), 2):
        game = set_sight(game, observer, mover, visible)
    return game
