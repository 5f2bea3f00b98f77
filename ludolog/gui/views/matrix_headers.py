"""The names around a matrix: each player's, and their actions'."""

import re
from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QWidget

from ludolog.game.layout import FONT_SIZE, shortened
from ludolog.gui.views.painting import color, sized

NAME_THICKNESS = 24

_MOST_LINES = 4
_LONGEST_NAME = 120
_NAMES_MEASURED = 8
_WORD = re.compile(r"[^ /]*[ /]|[^ /]+")


class PlayerName(QWidget):
    """A player's name over a rule that spans their actions: above the columns, or turned beside the rows."""

    double_clicked = Signal()

    def __init__(self, player: int) -> None:
        super().__init__()
        self._player, self._name, self._indent = player, "", 0

    def set_name(self, name: str, indent: int) -> None:
        self._name, self._indent = shortened(name, _LONGEST_NAME), indent
        self.setAccessibleName(f"{'Columns' if self._player else 'Rows'}: {name}")
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self._player:
                area = QRectF(self._indent + 4, 0, self.width() - self._indent - 8, self.height())
            else:
                painter.translate(0, self.height())
                painter.rotate(-90)
                area = QRectF(4, 0, self.height() - self._indent - 8, self.width())
            painter.fillRect(area.adjusted(0, area.height() - 2, 0, 0), color(self._player, 0.45))
            painter.setPen(color(self._player))
            painter.setFont(sized(self.font(), FONT_SIZE + 1, bold=True))
            name = painter.fontMetrics().elidedText(
                self._name, Qt.TextElideMode.ElideRight, int(area.width())
            )
            painter.drawText(area.adjusted(0, 0, 0, -3), Qt.AlignmentFlag.AlignCenter, name)


class ActionHeader(QHeaderView):
    """Wraps a long name between its words, or between the moves of a plan."""

    def __init__(self, orientation: Qt.Orientation, parent: QWidget) -> None:
        super().__init__(orientation, parent)
        self.text_size = FONT_SIZE
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setHighlightSections(True)
        self.setSectionsClickable(True)

    def widest(self, names: Sequence[str]) -> int:
        return widest(self._font(), names)

    def widest_word(self, names: Sequence[str]) -> int:
        return self.widest([word for name in _longest(names) for word in _WORD.findall(name)])

    def height_for(self, names: Sequence[str], width: int) -> int:
        metrics = QFontMetricsF(self._font())
        lines = max(len(_wrapped(metrics, name, width)) for name in _longest(names))
        return round(lines * metrics.height()) + 10

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        across = self.orientation() == Qt.Orientation.Horizontal
        chosen = [
            index.column() if across else index.row() for index in self.selectionModel().selectedIndexes()
        ]
        painter.fillRect(rect, color("base"))
        painter.setFont(self._font())
        painter.setPen(color(int(across) if section in chosen else "text"))
        flag = Qt.AlignmentFlag
        area = rect.adjusted(0, 0, 0, -4) if across else rect.adjusted(0, 0, -8, 0)
        name = str(self.model().headerData(section, self.orientation()))
        lines = _wrapped(QFontMetricsF(self._font()), name, area.width())
        alignment = flag.AlignHCenter | flag.AlignBottom if across else flag.AlignRight | flag.AlignVCenter
        painter.drawText(area, alignment, "\n".join(lines))

    def sectionSizeFromContents(self, section: int) -> QSize:
        return QSize(1, 1)  # the table sets every size, and asking each section is slow in a large one

    def _font(self) -> QFont:
        return sized(self.font(), self.text_size)


def widest(font: QFont, texts: Sequence[str]) -> int:
    return round(max(map(QFontMetricsF(font).horizontalAdvance, _longest(texts)), default=0))


def _longest(texts: Sequence[str]) -> list[str]:
    return [shortened(text, _LONGEST_NAME) for text in sorted(set(texts), key=len)[-_NAMES_MEASURED:]]


def _wrapped(metrics: QFontMetricsF, name: str, width: int) -> list[str]:
    lines = [""]
    for word in _WORD.findall(shortened(name, _LONGEST_NAME)):
        too_wide = metrics.horizontalAdvance((lines[-1] + word).rstrip()) > width - 4
        if too_wide and lines[-1] and len(lines) < _MOST_LINES:
            lines.append("")
        lines[-1] += word
    return [metrics.elidedText(line.rstrip(), Qt.TextElideMode.ElideMiddle, width) for line in lines]
