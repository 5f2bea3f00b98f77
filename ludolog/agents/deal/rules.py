"""Deal or No Deal: two sides split books, hats and balls, which each values in private.

Sides are numbered 0 and 1. Every tuple of counts or values is in the order of `ITEMS`.
"""

import random
import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import Literal

from ludolog.errors import InputError
from ludolog.textfiles import read_text

ITEMS = ("book", "hat", "ball")
TOTAL_VALUE = 10
"""What all the items together are worth to each side."""
MAX_COUNT = 10
MAX_SCENARIOS = 100_000

Items = tuple[int, ...]
"""How many there are of each item."""
Values = tuple[int, ...]
"""What one of each item is worth to a side."""
Fairness = Literal["equality", "rawlsian"]


def worth(items: Items, values: Values) -> int:
    return sum(count * value for count, value in zip(items, values, strict=True))


def describe(items: Items) -> str:
    """Such as "1 book, 0 hats, 2 balls"."""
    return ", ".join(f"{n} {item}{'' if n == 1 else 's'}" for n, item in zip(items, ITEMS, strict=True))


@dataclass(frozen=True)
class Offer:
    """A split of all the items: `shares[side]` is what that side gets."""

    shares: tuple[Items, Items]

    @classmethod
    def giving(cls, side: int, share: Items, counts: Items) -> "Offer":
        """`side` gets `share` and the other side the rest. Ask `fits` first where a model chose it."""
        if not fits(share, counts):
            raise InputError(f"That share cannot be taken from {describe(counts)}. Ask for what is there.")
        rest = tuple(count - taken for count, taken in zip(counts, share, strict=True))
        return cls((rest, tuple(share)) if side else (tuple(share), rest))

    def score(self, side: int, values: Values) -> int:
        return worth(self.shares[side], values)

    def causes_envy(self, side: int, values: Values) -> bool:
        """Whether `side`, holding `values`, would rather have the other share."""
        return worth(self.shares[1 - side], values) > worth(self.shares[side], values)


@dataclass(frozen=True)
class Scenario:
    """The referee's view. An agent is given `counts` and its own values, never this."""

    counts: Items
    values: tuple[Values, Values]
    id: str = ""

    def scores(self, offer: Offer) -> tuple[int, int]:
        return offer.score(0, self.values[0]), offer.score(1, self.values[1])

    @property
    def distance(self) -> int:
        """The L1 distance between the two valuations. The smaller it is, the harder the scenario."""
        return sum(abs(first - second) for first, second in zip(*self.values, strict=True))


def fits(share: Items, counts: Items) -> bool:
    return len(share) == len(counts) and all(0 <= n <= most for n, most in zip(share, counts, strict=True))


@lru_cache(maxsize=256)
def offers(counts: Items) -> tuple[Offer, ...]:
    """Every way to split `counts`."""
    return tuple(Offer.giving(0, share, counts) for share in product(*(range(n + 1) for n in counts)))


@lru_cache(maxsize=256)
def valuations(counts: Items) -> tuple[Values, ...]:
    """Every valuation in whole numbers under which the items total `TOTAL_VALUE`."""
    ranges = (range(TOTAL_VALUE // count + 1 if count else 1) for count in counts)
    return tuple(values for values in product(*ranges) if worth(counts, values) == TOTAL_VALUE)


def envy_free(scenario: Scenario, offer: Offer) -> bool:
    return not any(offer.causes_envy(side, values) for side, values in enumerate(scenario.values))


def pareto_optimal(scenario: Scenario, offer: Offer) -> bool:
    """Whether no other split is better for one side and as good for the other."""
    first, second = scenario.scores(offer)
    others = map(scenario.scores, offers(scenario.counts))
    return not any(a >= first and b >= second and a + b > first + second for a, b in others)


def fair_offers(scenario: Scenario) -> list[Offer]:
    """The envy-free splits. Some scenarios have none."""
    return [offer for offer in offers(scenario.counts) if envy_free(scenario, offer)]


def best_fair_total(scenario: Scenario) -> int | None:
    """The highest sum of scores among the envy-free splits; None where there is none."""
    return max((sum(scenario.scores(offer)) for offer in fair_offers(scenario)), default=None)


def best_total(scenario: Scenario) -> int:
    """The highest sum of scores of any split, fair or not."""
    return worth(scenario.counts, tuple(map(max, *scenario.values)))


def fairness(scores: tuple[int, int], kind: Fairness) -> int:
    """More is fairer: minus the gap for equality, and the lower score for Rawlsian fairness."""
    return -abs(scores[0] - scores[1]) if kind == "equality" else min(scores)


def fairest_offers(scenario: Scenario, kind: Fairness) -> list[Offer]:
    rated = {offer: fairness(scenario.scores(offer), kind) for offer in offers(scenario.counts)}
    best = max(rated.values())
    return [offer for offer, rating in rated.items() if rating == best]


def fairness_gap(scenario: Scenario, offer: Offer, kind: Fairness) -> int:
    """How many points `offer` falls short of the fairest split."""
    best = fairest_offers(scenario, kind)[0]
    return fairness(scenario.scores(best), kind) - fairness(scenario.scores(offer), kind)


def generate_scenarios(count: int, seed: int | str = 0) -> list[Scenario]:
    """Scenarios by the rules of Lewis et al. 2017. A longer list starts with the shorter one.

    There are 5 to 7 items; each is worth something to someone, and at least one to both sides.
    """
    if not 0 <= count <= MAX_SCENARIOS:
        raise InputError(f"Cannot generate {count:,} scenarios. Ask for at most {MAX_SCENARIOS:,}.")
    draw = random.Random(f"deal/{seed}")
    pools = [counts for counts in product(range(1, 5), repeat=len(ITEMS)) if 5 <= sum(counts) <= 7]
    pools = [counts for counts in pools if _contested_pairs(counts)]
    scenarios = []
    for number in range(1, count + 1):
        counts = draw.choice(pools)
        scenarios.append(Scenario(counts, draw.choice(_contested_pairs(counts)), f"deal-{number}"))
    return scenarios


@lru_cache(maxsize=64)
def _contested_pairs(counts: Items) -> tuple[tuple[Values, Values], ...]:
    return tuple(
        (first, second)
        for first, second in product(valuations(counts), repeat=2)
        if all(map(max, first, second)) and any(map(min, first, second))
    )


def read_scenarios(path: Path | str) -> list[Scenario]:
    return parse_scenarios(read_text(path), str(path))


def parse_scenarios(text: str, name: str = "the scenarios") -> list[Scenario]:
    """Read one scenario a line. Empty lines and lines that start with # are passed over.

    A line gives count and value for books, hats and balls, once for each side: either in the
    `<input>` and `<partner_input>` of the Lewis et al. data set, or as twelve bare numbers.
    """
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1)]
    lines = [(number, line) for number, line in lines if line and not line.startswith("#")]
    if not lines:
        raise InputError(f"There is no scenario in {name}. {_FORMAT}")
    if len(lines) > MAX_SCENARIOS:
        raise InputError(f"There are more than {MAX_SCENARIOS:,} scenarios in {name}. Split the file.")
    return [_parse_line(line, f"line-{number}", f"Line {number} of {name}") for number, line in lines]


_FORMAT = (
    "A line gives count and value for books, hats and balls, for each side: "
    "<input> 1 1 1 3 3 2 </input> <partner_input> 1 1 1 0 3 3 </partner_input>"
)


def _parse_line(line: str, identifier: str, where: str) -> Scenario:
    tagged = [re.search(rf"<{tag}>([^<]*)</{tag}>", line, re.I) for tag in ("input", "partner_input")]
    sides = [re.findall(r"[^\s,;]+", match[1]) for match in tagged if match]
    if not sides:
        words = re.findall(r"[^\s,;]+", line)
        sides = [words[:6], words[6:]]
    if [len(side) for side in sides] != [6, 6] or not all(
        re.fullmatch(r"[0-9]{1,6}", word) for side in sides for word in side
    ):
        raise InputError(f"{where} does not hold six whole numbers for each side. {_FORMAT}")
    first, second = (tuple(map(int, side)) for side in sides)
    counts = first[::2]
    if counts != second[::2]:
        raise InputError(f"{where} gives the two sides different counts. They split the same items.")
    if max(counts) > MAX_COUNT:
        raise InputError(f"{where} has {max(counts)} of one item. Use at most {MAX_COUNT} of each.")
    values = tuple(
        tuple(v if n else 0 for n, v in zip(counts, side[1::2], strict=True)) for side in (first, second)
    )
    for side in values:
        if (total := worth(counts, side)) != TOTAL_VALUE:
            raise InputError(
                f"{where}: the items are worth {total} to one side. Make each side's total {TOTAL_VALUE}."
            )
    return Scenario(counts, (values[0], values[1]), identifier)
