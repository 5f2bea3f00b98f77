"""What was read from a story, as typed data."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal, TypeVar

from ludolog.diagnostics import Span
from ludolog.game import Game, History, Node, Outcome, show

T = TypeVar("T")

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

    def unknown(self, history: History) -> list[int]:
        """The players whose payoff at a missing outcome is not given."""
        sources = self.sources.get(history) or (Source(),) * len(self.game.players)
        return [
            player for player, source in enumerate(sources) if history in self.missing and not source.words
        ]

    def payoff_questions(self, history: History, doubt: str = "") -> list[Question]:
        """For the payoffs that are missing there; or else for all, each suggesting the present one."""
        outcome, unknown = self.game.node_at(history), self.unknown(history)
        assert isinstance(outcome, Outcome)
        return [
            Question(
                "payoff",
                f"What does {self.game.players[player]} get if {self.describe(history)}?",
                doubt,
                player,
                history=history,
                suggested="" if unknown else show(outcome.payoffs[player]),
            )
            for player in unknown or range(len(outcome.payoffs))
        ]

    def with_payoff(self, history: History, player: int, payoff: Fraction) -> "Draft":
        """This draft with a payoff that the user supplied."""

        def rebuilt(node: Node, way: History) -> Node:
            if isinstance(node, Outcome):
                return Outcome(_with_item(node.payoffs, player, payoff))
            child = rebuilt(node.children[way[0]], way[1:])
            return replace(node, children=_with_item(node.children, way[0], child))

        game = replace(self.game, root=rebuilt(self.game.root, history))
        sources = self.sources.get(history) or (Source(),) * len(game.players)
        settled = set(self.unknown(history)) <= {player}
        unchanged = list(game.outcomes()) == list(self.game.outcomes())
        return replace(
            self,
            game=game,
            rules=self.rules if unchanged else "",
            confirmed=self.confirmed and unchanged,
            sources={**self.sources, history: _with_item(sources, player, Source(words="Supplied by hand."))},
            missing=tuple(other for other in self.missing if other != history or not settled),
        )


def _with_item(items: tuple[T, ...], place: int, item: T) -> tuple[T, ...]:
    return (*items[:place], item, *items[place + 1 :])
