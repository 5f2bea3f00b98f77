"""Cuts a game into stages: subgames that end where the next subgame starts.

A stage is a table with a row for each way through it. It is one move where everything is seen, and all
the moves together where some are hidden. Names are made single words, so that they can stand in calls.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ludolog.analysis.phrases import player_name
from ludolog.analysis.unfolding import set_key, subgame_roots, unfold
from ludolog.errors import InputError
from ludolog.game import Chance, Decision, Game, History, Node, Outcome
from ludolog.tasks import NEVER

_RESERVED = ("after", "weight")
_MAX_WORD = 40


@dataclass(frozen=True, eq=False)
class Position:
    """An information set, or with `player` None a move of chance. `known` is what sets it apart."""

    player: int | None
    name: str
    actions: tuple[str, ...]
    known: str = ""
    odds: tuple[Fraction, ...] = ()

    @property
    def label(self) -> str:
        return self.name + self._after

    def playing(self, actions: Iterable[int]) -> str:
        return f"{self.name} plays {', '.join(self.actions[a] for a in actions)}{self._after}"

    @property
    def _after(self) -> str:
        return f" after {self.known}" if self.known else ""


@dataclass(frozen=True, eq=False)
class Row:
    """`end` is an outcome, or the node that starts the next stage."""

    history: History
    moves: tuple[tuple[Position, int], ...]
    end: Node

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(position.actions[action] for position, action in self.moves)


@dataclass(frozen=True, eq=False)
class SubgameStage:
    rows: tuple[Row, ...]
    positions: tuple[Position, ...]


class Stages:
    """Builds each stage of a game when it is first asked for."""

    def __init__(self, game: Game) -> None:
        self.game = game
        words = (_word(player_name(name)) for name in game.players)
        spelled = (f"P{word}" if word[:1].isdigit() else word for word in words)
        self.names = _distinct(spelled, ())
        self._roots = subgame_roots(game, NEVER)
        self._built: dict[Node, SubgameStage] = {}

    def starting_at(self, root: Node) -> SubgameStage:
        if root not in self._built:
            self._built[root] = self._build(root)
        return self._built[root]

    def locate(self, history: History) -> tuple[History, SubgameStage, Position]:
        """The way to the stage that holds the node at `history`, that stage, and the node's position."""
        start = max(n for n in range(len(history) + 1) if self.game.node_at(history[:n]) in self._roots)
        stage, inside = self.starting_at(self.game.node_at(history[:start])), history[start:]
        row = next(row for row in stage.rows if row.history[: len(inside)] == inside)
        return history[:start], stage, row.moves[len(inside)][0]

    def words(self, history: History, start: Node | None = None) -> tuple[str, ...]:
        nodes = _along(start or self.game.root, history)
        return tuple(self.action_words(node)[action] for node, action in zip(nodes, history, strict=True))

    def action_words(self, node: Decision | Chance) -> tuple[str, ...]:
        return _distinct(map(_word, node.actions), self.names)

    def _build(self, root: Node) -> SubgameStage:
        unfolded = unfold(self.game.players, root, NEVER, self._roots)
        if unfolded.forgetful:
            raise InputError(
                f"{self.game.players[min(unfolded.forgetful)]} forgets what they did or knew, so a best "
                "reply cannot be worked out move by move. Let their view/3 keep all that they have seen."
            )
        members: dict[object, dict[History, Decision | Chance]] = {}
        keys: dict[History, object] = {}
        for play in unfolded.plays:
            for depth, node in enumerate(_along(root, play.history)):
                history = play.history[:depth]
                keys[history] = set_key(node, history) if isinstance(node, Decision) else history
                members.setdefault(keys[history], {})[history] = node
        positions = dict(zip(members, self._positions(root, list(members.values())), strict=True))
        rows = tuple(
            Row(
                play.history,
                tuple((positions[keys[play.history[:n]]], action) for n, action in enumerate(play.history)),
                play.end,
            )
            for play in unfolded.plays
        )
        return SubgameStage(rows, tuple(positions.values()))

    def _positions(self, root: Node, sets: Sequence[dict[History, Decision | Chance]]) -> list[Position]:
        nodes = [next(iter(members.values())) for members in sets]
        movers = [node.player if isinstance(node, Decision) else None for node in nodes]
        ways = [[self.words(history, root) for history in members] for members in sets]
        shared = [
            " ".join(words[0] for words in zip(*way, strict=False) if len(set(words)) == 1) for way in ways
        ]
        ambiguous = len(set(zip(movers, shared, strict=True))) < len(sets)
        positions = []
        for node, mover, way, common in zip(nodes, movers, ways, shared, strict=True):
            known = "" if movers.count(mover) == 1 else " ".join(way[0]) if ambiguous else common
            name = "Chance" if mover is None else self.names[mover]
            odds = node.probabilities if isinstance(node, Chance) else ()
            positions.append(Position(mover, name, self.action_words(node), known, odds))
        return positions


def _along(node: Node, history: History) -> list[Decision | Chance]:
    """The node at which each move of `history` is made."""
    nodes = []
    for action in history:
        assert not isinstance(node, Outcome)
        nodes.append(node)
        node = node.children[action]
    return nodes


def _word(name: str) -> str:
    return "_".join(re.findall(r"\w+", name))[:_MAX_WORD] or "unnamed"


def _distinct(words: Iterable[str], taken: Collection[str]) -> tuple[str, ...]:
    used = {word.casefold() for word in (*taken, *_RESERVED)}
    result = []
    for word in words:
        spellings = (f"{word}_{number}" if number > 1 else word for number in range(1, len(used) + 2))
        result.append(next(spelling for spelling in spellings if spelling.casefold() not in used))
        used.add(result[-1].casefold())
    return tuple(result)
