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
from ludolog.agents.deal.sheet import (
    KnownPen,
    ModelPen,
    NoAnswer,
    Page,
    Pen,
    item_blanks,
    item_line,
    numbers,
)
from ludolog.agents.reasoning.channel import Channel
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
    pen: Pen
    if backend is None:
        pen = _exact_pen(scenario, goal, refine)
    else:
        others = [s for s in _examples() if (s.counts, s.values) != (scenario.counts, scenario.values)]
        shown = [_page(example) for example in others[:_SHOWN]]
        for example, page in zip(others, shown, strict=False):
            _work(page, example, goal, _exact_pen(example, goal, refine), refine)
        instructions = render("reasoning/broker.j2", goal=goal, refine=refine, proposals=PROPOSALS)
        pen = ModelPen(Channel(backend, cancel, on_event), instructions, shown)
    page = _page(scenario)
    try:
        offer = _work(page, scenario, goal, pen, refine)
    except NoAnswer:
        offer = None
    return Brokered(offer, f"{page.question}\n{page.text}")


def _page(scenario: Scenario) -> Page:
    values = [item_line(side, own) for side, own in zip(_SIDES, scenario.values, strict=True)]
    return Page(render("reasoning/broker_question.j2", counts=item_line("", scenario.counts), values=values))


def _work(page: Page, scenario: Scenario, goal: Fairness, pen: Pen, refine: bool) -> Offer:
    counts = scenario.counts

    def split(opening: str) -> Offer:
        share = pen.write(page, f"{opening}{_SIDES[0]} gets ", *item_blanks("", counts), ")")
        return Offer.giving(0, tuple(map(int, share)), counts)

    if not refine:
        return split("deal(")
    limits = [TOTAL_VALUE] * len(ITEMS)
    first, second = (
        tuple(map(int, pen.write(page, "value(", *item_blanks(side, limits), ")"))) for side in _SIDES
    )
    as_read = Scenario(counts, (first, second))  # the sums use what the model read, right or wrong
    proposed = []
    for number in range(1, PROPOSALS + 1):
        proposed.append(split(f"propose({number}: "))
        scores = as_read.scores(proposed[-1])
        rating = f"{'gap' if goal == 'equality' else 'lowest'}={abs(fairness(scores, goal))}"
        page.give(f"{_SIDES[0]}={scores[0]}, {_SIDES[1]}={scores[1]}, {rating}")
    return proposed[int(pen.write(page, "choose(", numbers(PROPOSALS, 1), ")")[0]) - 1]


def _exact_pen(scenario: Scenario, goal: Fairness, refine: bool) -> KnownPen:
    path = _refinements(scenario, goal)
    ratings = [fairness(scenario.scores(offer), goal) for offer in path]
    chosen = ratings.index(max(ratings))
    if not refine:
        return KnownPen(path[chosen].shares[0])
    shares = [count for offer in path for count in offer.shares[0]]
    return KnownPen([*scenario.values[0], *scenario.values[1], *shares, chosen + 1])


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
