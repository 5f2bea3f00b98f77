"""Puts cells from a spreadsheet into a simultaneous game."""

from collections.abc import Callable, Sequence
from itertools import count

from ludolog.analysis.phrases import action_name, player_name
from ludolog.errors import InputError
from ludolog.files.matrix_text import PayoffGrid
from ludolog.game import Game, Matrix, Payoffs, Profile, as_matrix, edits, history_of
from ludolog.game.edits.names import action_as_written, player_as_written
from ludolog.game.edits.nodes import require_editable
from ludolog.game.gambit import distinct_names


def pasted(game: Game, block: PayoffGrid, corner: Profile) -> Game:
    """A block with headings replaces a game for two. Any other goes in at `corner`, and the matrix grows to
    hold it. One number in a cell is the row player's, and the other player gets minus that.
    """
    matrix = as_matrix(game)
    if matrix is None:
        raise InputError("Cells can be pasted only into a game whose players move at the same time.")
    cells: dict[Profile, Payoffs] = {
        (r, c): _payoffs(cell, game) for r, row in enumerate(block.cells) for c, cell in enumerate(row)
    }
    size = len(block.cells), len(block.cells[0])
    require_editable(len(cells))
    if block.rows and block.columns and len(game.players) == 2:
        names = [given or own for given, own in zip(block.players, game.players, strict=True)]
        players = _as_written(names, game.players, player_name, player_as_written)
        known = [action for own in matrix.actions for action in own]
        actions = tuple(
            _as_written(own, known, action_name, action_as_written) for own in (block.rows, block.columns)
        )
        return edits.with_matrix(game, Matrix(players, actions, cells))
    if len(game.players) == 1 and size[1] > 1:
        raise InputError("A game for one player has one column. Add a player first.")
    axes = range(min(2, len(game.players)))
    whole = all(size[axis] >= len(matrix.actions[axis]) for axis in axes)
    start = [0 if whole else corner[axis] for axis in axes]
    for axis in axes:
        own = matrix.actions[axis]
        unused = (name for number in count(len(own) + 1) if (name := f"{'ab'[axis]}{number}") not in own)
        for _ in range(start[axis] + size[axis] - len(own)):
            game = edits.add_action(game, edits.moves_of(game, axis), next(unused))
    profiles = {(*(start[axis] + at[axis] for axis in axes), *corner[2:]): paid for at, paid in cells.items()}
    return edits.set_payoffs(game, {history_of(game, profile): paid for profile, paid in profiles.items()})


def _payoffs(cell: Payoffs, game: Game) -> Payoffs:
    if len(cell) == 1 and len(game.players) == 2:
        return cell[0], -cell[0]
    if len(cell) != len(game.players):
        order = ", ".join(map(player_name, game.players))
        raise InputError(f"Each pasted cell needs one number for each player, in this order: {order}.")
    return cell


def _as_written(
    names: Sequence[str], known: Sequence[str], shown: Callable[[str], str], written: Callable[[str], str]
) -> tuple[str, ...]:
    """A name that the game has already keeps its spelling."""
    spelled = {shown(name).casefold(): name for name in known}
    return distinct_names([spelled.get(shown(name).casefold()) or written(name) for name in names])
