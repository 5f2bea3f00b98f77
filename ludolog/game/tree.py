"""A game in extensive form, with exact payoffs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

Payoffs = tuple[Fraction, ...]
History = tuple[int, ...]
"""The way to a node: the index of the action taken at each node from the root."""


# Nodes compare by identity, so they can key a dict in constant time however large the tree below.
@dataclass(frozen=True, eq=False, slots=True)
class Outcome:
    payoffs: Payoffs


@dataclass(frozen=True, eq=False, slots=True, repr=False)
class Decision:
    """A move by `player`, an index into `Game.players`.

    All of a player's nodes with the same `information_set` look alike to them, and list the same
    actions in the same order. `None` means that the player knows the whole history.
    """

    player: int
    actions: tuple[str, ...]
    children: tuple[Node, ...]
    information_set: str | None = None


@dataclass(frozen=True, eq=False, slots=True, repr=False)
class Chance:
    actions: tuple[str, ...]
    probabilities: tuple[Fraction, ...]
    children: tuple[Node, ...]


Node = Outcome | Decision | Chance


@dataclass(frozen=True)
class Move:
    """`player` is None for a move of chance."""

    player: int | None
    action: str


@dataclass(frozen=True, eq=False)
class Game:
    """Players and a tree. Equal subtrees may be one shared object; the game is the unfolded tree."""

    players: tuple[str, ...]
    root: Node
    title: str = ""
    rounded: bool = False
    """Some payoffs stand for irrational numbers, such as a square root."""

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        """Each distinct node once, children before their parents."""
        done: dict[Node, None] = {}
        stack: list[tuple[Node, bool]] = [(self.root, False)]
        while stack:
            node, expanded = stack.pop()
            if expanded or isinstance(node, Outcome):
                done[node] = None
            elif node not in done:
                stack.append((node, True))
                stack.extend((child, False) for child in reversed(node.children))
        return tuple(done)

    @cached_property
    def outcome_count(self) -> int:
        """The number of leaves of the unfolded tree."""
        counts: dict[Node, int] = {}
        for node in self.nodes:
            counts[node] = 1 if isinstance(node, Outcome) else sum(counts[c] for c in node.children)
        return counts[self.root]

    def walk(self) -> Iterator[tuple[History, Node]]:
        """Every node of the unfolded tree, parents first. Look at `outcome_count` before draining it."""
        stack: list[tuple[History, Node]] = [((), self.root)]
        while stack:
            history, node = stack.pop()
            yield history, node
            if not isinstance(node, Outcome):
                stack.extend(((*history, i), node.children[i]) for i in reversed(range(len(node.children))))

    def outcomes(self) -> Iterator[tuple[History, Payoffs]]:
        return ((history, node.payoffs) for history, node in self.walk() if isinstance(node, Outcome))

    def node_at(self, history: History) -> Node:
        node = self.root
        for index in history:
            node = _branching(node).children[index]
        return node

    def moves(self, history: History) -> tuple[Move, ...]:
        node, moves = self.root, []
        for index in history:
            parent = _branching(node)
            moves.append(Move(parent.player if isinstance(parent, Decision) else None, parent.actions[index]))
            node = parent.children[index]
        return tuple(moves)


def _branching(node: Node) -> Decision | Chance:
    if isinstance(node, Outcome):
        raise IndexError("the history goes on past an outcome")
    return node
