"""What a negotiator believes of the other side's values (Hua et al. 2024)."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ludolog.agents.deal.rules import Items, Offer, Values, offers, valuations
from ludolog.errors import InputError
from ludolog.tasks import Event

Belief = Mapping[Values, float]
"""The probability of each valuation that is still possible."""


@dataclass(frozen=True)
class Learning:
    weight: float = 1.0
    """The paper's lambda: 0 keeps the old belief, and 1 takes the posterior."""
    gamma: float = 1.0
    """The likelihood that a fair offer is refused because a better fair one exists."""

    def __post_init__(self) -> None:
        if not (0 <= self.weight <= 1 and 0 <= self.gamma <= 1):
            raise InputError("Lambda and gamma are weights. Give each a number from 0 to 1.")


@dataclass(frozen=True)
class BeliefChanged(Event):
    """It is drawn from the private values of `seat`, so a person in the other seat must not be shown it."""

    seat: int
    belief: Belief


@dataclass(frozen=True)
class BeliefScore:
    precision: float
    """1 if the true values are still thought possible, and 0 if not."""
    recall: float
    """The true values' share of those thought possible."""
    reduction: float
    """The share of all valuations that has been ruled out."""


def uniform(counts: Items) -> Belief:
    possible = valuations(counts)
    return dict.fromkeys(possible, 1 / len(possible))


def chance_fair(belief: Belief, offer: Offer, other: int) -> float:
    """The probability that `offer` leaves side `other` without envy."""
    return sum(p for values, p in belief.items() if not offer.causes_envy(other, values))


def expected_score(belief: Belief, offer: Offer, other: int) -> float:
    return sum(p * offer.score(other, values) for values, p in belief.items())


def after_refusal(
    belief: Belief, refused: Offer, side: int, own: Values, counts: Items, learning: Learning
) -> Belief:
    """The belief of `side` once the other side has refused its offer."""
    other = 1 - side
    fair_to_me = [offer for offer in offers(counts) if not offer.causes_envy(side, own)]

    def likelihood(values: Values) -> float:
        if refused.causes_envy(other, values):
            return 1.0
        # Whatever beats an offer that causes them no envy causes them none either.
        better = any(offer.score(other, values) > refused.score(other, values) for offer in fair_to_me)
        return learning.gamma if better else 0.0

    return _mixed(belief, likelihood, learning.weight)


def after_offer(belief: Belief, offer: Offer, other: int, learning: Learning) -> Belief:
    """The belief once side `other` has made `offer`: nobody proposes a split that they would envy."""
    return _mixed(belief, lambda values: float(not offer.causes_envy(other, values)), learning.weight)


def _mixed(belief: Belief, likelihood: Callable[[Values], float], weight: float) -> Belief:
    joint = {values: p * likelihood(values) for values, p in belief.items()}
    evidence = sum(joint.values())
    if not evidence:  # no valuation explains the move, so it teaches nothing
        return belief
    mixed = {values: (1 - weight) * p + weight * joint[values] / evidence for values, p in belief.items()}
    return {values: p for values, p in mixed.items() if p > 0}


def score_belief(belief: Belief, truth: Values, counts: Items) -> BeliefScore:
    held = float(truth in belief)
    return BeliefScore(held, held / len(belief), 1 - len(belief) / len(valuations(counts)))
