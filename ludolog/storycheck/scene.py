"""The game as the story check sees it: numbered outcomes, and which of them each move is part of."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

from ludolog.english import amounts
from ludolog.game import Chance, Decision, Game, as_matrix

Outcomes = frozenset[int]
Names = frozenset[str]
"""Actions of which a phrase means one."""

_PIECE = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)?")
_MAX_SIZES = 40
_MAX_RESULTS = 4


def _sizes(menu: Sequence[str]) -> dict[str, Fraction]:
    found = [amounts(" ".join(_PIECE.findall(action))) for action in menu[:_MAX_SIZES]]
    sizes = {action: own[0].value for action, own in zip(menu, found, strict=False) if len(own) == 1}
    return sizes if len(set(sizes.values())) == len(menu) > 1 else {}


class Scene:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.size = len(game.players)
        self.simultaneous = as_matrix(game) is not None
        self.histories = [history for history, _ in game.outcomes()]
        self.payoffs = [payoffs for _, payoffs in game.outcomes()]
        self.moves = [game.moves(history) for history in self.histories]
        self.everything: Outcomes = frozenset(range(len(self.histories)))
        self.magnitudes: set[Fraction] = {abs(paid) for payoffs in self.payoffs for paid in payoffs}
        self.menus = list({n.actions: None for n in reversed(game.nodes) if isinstance(n, Decision)})
        draws = {node.actions: None for node in reversed(game.nodes) if isinstance(node, Chance)}
        self.draws = [results for results in draws if len(results) <= _MAX_RESULTS]
        self.sizes = {action: size for menu in self.menus for action, size in _sizes(menu).items()}
        """The number that an action stands for, as "bid_20" does."""
        self._taking: dict[tuple[int | None, str], set[int]] = {}
        for index, moves in enumerate(self.moves):
            for move in moves:
                self._taking.setdefault((move.player, move.action), set()).add(index)
        self._profiles = [
            tuple(move.action for move in sorted(moves, key=lambda move: move.player or 0))
            for moves in self.moves
        ]
        self._outcome_of = {profile: outcome for outcome, profile in enumerate(self._profiles)}
        self.repeats = not self.simultaneous and len(self.menus) < max(
            sum(move.player is not None for move in moves) for moves in self.moves
        )
        """The same choice comes up turn after turn."""
        self.has_chance = any(move.player is None for moves in self.moves for move in moves)

    def movers(self, names: Iterable[str]) -> set[int]:
        return {player for name in names for player in range(self.size) if (player, name) in self._taking}

    def is_shared(self, names: Names) -> bool:
        """Whether naming the action leaves open who takes it."""
        return len(self.movers(names)) > 1

    def alternatives(self, names: Names) -> Names:
        return (
            frozenset(
                name for menu in (*self.menus, *self.draws) if names.intersection(menu) for name in menu
            )
            - names
        )

    def playing(self, player: int | None, names: Names) -> Outcomes:
        return frozenset().union(*(self._taking.get((player, name), ()) for name in names))

    def someone(self, names: Names) -> Outcomes:
        return frozenset().union(*(self.playing(player, names) for player in (*range(self.size), None)))

    def everyone(self, names: Names) -> Outcomes:
        return self.everything.intersection(*(self.playing(player, names) for player in self.movers(names)))

    def only(self, player: int, names: Names) -> Outcomes:
        others = (self.playing(other, names) for other in range(self.size) if other != player)
        return self.playing(player, names).difference(*others)

    def exactly(self, count: int, names: Names) -> Outcomes:
        return frozenset(index for index in self.everything if len(self.takers(index, names)) == count)

    def takers(self, outcome: int, names: Names) -> frozenset[int]:
        moves = self.moves[outcome]
        return frozenset(move.player for move in moves if move.action in names and move.player is not None)

    def matching(self) -> Outcomes:
        """The outcomes in which all players do the same."""
        return frozenset(
            index
            for index, moves in enumerate(self.moves)
            if len(moves) > 1
            and len({move.action for move in moves[0 if self.repeats else -self.size :]}) == 1
        )

    def of_length(self, length: int) -> Outcomes:
        return frozenset(index for index, moves in enumerate(self.moves) if len(moves) == length)

    def mirror(self, outcome: int, first: int, second: int) -> int | None:
        """Where each player moves once: the outcome in which these two exchange their actions."""
        profile = list(self._profiles[outcome])
        if len(profile) != self.size or len({move.player for move in self.moves[outcome]}) != self.size:
            return None
        profile[first], profile[second] = profile[second], profile[first]
        return self._outcome_of.get(tuple(profile))

    def mirrors(self, first: int, second: int) -> list[int]:
        """The mirror of each outcome; empty unless the two players have the same actions."""
        images = [self.mirror(outcome, first, second) for outcome in range(len(self.histories))]
        return [] if None in images else [image for image in images if image is not None]
