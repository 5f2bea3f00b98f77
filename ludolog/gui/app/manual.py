"""The manual, read inside the window. It is the pages of docs/, which a wheel carries among its resources."""

import re
from pathlib import Path

from markdown_it import MarkdownIt
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextDocument
from PySide6.QtWidgets import QDialog, QHBoxLayout, QListWidget, QTextBrowser, QVBoxLayout, QWidget

from ludolog.gui import theme
from ludolog.gui.widgets.controls import text_field

_PACKAGE = Path(__file__).parents[2]
_FIRST = ("tutorial", "editing", "views", "analysis")
_PICTURE_WIDTH = 680
_STYLE = """
pre {{ background: {c.alternate}; white-space: pre-wrap; }}
code, kbd {{ font-family: "{monospace}"; }}
table {{ border-collapse: collapse; margin: 8px 0; }}
th, td {{ border: 1px solid {c.border}; padding: 4px 8px; }}
th {{ background: {c.alternate}; text-align: left; }}
"""


def manual_pages() -> list[Path]:
    """What a newcomer needs comes first."""
    folders = _PACKAGE / "resources" / "manual", _PACKAGE.parent / "docs"
    pages = sorted(next(filter(Path.is_dir, folders), folders[0]).glob("*.md"))
    return sorted(pages, key=lambda page: _FIRST.index(page.stem) if page.stem in _FIRST else len(_FIRST))


class _Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Qt would scale a picture by dropping pixels, which makes its text unreadable."""
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return None
        picture, ratio = QImage(str(Path(self.searchPaths()[0], QUrl(name).path()))), self.devicePixelRatio()
        if picture.width() > _PICTURE_WIDTH:
            smooth = Qt.TransformationMode.SmoothTransformation
            picture = picture.scaledToWidth(round(_PICTURE_WIDTH * ratio), smooth)
            picture.setDevicePixelRatio(ratio)
        return picture


class ManualWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Ludolog manual")
        self.resize(1020, 680)
        self._pages = manual_pages()
        self._texts = [page.read_text("utf-8") for page in self._pages]
        self.search, self.contents = text_field("Search the manual", "Search"), QListWidget()
        self.contents.setAccessibleName("Contents")
        self.contents.setWordWrap(True)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.addItems([_title(text) for text in self._texts])
        self.page = _Page(openLinks=False)
        self.page.setAccessibleName("Page")
        self.page.document().setDocumentMargin(16)
        left, row = QVBoxLayout(), QHBoxLayout(self)
        for widget in (self.search, self.contents):
            widget.setFixedWidth(240)
            left.addWidget(widget)
        row.addLayout(left)
        row.addWidget(self.page, 1)
        self.contents.currentRowChanged.connect(self._draw)
        self.page.anchorClicked.connect(self.follow)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find_next)
        theme.signals().changed.connect(self._draw)
        self.contents.setCurrentRow(0)

    def follow(self, link: QUrl) -> None:
        names = [page.name for page in self._pages]
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
        elif link.path() in ("", *names):
            if link.path():
                self.search.clear()
                self.contents.setCurrentRow(names.index(link.path()))
            self.page.scrollToAnchor(link.fragment())

    def _filter(self, words: str) -> None:
        found = [row for row, text in enumerate(self._texts) if words.casefold() in text.casefold()]
        for row in range(len(self._texts)):
            self.contents.setRowHidden(row, row not in found)
        if found and self.contents.currentRow() not in found:
            self.contents.setCurrentRow(found[0])
        else:
            self._find_first()

    def _find_first(self) -> None:
        self.page.moveCursor(self.page.textCursor().MoveOperation.Start)
        self.page.find(self.search.text())

    def _find_next(self) -> None:
        if not self.page.find(self.search.text()):
            self._find_first()

    def _draw(self) -> None:
        if (row := self.contents.currentRow()) >= 0:
            style = _STYLE.format(c=theme.colors(), monospace=theme.monospace().family())
            self.page.document().setDefaultStyleSheet(style)
            self.page.setSearchPaths([str(self._pages[row].parent)])
            self.page.setHtml(_as_html(self._texts[row]))
            self._find_first()


def _title(markdown: str) -> str:
    return next((line[2:].replace("`", "") for line in markdown.splitlines() if line.startswith("# ")), "")


def _as_html(markdown: str) -> str:
    """Headings get the anchors that GitHub gives them. A link out of the manual is left as its text."""

    def anchored(heading: re.Match[str]) -> str:
        name = re.sub(r"<.*?>|&\w+;|[^\w\- ]", "", heading[2].lower()).replace(" ", "-")
        return f'{heading[1]}<a name="{name}"></a>{heading[2]}'

    html = MarkdownIt().enable("table").render(markdown).replace("\n</code></pre>", "</code></pre>")
    html = re.sub(r'<a href="\.\./[^"]*">(.*?)</a>', r"\1", html, flags=re.DOTALL)
    return re.sub(r"(<h\d>)(.*?)(?=</h\d>)", anchored, html)
