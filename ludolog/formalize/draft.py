"""What was read from a story, as typed data."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from ludolog.diagnostics import Span
from ludolog.game import Game, History, Node, Outcome, Payoffs, show

MOST_MISSING = 36
"""Past this many outcomes without a payoff, the matrix is the quicker place to fill them in."""


@dataclass(frozen=True)
class Source:
    """Where one player's payoff at one outcome came from."""

    span: Span | None = None
    """The place of `words` in the story."""
    words: str = ""
    assumed: bool = False
    """The story gives no number: this one only keeps the order of the outcomes."""
    unsure: bool = False


@dataclass(frozen=True)
class Script:
    """A game in the Python of the guided method."""

    text: str
    negated: bool = False
    """Its numbers are costs, written without their sign."""
    ranked: bool = False
    """The story has no numbers, so the script's only keep an order."""
    tabular: bool = False
    """Its numbers are those of the story's tables, which code has read."""


@dataclass(frozen=True)
class Question:
    """Something that only the user can settle."""

    kind: Literal["players", "options", "timing", "sight", "sign", "parameter", "payoff"]
    text: str
    doubt: str = ""
    """The doubt that the answer removes."""
    player: int = 0
    name: str = ""
    """Of the parameter, or of the draw that is seen."""
    history: History = ()
    suggested: str = ""

    @property
    def is_yes_or_no(self) -> bool:
        return self.kind in ("timing", "sight", "sign")


@dataclass(frozen=True)
class Draft:
    """A game with the origin of each payoff. Histories are those of `game`, and of its program."""

    game: Game
    sources: Mapping[History, tuple[Source, ...]] = field(default_factory=dict)
    """For each outcome, one source a player."""
    missing: tuple[History, ...] = ()
    """Outcomes that the story leaves without a payoff. `game` holds 0 for each number not found."""
    doubts: tuple[str, ...] = ()
    """What is unsure or assumed, in words."""
    questions: tuple[Question, ...] = ()
    script: Script | None = None
    rules: str = ""
    """A program that works the payoffs out. Without one, they are listed."""
    confirmed: bool = False
    """A second reading, made in another way, gave the same game."""

    @property
    def unsure(self) -> bool:
        return bool(self.doubts)

    def describe(self, history: History) -> str:
        """As in "Ann plays hold and Bo plays yield"."""
        return " and ".join(
            f"{'chance' if move.player is None else self.game.players[move.player]} plays {move.action}"
            for move in self.game.moves(history)
        )

    def payoff_questions(self, history: History, doubt: str = "") -> list[Question]:
        outcome = self.game.node_at(history)
        assert isinstance(outcome, Outcome)
        sources = self.sources.get(history, ())
        known = [
            history not in self.missing or bool(sources and sources[p].words)
            for p in range(len(outcome.payoffs))
        ]
        return [
            Question(
                "payoff",
                f"What does {name} get if {self.describe(history)}?",
                doubt,
                player,
                history=history,
                suggested=show(outcome.payoffs[player]) if known[player] else "",
            )
            for player, name in enumerate(self.game.players)
        ]

    def completed(self, payoffs: Mapping[History, Payoffs]) -> "Draft":
        """This draft with payoffs that the user supplied."""

        def rebuild(node: Node, history: History) -> Node:
            if isinstance(node, Outcome):
                return Outcome(payoffs.get(history, node.payoffs))
            return replace(
                node, children=tuple(rebuild(c, (*history, i)) for i, c in enumerate(node.children))
            )

        supplied = (Source(words="supplied by hand"),) * len(self.game.players)
        return replace(
            self,
            game=replace(self.game, root=rebuild(self.game.root, ())),
            rules="" if payoffs else self.rules,
            sources={**self.sources, **dict.fromkeys(payoffs, supplied)},
            missing=tuple(history for history in self.missing if history not in payoffs),
        )
