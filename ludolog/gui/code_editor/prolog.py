"""The Prolog editor. With `read_only` it also shows programs on other pages."""

import re

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QPlainTextEdit

from ludolog.diagnostics import Span
from ludolog.gui import theme
from ludolog.gui.code_editor import syntax
from ludolog.gui.code_editor.gutter import Gutter
from ludolog.gui.code_editor.text import TextEditor

_INDENT = "    "


class PrologEditor(TextEditor):
    definition_requested = Signal()
    """Ctrl was held during a click, which has put the caret on a name."""
    typed = Signal(str)

    def __init__(self, *, read_only: bool = False, name: str = "Program") -> None:
        super().__init__(name)
        self.setFont(theme.monospace())
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setTabStopDistance(self.fontMetrics().horizontalAdvance(_INDENT))
        self.gutter = Gutter(self)
        self.gutter.fit()
        self._highlighter = syntax.Highlighter(self.document())
        self.cursorPositionChanged.connect(self._follow_caret)
        self.verticalScrollBar().valueChanged.connect(self._colour_visible)
        self.blockCountChanged.connect(self._colour_visible, Qt.ConnectionType.QueuedConnection)
        if read_only:
            self.setReadOnly(True)
            self.setUndoRedoEnabled(False)
            keyboard = Qt.TextInteractionFlag.TextSelectableByKeyboard
            self.setTextInteractionFlags(self.textInteractionFlags() | keyboard)

    def toggle_comment(self) -> None:
        if not self.isReadOnly():
            self.apply_edits(syntax.toggle_comments(self.text(), self.selection()))

    def indent(self) -> None:
        starts = syntax.line_starts(self.text(), self.selection())
        self.apply_edits((Span(start, start), _INDENT) for start in starts)

    def unindent(self) -> None:
        text, level = self.text(), re.compile(r" {1,4}|\t")
        matches = (level.match(text, start) for start in syntax.line_starts(text, self.selection()))
        self.apply_edits((Span(*match.span()), "") for match in matches if match)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.text() and not self.isReadOnly():
            self.typed.emit(event.text())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier and not self.textCursor().hasSelection():
            self.definition_requested.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.gutter.fit()
        self._colour_visible()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and hasattr(self, "gutter"):
            self.gutter.fit()
            self._colour_visible()

    def _line_break(self) -> str:
        """Indent a rule's body, and return to the margin after its full stop."""
        text, caret = self.text(), self.selection().start
        line = text[text.rfind("\n", 0, caret) + 1 : caret]
        if line.rstrip().endswith("."):
            return "\n"
        indent = line[: len(line) - len(line.lstrip())]
        return "\n" + (indent or (_INDENT if line.rstrip().endswith(":-") else ""))

    def _shows_current_line(self) -> bool:
        return not self.isReadOnly() and not self.document().isEmpty()  # it would hide the placeholder

    def _colour_visible(self) -> None:
        lines = self.height() // max(self.fontMetrics().height(), 1) + 1
        self._highlighter.look_at(self.firstVisibleBlock().blockNumber(), lines)

    def _follow_caret(self) -> None:
        cursor = self.textCursor()
        pair = syntax.matching_brackets(cursor.block(), cursor.position()) or ()
        offsets = [self._offsets.from_qt(position) for position in pair if position is not None]
        spans = [Span(offset, offset + 1) for offset in offsets]
        self.highlight("brackets", spans, "selection" if len(spans) == 2 else "error_fill")
        self.repaint_marks()
