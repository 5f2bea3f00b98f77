"""Pure data: players, trees, information sets and exact payoffs."""

from ludolog.game.matrix import Matrix, Profile, as_matrix, history_of, with_action
from ludolog.game.numbers import exact, show
from ludolog.game.tree import Chance, Decision, Game, History, Move, Node, Outcome, Payoffs

__all__ = [
    "Chance",
    "Decision",
    "Game",
    "History",
    "Matrix",
    "Move",
    "Node",
    "Outcome",
    "Payoffs",
    "Profile",
    "as_matrix",
    "exact",
    "history_of",
    "show",
    "with_action",
]
