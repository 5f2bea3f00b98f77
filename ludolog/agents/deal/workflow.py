"""The negotiation workflow. Code keeps the belief and does the sums; a `Judge` takes every decision."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from ludolog.agents.deal import belief as beliefs
from ludolog.agents.deal.belief import Belief, BeliefChanged, Learning
from ludolog.agents.deal.referee import DealMove, DealView
from ludolog.agents.deal.rules import Offer, describe, offers
from ludolog.agents.model_client import ModelClient
from ludolog.agents.transcript import Seat
from ludolog.prompts import render

_MESSAGE_TOKENS = 24


class Judge(Protocol):
    """Every number is in points of the judge's own side."""

    def demand(self, view: DealView, points: Sequence[int]) -> int:
        """Which of `points` to ask for next."""

    def envies(self, view: DealView, mine: int, theirs: int) -> bool:
        """Whether the other side's share of the offer on the table is the better one."""

    def accepts(self, view: DealView, offered: int, otherwise: int) -> bool:
        """Whether to take an offer that causes no envy, or hold out for `otherwise`."""

    def remark(self, view: DealView, move: DealMove) -> str:
        """What to say with the move."""


class ExactJudge:
    def demand(self, view: DealView, points: Sequence[int]) -> int:
        return max(points)

    def envies(self, view: DealView, mine: int, theirs: int) -> bool:
        return theirs > mine

    def accepts(self, view: DealView, offered: int, otherwise: int) -> bool:
        return offered >= otherwise

    def remark(self, view: DealView, move: DealMove) -> str:
        return ""


@dataclass(frozen=True)
class RandomJudge:
    """Shows what the code's help is worth with no judgement at all."""

    rng: random.Random

    def demand(self, view: DealView, points: Sequence[int]) -> int:
        return self.rng.choice(points)

    def envies(self, view: DealView, mine: int, theirs: int) -> bool:
        return self.rng.random() < 0.5

    def accepts(self, view: DealView, offered: int, otherwise: int) -> bool:
        return self.rng.random() < 0.5

    def remark(self, view: DealView, move: DealMove) -> str:
        return ""


@dataclass(frozen=True)
class ModelJudge:
    """Its questions hold only the numbers that matter, so most of them recur and are asked once."""

    client: ModelClient
    chat: bool = False

    def demand(self, view: DealView, points: Sequence[int]) -> int:
        return points[self._ask(view, "demand", [str(number) for number in points], points=points)]

    def envies(self, view: DealView, mine: int, theirs: int) -> bool:
        return self._ask(view, "envy", ("yes", "no"), mine=mine, theirs=theirs) == 0

    def accepts(self, view: DealView, offered: int, otherwise: int) -> bool:
        said = view.on_table.message if view.on_table else ""
        return self._ask(view, "accept", ("yes", "no"), offered=offered, otherwise=otherwise, said=said) == 0

    def remark(self, view: DealView, move: DealMove) -> str:
        if not self.chat:
            return ""
        said = view.on_table.message if view.on_table else ""
        question = render("arena/deal_remark.j2", kind=move.kind, keep=_share(move), said=said)
        opening = self.client.opening("arena/deal_remark_system.j2")
        return self.client.write(opening, question, local_tokens=_MESSAGE_TOKENS, lead='"').strip('"')

    def _ask(self, view: DealView, step: str, options: Sequence[str], **numbers: object) -> int:
        question, _, lead = render("arena/deal_step.j2", step=step, **numbers).rpartition("\n")
        opening = self.client.opening("arena/deal_workflow.j2")
        return self.client.choose(opening, question, lead, options, complaint=view.complaint)


def _share(move: DealMove) -> str:
    return describe(move.keep) if move.keep else ""


class WorkflowNegotiator:
    """One side of one negotiation."""

    def __init__(self, judge: Judge, seat: Seat, learning: Learning) -> None:
        self._judge, self._seat, self._learning = judge, seat, learning
        self._proposals_seen = 0
        self.belief: Belief | None = None
        """None until this side has had a turn."""

    def respond(self, view: DealView) -> DealMove:
        move = self._decide(view, self._learn(view))
        return DealMove(move.kind, move.keep, self._judge.remark(view, move))

    def _learn(self, view: DealView) -> Belief:
        belief = self.belief or beliefs.uniform(view.counts)
        # It is this side's turn again, so each of its own offers has been refused.
        for proposal in view.proposals[self._proposals_seen :]:
            if proposal.side == view.side:
                belief = beliefs.after_refusal(
                    belief, proposal.offer, view.side, view.values, view.counts, self._learning
                )
            else:
                belief = beliefs.after_offer(belief, proposal.offer, proposal.side, self._learning)
        self.belief, self._proposals_seen = belief, len(view.proposals)
        self._seat.on_event(BeliefChanged(view.side, belief))
        return belief

    def _decide(self, view: DealView, belief: Belief) -> DealMove:
        options = candidates(view, belief) if view.offers_left else {}
        demand = 0
        if options:
            points = list(options)
            demand = self._judge.demand(view, points) if len(points) > 1 else points[0]
            listed = ", ".join(map(str, points))
            self._seat.think(f"Splits that may be fair give me {listed} points. I would ask for {demand}.")
        if view.on_table and self._acceptable(view, view.on_table.offer, demand):
            return DealMove("accept")
        if options:
            return DealMove("offer", options[demand].shares[view.side])
        own = [proposal.offer for proposal in view.proposals if proposal.side == view.side]
        # With nothing new to offer, stand firm: the other side may still have room to concede.
        return DealMove("offer", own[-1].shares[view.side]) if own and view.offers_left else DealMove("leave")

    def _acceptable(self, view: DealView, offer: Offer, otherwise: int) -> bool:
        mine, theirs = (offer.score(side, view.values) for side in (view.side, 1 - view.side))
        if self._judge.envies(view, mine, theirs):
            self._seat.think(f"Their offer gives me {mine}, and their share is worth {theirs} to me: unfair.")
            return False
        accepted = self._judge.accepts(view, mine, otherwise)
        verdict = "I take it" if accepted else "I hold out"
        self._seat.think(f"Their offer of {mine} seems fair. Against {otherwise} otherwise, {verdict}.")
        return accepted


def candidates(view: DealView, belief: Belief) -> dict[int, Offer]:
    """For each number of points that may be had without envy, the split likeliest to be accepted.

    The keys are in the order of the splits, which says nothing of which is best.
    """
    side, other = view.side, 1 - view.side
    last_maker = {proposal.offer: proposal.side for proposal in view.proposals}
    on_table = view.on_table.offer if view.on_table else None
    untried = [
        offer
        for offer in offers(view.counts)
        if not offer.causes_envy(side, view.values) and last_maker.get(offer) != side and offer != on_table
    ]
    # A refusal can rule out the true values, so a belief that leaves nothing to try is set aside.
    for held in (belief, beliefs.uniform(view.counts)):
        chances = {offer: round(beliefs.chance_fair(held, offer, other), 9) for offer in untried}
        if any(chances.values()):
            break
    is_last_offer = view.offers_left <= 2
    least = max(chances.values(), default=0) if is_last_offer else 0
    by_points: dict[int, list[Offer]] = {}
    for offer, chance in chances.items():
        if chance > 0 and chance >= least:
            by_points.setdefault(offer.score(side, view.values), []).append(offer)

    def appeal(offer: Offer) -> tuple[float, float]:
        return chances[offer], round(beliefs.expected_score(held, offer, other), 9)

    return {points: max(splits, key=appeal) for points, splits in by_points.items()}
