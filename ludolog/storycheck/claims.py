"""What a story says about payoffs."""

from dataclasses import dataclass

from ludolog.diagnostics import Span
from ludolog.english import Amount
from ludolog.storycheck.owners import Owner
from ludolog.storycheck.scene import Outcomes


@dataclass(frozen=True)
class Claim:
    """One amount and its owner. `signed` is false where the wording leaves open whether it is a loss."""

    amount: Amount
    owner: Owner
    signed: bool = True


@dataclass(frozen=True)
class Statement:
    """`claims` hold in one of `outcomes`, or in all of them if it is `sweeping`.

    It is `placed` if the story's words chose the outcomes. `anonymous` marks an "if one ... and the
    other ...", `tabled` a cell of a table, and `guessed` one whose place is only the usual one.
    """

    span: Span
    claims: tuple[Claim, ...]
    outcomes: Outcomes
    placed: bool
    sweeping: bool = False
    anonymous: bool = False
    tabled: bool = False
    guessed: bool = False

    @property
    def pinned(self) -> bool:
        """It is known to be about each of its outcomes."""
        return self.placed and (self.sweeping or len(self.outcomes) == 1)

    def pays_all(self, players: int) -> bool:
        return len(self.claims) == players or any(c.owner.everyone and not c.owner.role for c in self.claims)
