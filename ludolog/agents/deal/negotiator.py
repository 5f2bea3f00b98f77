"""The negotiator: it guesses the other side's values from their offers, and weighs its next move by them."""

import random
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from ludolog.agents.deal import belief as beliefs
from ludolog.agents.deal.referee import DealMove, DealResult, DealView, Negotiator, Proposal, negotiate
from ludolog.agents.deal.rules import ITEMS, TOTAL_VALUE, Items, Offer, Scenario, Values, offers, worth
from ludolog.agents.deal.workflow import ExactJudge, WorkflowNegotiator
from ludolog.agents.deal.worksheet import (
    KnownLineWriter,
    LineWriter,
    ModelLineWriter,
    NoAnswer,
    Piece,
    RandomLineWriter,
    Worksheet,
    item_blanks,
    item_line,
)
from ludolog.agents.model_client import ModelClient
from ludolog.agents.transcript import Seat
from ludolog.backends.protocol import Backend
from ludolog.prompts import render
from ludolog.tasks import NEVER, CancelToken, Listener, ignore

TURNS = 6
Variant = Literal["belief", "no-belief", "few-shot"]
_ANY_VALUES = (TOTAL_VALUE,) * len(ITEMS)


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
        self.sheets.append(_sheet(view))
        try:
            return _work(self.sheets[-1], view, writer, self.variant)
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


def _sheet(view: DealView) -> Worksheet:
    return Worksheet(
        render(
            "reasoning/negotiator_question.j2",
            counts=item_line("", view.counts),
            values=item_line("my", view.values),
            history=[(p.side == view.side, item_line("", p.offer.shares[p.side])) for p in view.proposals],
            last=not view.offers_left,
        )
    )


def _work(sheet: Worksheet, view: DealView, writer: LineWriter, variant: Variant) -> DealMove:
    def numbers_in(*pieces: Piece) -> tuple[int, ...]:
        return tuple(map(int, writer.write(sheet, *pieces)))

    def weighed(line: str) -> Items:
        """The sums use the values that the model wrote, right or wrong."""
        share = numbers_in(line, *item_blanks("", view.counts), ")")
        rest = Offer.giving(0, share, view.counts).shares[1]
        sheet.give(f"me={worth(share, own)}" + (f", them={worth(rest, believed)}" if believed else ""))
        return share

    kinds = (*(("accept",) if view.on_table else ()), "offer" if view.offers_left else "refuse")
    keep: Items = ()
    if variant != "few-shot":
        own = numbers_in("value(", *item_blanks("my", _ANY_VALUES), ")")
        believed = (
            numbers_in("believe(", *item_blanks("their", _ANY_VALUES), ")") if variant == "belief" else ()
        )
        if view.on_table:
            weighed("accepting(I get ")
        if view.offers_left:
            keep = weighed("offering(I keep ")
    kind = writer.write(sheet, "move(", kinds, ")")[0]
    if kind != "offer":
        return DealMove("accept" if kind == "accept" else "leave")
    return DealMove("offer", keep or numbers_in("offering(I keep ", *item_blanks("", view.counts), ")"))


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
    if variant == "few-shot":
        return KnownLineWriter([kind, *wanted.shares[side]])
    keep = wanted.shares[side] if view.offers_left else ()
    return KnownLineWriter([*view.values, *(believed if variant == "belief" else ()), *offered, *keep, kind])


@cache
def _shown(variant: Variant) -> list[tuple[DealView, Worksheet]]:
    """One turn that holds out and one that accepts."""

    def view(counts: Items, values: Values, *kept: Items) -> DealView:
        made = [Proposal((n + 1) % 2, Offer.giving((n + 1) % 2, keep, counts)) for n, keep in enumerate(kept)]
        return DealView(0, counts, values, tuple(made), TURNS - 1 - len(kept))

    views = [
        view((2, 1, 3), (1, 5, 1), (0, 1, 3)),
        view((1, 3, 2), (4, 0, 3), (1, 3, 1), (1, 0, 2), (0, 3, 1)),
    ]
    sheets = [_sheet(example) for example in views]
    for example, sheet in zip(views, sheets, strict=True):
        _work(sheet, example, _exact_writer(example, variant), variant)
    return list(zip(views, sheets, strict=True))
