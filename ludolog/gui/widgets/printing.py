"""A handout as pages, for a printer, a PDF file or a preview. Any thread may lay them out."""

from collections.abc import Iterator

from PySide6.QtCore import QBuffer, QIODevice, QLocale, QMarginsF, QRectF, QSizeF, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QImage,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)

from ludolog.errors import LudologError
from ludolog.files.handout import STYLE, Handout, handout_body
from ludolog.files.pictures import strips
from ludolog.files.svg import write_svg
from ludolog.gui.widgets.png import ensure_application, svg_renderer

_DOTS_PER_INCH = 96
_MARGIN_MM = 18
_SMALLEST_SCALE = 0.6
"""A figure that would have to shrink more to fit one page is spread over several."""
_FIGURE_SHARE = 0.95


def default_page() -> QPageLayout:
    in_inches = QLocale.system().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
    size = QPageSize(QPageSize.PageSizeId.Letter if in_inches else QPageSize.PageSizeId.A4)
    margins = QMarginsF(_MARGIN_MM, _MARGIN_MM, _MARGIN_MM, _MARGIN_MM)
    return QPageLayout(size, QPageLayout.Orientation.Portrait, margins, QPageLayout.Unit.Millimeter)


def handout_pdf(handout: Handout) -> bytes:
    ensure_application()
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(handout.title)
    writer.setCreator("Ludolog")
    writer.setPageLayout(default_page())
    print_handout(handout, writer)
    return bytes(buffer.data().data())


def print_handout(handout: Handout, device: QPagedPaintDevice, only: range | None = None) -> None:
    """`only` holds the pages to print, counted from 0."""
    pages, painter = _Pages(handout, device.pageLayout()), QPainter()
    if not painter.begin(device):
        raise LudologError("The printer did not take the pages. Choose another, or save the handout as PDF.")
    try:
        painter.scale(device.logicalDpiX() / _DOTS_PER_INCH, device.logicalDpiY() / _DOTS_PER_INCH)
        for place, number in enumerate(n for n in range(pages.count) if only is None or n in only):
            if place:
                device.newPage()
            pages.paint(painter, number)
    finally:
        painter.end()


def page_images(handout: Handout, width: int, most: int) -> tuple[list[QImage], int]:
    """The first pages as they would print, each `width` pixels wide, and how many pages there are."""
    page = default_page()
    pages, paper = _Pages(handout, page), page.fullRectPixels(_DOTS_PER_INCH)
    scale, images = width / paper.width(), []
    for number in range(min(pages.count, most)):
        image = QImage(paper.size() * scale, QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.white)
        with QPainter(image) as painter:
            painter.scale(scale, scale)
            painter.translate(page.paintRectPixels(_DOTS_PER_INCH).topLeft())
            pages.paint(painter, number)
        images.append(image)
    return images, pages.count


class _Pages:
    """Qt's rich text would turn the figure into pixels. So it leaves room, and the SVG is drawn there."""

    def __init__(self, handout: Handout, page: QPageLayout) -> None:
        self._size = QSizeF(page.paintRectPixels(_DOTS_PER_INCH).size())
        self._strips: list[tuple[float, float]] = []
        room = ""
        if figure := handout.figure:
            self._svg = svg_renderer(write_svg(figure))
            whole, tallest = self._svg.defaultSize(), self._size.height() * _FIGURE_SHARE
            self._scale = min(1, self._size.width() / whole.width())
            if whole.height() * _SMALLEST_SCALE <= tallest:
                self._scale = min(self._scale, tallest / whole.height())
            else:
                self._scale = min(self._scale, _SMALLEST_SCALE)
            self._strips = strips(figure, whole.height(), tallest / self._scale + 1)
            room = "".join(
                f'<p><img src="room" width="1" height="{round((bottom - top) * self._scale)}"></p>'
                for top, bottom in self._strips
            )
        self._text = _document(handout_body(handout, room), self._size)
        self._keep_headings_with_their_text()
        self._tops = [self._top(block) for block in self._blocks() if block.text() == "\ufffc"]
        self.count = self._text.pageCount()

    def paint(self, painter: QPainter, number: int) -> None:
        area = QRectF(0, number * self._size.height(), self._size.width(), self._size.height())
        context = QAbstractTextDocumentLayout.PaintContext()
        context.clip = area
        context.palette.setColor(QPalette.ColorRole.Text, QColor("black"))  # whatever the window's theme
        painter.save()
        painter.translate(0, -area.top())
        painter.setClipRect(area)
        self._text.documentLayout().draw(painter, context)
        for y, (top, bottom) in zip(self._tops, self._strips, strict=False):
            if area.top() <= y + 1 < area.bottom():
                size = QSizeF(self._svg.defaultSize()) * self._scale
                painter.setClipRect(QRectF(0, y, size.width(), (bottom - top) * self._scale))
                self._svg.render(painter, QRectF(0, y - top * self._scale, size.width(), size.height()))
        painter.restore()

    def _blocks(self) -> Iterator[QTextBlock]:
        return map(self._text.findBlockByNumber, range(self._text.blockCount()))

    def _top(self, block: QTextBlock) -> float:
        self._text.documentLayout().blockBoundingRect(block)  # lays the text out as far as this
        return block.layout().position().y() + block.layout().lineAt(0).y()

    def _keep_headings_with_their_text(self) -> None:
        for block in self._blocks():
            room_below = self._size.height() - self._top(block) % self._size.height()
            if (level := block.blockFormat().headingLevel()) and room_below < 200 / level:
                style = block.blockFormat()
                style.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
                QTextCursor(block).setBlockFormat(style)


def _document(body: str, size: QSizeF) -> QTextDocument:
    nothing = QImage(1, 1, QImage.Format.Format_RGB32)
    nothing.fill(Qt.GlobalColor.white)
    font = QFont()
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setPixelSize(14)
    text = QTextDocument()
    text.setDefaultFont(font)
    text.setUseDesignMetrics(True)
    text.setDocumentMargin(0)
    text.setDefaultStyleSheet(STYLE)
    text.setPageSize(size)
    text.addResource(QTextDocument.ResourceType.ImageResource, QUrl("room"), nothing)
    text.setHtml(body)
    return text
