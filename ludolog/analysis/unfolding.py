"""A tree written out as information sets and plays, which the strategic and sequence forms are read from."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import prod

from ludolog.analysis.best_responses import Mix
from ludolog.analysis.budget import StepBudget
from ludolog.game import Chance, Decision, Game, History, Node, Outcome, Payoffs
from ludolog.tasks import CancelToken

MAX_UNFOLDED_NODES = 40_000
_NEVER = Fraction(0)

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


@dataclass(frozen=True)
class TreePlay:
    """A way through the tree: how likely chance makes it, and each player's moves along it."""

    history: History
    end: Node
    chance: Fraction
    acts: tuple[tuple[Act, ...], ...]

    def probability(self, behaviour: Behaviour) -> Fraction:
        shares = []
        for own in self.acts:
            for index, action in own:
                mix = behaviour[index]
                if mix is None or not mix[action]:
                    return _NEVER
                shares.append(mix[action])
        return prod(shares, start=self.chance)


@dataclass(frozen=True)
class Unfolded:
    """`forgetful` players lose track of what they did or knew. An `absent_minded` one can even
    come to the same information set twice in one play."""

    players: tuple[str, ...]
    sets: tuple[InformationSet, ...]
    plays: tuple[TreePlay, ...]
    forgetful: frozenset[int]
    absent_minded: bool

    def sets_of(self, player: int) -> list[int]:
        return [index for index, found in enumerate(self.sets) if found.node.player == player]

    def reached(self, behaviour: Behaviour, cancel: CancelToken) -> list[tuple[int, Fraction]]:
        """The index of each play that can happen, with its probability."""
        reached = []
        for index, play in enumerate(self.plays):
            cancel.check()
            if probability := play.probability(behaviour):
                reached.append((index, probability))
        return reached

    def leaf_payoffs(self) -> list[Payoffs]:
        return [play.end.payoffs for play in self.plays if isinstance(play.end, Outcome)]


def set_key(node: Decision, history: History) -> object:
    """What the nodes of one information set have in common."""
    return history if node.information_set is None else (node.player, node.information_set)


def unfold(players: tuple[str, ...], root: Node, cancel: CancelToken, stop: Container[Node] = ()) -> Unfolded:
    """Write out the tree below `root`, ending a play at any node in `stop`. Raises `TooLargeError`."""
    budget = StepBudget(MAX_UNFOLDED_NODES, cancel, "write out move by move")
    sets: list[InformationSet] = []
    indices: dict[object, int] = {}
    plays: list[TreePlay] = []
    forgetful: set[int] = set()
    absent_minded = False
    waiting = [TreePlay((), root, Fraction(1), ((),) * len(players))]
    while waiting:
        play = waiting.pop()
        node, history = play.end, play.history
        budget.spend(1 + len(history) // 100)
        if isinstance(node, Outcome) or (history and node in stop):
            plays.append(play)
            continue
        if isinstance(node, Chance):
            below = [(play.chance * probability, play.acts) for probability in node.probabilities]
        else:
            own = play.acts[node.player]
            after = own[-1] if own else None
            index = indices.setdefault(set_key(node, history), len(sets))
            if index == len(sets):
                sets.append(InformationSet(node, history, after))
            elif sets[index].after != after:
                forgetful.add(node.player)
                absent_minded = absent_minded or any(earlier == index for earlier, _ in own)
            before, rest = play.acts[: node.player], play.acts[node.player + 1 :]
            below = [(play.chance, (*before, (*own, (index, a)), *rest)) for a in range(len(node.actions))]
        for action in reversed(range(len(below))):
            waiting.append(TreePlay((*history, action), node.children[action], *below[action]))
    return Unfolded(players, tuple(sets), tuple(plays), frozenset(forgetful), absent_minded)


def average(weighted: Sequence[tuple[Fraction, Payoffs]]) -> Payoffs:
    """The sum of payoff vectors, each times its probability."""
    if len(weighted) == 1 and weighted[0][0] == 1:
        return weighted[0][1]
    players = range(len(weighted[0][1]))
    return tuple(sum((weight * paid[player] for weight, paid in weighted), Fraction(0)) for player in players)


def subgame_roots(game: Game, cancel: CancelToken) -> set[Node]:
    """The nodes that start a subgame: no information set has nodes both below and outside them.

    It counts each set's nodes in the unfolded tree without unfolding it.
    """
    ways: dict[Node, int] = dict.fromkeys(game.nodes, 0)
    ways[game.root] = 1
    if all(not isinstance(node, Decision) or node.information_set is None for node in ways):
        return set(ways)
    sizes: dict[object, int] = {}
    for node in reversed(game.nodes):
        cancel.check()
        if isinstance(node, Decision) and node.information_set is not None:
            sizes[set_key(node, ())] = sizes.get(set_key(node, ()), 0) + ways[node]
        for child in () if isinstance(node, Outcome) else node.children:
            ways[child] += ways[node]

    roots = {game.root}
    cut: dict[Node, dict[object, int]] = {}  # the sets that lie only partly below a node
    for node in game.nodes:
        cancel.check()
        counts: dict[object, int] = {}
        for child in () if isinstance(node, Outcome) else node.children:
            for key, count in cut[child].items():
                counts[key] = counts.get(key, 0) + count
        alone = True
        if isinstance(node, Decision) and node.information_set is not None:
            own = set_key(node, ())
            counts[own] = counts.get(own, 0) + 1
            alone = sizes[own] == 1
        cut[node] = {key: count for key, count in counts.items() if count < sizes[key]}
        if alone and not cut[node]:
            roots.add(node)
    return roots
