"""What an equilibrium is made of, in a matrix or a tree alike."""

from dataclasses import dataclass
from fractions import Fraction

from ludolog.analysis.best_responses import Mix
from ludolog.game import History, Payoffs


@dataclass(frozen=True)
class StrategyChoice:
    """What `player` does at one information set, whose first node is at `history`."""

    player: int
    history: History
    information_set: str | None
    actions: tuple[str, ...]
    probabilities: Mix

    @property
    def action(self) -> int | None:
        """The action taken for certain, or None if the player mixes."""
        return self.probabilities.index(Fraction(1)) if 1 in self.probabilities else None


@dataclass(frozen=True)
class NashEquilibrium:
    """Expected payoffs, the players' choices, and the outcomes reached with their probabilities.

    In a matrix game there is one choice a player. Choices that cannot matter may be left out; where
    `abridged`, the tree is so large that only the start of the expected play is given.

    An irrational equilibrium is rounded. Its `regret` is the most that a player then gains by leaving it.
    """

    payoffs: Payoffs
    choices: tuple[StrategyChoice, ...]
    plays: tuple[tuple[History, Fraction], ...]
    abridged: bool = False
    regret: Fraction = Fraction(0)

    @property
    def exact(self) -> bool:
        return not self.regret

    @property
    def pure(self) -> bool:
        return all(choice.action is not None for choice in self.choices)

    def choices_of(self, player: int) -> tuple[StrategyChoice, ...]:
        return tuple(choice for choice in self.choices if choice.player == player)


@dataclass(frozen=True)
class Equilibria:
    """`note` says in a sentence or two what the list covers, and why not more if it is not `complete`."""

    equilibria: tuple[NashEquilibrium, ...]
    complete: bool
    note: str
