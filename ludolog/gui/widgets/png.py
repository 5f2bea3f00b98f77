"""Turns SVG into PNG, with or without a window or a display."""

import sys
from math import sqrt

from PySide6.QtCore import QBuffer, QByteArray, QIODevice, Qt
from PySide6.QtGui import QGuiApplication, QImage, QImageWriter, QPainter
from PySide6.QtSvg import QSvgRenderer

from ludolog.errors import LudologError

_SCALE = 2.0
_LONGEST_SIDE = 32_000
_MOST_PIXELS = 60_000_000
_DOTS_PER_METRE = 96 / 0.0254


def ensure_application() -> None:
    """Fonts need an application. Windows and macOS always have a screen, and no fonts without it."""
    if QGuiApplication.instance() is None:
        headless = [] if sys.platform in ("win32", "darwin") else ["-platform", "offscreen"]
        QGuiApplication(["ludolog", *headless])


def svg_renderer(svg: str) -> QSvgRenderer:
    renderer = QSvgRenderer(QByteArray(svg.encode("utf-8", "replace")))
    if not renderer.isValid() or renderer.defaultSize().isEmpty():
        raise LudologError("The picture could not be drawn. Write it as .svg instead.")
    return renderer


def svg_to_image(svg: str) -> QImage:
    """At twice the size, so that it stays sharp on a slide, unless that would be enormous."""
    ensure_application()
    renderer = svg_renderer(svg)
    size = renderer.defaultSize()
    longest, pixels = max(size.width(), size.height()), size.width() * size.height()
    scale = min(_SCALE, _LONGEST_SIDE / longest, sqrt(_MOST_PIXELS / pixels))
    image = QImage(size * scale, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        renderer.render(painter)
    image.setDotsPerMeterX(round(_DOTS_PER_METRE * scale))
    image.setDotsPerMeterY(round(_DOTS_PER_METRE * scale))
    return image


def svg_to_png(svg: str) -> bytes:
    image = svg_to_image(svg)
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    if not QImageWriter(buffer, QByteArray(b"png")).write(image):
        raise LudologError("The picture is too large for PNG. Write it as .svg instead.")
    return bytes(buffer.data().data())
