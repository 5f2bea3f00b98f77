"""The rules of Deal or No Deal. The referee knows seats and moves, and nothing of who sits there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Protocol

from ludolog.agents.deal.rules import Items, Offer, Scenario, Values, describe, fits
from ludolog.agents.transcript import MAX_TRIES, Entry, Seat, Unreadable, one_line
from ludolog.errors import InputError
from ludolog.tasks import NEVER, CancelToken, Listener, ignore

SIDES = ("Alice", "Bob")
DEFAULT_ROUNDS = 20
MAX_ROUNDS = 100

Ending = Literal["agreed", "walked away", "out of rounds", "illegal"]


@dataclass(frozen=True)
class DealMove:
    """`keep` is the share that the maker of an offer would keep."""

    kind: Literal["offer", "accept", "leave"]
    keep: Items = ()
    message: str = ""


@dataclass(frozen=True)
class Proposal:
    side: int
    offer: Offer
    message: str = ""


@dataclass(frozen=True)
class DealView:
    """All that one side knows. The other side's values are not in it."""

    side: int
    counts: Items
    values: Values
    proposals: tuple[Proposal, ...]
    offers_left: int
    complaint: str = ""
    """Why this side's last try at this move was not allowed."""

    @property
    def on_table(self) -> Proposal | None:
        return self.proposals[-1] if self.proposals else None


class Negotiator(Protocol):
    def respond(self, view: DealView) -> DealMove: ...


@dataclass(frozen=True)
class DealResult:
    ending: Ending
    offer: Offer | None
    """The split agreed on."""
    rounds: int
    """How many offers were made."""
    illegal_tries: int


def negotiate(
    scenario: Scenario,
    agents: Sequence[Negotiator],
    *,
    rounds: int = DEFAULT_ROUNDS,
    first: int = 0,
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> DealResult:
    """The sides take turns. At most `rounds` offers are made, and the last may still be accepted."""
    if not 1 <= rounds <= MAX_ROUNDS:
        raise InputError(f"A negotiation has 1 to {MAX_ROUNDS} rounds. Choose a number in that range.")
    seats = [Seat(side, name, on_event) for side, name in enumerate(SIDES)]
    on_event(Entry("start", None, "", f"To be shared: {describe(scenario.counts)}.", data=scenario.counts))
    for seat, values in zip(seats, scenario.values, strict=True):
        seat.post("start", f"values {describe_values(values)}.", values, private=True)
    proposals: tuple[Proposal, ...] = ()
    illegal_tries = 0
    for turn in range(rounds + 1):
        side = (first + turn) % 2
        view = DealView(side, scenario.counts, scenario.values[side], proposals, rounds - turn)
        move, failed = _legal_move(agents[side], view, seats[side], cancel)
        illegal_tries += failed
        if move is None:
            break
        if move.message:
            seats[side].post("say", move.message)
        if move.kind != "offer":
            break
        offer = Offer.giving(side, move.keep, scenario.counts)
        proposals = (*proposals, Proposal(side, offer, move.message))
        text = f"offers to keep {describe(move.keep)} and give {describe(offer.shares[1 - side])}."
        seats[side].post("offer", text, move.keep)
    ending = _ending(move, seats[side], view)
    agreed = proposals[-1].offer if ending == "agreed" else None
    on_event(Entry("result", None, "", _summary(scenario, agreed, ending)))
    return DealResult(ending, agreed, len(proposals), illegal_tries)


def describe_values(values: Values) -> str:
    return "a book at {}, a hat at {} and a ball at {}".format(*values)


def _legal_move(
    agent: Negotiator, view: DealView, seat: Seat, cancel: CancelToken
) -> tuple[DealMove | None, int]:
    """The move, if there is one within `MAX_TRIES`, and how many tries failed."""
    for failed in range(MAX_TRIES):
        cancel.check()
        try:
            move = agent.respond(view)
        except Unreadable as error:
            complaint = str(error)
        else:
            complaint = objection(move, view)
            if not complaint:
                return replace(move, message=one_line(move.message)), failed
        seat.post("illegal", complaint, private=True)
        view = replace(view, complaint=complaint)
    return None, MAX_TRIES


def objection(move: DealMove, view: DealView) -> str:
    """Why `move` is not allowed; empty if it is."""
    if move.kind == "accept" and view.on_table is None:
        return "There is no offer to accept yet. Make one."
    if move.kind == "offer" and not view.offers_left:
        return "No more offers can be made. Accept or walk away."
    if move.kind == "offer" and not fits(move.keep, view.counts):
        return f"There are only {describe(view.counts)}. Ask for no more than that."
    return ""


def _ending(move: DealMove | None, seat: Seat, view: DealView) -> Ending:
    if move is None:
        return "illegal"
    if move.kind == "accept":
        seat.post("accept", "accepts.")
        return "agreed"
    seat.post("leave", "walks away.")
    return "walked away" if view.offers_left else "out of rounds"


def _summary(scenario: Scenario, agreed: Offer | None, ending: Ending) -> str:
    if agreed is None:
        return f"No deal ({'no legal move' if ending == 'illegal' else ending}). Both score 0."
    first, second = scenario.scores(agreed)
    return f"Deal. {SIDES[0]} scores {first} and {SIDES[1]} scores {second}."
