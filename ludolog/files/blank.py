"""Games to start from, with every payoff 0."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from math import prod
from string import ascii_lowercase

from ludolog.errors import InputError
from ludolog.files.project import ProjectFile
from ludolog.game import Decision, Game, Matrix, Node, Outcome

MAX_BLANK_OUTCOMES = 1_000
_PLAYERS = ("ann", "bo", "cy", "di", "ed", "flo")


def blank_matrix(action_counts: Sequence[int] = (2, 2)) -> ProjectFile:
    """A simultaneous game; `action_counts` has one entry for each player."""
    _check_size(len(action_counts), action_counts)
    players = _PLAYERS[: len(action_counts)]
    actions = tuple(_actions(stage, count) for stage, count in enumerate(action_counts))
    zeros = (Fraction(0),) * len(players)
    payoffs = dict.fromkeys(product(*map(range, action_counts)), zeros)
    return _as_project(Matrix(players, actions, payoffs).to_game("New matrix game"))


def blank_tree(players: int = 2, moves: int = 2, actions: int = 2) -> ProjectFile:
    """The players take turns, `moves` in all, and each sees what came before."""
    if not 1 <= moves <= len(ascii_lowercase):
        raise InputError(f"A new tree has 1 to {len(ascii_lowercase)} moves in a row.")
    if players > moves:
        raise InputError(f"With {players} players a new tree needs at least {players} moves, one for each.")
    _check_size(players, [actions] * moves)
    node: Node = Outcome((Fraction(0),) * players)
    for stage in reversed(range(moves)):
        node = Decision(stage % players, _actions(stage, actions), (node,) * actions)
    return _as_project(Game(_PLAYERS[:players], node, "New tree game"))


def _actions(stage: int, count: int) -> tuple[str, ...]:
    return tuple(f"{ascii_lowercase[stage]}{number}" for number in range(1, count + 1))


def _check_size(players: int, action_counts: Sequence[int]) -> None:
    if not 1 <= players <= len(_PLAYERS) or min(action_counts) < 1:
        raise InputError(f"A new game has 1 to {len(_PLAYERS)} players, each with at least one action.")
    if prod(action_counts) > MAX_BLANK_OUTCOMES:
        raise InputError(f"A new game has at most {MAX_BLANK_OUTCOMES:,} outcomes. Choose fewer actions.")


def _as_project(game: Game) -> ProjectFile:
    from ludolog.solver import write_program

    return ProjectFile(program=write_program(game), title=game.title)
