"""Draws a game's plots as SVG that browsers and Qt both show."""

from collections.abc import Sequence

from ludolog.analysis.plots import Plot, PlotPoint, PlotSeries
from ludolog.files.escaping import one_line, xml_text
from ludolog.reports.charts import ChartAxis, ChartColors, SvgCanvas

WIDTH = 380
_TOP, _BOTTOM, _LEFT, _RIGHT = 30, 205, 50, WIDTH - 18
_LINE = 18
_LETTER = 6.6
_LONGEST_LABEL = 52
_MANY_DOTS = 60


def plots_svg(plots: Sequence[Plot], colors: ChartColors | None = None, *, titled: bool = True) -> str:
    """The plots one above the other. Unless `titled`, whoever shows them gives the titles."""
    groups, height = [], 0
    for plot in plots:
        canvas = SvgCanvas(colors or ChartColors())
        if titled:
            canvas.text(WIDTH / 2, -12, _cut(plot.title), "middle")
            height += 28
        used = _draw(plot, canvas)
        groups.append(f'<g transform="translate(0 {height})">{"".join(canvas.shapes)}</g>')
        height += used
    title = xml_text("; ".join(plot.title for plot in plots))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12">'
        f"<title>{title}</title>{''.join(groups)}</svg>"
    )


def _cut(text: str) -> str:
    line = one_line(text)
    return line if len(line) <= _LONGEST_LABEL else f"{line[: _LONGEST_LABEL - 1]}…"


def _draw(plot: Plot, canvas: SvgCanvas) -> int:
    points = [point for series in plot.series for path in series.paths for point in path]
    across = ChartAxis.over([x for x, _ in points], _LEFT, _RIGHT, False, from_zero=False)
    up = ChartAxis.over([y for _, y in points], _BOTTOM, _TOP, False, from_zero=False)
    canvas.text(8, 9, _cut(plot.y_label), muted=True)
    for tick in up.ticks:
        canvas.line(_LEFT, up.at(tick), _RIGHT, up.at(tick), canvas.colors.grid)
        canvas.text(_LEFT - 9, up.at(tick), up.label(tick), "end", muted=True)
    for tick in across.ticks:
        canvas.line(across.at(tick), _TOP, across.at(tick), _BOTTOM, canvas.colors.grid)
        canvas.text(across.at(tick), _BOTTOM + 15, across.label(tick), "middle", muted=True)
    canvas.text((_LEFT + _RIGHT) / 2, _BOTTOM + 33, _cut(plot.x_label), "middle", muted=True)
    for mark in plot.marks:
        way = f"M{across.at(mark):.1f} {_TOP - 6}V{_BOTTOM + 4}"
        canvas.shapes.append(f'<path d="{way}" stroke="{canvas.colors.text}" stroke-dasharray="3 3"/>')

    # Each line is thinner than the one before, so that both show where they run together.
    curves = [series for series in plot.series if series.kind == "line" and series.color is not None]
    x, y = 8.0, _BOTTOM + 55
    for series in (series for series in plot.series if series.paths):
        later = len(curves) - 1 - curves.index(series) if series in curves else 0
        width = 1.8 + min(later, 3) * 2.4 / max(min(len(curves) - 1, 2), 1)
        for path in series.paths:
            _shape(canvas, series, [(across.at(a), up.at(b)) for a, b in path], width)
        label = _cut(series.label)
        room = 38 + _LETTER * len(label)
        if x > 8 and x + room > WIDTH + 14:
            x, y = 8, y + _LINE
        _shape(canvas, series, _swatch(series, x, y), width, in_legend=True)
        canvas.text(x + 21, y, label)
        x += room
    return y + 14


def _swatch(series: PlotSeries, x: float, y: float) -> list[PlotPoint]:
    if series.kind == "area":
        return [(x, y - 5), (x + 15, y - 5), (x + 15, y + 5), (x, y + 5)]
    return [(x + 8, y)] if all(len(path) == 1 for path in series.paths) else [(x, y), (x + 15, y)]


def _shape(
    canvas: SvgCanvas, series: PlotSeries, path: Sequence[PlotPoint], width: float, *, in_legend: bool = False
) -> None:
    color = canvas.colors.muted if series.color is None else canvas.colors.of(series.color)
    centre = f'cx="{path[0][0]:.1f}" cy="{path[0][1]:.1f}"'
    way = "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in path)
    stroke = f'stroke="{color}" stroke-linejoin="round"'
    if series.kind == "rings":
        shape = f'<circle {centre} r="6" fill="none" stroke="{canvas.colors.text}" stroke-width="1.6"/>'
    elif len(path) == 1:
        crowded = len(series.paths) > _MANY_DOTS and not in_legend
        shape = f'<circle {centre} r="{(0.6 if crowded else 2) + width / 2.5:.1f}" fill="{color}"/>'
    elif series.kind == "area":
        opacity = 0.14 if series.color is None else 0.35
        shape = f'<path d="{way}Z" fill="{color}" fill-opacity="{opacity}" {stroke}/>'
    else:
        shape = f'<path d="{way}" fill="none" {stroke} stroke-width="{width:.1f}"/>'
    canvas.shapes.append(shape)
