"""Paints plain shapes and badges in the theme's colours."""

from collections.abc import Iterable
from functools import cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF

from ludolog.game.drawing import Box, Curve, Ink, Shape, TextShape
from ludolog.game.layout import FONT_SIZE
from ludolog.gui import theme
from ludolog.gui.views.marks import BADGES, NoteKind

BADGE_SIZE = 15


def color(ink: Ink, tint: float = 1) -> QColor:
    colors = theme.colors()
    return _mixed(colors.player(ink) if isinstance(ink, int) else getattr(colors, ink), colors.base, tint)


@cache
def _mixed(name: str, background: str, tint: float) -> QColor:
    full, base = QColor(name), QColor(background)
    pairs = ((full.red(), base.red()), (full.green(), base.green()), (full.blue(), base.blue()))
    red, green, blue = (round(own * tint + behind * (1 - tint)) for own, behind in pairs)
    return QColor(red, green, blue)


def sized(font: QFont, pixels: float, *, bold: bool = False) -> QFont:
    result = QFont(font)
    result.setPixelSize(max(1, round(pixels)))
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    # Unhinted text keeps its measured width at every zoom.
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return result


def paint_shapes(painter: QPainter, shapes: Iterable[Shape], font: QFont, *, text: bool = True) -> None:
    fonts: dict[tuple[float, bool], tuple[QFont, QFontMetricsF]] = {}
    for shape in shapes:
        if isinstance(shape, Box):
            _paint_box(painter, shape)
        elif isinstance(shape, Curve):
            _paint_curve(painter, shape)
        elif text:
            style = (shape.scale, shape.bold)
            if style not in fonts:
                chosen = sized(font, FONT_SIZE * shape.scale, bold=shape.bold)
                fonts[style] = chosen, QFontMetricsF(chosen)
            _paint_label(painter, shape, *fonts[style])


def _paint_box(painter: QPainter, box: Box) -> None:
    painter.setPen(QPen(Qt.PenStyle.NoPen) if box.line is None else QPen(color(box.line), box.weight))
    painter.setBrush(color(box.fill, box.tint))
    painter.drawRoundedRect(QRectF(box.x, box.y, box.width, box.height), box.radius, box.radius)


def _paint_curve(painter: QPainter, curve: Curve) -> None:
    points = [QPointF(*point) for point in curve.points]
    path = QPainterPath(points[0])
    for start in range(1, len(points), 3):
        path.cubicTo(points[start], points[start + 1], points[start + 2])
    pen = QPen(color(curve.ink, curve.tint), curve.weight, c=Qt.PenCapStyle.FlatCap)
    if curve.dashed:
        pen.setDashPattern([4 / curve.weight, 4 / curve.weight])
    painter.strokePath(path, pen)


def _paint_label(painter: QPainter, label: TextShape, font: QFont, metrics: QFontMetricsF) -> None:
    shift = {"start": 0, "middle": 0.5, "end": 1}[label.anchor] * metrics.horizontalAdvance(label.text)
    painter.setFont(font)
    painter.setPen(color(label.ink))
    painter.drawText(QPointF(label.x - shift, label.y + metrics.capHeight() / 2), label.text)


def badge_color(kind: NoteKind) -> str:
    colors = theme.colors()
    return {"warning": colors.error, "unsure": colors.warning}.get(kind, colors.muted)


def paint_badge(painter: QPainter, centre: QPointF, kind: NoteKind) -> None:
    """A triangle, a disc or a square with a sign in it, so that colour is never the only difference."""
    area = QRectF(0, 0, BADGE_SIZE, BADGE_SIZE)
    area.moveCenter(centre)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(badge_color(kind)))
    if kind == "warning":
        wide = area.adjusted(-1.5, -1, 1.5, -0.5)
        painter.drawPolygon(
            QPolygonF([QPointF(centre.x(), wide.top()), wide.bottomRight(), wide.bottomLeft()])
        )
        area.translate(0, 1.5)
    else:
        radius = BADGE_SIZE / 2 if kind == "unsure" else 3
        painter.drawRoundedRect(area, radius, radius)
    painter.setPen(color("base"))
    painter.setFont(sized(painter.font(), 11, bold=True))
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, BADGES[kind])


def paint_selection(painter: QPainter, area: QRectF, radius: float, *, focused: bool) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(QColor(theme.colors().accent), 2.5 if focused else 1.5))
    painter.drawRoundedRect(area, radius, radius)
