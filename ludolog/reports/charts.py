"""Draws a report's charts as SVG that browsers and Qt both show."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ludolog.files.escaping import one_line, xml_text
from ludolog.reports.report import BarChart, Chart, HeatMap, Measure, ScatterChart, cell_text
from ludolog.reports.stats import Mean, Rate

_WIDTH = 560
_LINE = 18
_LETTER = 7
"""A generous width for one character, since SVG cannot measure text."""
_LONGEST_LABEL = 30
_LONGEST_LINE = 80


@dataclass(frozen=True)
class ChartColors:
    text: str = "#1d2330"
    muted: str = "#5f6878"
    grid: str = "#d5d9e0"
    series: Sequence[str] = ("#1f62c9", "#bd4d00", "#12795a", "#8a3fc4", "#b3286e", "#6e6500")

    def of(self, index: int) -> str:
        return self.series[index % len(self.series)]


def chart_svg(chart: Chart, colors: ChartColors | None = None) -> str:
    canvas = SvgCanvas(colors or ChartColors())
    if isinstance(chart, BarChart):
        width, height = _draw_bars(chart, canvas)
    elif isinstance(chart, ScatterChart):
        width, height = _draw_scatter(chart, canvas)
    else:
        width, height = _draw_heat_map(chart, canvas)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12">'
        f"<title>{xml_text(chart.title)}</title>{''.join(canvas.shapes)}</svg>"
    )


class SvgCanvas:
    def __init__(self, colors: ChartColors) -> None:
        self.colors = colors
        self.shapes: list[str] = []

    def text(self, x: float, y: float, text: str, anchor: str = "start", *, muted: bool = False) -> None:
        """`y` is the middle of the line."""
        color = self.colors.muted if muted else self.colors.text
        self.shapes.append(
            f'<text x="{x:.1f}" y="{y + 4:.1f}" text-anchor="{anchor}" fill="{color}">{xml_text(text)}</text>'
        )

    def line(self, x1: float, y1: float, x2: float, y2: float, color: str) -> None:
        self.shapes.append(f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{color}"/>')

    def box(self, x: float, y: float, width: float, height: float, color: str, opacity: float = 1) -> None:
        self.shapes.append(
            f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" rx="2" '
            f'fill="{color}" fill-opacity="{opacity:.2f}"/>'
        )

    def legend(self, names: Sequence[str], top: float) -> int:
        """Draw the names in rows from `top` down, and return the height used."""
        x, rows = 8, 1
        for index, name in enumerate(names):
            label = _shortened(name, _LONGEST_LINE)
            width = 30 + _LETTER * len(label)
            if x > 8 and x + width > _WIDTH:
                x, rows = 8, rows + 1
            y = top + (rows - 0.5) * _LINE
            self.box(x, y - 5, 10, 10, self.colors.of(index))
            self.text(x + 15, y, label)
            x += width
        return rows * _LINE


@dataclass(frozen=True)
class ChartAxis:
    ticks: Sequence[float]
    start: float
    end: float
    percent: bool

    @classmethod
    def over(
        cls, values: Sequence[float], start: float, end: float, percent: bool, *, from_zero: bool = True
    ) -> "ChartAxis":
        if percent:
            return cls((0, 0.25, 0.5, 0.75, 1), start, end, percent)
        spanned = [0, *values] if from_zero or not values else values
        low, high = min(spanned), max(spanned)
        rough = (high - low or 1) / 5
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        first = math.floor(low / step)
        last = max(math.ceil(high / step), first + 1)
        return cls([step * count for count in range(first, last + 1)], start, end, percent)

    def at(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return self.start + min(1, max(0, share)) * (self.end - self.start)

    def label(self, tick: float) -> str:
        return f"{tick:.0%}" if self.percent else f"{tick:g}"


def _spread(measure: Measure) -> tuple[float, float, float] | None:
    """The low end, the value and the high end."""
    if isinstance(measure, Rate | Mean):
        low, high = measure.interval
        return None if measure.value is None else (low, measure.value, high)
    return None if measure is None else (float(measure),) * 3


def _extremes(measures: Sequence[Measure]) -> list[float]:
    return [value for measure in measures for value in _spread(measure) or ()]


def _shortened(text: str, limit: int = _LONGEST_LABEL) -> str:
    line = one_line(text)
    return line if len(line) <= limit else f"{line[: limit // 2 - 1]}…{line[-(limit // 2) :]}"


def _margin(labels: Sequence[str]) -> int:
    return 16 + _LETTER * max((len(_shortened(label)) for label in labels), default=0)


def _figure(value: float, percent: bool) -> str:
    return f"{value:.0%}" if percent else cell_text(int(value) if value == int(value) else float(value))


def _draw_bars(chart: BarChart, canvas: SvgCanvas) -> tuple[int, int]:
    top = 4 + (canvas.legend(list(chart.series), 0) if len(chart.series) > 1 else 0)
    # A name that does not fit beside its bars stands above them, since its end may matter most.
    above = _LINE * any(len(one_line(name)) > _LONGEST_LABEL for name in chart.categories)
    group = above + _LINE * len(chart.series) + 10
    bottom = top + group * len(chart.categories)
    measures = [measure for values in chart.series.values() for measure in values]
    axis = ChartAxis.over(
        _extremes(measures), 20 if above else _margin(chart.categories), _WIDTH - 60, chart.percent
    )
    for tick in axis.ticks:
        canvas.line(axis.at(tick), top, axis.at(tick), bottom, canvas.colors.grid)
        canvas.text(axis.at(tick), bottom + 10, axis.label(tick), "middle", muted=True)
    for row, category in enumerate(chart.categories):
        if above:
            canvas.text(axis.start + 4, top + row * group + 13, _shortened(category, _LONGEST_LINE))
        else:
            canvas.text(axis.start - 8, top + (row + 0.5) * group, _shortened(category), "end")
        for index, values in enumerate(chart.series.values()):
            if not (spread := _spread(values[row])):
                continue
            low, tip, high = map(axis.at, spread)
            y = top + row * group + above + 5 + (index + 0.5) * _LINE
            canvas.box(min(tip, axis.at(0)), y - 7, abs(tip - axis.at(0)), 14, canvas.colors.of(index), 0.7)
            if high > low:
                for x1, y1, x2, y2 in (
                    (low, y, high, y),
                    (low, y - 3, low, y + 3),
                    (high, y - 3, high, y + 3),
                ):
                    canvas.line(x1, y1, x2, y2, canvas.colors.text)
            canvas.text(max(high, axis.at(0)) + 6, y, _figure(spread[1], chart.percent))
    return _WIDTH, bottom + 22


def _draw_scatter(chart: ScatterChart, canvas: SvgCanvas) -> tuple[int, int]:
    top, bottom = 28, 190
    across = ChartAxis.over([point.x for point in chart.points], 52, _WIDTH - 30, False)
    up = ChartAxis.over(_extremes([point.y for point in chart.points]), bottom, top, chart.percent)
    canvas.text(8, 9, chart.y_label, muted=True)
    for tick in up.ticks:
        canvas.line(across.start, up.at(tick), across.end, up.at(tick), canvas.colors.grid)
        canvas.text(across.start - 8, up.at(tick), up.label(tick), "end", muted=True)
    for tick in across.ticks:
        canvas.text(across.at(tick), bottom + 14, across.label(tick), "middle", muted=True)
    canvas.text((across.start + across.end) / 2, bottom + 32, chart.x_label, "middle", muted=True)
    for index, point in enumerate(chart.points):
        if spread := _spread(point.y):
            low, y, high = map(up.at, spread)
            x = across.at(point.x)
            canvas.line(x, low, x, high, canvas.colors.of(index))
            canvas.box(x - 5, y - 5, 10, 10, canvas.colors.of(index))
    return _WIDTH, bottom + 46 + canvas.legend([point.label for point in chart.points], bottom + 44)


def _draw_heat_map(chart: HeatMap, canvas: SvgCanvas) -> tuple[int, int]:
    left, top = _margin([*chart.rows, chart.row_label]), 2 * _LINE + 4
    width, height = max(64, _margin(chart.columns)), 34
    values = [value for row in chart.values for value in row]
    low, high = min([0, *values]), max([0, *values])
    canvas.text(
        left + width * len(chart.columns) / 2, 9, _shortened(chart.column_label), "middle", muted=True
    )
    canvas.text(left - 8, top - 11, _shortened(chart.row_label), "end", muted=True)
    for column, name in enumerate(chart.columns):
        canvas.text(left + (column + 0.5) * width, top - 11, _shortened(name), "middle")
    for row, name in enumerate(chart.rows):
        y = top + row * height
        canvas.text(left - 8, y + height / 2, _shortened(name), "end")
        for column, value in enumerate(chart.values[row]):
            x = left + column * width
            # Never fully opaque, so that the figure on it can be read in either theme.
            opacity = 0.06 + 0.5 * (value - low) / (high - low or 1)
            canvas.box(x + 1, y + 1, width - 2, height - 2, canvas.colors.of(0), opacity)
            canvas.text(x + width / 2, y + height / 2, _figure(value, chart.percent), "middle")
    return left + width * len(chart.columns) + 8, top + height * len(chart.rows) + 4
