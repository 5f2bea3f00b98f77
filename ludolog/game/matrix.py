"""A game in strategic form, and the way between it and a tree of one simultaneous stage."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from ludolog.game.tree import Decision, Game, History, Node, Outcome, Payoffs

Profile = tuple[int, ...]
"""The index of each player's action, in the order of the players."""


@dataclass(frozen=True)
class Matrix:
    players: tuple[str, ...]
    actions: tuple[tuple[str, ...], ...]
    payoffs: Mapping[Profile, Payoffs]

    def profiles(self) -> Iterator[Profile]:
        return product(*(range(len(actions)) for actions in self.actions))

    def payoff(self, player: int, profile: Profile) -> Fraction:
        return self.payoffs[profile][player]

    def to_game(self, title: str = "") -> Game:
        """The tree in which the players move in order, unseen. Its histories are this matrix's profiles."""

        def build(profile: Profile) -> Node:
            player = len(profile)
            if player == len(self.players):
                return Outcome(self.payoffs[profile])
            children = tuple(build((*profile, i)) for i in range(len(self.actions[player])))
            return Decision(player, self.actions[player], children, "stage" if player else None)

        return Game(self.players, build(()), title)


def with_action(profile: Profile, player: int, action: int) -> Profile:
    return (*profile[:player], action, *profile[player + 1 :])


def _single_stage(game: Game) -> list[Decision] | None:
    """One node for each level, if every player moves exactly once and sees nothing."""
    levels: list[Decision] = []
    level: list[Node] = [game.root]
    for _ in game.players:
        first = level[0]
        if not isinstance(first, Decision) or (len(level) > 1 and first.information_set is None):
            return None
        below: list[Node] = []
        for node in level:
            if not isinstance(node, Decision) or _position(node) != _position(first):
                return None
            below.extend(node.children)
        levels.append(first)
        level = below
    everyone_moves = len({node.player for node in levels}) == len(game.players)
    return levels if everyone_moves and all(isinstance(node, Outcome) for node in level) else None


def _position(node: Decision) -> tuple[int, str | None, tuple[str, ...]]:
    return node.player, node.information_set, node.actions


def as_matrix(game: Game) -> Matrix | None:
    """The payoff matrix of a game that is one simultaneous stage; None for any other game."""
    levels = _single_stage(game)
    if not levels:
        return None
    depths = sorted(range(len(levels)), key=lambda depth: levels[depth].player)
    payoffs = {tuple(history[depth] for depth in depths): values for history, values in game.outcomes()}
    return Matrix(game.players, tuple(levels[depth].actions for depth in depths), payoffs)


def history_of(game: Game, profile: Profile) -> History:
    """The leaf of a one-stage game that a cell of `as_matrix(game)` stands for."""
    node, history = game.root, []
    while isinstance(node, Decision):
        history.append(profile[node.player])
        node = node.children[history[-1]]
    return tuple(history)
