"""Builds games from seeded draws, for the suites and the demonstrations."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from random import Random

from ludolog.game import Chance, Decision, Game, History, Node, Outcome, Payoffs

Cells = tuple[tuple[tuple[int, int], ...], ...]

FAMILIES: dict[str, Cells] = {
    "prisoner's dilemma": (((2, 2), (0, 3)), ((3, 0), (1, 1))),
    "chicken": (((2, 2), (1, 3)), ((3, 1), (0, 0))),
    "stag hunt": (((3, 3), (0, 2)), ((2, 0), (1, 1))),
    "battle of the sexes": (((3, 2), (1, 1)), ((0, 0), (2, 3))),
    "market entry": (((0, 0), (3, 1)), ((1, 3), (1, 1))),
    "imbalanced matching pennies": (((3, 0), (0, 3)), ((1, 2), (2, 0))),
    "deadlock": (((1, 1), (0, 3)), ((3, 0), (2, 2))),
}
"""Each payoff is the rank of one of four numbers."""

Turn = tuple[int | None, Sequence[str], Sequence[int]]
"""The mover (None for even chance), the actions, and which earlier turns the mover sees."""


def game_of_turns(
    players: Sequence[str], turns: Sequence[Turn], pay: Callable[[History], Sequence[int]]
) -> Game:
    def build(history: History) -> Node:
        if len(history) == len(turns):
            return Outcome(tuple(map(Fraction, pay(history))))
        player, actions, sees = turns[len(history)]
        children = tuple(build((*history, action)) for action in range(len(actions)))
        if player is None:
            return Chance(tuple(actions), (Fraction(1, len(actions)),) * len(actions), children)
        view = None if len(sees) == len(history) else f"{len(history)}:{[history[turn] for turn in sees]}"
        return Decision(player, tuple(actions), children, view)

    return Game(tuple(players), build(()))


def at_once(actions: Sequence[Sequence[str]]) -> list[Turn]:
    return [(player, own, ()) for player, own in enumerate(actions)]


def family_payoffs(family: str, numbers: range, draw: Random) -> Callable[[History], Sequence[int]]:
    """The family with four drawn numbers, and with each player's actions in a drawn order."""
    ranked = sorted(draw.sample(numbers, 4))
    rows, columns = draw.sample(range(2), 2), draw.sample(range(2), 2)
    return lambda history: [ranked[rank] for rank in FAMILIES[family][rows[history[0]]][columns[history[1]]]]


def payoffs_of(game: Game) -> list[Payoffs]:
    """The same for two games that differ only in names and order."""
    return sorted(tuple(sorted(payoffs)) for _, payoffs in game.outcomes())
