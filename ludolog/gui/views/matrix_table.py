"""How the matrix looks: its cells, its headers and the players' names beside them."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFrame,
    QHeaderView,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from ludolog.files.table import PayoffTable
from ludolog.game import Profile, show
from ludolog.game.layout import FONT_SIZE, shortened
from ludolog.gui import theme
from ludolog.gui.views.matrix_model import Index, MatrixModel
from ludolog.gui.views.painting import color, paint_badge, paint_selection, sized

STAR = "★"
NAME_THICKNESS = 24

_SEPARATOR = ", "
_RADIUS = 7
_LARGEST_CELL = QSize(156, 100)
_LOWEST_CELL = 40
_NUMBER_SIZES = (21, 18, 16, 14, 13)
_ROOMY = 62
_CELLS_MEASURED = 1_000
_CENTRED = Qt.AlignmentFlag.AlignCenter


class PlayerName(QWidget):
    """A player's name over a rule that spans their actions: above the columns, or turned beside the rows."""

    def __init__(self, player: int) -> None:
        super().__init__()
        self._player, self._name, self._indent = player, "", 0
        (self.setFixedHeight if player else self.setFixedWidth)(NAME_THICKNESS)

    def set_name(self, name: str, indent: int) -> None:
        self._name, self._indent = shortened(name, 80), indent
        self.setAccessibleName(f"{'Columns' if self._player else 'Rows'}: {name}")
        self.update()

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
            painter.drawText(area.adjusted(0, 0, 0, -3), _CENTRED, name)


class _Header(QHeaderView):
    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        across = self.orientation() == Qt.Orientation.Horizontal
        current = self.selectionModel().currentIndex()
        chosen = self.selectionModel().hasSelection() and section == (
            current.column() if across else current.row()
        )
        painter.fillRect(rect, color("base"))
        painter.setFont(sized(self.font(), FONT_SIZE, bold=chosen))
        painter.setPen(color(int(across) if chosen else "text"))
        area = rect.adjusted(2, 0, -2 if across else -8, 0)
        name = shortened(str(self.model().headerData(section, self.orientation())), 80)
        name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, area.width() + 1)
        painter.drawText(
            area, _CENTRED if across else Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, name
        )

    def sectionSizeFromContents(self, section: int) -> QSize:
        return QSize(1, 1)  # the table sets every size, and asking each section is slow in a large one


class _Cells(QStyledItemDelegate):
    """Best replies are underlined and equilibria starred, so that neither depends on colour."""

    def __init__(self, view: "MatrixTable", model: MatrixModel) -> None:
        super().__init__(view)
        self._view, self._model = view, model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table, marks = self._model.table, self._model.marks
        if table is None:
            return
        profile, history = self._model.profile(index), self._model.history(index)
        area = QRectF(option.rect).adjusted(3, 3, -3, -3)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_card(painter, area, profile in table.equilibria, history in marks.highlighted)
        badge = marks.badge(history)
        self._paint_payoffs(painter, area, table, profile, italic=badge == "assumed")
        if badge:
            inset = 13 if area.height() >= _ROOMY else 6
            paint_badge(painter, area.topRight() + QPointF(-inset, inset), badge)
        if option.state & QStyle.StateFlag.State_Selected:
            paint_selection(painter, area.adjusted(-1, -1, 1, 1), _RADIUS + 1, focused=self._view.hasFocus())
        painter.restore()

    def _paint_card(self, painter: QPainter, area: QRectF, equilibrium: bool, highlighted: bool) -> None:
        pen = QPen(color("success"), 1.5) if equilibrium else QPen(color("border"), 1)
        if highlighted:
            pen = QPen(QColor(theme.colors().warning), 1.8, Qt.PenStyle.DashLine)
        painter.setPen(pen)
        painter.setBrush(
            color("highlight" if highlighted else "success_fill" if equilibrium else "alternate")
        )
        painter.drawRoundedRect(area, _RADIUS, _RADIUS)
        if equilibrium:
            roomy = area.height() >= _ROOMY and area.width() >= 1.3 * _ROOMY
            painter.setPen(color("success"))
            painter.setFont(sized(self._view.font(), 11 if roomy else 10, bold=True))
            corner = area.topLeft() + (QPointF(8, 17) if roomy else QPointF(3, 11))
            painter.drawText(corner, f"{STAR} Nash" if roomy else STAR)

    def _paint_payoffs(
        self, painter: QPainter, area: QRectF, table: PayoffTable, profile: Profile, *, italic: bool
    ) -> None:
        texts = [show(value) for value in table.matrix.payoffs[profile]]
        best = [profile in cells for cells in table.best]
        plain, bold = (sized(self._view.font(), self._view.number_size, bold=b) for b in (False, True))
        plain.setItalic(italic)
        bold.setItalic(italic)
        widths = [
            QFontMetricsF(bold if b else plain).horizontalAdvance(t) for t, b in zip(texts, best, strict=True)
        ]
        gap = QFontMetricsF(plain).horizontalAdvance(_SEPARATOR)
        total = sum(widths) + gap * (len(texts) - 1)
        painter.save()
        painter.translate(area.center())
        squeeze = min(1, (area.width() - 6) / total)  # shrink a long number rather than hide a digit
        painter.scale(squeeze, squeeze)
        x, y = -total / 2, QFontMetricsF(plain).capHeight() / 2
        for player, (text, width) in enumerate(zip(texts, widths, strict=True)):
            painter.setFont(bold if best[player] else plain)
            painter.setPen(color(player))
            painter.drawText(QPointF(x, y), text)
            if best[player]:
                painter.fillRect(QRectF(x, y + 3.5, width, 2), color(player))
            if player + 1 < len(texts):
                painter.setFont(plain)
                painter.setPen(color("muted"))
                painter.drawText(QPointF(x + width, y), _SEPARATOR)
            x += width + gap
        painter.restore()

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QLineEdit(parent, alignment=_CENTRED)
        editor.setFont(sized(self._view.font(), self._view.number_size))
        editor.setAccessibleName("Payoffs, one for each player")
        return editor

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        editor.setGeometry(option.rect.adjusted(2, 2, -2, -2))


class MatrixTable(QTableView):
    edit_wanted = Signal(QModelIndex)
    picked_again = Signal()
    """A click on the cell that was selected already."""

    def __init__(self, model: MatrixModel) -> None:
        super().__init__()
        self.number_size = _NUMBER_SIZES[0]
        self.setHorizontalHeader(_Header(Qt.Orientation.Horizontal, self))
        self.setVerticalHeader(_Header(Qt.Orientation.Vertical, self))
        self.setModel(model)
        self.setItemDelegate(_Cells(self, model))
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setHighlightSections(True)
        self.horizontalHeader().setFixedHeight(28)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setCornerButtonEnabled(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setEditTriggers(QAbstractItemView.EditTrigger.AnyKeyPressed)
        self.setStyleSheet(
            "QTableView, QHeaderView, QTableCornerButton::section"
            "{ background: transparent; selection-background-color: transparent; border: 0; }"
        )
        self.setAccessibleName("Payoff matrix")
        self.doubleClicked.connect(self.edit_wanted)

    def fit(self, table: PayoffTable, room: QSize) -> QSize:
        """Size the cells to suit `room`, and return the size that the whole table then wants."""
        header_font = sized(self.font(), FONT_SIZE, bold=True)
        left = min(_widest(header_font, table.rows) + 18, max(room.width() // 3, 60))
        cells = zip(range(_CELLS_MEASURED), table.matrix.payoffs.values(), strict=False)
        texts = [_SEPARATOR.join(map(show, payoffs)) for _, payoffs in cells]
        width = (room.width() - left) // len(table.columns)
        height = (room.height() - self.horizontalHeader().height()) // len(table.rows)
        width = min(width, max(_LARGEST_CELL.width(), _widest(header_font, table.columns) + 12))
        height = max(min(height, _LARGEST_CELL.height(), width * 3 // 4), _LOWEST_CELL)
        for size in _NUMBER_SIZES:
            needed = _widest(sized(self.font(), size, bold=True), texts) + size
            if needed <= width - size // 2 and size * 3 <= height:
                break
        self.number_size = size
        width = max(width, min(needed, 360), min(_widest(header_font, table.columns) - 8, 110), 50)
        self.verticalHeader().setFixedWidth(left)
        self.horizontalHeader().setDefaultSectionSize(width)
        self.verticalHeader().setDefaultSectionSize(height)
        return QSize(
            left + width * len(table.columns), self.horizontalHeader().height() + height * len(table.rows)
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        again = self.selectionModel().isSelected(self.indexAt(event.position().toPoint()))
        super().mousePressEvent(event)
        if again:
            self.picked_again.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        editing = self.state() == QAbstractItemView.State.EditingState
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2) and not editing:
            self.edit_wanted.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Typing on a cell that cannot be edited should say so, not jump to another."""
        self.edit_wanted.emit(self.currentIndex())


def _widest(font: QFont, texts: Sequence[str]) -> int:
    longest = sorted(set(texts), key=len)[-8:]
    return round(max(QFontMetricsF(font).horizontalAdvance(shortened(text, 80)) for text in longest))
