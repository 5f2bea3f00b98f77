"""The broker knows both sides' values, and looks for a fair split by proposing and refining."""

from dataclasses import dataclass

from ludolog.agents.deal.rules import (
    ITEMS,
    TOTAL_VALUE,
    Fairness,
    Offer,
    Scenario,
    fairest_offers,
    fairness,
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
    share_words,
)
from ludolog.agents.model_client import ModelClient
from ludolog.backends.protocol import Backend
from ludolog.prompts import render
from ludolog.tasks import NEVER, CancelToken, Listener, ignore

PROPOSALS = ("A", "B", "C")
_SIDES = ("Ann", "Bob")
_SHOWN = 2
_EXAMPLES = (
    Scenario((4, 2, 1), ((0, 2, 6), (1, 1, 4))),
    Scenario((2, 1, 3), ((3, 1, 1), (0, 4, 2))),
    Scenario((3, 1, 2), ((2, 0, 2), (1, 5, 1))),
)
"""Each is mended an item at a time, for either goal. The last stands in for one that is asked about."""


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
        others = [s for s in _EXAMPLES if (s.counts, s.values) != (scenario.counts, scenario.values)]
        shown = [_sheet(example) for example in others[:_SHOWN]]
        for example, sheet in zip(others, shown, strict=False):
            _work(sheet, example, goal, _exact_writer(example, goal, refine), refine)
        instructions = render("reasoning/broker.j2", goal=goal, refine=refine, proposals=len(PROPOSALS))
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
    counts, (ann, bob) = scenario.counts, _SIDES

    def split(opening: str) -> Offer:
        share = writer.write(sheet, f"{opening}{ann} gets ", *item_blanks("", counts), ")")
        return Offer.giving(0, tuple(map(int, share)), counts)

    if not refine:
        return split("deal(")
    # A small model heeds values only where they stand next to its choice, so each item gets a line.
    value = numbers(TOTAL_VALUE)
    read = [
        writer.write(
            sheet, f"{item}s: ", value, f" each to {ann}, ", value, f" each to {bob}, so ", words, "."
        )
        for item, words in zip(ITEMS, map(_shares, counts), strict=True)
    ]
    first, second, claims = zip(*read, strict=True)
    as_read = Scenario(counts, (tuple(map(int, first)), tuple(map(int, second))))  # right or wrong
    opening = tuple(_shares(count).index(claim) for count, claim in zip(counts, claims, strict=True))
    measure, best = ("gap", "lowest") if goal == "equality" else ("floor", "highest")
    proposed: dict[str, Offer] = {}
    ratings: dict[str, int] = {}
    for name in PROPOSALS:
        if proposed:
            proposed[name] = split(f"propose({name}: ")
        else:
            writer.write(sheet, f"propose({name}: {ann} gets {item_line('', opening)})")
            proposed[name] = Offer.giving(0, opening, counts)
        scores = as_read.scores(proposed[name])
        ratings[name] = abs(fairness(scores, goal))
        sheet.give(f"{ann}={scores[0]}, {bob}={scores[1]}, {measure}={ratings[name]}")
    listed = ", ".join(f"{name}={rating}" for name, rating in ratings.items())
    amounts = tuple(dict.fromkeys(map(str, ratings.values())))
    _, chosen = writer.write(sheet, f"{listed}. The {best} is ", amounts, ", so choose(", PROPOSALS, ")")
    return proposed[chosen]


def _shares(count: int) -> tuple[str, ...]:
    ann, bob = _SIDES
    return share_words(count, f"{bob} gets them", f"{ann} gets")


def _exact_writer(scenario: Scenario, goal: Fairness, refine: bool) -> KnownLineWriter:
    path = _refinements(scenario, goal)
    ratings = [fairness(scenario.scores(offer), goal) for offer in path]
    chosen = ratings.index(max(ratings))
    if not refine:
        return KnownLineWriter(path[chosen].shares[0])
    items = zip(*scenario.values, scenario.counts, path[0].shares[0], strict=True)
    read = [each for first, second, count, n in items for each in (first, second, _shares(count)[n])]
    mended = [count for offer in path[1:] for count in offer.shares[0]]
    return KnownLineWriter([*read, *mended, abs(ratings[chosen]), PROPOSALS[chosen]])


def _refinements(scenario: Scenario, goal: Fairness) -> list[Offer]:
    """Give each item to whoever values it more, then move one item at a time, and end on a fairest split."""

    def apart(first: Offer, second: Offer) -> int:
        return sum(abs(a - b) for a, b in zip(first.shares[0], second.shares[0], strict=True))

    wanted = tuple(n if a > b else 0 for n, a, b in zip(scenario.counts, *scenario.values, strict=True))
    path = [Offer.giving(0, wanted, scenario.counts)]
    fairest = fairest_offers(scenario, goal)
    for left in reversed(range(len(PROPOSALS) - 1)):
        untried = [offer for offer in offers(scenario.counts) if offer not in path] or path
        if left or set(path) & set(fairest):
            path.append(min(untried, key=lambda o: (apart(o, path[-1]), -fairness(scenario.scores(o), goal))))
        else:
            path.append(min(fairest, key=lambda offer: apart(offer, path[-1])))
    return path
