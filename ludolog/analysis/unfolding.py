"""A tree written out as information sets and plays, which the strategic and sequence forms are read from."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from operator import mul
from typing import NamedTuple

from ludolog.analysis.algebra.rationals import common_denominator, integers
from ludolog.analysis.best_responses import Mix
from ludolog.analysis.budget import StepBudget
from ludolog.game import Chance, Decision, Game, History, Node, Outcome, Payoffs
from ludolog.tasks import CancelToken

MAX_UNFOLDED_NODES = 40_000
MAX_NODES_SOLVED = 1_000_000
"""Of a subgame with hidden moves, which must be written out to be solved."""

Act = tuple[int, int]
"""An information set's index, and the index of an action there."""

Behaviour = Sequence[Mix | None]
"""A mix for each information set; None where its player's own earlier moves rule it out."""


@dataclass(frozen=True)
class InformationSet:
    """`history` leads to its first node, `node`. `after` is its player's previous move on the way there."""

    node: Decision
    history: History
    after: Act | None


class TreePlay(NamedTuple):
    """A way through the tree: how likely chance makes it, and each player's moves along it."""

    history: History
    end: Node
    chance: Fraction
    acts: tuple[tuple[Act, ...], ...]

    @property
    def payoffs(self) -> Payoffs:
        assert isinstance(self.end, Outcome), "the tree was not cut short"
        return self.end.payoffs


@dataclass(frozen=True)
class Unfolded:
    """`forgetful` players lose track of what they did or knew. An `absent_minded` one can even
    come to the same information set twice in one play. `indices` finds a set by its `set_key`."""

    players: tuple[str, ...]
    root: Node
    sets: tuple[InformationSet, ...]
    indices: Mapping[object, int]
    plays: tuple[TreePlay, ...]
    forgetful: frozenset[int]
    absent_minded: bool

    def sets_of(self, player: int) -> list[int]:
        return [index for index, found in enumerate(self.sets) if found.node.player == player]

    @cached_property
    def _places(self) -> dict[History, int]:
        return {play.history: index for index, play in enumerate(self.plays)}

    def reached(self, behaviour: Behaviour, cancel: CancelToken) -> list[tuple[int, Fraction]]:
        """The index of each play that can happen, with its probability."""
        played = [_possible(mix or ()) for mix in behaviour]
        places, reached = self._places, []
        waiting: list[tuple[History, Node, int, int]] = [((), self.root, 1, 1)]
        while waiting:
            cancel.check()
            history, node, top, bottom = waiting.pop()
            if isinstance(node, Outcome) or history in places:
                reached.append((places[history], Fraction(top, bottom)))
                continue
            ways = (
                _possible(node.probabilities)
                if isinstance(node, Chance)
                else played[self.indices[set_key(node, history)]]
            )
            for action, numerator, denominator in ways:
                waiting.append(
                    ((*history, action), node.children[action], top * numerator, bottom * denominator)
                )
        return reached[::-1]

    def leaf_payoffs(self) -> list[Payoffs]:
        return [play.end.payoffs for play in self.plays if isinstance(play.end, Outcome)]


def _possible(shares: Sequence[Fraction]) -> list[tuple[int, int, int]]:
    return [(action, share.numerator, share.denominator) for action, share in enumerate(shares) if share]


def set_key(node: Decision, history: History) -> object:
    """What the nodes of one information set have in common."""
    return history if node.information_set is None else (node.player, node.information_set)


def unfold(
    players: tuple[str, ...],
    root: Node,
    cancel: CancelToken,
    stop: Container[Node] = (),
    limit: int = MAX_UNFOLDED_NODES,
) -> Unfolded:
    """Write out the tree below `root`, ending a play at any node in `stop`. Raises `TooLargeError`."""
    budget = StepBudget(limit, cancel, "write out move by move")
    sets: list[InformationSet] = []
    indices: dict[object, int] = {}
    plays: list[TreePlay] = []
    forgetful: set[int] = set()
    absent_minded = False
    waiting: list[tuple[History, Node, Fraction, tuple[tuple[Act, ...], ...]]]
    waiting = [((), root, Fraction(1), ((),) * len(players))]
    while waiting:
        history, node, chance, acts = waiting.pop()
        if isinstance(node, Outcome) or (history and node in stop):
            plays.append(TreePlay(history, node, chance, acts))
            continue
        children = node.children
        budget.spend(len(children) * (1 + len(history) // 100))
        if isinstance(node, Chance):
            for action in reversed(range(len(children))):
                waiting.append(
                    ((*history, action), children[action], chance * node.probabilities[action], acts)
                )
            continue
        own = acts[node.player]
        after = own[-1] if own else None
        index = indices.setdefault(set_key(node, history), len(sets))
        if index == len(sets):
            sets.append(InformationSet(node, history, after))
        elif sets[index].after != after:
            forgetful.add(node.player)
            absent_minded = absent_minded or any(earlier == index for earlier, _ in own)
        before, rest = acts[: node.player], acts[node.player + 1 :]
        for action in reversed(range(len(children))):
            waiting.append(
                ((*history, action), children[action], chance, (*before, (*own, (index, action)), *rest))
            )
    return Unfolded(players, root, tuple(sets), indices, tuple(plays), frozenset(forgetful), absent_minded)


def average(weighted: Sequence[tuple[Fraction, Payoffs]]) -> Payoffs:
    """The sum of payoff vectors, each times its probability."""
    if len(weighted) == 1 and weighted[0][0] == 1:
        return weighted[0][1]
    shares = [share for share, _ in weighted]
    one, weights = common_denominator(shares), integers(shares)
    return tuple(
        Fraction(sum(map(mul, weights, integers(own))), one * common_denominator(own))
        for own in zip(*(paid for _, paid in weighted), strict=True)
    )


def has_hidden_moves(game: Game) -> bool:
    """Whether some player may have to move without knowing all that has happened."""
    return any(isinstance(node, Decision) and node.information_set is not None for node in game.nodes)


def subgame_roots(game: Game, cancel: CancelToken) -> set[Node]:
    """The nodes that start a subgame: no information set has nodes both below and outside them.

    It counts each set's nodes in the unfolded tree without unfolding it.
    """
    if not has_hidden_moves(game):
        return set(game.nodes)
    inner = [node for node in game.nodes if not isinstance(node, Outcome)]
    ways: dict[Node, int] = dict.fromkeys(game.nodes, 0)
    ways[game.root] = 1
    numbers: dict[object, int] = {}
    set_of: dict[Node, int] = {}
    sizes: dict[int, int] = {}
    for node in reversed(inner):
        cancel.check()
        if isinstance(node, Decision) and node.information_set is not None:
            own = set_of[node] = numbers.setdefault(set_key(node, ()), len(numbers))
            sizes[own] = sizes.get(own, 0) + ways[node]
        for child in node.children:
            ways[child] += ways[node]

    cut: dict[Node, dict[int, int]] = {}  # the sets that lie only partly below a node
    for node in inner:
        cancel.check()
        counts = {set_of[node]: 1} if node in set_of and sizes[set_of[node]] > 1 else {}
        for child in node.children:
            for number, count in cut[child].items() if child in cut else ():
                counts[number] = total = counts.get(number, 0) + count
                if total == sizes[number]:
                    del counts[number]
        if counts:
            cut[node] = counts
    shared = {node for node, number in set_of.items() if sizes[number] > 1}
    return {game.root, *(ways.keys() - cut.keys() - shared)}
