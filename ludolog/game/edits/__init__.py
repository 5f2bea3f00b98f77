"""Changes to a game. Each takes a `Game` and returns another, or raises `InputError`.

`solver.patching` makes the same changes to a program's text.
"""

from ludolog.game.edits.actions import add_action, move_action, remove_action, rename_action
from ludolog.game.edits.information import join, sees, set_sight, split
from ludolog.game.edits.moves import (
    copy_subtree,
    delete_move,
    end_at,
    insert_move,
    set_mover,
    set_probabilities,
)
from ludolog.game.edits.nodes import Edit, Mover, information_set, mover_of, moves_like, moves_of, same_game
from ludolog.game.edits.payoffs import (
    make_symmetric,
    make_zero_sum,
    negate,
    set_payoffs,
    swap_payoffs,
    with_matrix,
)
from ludolog.game.edits.players import add_player, move_player, remove_player, rename_player
from ludolog.game.edits.timing import at_same_time, in_turn, move_first, move_last
from ludolog.game.edits.values import Payoff

__all__ = [
    "Edit",
    "Mover",
    "Payoff",
    "add_action",
    "add_player",
    "at_same_time",
    "copy_subtree",
    "delete_move",
    "end_at",
    "in_turn",
    "information_set",
    "insert_move",
    "join",
    "make_symmetric",
    "make_zero_sum",
    "move_action",
    "move_first",
    "move_last",
    "move_player",
    "mover_of",
    "moves_like",
    "moves_of",
    "negate",
    "remove_action",
    "remove_player",
    "rename_action",
    "rename_player",
    "same_game",
    "sees",
    "set_mover",
    "set_payoffs",
    "set_probabilities",
    "set_sight",
    "split",
    "swap_payoffs",
    "with_matrix",
]
