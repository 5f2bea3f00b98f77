"""Shows a model's reasoning as it is written, and marks the first step that is wrong."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QFont, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from ludolog.agents.reasoning import TraceLine
from ludolog.gui import theme

_PAUSE_MS = 40
_LINES_AT_ONCE = 40
_MAX_CHARACTERS = 2_000
"""Of one line, and of the text still being written. Laying out more would hold up the window."""
_MAX_INDENT = 6


class TraceView(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False, tabChangesFocus=True)
        self.setAccessibleName("Reasoning")
        self.setFont(theme.monospace())
        self.setFrameShape(QFrame.Shape.NoFrame)
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)
        self._lines: list[TraceLine] = []
        self._unfinished = ""
        self._drawn = self._end_of_lines = 0
        self._fault_at: int | None = None
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._timer.timeout.connect(self._draw)
        theme.signals().changed.connect(self._redraw)

    def reset(self) -> None:
        self._lines, self._unfinished = [], ""
        self._redraw()

    def add_text(self, text: str) -> None:
        self._unfinished = (self._unfinished + text)[-_MAX_CHARACTERS:]
        self._draw_soon()

    def add_line(self, line: TraceLine) -> None:
        self._lines.append(line)
        self._unfinished = ""
        self._draw_soon()

    def show_first_fault(self) -> None:
        if self._fault_at is not None:
            cursor = self.textCursor()
            cursor.setPosition(self._fault_at)
            self.setTextCursor(cursor)
            self.centerCursor()

    def shut_down(self) -> None:
        self._timer.stop()

    def _redraw(self) -> None:
        self.clear()
        self._drawn = self._end_of_lines = 0
        self._fault_at = None
        self._draw_soon()

    def _draw_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _draw(self) -> None:
        bar = self.verticalScrollBar()
        following, marked = bar.value() == bar.maximum(), self._fault_at is not None
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        cursor.setPosition(self._end_of_lines)
        cursor.movePosition(QTextCursor.MoveOperation.End, QTextCursor.MoveMode.KeepAnchor)
        cursor.removeSelectedText()
        for line in self._lines[self._drawn : self._drawn + _LINES_AT_ONCE]:
            self._write_line(cursor, line)
            self._drawn += 1
        self._end_of_lines = cursor.position()
        if self._drawn < len(self._lines):
            self._timer.start()
        elif self._unfinished:
            _write(cursor, self._unfinished, theme.colors().muted)
        cursor.endEditBlock()
        if self._fault_at is not None and not marked:
            self.show_first_fault()
        elif following and not marked:
            bar.setValue(bar.maximum())

    def _write_line(self, cursor: QTextCursor, line: TraceLine) -> None:
        colors, indent = theme.colors(), "│ " * min(line.depth, _MAX_INDENT)
        text = line.text if len(line.text) <= _MAX_CHARACTERS else f"{line.text[:_MAX_CHARACTERS]}…"
        text = "\n".join(indent + part for part in text.split("\n"))
        if not line.fault or self._fault_at is not None:
            _write(cursor, text, colors.muted if line.is_question else colors.text)
            return
        _write(cursor, text, colors.text, colors.error_fill)
        self._fault_at = cursor.position()
        _write(cursor, f"{indent}First wrong step. {line.fault}", colors.text, colors.error_fill, bold=True)


def _write(cursor: QTextCursor, text: str, color: str, fill: str = "", *, bold: bool = False) -> None:
    block, letters = QTextBlockFormat(), QTextCharFormat()
    letters.setForeground(QColor(color))
    letters.setFontWeight(QFont.Weight.Bold if bold else QFont.Weight.Normal)
    if fill:
        block.setBackground(QColor(fill))
    if cursor.position():
        cursor.insertBlock(block)
    else:
        cursor.setBlockFormat(block)
    cursor.insertText(text, letters)
