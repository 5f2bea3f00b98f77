"""A plain-text editor with exact text, undoable edits by span, highlights and squiggles."""

import html
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QMimeData, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QTextCharFormat, QTextCursor, QTextFormat
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QTextEdit, QToolTip

from ludolog.diagnostics import Diagnostic, Span
from ludolog.gui import theme
from ludolog.gui.code_editor.offsets import Offsets
from ludolog.gui.widgets.basic import with_quotes

MAX_MARKS = 300
"""Qt lays out every mark on each repaint, so more than this would make typing slow."""


@dataclass(frozen=True)
class TextMark:
    """A diagnostic's place, held as a cursor so that it follows edits."""

    cursor: QTextCursor
    diagnostic: Diagnostic


class TextEditor(QPlainTextEdit):
    edited = Signal()
    """The text differs from what it was. `textChanged` also fires when only colours change."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.marks: list[TextMark] = []
        self.help_at: Callable[[int], str] = lambda offset: ""
        """Gives plain text to show when the mouse rests on an offset."""
        self._text, self._offsets = "", Offsets("")
        self._highlights: dict[str, tuple[str, list[QTextCursor]]] = {}
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setTabChangesFocus(True)
        self.document().setDocumentMargin(8)
        self.textChanged.connect(self._note_change)
        theme.signals().changed.connect(self.repaint_marks)

    def text(self) -> str:
        # toPlainText() would turn non-breaking spaces into spaces.
        return self.document().toRawText().replace("\u2029", "\n")

    def set_text(self, text: str) -> None:
        """Start afresh, with no undo history."""
        self.marks, self._highlights = [], {}
        self.setPlainText(text)
        self.repaint_marks()

    def replace_text(self, text: str) -> None:
        """Replace everything, as one undo step."""
        self.apply_edits([(Span(0, len(self._text)), text)])
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def apply_edits(self, edits: Iterable[tuple[Span, str]], *, join: bool = False) -> None:
        """Replace spans of the present text, which must not overlap, as one undo step.

        With `join`, that step is the one before.
        """
        places = [(self._in_qt(span), text) for span, text in sorted(edits, key=lambda edit: edit[0])]
        cursor = QTextCursor(self.document())
        if places:
            cursor.setPosition(places[0][0][0])  # undo returns the caret to where the step began
        (cursor.joinPreviousEditBlock if join else cursor.beginEditBlock)()
        for (start, end), text in reversed(places):
            cursor.setPosition(start)
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            cursor.insertText(text)
        cursor.endEditBlock()

    def append_text(self, text: str) -> None:
        """Add to the end, following it only if the reader has not scrolled away."""
        bar = self.verticalScrollBar()
        following = bar.value() == bar.maximum()
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.insertText(text)
        if following:
            bar.setValue(bar.maximum())

    def caret(self) -> int:
        return self._offsets.from_qt(self.textCursor().position())

    def selection(self) -> Span:
        return self.span_of(self.textCursor())

    def span_of(self, cursor: QTextCursor) -> Span:
        return Span(*map(self._offsets.from_qt, (cursor.selectionStart(), cursor.selectionEnd())))

    def cursor_for(self, span: Span) -> QTextCursor:
        start, end = self._in_qt(span)
        cursor = QTextCursor(self.document())
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def reveal(self, span: Span, *, select: bool = False) -> None:
        """Put the caret at `span`, and scroll only if it is out of sight."""
        cursor = self.cursor_for(span if select else Span(span.start, span.start))
        visible = self.viewport().rect().contains(self.cursorRect(cursor))
        self.setTextCursor(cursor)
        if not visible:
            self.centerCursor()

    def highlight(self, layer: str, spans: Sequence[Span], color: str = "highlight") -> None:
        """Replace one layer of backgrounds. `color` names a field of `theme.Colors`."""
        if spans or self._highlights.get(layer):
            self._highlights.pop(layer, None)
            if spans:
                self._highlights[layer] = color, [self.cursor_for(span) for span in spans[:MAX_MARKS]]
            self.repaint_marks()

    def highlighted(self, layer: str) -> list[Span]:
        return [self.span_of(cursor) for cursor in self._highlights.get(layer, ("", []))[1]]

    def set_diagnostics(self, diagnostics: Sequence[Diagnostic]) -> None:
        """Their spans must lie in the present text."""
        self.marks = [TextMark(self.cursor_for(self._visible(d.span)), d) for d in diagnostics[:MAX_MARKS]]
        self.repaint_marks()

    def tooltip_at(self, offset: int) -> str:
        """Rich text: the diagnostics at `offset`, then any help."""
        position = self._offsets.to_qt(offset)
        here = [
            mark
            for mark in self.marks
            if mark.cursor.hasSelection()
            and mark.cursor.selectionStart() <= position <= mark.cursor.selectionEnd()
        ]
        title, _, body = map(html.escape, self.help_at(offset).partition("\n"))
        help_text = f'<p style="white-space: pre-wrap"><b>{title}</b><br>{body}</p>' if title else ""
        return describe(here) + help_text

    def repaint_marks(self) -> None:
        colors = theme.colors()
        selections = []
        if self._shows_current_line():
            line, style = self.textCursor(), _background(colors.current_line)
            line.clearSelection()
            style.setProperty(QTextFormat.Property.FullWidthSelection, True)
            selections.append(_selection(line, style))
        for color, cursors in self._highlights.values():
            style = _background(getattr(colors, color))
            selections += [_selection(cursor, style) for cursor in cursors]
        for mark in self.marks:
            short_error = mark.diagnostic.severity == "error" and "\u2029" not in mark.cursor.selectedText()
            style = _background(colors.error_fill) if short_error else QTextCharFormat()
            style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            style.setUnderlineColor(QColor(colors.severity(mark.diagnostic.severity)))
            selections.append(_selection(mark.cursor, style))
        self.setExtraSelections(selections)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            cursor = self.cursorForPosition(event.pos())
            near = abs(self.cursorRect(cursor).x() - event.x()) < 2 * self.fontMetrics().averageCharWidth()
            text = self.tooltip_at(self._offsets.from_qt(cursor.position())) if near else ""
            QToolTip.showText(event.globalPos(), text, self)
            return True
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self.isReadOnly():
            # With Shift, Qt would insert a line separator that looks like a line end and is none.
            self.insertPlainText(self._line_break())
            self.ensureCursorVisible()
        else:
            super().keyPressEvent(event)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        """Leave dropped files to the window, which opens them."""
        return not any(url.isLocalFile() for url in source.urls()) and super().canInsertFromMimeData(source)

    def _line_break(self) -> str:
        return "\n"

    def _shows_current_line(self) -> bool:
        return False

    def _in_qt(self, span: Span) -> tuple[int, int]:
        return self._offsets.to_qt(span.start), self._offsets.to_qt(span.end)

    def _visible(self, span: Span) -> Span:
        """A span with nothing to underline takes the character before it, unless it is the whole text's."""
        if span.end and not span.of(self._text).strip():
            start = len(self._text[: span.start].rstrip())
            return Span(max(start - 1, 0), start)
        return span

    def _note_change(self) -> None:
        text = self.text()
        if text != self._text:
            self._text, self._offsets = text, Offsets(text)
            self.edited.emit()


def describe(marks: Iterable[TextMark]) -> str:
    """Rich text for a tooltip."""
    return "".join(
        f'<p><b style="color: {theme.colors().severity(d.severity)}">{d.severity.capitalize()}:</b> '
        f"{html.escape(with_quotes(d.message))} {html.escape(with_quotes(d.hint))}</p>"
        for d in (mark.diagnostic for mark in marks)
    )


def _background(color: str) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setBackground(QColor(color))
    return style


def _selection(cursor: QTextCursor, style: QTextCharFormat) -> QTextEdit.ExtraSelection:
    selection = QTextEdit.ExtraSelection()
    selection.cursor, selection.format = cursor, style
    return selection
