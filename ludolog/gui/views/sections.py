"""Sections of an analysis as a page of text and plots."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QImage, QPainter, QResizeEvent, QTextDocument
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QFrame, QTextBrowser

from ludolog.analysis.plots import Plot
from ludolog.analysis.report import Section
from ludolog.gui import theme
from ludolog.reports.charts import ChartColors
from ludolog.reports.plots import WIDTH, plots_svg

_PAGE_LINES = 24
"""How much of a section is shown at first, and added by each "Show more": laying out text takes time."""
_MARGIN = 14


class SectionBrowser(QTextBrowser):
    entry_picked = Signal(object)
    """The `SectionEntry` that the user clicked."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.sections: Sequence[Section] = ()
        self._pages: dict[str, int] = {}
        self._pictures: list[tuple[Plot, QImage]] = []
        self._plot_width = WIDTH
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.document().setDocumentMargin(_MARGIN)
        self.anchorClicked.connect(self._follow)
        theme.signals().changed.connect(self._redraw)

    def set_sections(self, sections: Sequence[Section]) -> None:
        """The place in view is kept, so that a result can be watched while a slider moves."""
        self.sections = sections
        self._pages.clear()
        self._render()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A narrow pane gets its plots drawn smaller, since a scaled picture has ragged text."""
        super().resizeEvent(event)
        room = self.width() - 2 * _MARGIN - self.verticalScrollBar().sizeHint().width()
        width = max(min(room - room % 20, WIDTH), WIDTH // 2)
        if width != self._plot_width:
            self._plot_width = width
            self._redraw()

    def _redraw(self) -> None:
        self._pictures = []
        self._render()

    def _follow(self, link: QUrl) -> None:
        number, _, entry = link.path().partition("/")
        section = self.sections[int(number)]
        if entry:
            self.entry_picked.emit(section.entries[int(entry)])
        else:
            self._pages[section.title] = self._pages.get(section.title, 1) + 1
            self._render()

    def _render(self) -> None:
        position, drawn = self.verticalScrollBar().value(), self._pictures
        self._pictures = [
            (plot, next((image for old, image in drawn if old is plot), None) or self._picture(plot))
            for section in self.sections
            for plot in section.plots
        ]
        self.clear()
        images = {}
        for number, (plot, picture) in enumerate(self._pictures):
            source = f"plot:{number}"
            self.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(source), picture)
            image = f'<img src="{source}" alt="{escape(plot.title)}" width="{self._plot_width}">'
            images[id(plot)] = f'<p style="margin: 8px 0 0 0">{image}</p>'
        parts = (
            _html(section, i, self._pages.get(section.title, 1), [images[id(plot)] for plot in section.plots])
            for i, section in enumerate(self.sections)
        )
        self.setHtml("".join(parts))
        self.verticalScrollBar().setValue(position)

    def _picture(self, plot: Plot) -> QImage:
        colors, ratio = theme.colors(), self.devicePixelRatioF()
        palette = ChartColors(colors.text, colors.muted, colors.border, colors.players)
        renderer = QSvgRenderer(plots_svg([plot], palette, titled=False).encode())
        image = QImage(
            renderer.defaultSize() * (ratio * self._plot_width / WIDTH),
            QImage.Format.Format_ARGB32_Premultiplied,
        )
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            renderer.render(painter)
        image.setDevicePixelRatio(ratio)
        return image


def _html(section: Section, index: int, pages: int, images: Sequence[str]) -> str:
    colors = theme.colors()
    count = escape(section.heading.removeprefix(section.title))
    parts = [
        f'<p style="margin: {16 if index else 0}px 0 2px 0"><b>{escape(section.title)}</b>'
        f'<span style="color: {colors.muted if section.complete else colors.warning}">{count}</span></p>',
        f'<p style="margin: 0 0 2px 0; color: {colors.muted}">{escape(section.note)}</p>',
        *images,
    ]
    room = pages * _PAGE_LINES
    for number, entry in enumerate(section.entries):
        if room <= 0:
            rest = len(section.entries) - number
            return (
                "".join(parts)
                + f'<p style="margin: 4px 0 0 12px"><a href="more:{index}">Show more ({rest})</a></p>'
            )
        room -= 1 + len(entry.details)
        text = escape(entry.text)
        if entry.outcomes:
            style = f"color: {colors.text}; text-decoration: none"
            text = f'<a href="entry:{index}/{number}" style="{style}">{text}</a>'
        parts.append(f'<ul style="margin: 5px 0 0 16px; -qt-list-indent: 0"><li>{text}</li></ul>')
        parts += [
            f'<p style="margin: 3px 0 0 28px; color: {colors.muted}">{escape(d)}</p>' for d in entry.details
        ]
    if section.left_out:
        parts.append(f'<p style="margin: 4px 0 0 12px; color: {colors.muted}">{escape(section.left_out)}</p>')
    return "".join(parts)
