"""A picture as SVG, in colours that print well. Its text stays text, so it can be searched and edited."""

from math import ceil

from ludolog.files.escaping import xml_text
from ludolog.files.pictures import Picture, estimated_width
from ludolog.game.drawing import SMALL, Box, Curve, Ink, Shape, TextShape
from ludolog.game.layout import FONT_SIZE, MARGIN

_INKS = {
    "text": "#1d2330",
    "muted": "#5f6878",
    "border": "#c9ced6",
    "base": "#ffffff",
    "alternate": "#f7f8fa",
    "success": "#17753c",
    "success_fill": "#dff4e5",
}
_PLAYER_INKS = ("#1f62c9", "#bd4d00", "#12795a", "#8a3fc4", "#b3286e", "#6e6500")
_FONTS = "Helvetica, Arial, DejaVu Sans, sans-serif"
_CAPTION_LINE = 16
_BASELINE = 0.36


def write_svg(picture: Picture, title: str = "") -> str:
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{svg_element(picture, title)}\n'


def svg_element(picture: Picture, title: str) -> str:
    captions = [
        TextShape(MARGIN, picture.height + number * _CAPTION_LINE, text, "muted", "start", scale=SMALL)
        for number, text in enumerate(picture.caption)
    ]
    caption_width = max(estimated_width(text) for text in picture.caption) * SMALL * 0.92 + 2 * MARGIN
    width, height = ceil(max(picture.width, caption_width)), ceil(captions[-1].y + MARGIN)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{_FONTS}">',
        f"<title>{xml_text(title or 'A game')}</title>",
        f'<rect width="{width}" height="{height}" fill="{_INKS["base"]}"/>',
        *map(_element, (*picture.shapes, *captions)),
        "</svg>",
    ]
    return "\n".join(lines)


def _color(ink: Ink, tint: float = 1) -> str:
    full = _PLAYER_INKS[ink % len(_PLAYER_INKS)] if isinstance(ink, int) else _INKS[ink]
    return "#" + bytes(round(part * tint + 255 * (1 - tint)) for part in bytes.fromhex(full[1:])).hex()


def _element(shape: Shape) -> str:
    if isinstance(shape, Box):
        stroke = "" if shape.line is None else f' stroke="{_color(shape.line)}" stroke-width="{shape.weight}"'
        return (
            f'<rect x="{shape.x:.1f}" y="{shape.y:.1f}" '
            f'width="{shape.width:.1f}" height="{shape.height:.1f}" '
            f'rx="{shape.radius:g}" fill="{_color(shape.fill, shape.tint)}"{stroke}/>'
        )
    if isinstance(shape, Curve):
        start, *rest = (f"{x:.1f},{y:.1f}" for x, y in shape.points)
        dashes = ' stroke-dasharray="4 4"' * shape.dashed
        return (
            f'<path d="M{start} C{" ".join(rest)}" fill="none" stroke="{_color(shape.ink, shape.tint)}" '
            f'stroke-width="{shape.weight}"{dashes}/>'
        )
    size = round(FONT_SIZE * shape.scale)
    weight = ' font-weight="bold"' * shape.bold
    return (
        f'<text x="{shape.x:.1f}" y="{shape.y + _BASELINE * size:.1f}" font-size="{size}" '
        f'text-anchor="{shape.anchor}" fill="{_color(shape.ink)}"{weight}>{xml_text(shape.text)}</text>'
    )
