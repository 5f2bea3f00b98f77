"""A game as stages of simultaneous moves, so that the order in which a stage was written does not matter."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from ludolog.game import Chance, Decision, Game, History, Node, Outcome

CHANCE = -1


@dataclass(frozen=True, slots=True)
class Mover:
    player: int
    actions: tuple[str, ...]
    information_set: str | None = None
    """None if the player knows all that happened before this stage."""
    probabilities: tuple[Fraction, ...] = ()


@dataclass(frozen=True, eq=False, slots=True, repr=False)
class ComparedStage:
    movers: tuple[Mover, ...]
    branches: dict[tuple[int, ...], tuple[History, ComparedStage | Outcome]]
    """For each choice of the movers' actions, the way there in the game's own tree, and what follows."""


@dataclass(frozen=True)
class Staged:
    game: Game
    start: History
    parts: tuple[ComparedStage | Outcome, ...]
    """Each once, children first; the last is the root."""
    size: int


def staged(game: Game) -> Staged:
    """A move with only one action is no choice, and is left out."""
    set_sizes = _information_set_sizes(game)
    start, root = _past_forced_moves((), game.root)
    unfolded: dict[Node, tuple[tuple[Mover, ...], _Level]] = {}
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if not isinstance(node, Outcome) and node not in unfolded:
            unfolded[node] = _unfold(node, set_sizes)
            waiting.extend(child for _, child in unfolded[node][1].values())
    parts: dict[Node, ComparedStage | Outcome] = {}
    for node in game.nodes:
        if isinstance(node, Outcome):
            parts[node] = node
        elif node in unfolded:
            movers, level = unfolded[node]
            parts[node] = ComparedStage(
                movers, {choice: (way, parts[child]) for choice, (way, child) in level.items()}
            )
    return Staged(game, start, tuple(parts.values()), sum(len(level) for _, level in unfolded.values()))


_Level = dict[tuple[int, ...], tuple[History, Node]]


def _unfold(
    first: Decision | Chance, set_sizes: Counter[tuple[int, str]]
) -> tuple[tuple[Mover, ...], _Level]:
    level: _Level = {(): ((), first)}
    if isinstance(first, Chance):
        return (Mover(CHANCE, first.actions, None, first.probabilities),), _below(level)
    movers: list[Mover] = []
    node: Node = first
    while isinstance(node, Decision) and all(node.player != mover.player for mover in movers):
        if movers and not all(_look_alike(node, other) for _, other in level.values()):
            break
        name = node.information_set
        reaches_outside = name is not None and set_sizes[node.player, name] > len(level)
        movers.append(Mover(node.player, node.actions, name if reaches_outside else None))
        level = _below(level)
        node = next(iter(level.values()))[1]
    return tuple(movers), level


def _look_alike(node: Decision, other: Node) -> bool:
    return (
        isinstance(other, Decision)
        and node.information_set is not None
        and (node.player, node.information_set) == (other.player, other.information_set)
    )


def _below(level: _Level) -> _Level:
    return {
        (*choice, index): _past_forced_moves((*way, index), child)
        for choice, (way, node) in level.items()
        if not isinstance(node, Outcome)
        for index, child in enumerate(node.children)
    }


def _past_forced_moves(way: History, node: Node) -> tuple[History, Node]:
    while not isinstance(node, Outcome) and len(node.children) == 1:
        way, node = (*way, 0), node.children[0]
    return way, node


def _information_set_sizes(game: Game) -> Counter[tuple[int, str]]:
    """How many histories each named information set holds."""
    histories: Counter[Node] = Counter({game.root: 1})
    sizes: Counter[tuple[int, str]] = Counter()
    for node in reversed(game.nodes):
        if isinstance(node, Outcome):
            continue
        for child in node.children:
            if not isinstance(child, Outcome):
                histories[child] += histories[node]
        if isinstance(node, Decision) and node.information_set is not None:
            sizes[node.player, node.information_set] += histories[node]
    return sizes
