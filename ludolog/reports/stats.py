"""Rates, means and differences, each with its 95% interval."""

import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

_Z = statistics.NormalDist().inv_cdf(0.975)
_STUDENT_T = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262)
"""The 97.5% points for 1 to 9 degrees of freedom, where the series in `_student_t` is too coarse."""


@dataclass(frozen=True)
class Rate:
    successes: int
    total: int
    independent: int | None = None
    """How many independent items the trials cover, where some are repeats. It widens the interval."""

    @classmethod
    def of(cls, marks: Iterable[bool]) -> "Rate":
        values = list(marks)
        return cls(sum(values), len(values))

    @property
    def value(self) -> float | None:
        return self.successes / self.total if self.total else None

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's score interval."""
        return _wilson(self.value or 0.0, self.independent or self.total)

    def __str__(self) -> str:
        if self.value is None:
            return "–"
        low, high = self.interval
        return f"{self.successes}/{self.total} = {self.value:.0%} ({100 * low:.0f}–{high:.0%})"


@dataclass(frozen=True)
class Mean:
    value: float | None
    total: int
    margin: float = 0.0

    @classmethod
    def of(cls, numbers: Iterable[float | Fraction]) -> "Mean":
        """The mean, with Student's t interval."""
        values = [float(number) for number in numbers]
        if len(values) < 2:
            return cls(values[0] if values else None, len(values))
        error = statistics.stdev(values) / math.sqrt(len(values))
        return cls(statistics.fmean(values), len(values), _student_t(len(values) - 1) * error)

    @property
    def interval(self) -> tuple[float, float]:
        return (self.value or 0.0) - self.margin, (self.value or 0.0) + self.margin

    def __str__(self) -> str:
        if self.value is None:
            return "–"
        return f"{self.value:.2f} ± {self.margin:.2f}" if self.total > 1 else f"{self.value:.2f}"


@dataclass(frozen=True)
class PairedDifference:
    """The first rate less the second, over the same items."""

    value: float | None
    total: int
    interval: tuple[float, float]
    first_better: int
    second_better: int
    p_value: float
    """Two-sided, from the exact sign test (McNemar's, for marks of right and wrong)."""

    def __str__(self) -> str:
        if self.value is None:
            return "–"
        low, high = self.interval
        return f"{100 * self.value:+.0f} points ({100 * low:+.0f} to {100 * high:+.0f})"


def paired_difference(first: Sequence[float], second: Sequence[float]) -> PairedDifference:
    """Compare scores from 0 to 1 item by item, with Agresti and Min's interval for paired proportions."""
    gaps = [a - b for a, b in zip(first, second, strict=True)]
    wins, losses = sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)
    if not gaps:
        return PairedDifference(None, 0, (-1.0, 1.0), 0, 0, 1.0)
    # Half an item is added to each cell of the 2x2 table, so that the interval never shrinks to a point.
    size = len(gaps) + 2
    centre = sum(gaps) / size
    margin = _Z * math.sqrt(((sum(gap * gap for gap in gaps) + 1) / size - centre**2) / size)
    interval = (max(-1.0, centre - margin), min(1.0, centre + margin))
    return PairedDifference(
        sum(gaps) / len(gaps), len(gaps), interval, wins, losses, _sign_test(wins, losses)
    )


def _sign_test(wins: int, losses: int) -> float:
    count, tail, ways = wins + losses, 0, 1
    for fewer in range(min(wins, losses) + 1):
        tail += ways
        ways = ways * (count - fewer) // (fewer + 1)
    return min(1.0, float(Fraction(2 * tail, 2**count)))


def _wilson(rate: float, size: int) -> tuple[float, float]:
    if not size:
        return 0.0, 1.0
    weight = _Z**2 / size
    centre = (rate + weight / 2) / (1 + weight)
    margin = _Z * math.sqrt(rate * (1 - rate) / size + weight / (4 * size)) / (1 + weight)
    return max(0.0, centre - margin), min(1.0, centre + margin)


def _student_t(freedom: int) -> float:
    if freedom <= len(_STUDENT_T):
        return _STUDENT_T[freedom - 1]
    return _Z + (_Z**3 + _Z) / (4 * freedom) + (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / (96 * freedom**2)
