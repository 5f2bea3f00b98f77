"""A game in which nobody moves twice, as a table of outcomes beside who moves when and sees what."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import prod

from ludolog.game.edits import nodes
from ludolog.game.edits.information import sees
from ludolog.game.edits.nodes import Mover
from ludolog.game.matrix import as_matrix
from ludolog.game.tree import Chance, Decision, Game, Node, Outcome


@dataclass(frozen=True)
class Grid:
    """`order` and `sight` can be replaced, and the same actions still lead to the same outcome."""

    game: Game
    actions: Mapping[Mover, tuple[str, ...]]
    probabilities: tuple[Fraction, ...]
    order: tuple[Mover, ...]
    sight: frozenset[tuple[Mover, Mover]]
    """Pairs of a player and an earlier mover whose action they see."""

    def outcome(self, chosen: Mapping[Mover, int]) -> Outcome:
        node = self.game.root
        while not isinstance(node, Outcome):
            node = node.children[chosen[nodes.mover_of(node)]]
        return node

    def to_game(self) -> Game:
        nodes.require_editable(prod(map(len, self.actions.values())))

        def build(chosen: dict[Mover, int]) -> Node:
            if len(chosen) == len(self.order):
                return self.outcome(chosen)
            mover = self.order[len(chosen)]
            actions = self.actions[mover]
            children = tuple(build({**chosen, mover: index}) for index in range(len(actions)))
            if mover is None:
                return Chance(actions, self.probabilities, children)
            seen = [str(index + 1) for other, index in chosen.items() if (mover, other) in self.sight]
            return Decision(mover, actions, children, "_".join(["set", *seen]))

        return nodes.tidy(Game(self.game.players, build({}), self.game.title))


def grid_of(game: Game) -> Grid | None:
    """None if someone moves twice in a play, or has different actions at different points.

    Where a play ends early, the grid has the later movers choose all the same, to no effect.
    """
    found: dict[Mover, tuple[tuple[str, ...], tuple[Fraction, ...]]] = {}
    depths: dict[Mover, int] = {}
    for history, node in nodes.moves(game):
        mover, offer = (
            nodes.mover_of(node),
            (node.actions, node.probabilities if isinstance(node, Chance) else ()),
        )
        if found.setdefault(mover, offer) != offer or any(m.player == mover for m in game.moves(history)):
            return None
        depths[mover] = max(depths.get(mover, 0), len(history))
    order = tuple(sorted(found, key=depths.__getitem__))
    pairs = ((p, other) for at, p in enumerate(order) if p is not None for other in order[:at])
    sight = frozenset(() if as_matrix(game) else (pair for pair in pairs if sees(game, *pair)))
    actions = {mover: offer[0] for mover, offer in found.items()}
    return Grid(game, actions, found[None][1] if None in found else (), order, sight)
