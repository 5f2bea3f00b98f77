"""Turns one player's comparisons into levels. Where two cannot both hold, the firmer one does."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

from ludolog.formalize.guided.ranking.wishes import Firmness, Wish


@dataclass(frozen=True)
class Ranking:
    levels: tuple[int, ...]
    settled: float
    """The share of the pairs of outcomes that the story compares, however indirectly."""
    conflicts: int


def levels(size: int, wishes: Sequence[Wish]) -> Ranking:
    as_good = [{outcome} for outcome in range(size)]
    strictly: set[tuple[int, int]] = set()
    conflicts = 0

    def put_over(upper: int, lower: int) -> None:
        for below in as_good:
            if upper in below:
                below |= as_good[lower]

    def is_better(upper: int, lower: int) -> bool:
        return any(a in as_good[upper] and lower in as_good[b] for a, b in strictly)

    for wish in sorted(wishes, key=lambda wish: -wish.firmness):
        for upper, lower in product(sorted(wish.better), sorted(wish.worse)):
            if upper == lower:
                continue
            if is_better(lower, upper) or (is_better(upper, lower) if wish.tie else upper in as_good[lower]):
                conflicts += wish.firmness >= Firmness.STATED
            else:
                put_over(upper, lower)
                put_over(lower, upper) if wish.tie else strictly.add((upper, lower))
    pairs = list(combinations(range(size), 2))
    settled = sum(a in as_good[b] or b in as_good[a] for a, b in pairs) / len(pairs)
    return Ranking(tuple(map(len, as_good)), settled, conflicts)
