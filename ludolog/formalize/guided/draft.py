"""What the guided method read from a story, as typed data."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum

from ludolog.diagnostics import Span
from ludolog.game import Game, History, Node, Outcome, Payoffs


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
class Draft:
    """A game with the origin of each payoff. Histories are those of `game`, and of its program."""

    game: Game
    sources: Mapping[History, tuple[Source, ...]] = field(default_factory=dict)
    """For each outcome, one source a player."""
    missing: tuple[History, ...] = ()
    """Outcomes that the story leaves without a payoff. `game` holds 0 for each number not found."""
    doubts: tuple[str, ...] = ()
    """The answers that the model was unsure of, in words."""

    @property
    def unsure(self) -> bool:
        return bool(self.doubts)

    def describe(self, history: History) -> str:
        """As in "Ann plays hold and Bo plays yield"."""
        return " and ".join(
            f"{'chance' if move.player is None else self.game.players[move.player]} plays {move.action}"
            for move in self.game.moves(history)
        )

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
            sources={**self.sources, **dict.fromkeys(payoffs, supplied)},
            missing=tuple(history for history in self.missing if history not in payoffs),
        )


class Undrafted(Enum):
    """Why there is no draft, as the user is told."""

    NO_GAME = (
        "The text does not seem to describe a game. Say who the players are, what each can choose, "
        "and what each gets from every combination of choices."
    )
    OUTSIDE_THE_FORMS = (
        "The guided method could not fit this story to its forms. Going on with the repair method."
    )
