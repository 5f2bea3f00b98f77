"""The running transcript."""

from collections import deque
from collections.abc import Sequence

from PySide6.QtGui import QColor, QFont, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from ludolog.agents.transcript import Entry
from ludolog.gui import theme

_LINES_KEPT = 600


class TranscriptView(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__()
        self.setReadOnly(True)
        self.setAccessibleName("Transcript")
        self.setTabChangesFocus(True)
        self.setMaximumBlockCount(_LINES_KEPT)
        self.document().setDocumentMargin(8)
        self._entries: deque[Entry] = deque(maxlen=_LINES_KEPT)
        self._shows_working = True
        self._following = True
        self.verticalScrollBar().rangeChanged.connect(self._follow)
        self.verticalScrollBar().actionTriggered.connect(self._scrolled)
        theme.signals().changed.connect(self._redraw)

    def reset(self) -> None:
        self._entries.clear()
        self._following = True
        self.clear()

    def add(self, entries: Sequence[Entry]) -> None:
        self._entries.extend(entries)
        self._write(entries)

    def show_working(self, shown: bool) -> None:
        self._shows_working = shown
        self._redraw()

    def _scrolled(self) -> None:
        """A reader who has scrolled up is left there."""
        bar = self.verticalScrollBar()
        self._following = bar.sliderPosition() >= bar.maximum()

    def _follow(self) -> None:
        if self._following:
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())

    def _redraw(self) -> None:
        self.clear()
        self._write(self._entries)

    def _write(self, entries: Sequence[Entry]) -> None:
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.beginEditBlock()
        for entry in entries:
            if entry.kind != "think" or self._shows_working:
                _insert(cursor, entry)
        cursor.endEditBlock()
        self._follow()


def _insert(cursor: QTextCursor, entry: Entry) -> None:
    colors = theme.colors()
    if not cursor.atStart():
        cursor.insertText("\n\n" if entry.kind == "start" and not entry.speaker else "\n")
    if entry.kind == "think":
        cursor.insertText(f"{entry.speaker} thinks  {entry.text}", _style(colors.muted, italic=True))
        return
    if entry.speaker:
        cursor.insertText(f"{entry.speaker}  ", _style(colors.player(entry.seat), bold=True))
    text = {"say": f"“{entry.text}”", "move": f"plays {entry.text}"}.get(entry.kind, entry.text)
    color = colors.error if entry.kind == "illegal" else colors.text
    cursor.insertText(text, _style(color, bold=not entry.speaker))


def _style(color: str, *, bold: bool = False, italic: bool = False) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setForeground(QColor(color))
    style.setFontWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    style.setFontItalic(italic)
    return style
