"""A report as plain data. `exports` writes it to files, and the window shows it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from ludolog.game import show
from ludolog.reports.stats import Mean, PairedDifference, Rate

Cell = str | int | float | Fraction | Rate | Mean | PairedDifference | None
Measure = float | Rate | Mean | None
"""A value in a chart. A rate or a mean is drawn with its interval."""


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    marked: frozenset[tuple[int, int]] = frozenset()
    """The row and column of each cell to draw attention to."""


@dataclass(frozen=True)
class BarChart:
    title: str
    categories: Sequence[str]
    series: Mapping[str, Sequence[Measure]]
    """For each name in the legend, one value per category."""
    percent: bool = True


@dataclass(frozen=True)
class Point:
    label: str
    x: float
    y: Measure


@dataclass(frozen=True)
class ScatterChart:
    title: str
    x_label: str
    y_label: str
    points: Sequence[Point]
    percent: bool = True


@dataclass(frozen=True)
class HeatMap:
    title: str
    rows: Sequence[str]
    columns: Sequence[str]
    values: Sequence[Sequence[float]]
    row_label: str = ""
    column_label: str = ""
    percent: bool = False


Chart = BarChart | ScatterChart | HeatMap


@dataclass(frozen=True)
class Listing:
    """Text shown as it is, such as a program or a transcript."""

    title: str
    text: str


@dataclass(frozen=True)
class Case:
    """One item to look into, such as a failure: a line that opens to show its parts."""

    summary: str
    parts: Sequence[Table | Listing]
    key: str = ""
    """Tells the window which item it is."""


@dataclass(frozen=True)
class Cases:
    title: str
    cases: Sequence[Case]
    note: str = ""


Block = Table | Chart | Cases


@dataclass(frozen=True)
class Report:
    title: str
    summary: Sequence[str]
    """Sentences to stand under the title."""
    blocks: Sequence[Block]
    data: Mapping[str, Any] = field(default_factory=dict)
    """What the command prints as JSON."""
    trials: Table | None = None
    """One row per trial, which is what the CSV export holds. Without it, that holds the tables."""

    @property
    def tables(self) -> list[Table]:
        return [block for block in self.blocks if isinstance(block, Table)]


def cell_text(cell: Cell) -> str:
    if cell is None:
        return "–"
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        return f"{cell:.2g}" if 0 < abs(cell) < 0.1 else f"{cell:.2f}"
    return show(cell) if isinstance(cell, Fraction) else str(cell)
