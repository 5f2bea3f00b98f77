"""The negotiator: it guesses the other side's values from their offers, and weighs its next move by them."""

import random
from dataclasses import dataclass, field
from functools import cache

from ludolog.agents.deal import belief as beliefs
from ludolog.agents.deal.negotiator_form import Variant, blank_sheet, known_turn, work_turn
from ludolog.agents.deal.referee import DealMove, DealResult, DealView, Negotiator, Proposal, negotiate
from ludolog.agents.deal.rules import ITEMS, TOTAL_VALUE, Items, Offer, Scenario, Values, offers, worth
from ludolog.agents.deal.workflow import ExactJudge, WorkflowNegotiator
from ludolog.agents.deal.worksheet import (
    KnownLineWriter,
    LineWriter,
    ModelLineWriter,
    NoAnswer,
    RandomLineWriter,
    Worksheet,
)
from ludolog.agents.model_client import ModelClient
from ludolog.agents.transcript import Seat
from ludolog.backends.protocol import Backend
from ludolog.prompts import render
from ludolog.tasks import NEVER, CancelToken, Listener, ignore

TURNS = 6


@dataclass(frozen=True)
class Negotiated:
    result: DealResult
    scores: tuple[int, int]
    """The negotiator's, and its partner's."""
    answered: bool
    """False where the model wrote no move, which counts as walking away."""
    transcript: str


@dataclass
class PromptedNegotiator:
    """`decider` is a model or chance. With neither, it follows the rule that made the demonstrations."""

    decider: ModelClient | random.Random | None
    variant: Variant
    sheets: list[Worksheet] = field(default_factory=list)
    answered: bool = True

    def respond(self, view: DealView) -> DealMove:
        writer: LineWriter = _exact_writer(view, self.variant)
        if isinstance(self.decider, random.Random):
            writer = RandomLineWriter(self.decider)
        elif self.decider:
            shown = [sheet for example, sheet in _shown(self.variant) if example != view]
            writer = ModelLineWriter(
                self.decider, render("reasoning/negotiator.j2", variant=self.variant), shown
            )
        self.sheets.append(blank_sheet(view))
        try:
            return work_turn(self.sheets[-1], view, writer, self.variant)
        except NoAnswer:
            self.answered = False
            return DealMove("leave")


def bargain(
    scenario: Scenario,
    backend: Backend | None,
    variant: Variant = "belief",
    *,
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> Negotiated:
    """Six turns against the arena's exact negotiator, which opens. The last can only accept or refuse."""
    client = ModelClient(backend, cancel=cancel, on_event=on_event) if backend else None
    return _against_exact(scenario, PromptedNegotiator(client, variant), cancel)


def bargain_at_random(
    scenario: Scenario, variant: Variant, rng: random.Random, cancel: CancelToken
) -> Negotiated:
    return _against_exact(scenario, PromptedNegotiator(rng, variant), cancel)


def _against_exact(scenario: Scenario, own: PromptedNegotiator, cancel: CancelToken) -> Negotiated:
    partner: Negotiator = WorkflowNegotiator(ExactJudge(), Seat(1, "partner", ignore), beliefs.Learning())
    result = negotiate(scenario, [own, partner], rounds=TURNS - 1, first=1, cancel=cancel)
    transcript = "\n\n".join(f"{sheet.question}\n{sheet.text}" for sheet in own.sheets)
    return Negotiated(
        result, scenario.scores(result.offer) if result.offer else (0, 0), own.answered, transcript
    )


def _guess(view: DealView) -> Values:
    """The other side's expected values, given that it proposes nothing that it would envy."""
    belief = beliefs.uniform(view.counts)
    for proposal in view.proposals:
        if proposal.side != view.side:
            belief = beliefs.after_offer(belief, proposal.offer, proposal.side, beliefs.Learning())
    return tuple(round(sum(p * values[item] for values, p in belief.items())) for item in range(len(ITEMS)))


def _exact_writer(view: DealView, variant: Variant) -> KnownLineWriter:
    """Ask for the most that is thought to leave the other side content; accept a fair offer near that."""
    side, believed = view.side, _guess(view)
    tried = {proposal.offer for proposal in view.proposals if proposal.side == side}

    def appeal(offer: Offer) -> tuple[bool, int, int]:
        welcome = offer not in tried and not offer.causes_envy(1 - side, believed)
        return welcome, offer.score(side, view.values), offer.score(1 - side, believed)

    wanted = max(offers(view.counts), key=appeal)
    offered = view.on_table.offer.shares[side] if view.on_table else ()
    enough = max(wanted.score(side, view.values) - 1, TOTAL_VALUE // 2) if view.offers_left else 1
    kind = (
        "accept"
        if offered and worth(offered, view.values) >= enough
        else "offer"
        if view.offers_left
        else "refuse"
    )
    return known_turn(view, variant, believed, wanted.shares[side], kind)


@cache
def _shown(variant: Variant) -> list[tuple[DealView, Worksheet]]:
    """Two turns that hold out, one that accepts a good offer, and a last turn that accepts a poor one."""

    def view(counts: Items, values: Values, *kept: Items) -> DealView:
        made = [Proposal((n + 1) % 2, Offer.giving((n + 1) % 2, keep, counts)) for n, keep in enumerate(kept)]
        return DealView(0, counts, values, tuple(made), TURNS - 1 - len(kept))

    views = [
        view((2, 4, 1), (1, 2, 0), (2, 4, 0)),
        view((2, 1, 3), (3, 1, 1), (0, 1, 0)),
        view((2, 2, 1), (0, 3, 4), (2, 2, 1), (0, 2, 1), (2, 1, 1), (0, 2, 0), (1, 1, 1)),
        view((1, 3, 1), (0, 1, 7), (1, 1, 1), (0, 1, 1), (1, 0, 1)),
    ]
    sheets = [blank_sheet(example) for example in views]
    for example, sheet in zip(views, sheets, strict=True):
        work_turn(sheet, example, _exact_writer(example, variant), variant)
    return list(zip(views, sheets, strict=True))
