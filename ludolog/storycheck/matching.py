"""Whether a statement holds at an outcome, and what it would take to make it hold."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from fractions import Fraction
from itertools import product

from ludolog.analysis.budget import StepBudget
from ludolog.english import Amount
from ludolog.game import Payoffs
from ludolog.storycheck.claims import Claim, Statement
from ludolog.storycheck.scene import Scene

Assignment = dict[int, Claim]
"""The claim that each player's payoff is held to."""

_FACTORS = tuple(
    map(Fraction, ("1", "1/1000", "1/1000000", "1/1000000000", "1/100", "100", "1000", "1000000", "12", "60"))
)


class Matcher:
    """Knows the unit that the game counts in: it may pay 4 or 4,000,000 for "4 million"."""

    def __init__(self, scene: Scene, amounts: Sequence[Amount], budget: StepBudget) -> None:
        self.scene, self.amounts, self.budget = scene, amounts, budget
        likely = [amount for amount in amounts if not amount.incidental and amount.value]

        def paid(factor: Fraction | None) -> int:
            return sum(abs(_scaled(amount, factor)) in scene.magnitudes for amount in likely)

        self._factor = max((None, *_FACTORS), key=paid)
        # A game that pays nothing but losses has read the story's numbers as costs, whatever the verbs.
        self._all_costs = all(value <= 0 for payoffs in scene.payoffs for value in payoffs)
        self._strict = False

    def strictly(self) -> "Matcher":
        """With no benefit of the doubt about signs: doubt holds back a warning, but earns no tick."""
        other = copy(self)
        other._strict = True
        return other

    def unstated(self, sums: Iterable[int]) -> set[Fraction]:
        """The sizes of payoff that the story lacks. Zero and the rest of a sum go without saying."""
        stated = {abs(self.value(amount)) for amount in self.amounts} | {Fraction(0)}
        return self.scene.magnitudes - stated - {total - value for total in sums for value in stated}

    def after(self, change: Mapping[int, Payoffs]) -> "Matcher":
        """The same, for the game with these outcomes paid otherwise."""
        other = copy(self)
        other.scene = copy(self.scene)
        other.scene.payoffs = [change.get(outcome, paid) for outcome, paid in enumerate(self.scene.payoffs)]
        return other

    def value(self, amount: Amount) -> Fraction:
        return _scaled(amount, self._factor)

    def fits(self, claim: Claim, paid: Fraction) -> bool:
        value = self.value(claim.amount)
        unsure = not claim.amount.signed and (not claim.signed or (self._all_costs and not claim.amount.loss))
        return paid == value or (unsure and not self._strict and paid == -value)

    def assignments(self, statement: Statement, outcome: int) -> Iterator[Assignment]:
        """Each way of giving the claims to players that the story allows."""
        claims = statement.claims
        if not claims:
            return
        if len(claims) == 1 and claims[0].owner.everyone:
            yield dict.fromkeys(self._candidates(claims[0], outcome), claims[0])
            return
        options = [self._candidates(claim, outcome) for claim in claims]
        for chosen in product(*options):
            self.budget.spend()
            if len(set(chosen)) == len(chosen):
                yield dict(zip(chosen, claims, strict=True))

    def _candidates(self, claim: Claim, outcome: int) -> Sequence[int]:
        if claim.owner.player is not None:
            return [claim.owner.player]
        return sorted(self.scene.takers(outcome, claim.owner.role)) or range(self.scene.size)

    def met(self, statement: Statement, outcome: int) -> list[Assignment]:
        paid = self.scene.payoffs[outcome]
        return [
            assignment
            for assignment in self.assignments(statement, outcome)
            if all(self.fits(claim, paid[player]) for player, claim in assignment.items())
        ]

    def holds(self, statement: Statement, outcome: int) -> bool:
        return bool(self.met(statement, outcome))

    def mended(self, statement: Statement, outcome: int) -> Payoffs | None:
        """The outcome's payoffs as the statement gives them; None if it leaves open who gets what."""
        paid = self.scene.payoffs[outcome]
        options = {
            tuple(
                self.value(assignment[player].amount)
                if player in assignment and not self.fits(assignment[player], value)
                else value
                for player, value in enumerate(paid)
            )
            for assignment in self.assignments(statement, outcome)
        }
        changes = {
            option: sum(abs(new) != abs(old) for new, old in zip(option, paid, strict=True))
            for option in options
        }
        closest = [option for option, count in changes.items() if count == min(changes.values())]
        return closest[0] if len(closest) == 1 else None


def _scaled(amount: Amount, factor: Fraction | None) -> Fraction:
    return amount.payoff if factor is None else amount.payoff * amount.scale * factor
