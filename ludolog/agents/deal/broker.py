"""The broker knows both sides' values, and looks for a fair split by proposing and refining."""

from dataclasses import dataclass
from functools import cache

from ludolog.agents.deal.rules import (
    ITEMS,
    TOTAL_VALUE,
    Fairness,
    Offer,
    Scenario,
    fairest_offers,
    fairness,
    generate_scenarios,
    offers,
)
from ludolog.agents.deal.worksheet import (
    KnownLineWriter,
    LineWriter,
    ModelLineWriter,
    NoAnswer,
    Worksheet,
    item_blanks,
    item_line,
    numbers,
)
from ludolog.agents.model_client import ModelClient
from ludolog.backends.protocol import Backend
from ludolog.prompts import render
from ludolog.tasks import NEVER, CancelToken, Listener, ignore

PROPOSALS = 3
_SIDES = ("Ann", "Bob")
_SHOWN = 2


@dataclass(frozen=True)
class Brokered:
    offer: Offer | None
    """None where the model gave no answer."""
    transcript: str


def broker(
    scenario: Scenario,
    goal: Fairness,
    backend: Backend | None,
    *,
    refine: bool = True,
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> Brokered:
    """Without `refine`, the model names a split at once. With no `backend`, the split is a fairest one."""
    writer: LineWriter
    if backend is None:
        writer = _exact_writer(scenario, goal, refine)
    else:
        others = [s for s in _examples() if (s.counts, s.values) != (scenario.counts, scenario.values)]
        shown = [_sheet(example) for example in others[:_SHOWN]]
        for example, sheet in zip(others, shown, strict=False):
            _work(sheet, example, goal, _exact_writer(example, goal, refine), refine)
        instructions = render("reasoning/broker.j2", goal=goal, refine=refine, proposals=PROPOSALS)
        writer = ModelLineWriter(ModelClient(backend, cancel=cancel, on_event=on_event), instructions, shown)
    sheet = _sheet(scenario)
    try:
        offer = _work(sheet, scenario, goal, writer, refine)
    except NoAnswer:
        offer = None
    return Brokered(offer, f"{sheet.question}\n{sheet.text}")


def _sheet(scenario: Scenario) -> Worksheet:
    values = [item_line(side, own) for side, own in zip(_SIDES, scenario.values, strict=True)]
    return Worksheet(
        render("reasoning/broker_question.j2", counts=item_line("", scenario.counts), values=values)
    )


def _work(sheet: Worksheet, scenario: Scenario, goal: Fairness, writer: LineWriter, refine: bool) -> Offer:
    counts = scenario.counts

    def split(opening: str) -> Offer:
        share = writer.write(sheet, f"{opening}{_SIDES[0]} gets ", *item_blanks("", counts), ")")
        return Offer.giving(0, tuple(map(int, share)), counts)

    if not refine:
        return split("deal(")
    limits = [TOTAL_VALUE] * len(ITEMS)
    first, second = (
        tuple(map(int, writer.write(sheet, "value(", *item_blanks(side, limits), ")"))) for side in _SIDES
    )
    as_read = Scenario(counts, (first, second))  # the sums use what the model read, right or wrong
    proposed = []
    for number in range(1, PROPOSALS + 1):
        proposed.append(split(f"propose({number}: "))
        scores = as_read.scores(proposed[-1])
        rating = f"{'gap' if goal == 'equality' else 'lowest'}={abs(fairness(scores, goal))}"
        sheet.give(f"{_SIDES[0]}={scores[0]}, {_SIDES[1]}={scores[1]}, {rating}")
    return proposed[int(writer.write(sheet, "choose(", numbers(PROPOSALS, 1), ")")[0]) - 1]


def _exact_writer(scenario: Scenario, goal: Fairness, refine: bool) -> KnownLineWriter:
    path = _refinements(scenario, goal)
    ratings = [fairness(scenario.scores(offer), goal) for offer in path]
    chosen = ratings.index(max(ratings))
    if not refine:
        return KnownLineWriter(path[chosen].shares[0])
    shares = [count for offer in path for count in offer.shares[0]]
    return KnownLineWriter([*scenario.values[0], *scenario.values[1], *shares, chosen + 1])


def _refinements(scenario: Scenario, goal: Fairness) -> list[Offer]:
    """Give each item to whoever values it more, then move one item at a time, and end on a fairest split."""

    def apart(first: Offer, second: Offer) -> int:
        return sum(abs(a - b) for a, b in zip(first.shares[0], second.shares[0], strict=True))

    wanted = tuple(n if a > b else 0 for n, a, b in zip(scenario.counts, *scenario.values, strict=True))
    path = [Offer.giving(0, wanted, scenario.counts)]
    fairest = fairest_offers(scenario, goal)
    for left in reversed(range(PROPOSALS - 1)):
        untried = [offer for offer in offers(scenario.counts) if offer not in path] or path
        if left or set(path) & set(fairest):
            path.append(min(untried, key=lambda o: (apart(o, path[-1]), -fairness(scenario.scores(o), goal))))
        else:
            path.append(min(fairest, key=lambda offer: apart(offer, path[-1])))
    return path


@cache
def _examples() -> list[Scenario]:
    return generate_scenarios(_SHOWN + 1, "broker examples")
