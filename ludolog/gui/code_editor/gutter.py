"""Line numbers, with a mark beside each line that has a diagnostic."""

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from ludolog.gui import theme
from ludolog.gui.code_editor.text import TextEditor, TextMark, describe
from ludolog.gui.widgets.icons import paint_severity

_MARK_WIDTH = 17
_GRAVITY = {"note": 0, "warning": 1, "error": 2}


class Gutter(QWidget):
    def __init__(self, editor: TextEditor) -> None:
        super().__init__(editor)
        self._editor = editor
        editor.blockCountChanged.connect(self.fit)
        editor.updateRequest.connect(self._follow)

    def fit(self) -> None:
        editor = self._editor
        digits = max(2, len(str(editor.blockCount())))
        width = _MARK_WIDTH + editor.fontMetrics().horizontalAdvance("9") * digits + 2
        if editor.viewportMargins().left() != width:
            editor.setViewportMargins(width, 0, 0, 0)
        self.setGeometry(0, 0, width, editor.viewport().height())

    def marks_by_line(self) -> dict[int, list[TextMark]]:
        lines: dict[int, list[TextMark]] = {}
        for mark in self._editor.marks:
            block = self._editor.document().findBlock(mark.cursor.selectionStart())
            lines.setdefault(block.blockNumber(), []).append(mark)
        return lines

    def paintEvent(self, event: QPaintEvent) -> None:
        editor, colors, marks = self._editor, theme.colors(), self.marks_by_line()
        height, current = editor.fontMetrics().height(), editor.textCursor().blockNumber()
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(colors.base))
            painter.setFont(editor.font())
            block = editor.firstVisibleBlock()
            while block.isValid():
                top = editor.blockBoundingGeometry(block).translated(editor.contentOffset()).top()
                if top > event.rect().bottom():
                    break
                line = block.blockNumber()
                painter.setPen(QColor(colors.text if line == current else colors.comment))
                area = QRectF(0, top, self.width() - 2, height)
                painter.drawText(area, Qt.AlignmentFlag.AlignRight, str(line + 1))
                if line in marks:
                    worst = max((mark.diagnostic.severity for mark in marks[line]), key=_GRAVITY.__getitem__)
                    paint_severity(painter, QRectF(3, top + height / 2 - 6, 12, 12), worst)
                block = block.next()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._editor.setTextCursor(self._editor.cursorForPosition(QPoint(0, int(event.position().y()))))
        self._editor.setFocus()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            line = self._editor.cursorForPosition(QPoint(0, event.y())).blockNumber()
            QToolTip.showText(event.globalPos(), describe(self.marks_by_line().get(line, [])), self)
            return True
        return super().event(event)

    def _follow(self, area: QRect, scrolled: int) -> None:
        self.update()
