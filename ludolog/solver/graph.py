"""The situations that Prolog explored, and the game tree that they stand for."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from ludolog.diagnostics import Span
from ludolog.game import Chance, Decision, Game, Node, Outcome
from ludolog.solver.limits import GameSize
from ludolog.solver.results import LegalMove, PayoffClause
from ludolog.solver.terms import NATURE
from ludolog.tasks import CancelToken
from ludolog.worker import Json

_FINAL, _STAGE = 0, 1
NO_VIEW = -1


class Turn(NamedTuple):
    """One mover's part in a stage. Moves and the view are indices into the graph's terms."""

    moves: list[int]
    view: int
    odds: list[list[int]]


@dataclass(frozen=True, slots=True)
class Stage:
    """`children` has a situation for each combination of moves; explore.pl explains `others`."""

    turns: list[Turn]
    children: list[int]
    others: list[Any]

    def combinations(self) -> Iterator[tuple[int, ...]]:
        return product(*(turn.moves for turn in self.turns))


def legal_move(row: Sequence[str]) -> LegalMove:
    term, player_term, player, action = row[:4]
    return LegalMove(term, player, action, player_term, chance=player_term == NATURE)


class Graph:
    """Situations are numbered with children first, so the last is the start."""

    def __init__(self, reply: Json, limit: GameSize) -> None:
        self.limit = limit
        self.play: Json = reply["play"]
        self.definitions = {(name, arity): Span(start, end) for name, arity, start, end in reply["defined"]}
        rows = self.play.get("nodes", [])
        self.size = len(rows)
        self.finals: dict[int, list[list[int]]] = {
            i: row[1] for i, row in enumerate(rows) if row[0] == _FINAL
        }
        self.stages = {
            i: Stage([Turn(*turn) for turn in row[1]], row[2], row[3])
            for i, row in enumerate(rows)
            if row[0] == _STAGE
        }

    def definition(self, name: str, arity: int) -> Span:
        return self.definitions.get((name, arity), Span(0, 0))

    @cached_property
    def moves(self) -> dict[int, LegalMove]:
        """By index. For a player who has both `bid(p, 1)` and `ask(p, 1)`, an action keeps its verb."""
        rows = {i: row for i, row in enumerate(self.play["terms"]) if isinstance(row, list)}
        verbs = defaultdict(set)
        for _, player, _, _, verb, _ in rows.values():
            verbs[player].add(verb)
        return {
            i: replace(legal_move(row), action=row[5])
            if len(verbs[row[1]]) > 1 and row[4] != "choice"
            else legal_move(row)
            for i, row in rows.items()
        }

    @cached_property
    def ways_in(self) -> dict[int, tuple[int, int] | None]:
        """For each situation on the main line, parents first: one parent, and its combination of moves."""
        ways: dict[int, tuple[int, int] | None] = {self.size - 1: None}
        for parent in reversed(self.stages):
            if parent in ways:
                for index, child in enumerate(self.stages[parent].children):
                    ways.setdefault(child, (parent, index))
        return dict(sorted(ways.items(), reverse=True))

    def combination(self, situation: int, index: int) -> list[LegalMove]:
        moves = []
        for turn in reversed(self.stages[situation].turns):
            index, own = divmod(index, len(turn.moves))
            moves.append(self.moves[turn.moves[own]])
        return moves[::-1]

    def route(self, situation: int) -> list[LegalMove]:
        moves: list[LegalMove] = []
        while way := self.ways_in[situation]:
            moves[:0] = self.combination(*way)
            situation = way[0]
        return moves


def _hides_moves(stage: Stage) -> bool:
    return any(turn.view == NO_VIEW and not turn.odds for turn in stage.turns[1:])


class TreeBuilder:
    """Unfolds stages into turns. A situation is built once, unless it holds a stage without views:
    that is a different information set on each way there, so each way needs its own copy.
    """

    def __init__(self, graph: Graph) -> None:
        self.node_moves: dict[Node, tuple[LegalMove, ...]] = {}
        self.node_sources: dict[Node, tuple[PayoffClause, ...]] = {}
        self._graph = graph
        self._players = {term: index for index, (term, _) in enumerate(graph.play["players"])}
        self._orders: dict[tuple[str, int], list[int]] = {}
        self._labels: dict[object, str] = {}
        self._label_counts: Counter[str] = Counter()
        self._payoffs: dict[tuple[int, ...], tuple[Fraction, PayoffClause]] = {}
        self._copies = self._count_copies()

    @property
    def size(self) -> int:
        """About how many nodes `build` will make."""
        stages = self._graph.stages
        return sum(copies * len(stages[i].children) for i, copies in self._copies.items())

    def _count_copies(self) -> dict[int, int]:
        graph = self._graph
        unshared: set[int] = set()
        for index, stage in graph.stages.items():
            if _hides_moves(stage) or (unshared and not unshared.isdisjoint(stage.children)):
                unshared.add(index)
        copies = Counter({graph.size - 1: 1})
        for index in graph.ways_in:
            if index in unshared:
                for child in graph.stages[index].children:
                    copies[child] += copies[index]
        return {index: copies[index] for index in graph.ways_in if index in unshared}

    def build(self, cancel: CancelToken) -> Game:
        graph = self._graph
        shared: dict[int, Node] = {}
        spare: dict[int, list[Node]] = {}

        def take(index: int) -> Node:
            return shared[index] if index in shared else spare[index].pop()

        for index in reversed(graph.ways_in):
            cancel.check()
            if index in graph.finals:
                shared[index] = self._outcome(graph.finals[index])
                continue
            stage = graph.stages[index]
            count = self._copies.get(index, 1)
            made = [self._stage(stage, list(map(take, stage.children))) for _ in range(count)]
            if index in self._copies:
                spare[index] = made
            else:
                shared[index] = made[0]
        names = tuple(name for _, name in graph.play["players"])
        return Game(names, take(graph.size - 1), graph.play["title"], rounded=bool(graph.play["rounded"]))

    def _outcome(self, rows: list[list[int]]) -> Outcome:
        payoffs, sources = zip(*map(self._payoff, map(tuple, rows)), strict=True)
        outcome = Outcome(payoffs)
        self.node_sources[outcome] = sources
        return outcome

    def _payoff(self, row: tuple[int, ...]) -> tuple[Fraction, PayoffClause]:
        """Made once for equal rows, which are most of a large game's."""
        if (known := self._payoffs.get(row)) is None:
            clause = Span(*row[2:4]) if row[2:] else self._graph.definition("finally", 2)
            source = PayoffClause(clause, Span(*row[4:6]) if row[4:] else None)
            known = self._payoffs[row] = Fraction(row[0], row[1]), source
        return known

    def _stage(self, stage: Stage, below: list[Node]) -> Node:
        """Builds the last mover's nodes first, then those above them."""
        unseen = self._label(object(), "stage") if _hides_moves(stage) else None
        for place in reversed(range(len(stage.turns))):
            turn = stage.turns[place]
            width = len(turn.moves)
            groups = (below[start : start + width] for start in range(0, len(below), width))
            below = [self._node(turn, group, unseen if place else None) for group in groups]
        return below[0]

    def _node(self, turn: Turn, children: list[Node], label: str | None) -> Node:
        order, all_moves = turn.moves, self._graph.moves
        mover = all_moves[order[0]].player_term
        if turn.view != NO_VIEW:  # the nodes of an information set must list their actions in one order
            label = self._label(turn.view, self._graph.play["terms"][turn.view])
            order = self._orders.setdefault((mover, turn.view), order)
            by_move = dict(zip(turn.moves, children, strict=True))
            children = [by_move[move] for move in order]
        moves = tuple([all_moves[move] for move in order])
        actions = tuple([move.action for move in moves])
        node: Node
        if turn.odds:
            node = Chance(actions, tuple(Fraction(n, d) for n, d in turn.odds), tuple(children))
        else:
            node = Decision(self._players[mover], actions, tuple(children), label)
        self.node_moves[node] = moves
        return node

    def _label(self, key: object, text: str) -> str:
        """`text`, numbered if another information set already has it."""
        if key not in self._labels:
            label = text
            while self._label_counts[label]:
                self._label_counts[text] += 1
                label = f"{text} {self._label_counts[text]}"
            self._label_counts[label] = 1
            self._labels[key] = label
        return self._labels[key]
