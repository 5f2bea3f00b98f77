"""Commands on a cell of a simultaneous game, and on its row and its column."""

from functools import partial

from PySide6.QtGui import QGuiApplication

from ludolog.analysis.phrases import action_name
from ludolog.errors import InputError
from ludolog.files.matrix_text import read_grid, write_grid
from ludolog.game import Game, History, Matrix, Profile, edits, history_of, with_action
from ludolog.gui.pages.edit.structure.editor import GameEditor
from ludolog.gui.pages.edit.structure.game_commands import ask_for_action
from ludolog.gui.pages.edit.structure.menus import GameCommand, Item, Submenu, action_text, mover_text
from ludolog.gui.pages.edit.structure.renaming import NamedAction, ask_for_names
from ludolog.services.pasting import pasted

# For the rows and the columns: add, remove, one place earlier and one later.
_KEYS = (("Ins", "Del", "Alt+Up", "Alt+Down"), ("Alt+Ins", "Alt+Del", "Alt+Left", "Alt+Right"))
_DIRECTIONS = (("up", "down"), ("left", "right"))


def matrix_commands(
    editor: GameEditor, game: Game, matrix: Matrix, cell: Profile, selected: bool
) -> list[Item]:
    """With nothing `selected`, `cell` is the first of the slice on show."""
    return [
        GameCommand("Edit the payoffs", editor.pane.matrix.edit_selected, "Return", selected),
        GameCommand("Rename…", partial(rename_at, editor, game, cell), "F2", selected),
        GameCommand("Copy the matrix", partial(copy_matrix, editor), "Ctrl+C"),
        GameCommand("Paste from a spreadsheet", partial(_paste, editor, cell), "Ctrl+V"),
        None,
        *(
            Submenu(
                f"Actions of {mover_text(game, player)}",
                _actions(editor, game, matrix, cell, player, selected),
            )
            for player in range(len(game.players))
        ),
    ]


def rename_at(editor: GameEditor, game: Game, cell: Profile, only: int | None = None) -> None:
    """The cell's actions and then the players, or the action of one player."""
    history, actions = history_of(game, cell), {}
    for depth, move in enumerate(game.moves(history)):
        actions[move.player] = NamedAction(history[:depth], move.action)
    players = range(len(game.players))
    ask_for_names(
        editor, game, [*(actions[p] for p in players), *players] if only is None else [actions[only]]
    )


def copy_matrix(editor: GameEditor) -> None:
    model = editor.pane.matrix.model
    if table := model.table:
        rows, columns = range(len(table.rows)), range(len(table.columns))
        cells = ([table.matrix.payoffs[table.profile(r, c, model.rest)] for c in columns] for r in rows)
        names = ([action_name(name) if name else "" for name in own] for own in (table.rows, table.columns))
        QGuiApplication.clipboard().setText(write_grid(cells, *names))


def _paste(editor: GameEditor, cell: Profile) -> None:
    try:
        block = read_grid(QGuiApplication.clipboard().text())
    except InputError as error:
        editor.pane.refuse(f"Not changed. {error}")
    else:
        editor.change("Pasted.", partial(pasted, block=block, corner=cell))


def _actions(
    editor: GameEditor, game: Game, matrix: Matrix, cell: Profile, player: int, selected: bool
) -> list[Item]:
    index, count = cell[player], len(matrix.actions[player])
    name, place = matrix.actions[player][index], _first_move(game, player)
    add, remove, *moving = _KEYS[player] if player < len(_KEYS) else ("",) * 4
    items: list[Item] = [GameCommand("Add…", partial(ask_for_action, editor, game, place), add)]
    if not selected:
        return items

    def selecting(position: int) -> partial[History]:
        return partial(history_of, profile=with_action(cell, player, position))

    removal = partial(edits.remove_action, places=[place], name=name)
    items += [
        GameCommand(f"Rename {action_text(name)}…", partial(rename_at, editor, game, cell, player)),
        GameCommand(
            f"Remove {action_text(name)}",
            partial(
                editor.change, f"Removed {action_text(name)}.", removal, selecting(min(index, count - 2))
            ),
            remove,
            count > 1,
        ),
    ]
    for way, key, position in zip(_DIRECTIONS[player == 1], moving, (index - 1, index + 1), strict=True):
        move = partial(edits.move_action, places=[place], name=name, position=position)
        run = partial(editor.change, f"Moved {action_text(name)}.", move, selecting(position))
        items.append(GameCommand(f"Move {action_text(name)} {way}", run, key, 0 <= position < count))
    return items


def _first_move(game: Game, player: int) -> History:
    movers = [move.player for move in game.moves((0,) * len(game.players))]
    return (0,) * movers.index(player)
