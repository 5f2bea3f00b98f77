"""What a story says that one player gets in some of the outcomes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ludolog.diagnostics import Span
from ludolog.english import Amount
from ludolog.formalize.rules.cast import Pattern
from ludolog.formalize.rules.conditions import Condition
from ludolog.formalize.rules.owners import Owner


@dataclass(frozen=True)
class Fact:
    pattern: Pattern
    player: int
    value: Fraction
    span: Span
    amount: Amount | None = None
    """None where the story only describes the outcome."""
    breadth: int = 1
    """How many patterns its statement covers. A narrower statement overrides a broader one."""
    unsure: bool = False

    @property
    def precedence(self) -> tuple[int, int]:
        return len(self.pattern), -self.breadth


def paid(size: int, condition: Condition, owners: Sequence[Owner]) -> Iterator[tuple[int, Pattern, int]]:
    """For each owner's index, every pattern and player that it stands for."""
    named = next((owner.index for owner in owners if owner.kind == "player"), None)
    for pattern in condition.patterns:
        doers = {decision for decision, option in pattern if option == condition.lead}
        if condition.by_role and not condition.private and named is not None and named not in doers:
            continue  # "Alone in the tunnel, Ann loses 12" is about Ann being the one alone
        for index, owner in enumerate(owners):
            players = {
                "player": {owner.index},
                "everyone": set(range(size)),
                "doer": {decision for decision, option in pattern if option == owner.index},
                "rest": set(range(size)) - (doers if condition.by_role or named is None else {named}),
            }[owner.kind]
            for player in sorted(players & doers if condition.private and owner.kind != "rest" else players):
                yield index, pattern, player
