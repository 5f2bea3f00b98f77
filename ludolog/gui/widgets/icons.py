"""Marks for severities. Each has its own shape, so that colour is never the only sign."""

from functools import cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap

from ludolog.gui import theme

# Strokes on a 16 by 16 grid.
_GLYPHS: dict[str, list[tuple[float, float, float, float]]] = {
    "success": [(4.6, 8.3, 7, 10.7), (7, 10.7, 11.4, 5.6)],
    "error": [(5.4, 5.4, 10.6, 10.6), (10.6, 5.4, 5.4, 10.6)],
    "warning": [(8, 5.8, 8, 9.4), (8, 12.2, 8, 12.3)],
    "note": [(8, 4.5, 8, 4.6), (8, 7.5, 8, 11.5)],
}


def paint_severity(painter: QPainter, area: QRectF, severity: str) -> None:
    """Draw "success", "error", "warning" or "note"; anything else is an empty ring, for "not known"."""
    colors = theme.colors()
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(area.topLeft())
    painter.scale(area.width() / 16, area.height() / 16)
    if severity in _GLYPHS:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colors.severity(severity)))
    else:
        painter.setPen(QPen(QColor(colors.muted), 1.3))
        painter.setBrush(Qt.BrushStyle.NoBrush)
    if severity == "warning":
        painter.drawPolygon([QPointF(8, 0.3), QPointF(16, 15), QPointF(0, 15)])
    else:
        painter.drawEllipse(QRectF(1, 1, 14, 14))
    painter.setPen(QPen(QColor(colors.base), 1.8, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
    for x1, y1, x2, y2 in _GLYPHS.get(severity, []):
        painter.drawLine(QPointF(x1, y1), QPointF(x2, y2))
    painter.restore()


def severity_icon(severity: str) -> QIcon:
    return QIcon(_pixmap(severity, theme.colors()))


@cache
def _pixmap(severity: str, colors: theme.Colors) -> QPixmap:
    pixmap = QPixmap(48, 48)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        paint_severity(painter, QRectF(pixmap.rect()), severity)
    return pixmap
