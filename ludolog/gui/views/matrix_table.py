"""How the matrix looks: its cells, its headers and the players' names beside them."""

from itertools import islice

from PySide6.QtCore import QModelIndex, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFrame,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from ludolog.analysis.phrases import action_name
from ludolog.files.table import PayoffTable
from ludolog.game import Profile, show
from ludolog.game.layout import FONT_SIZE
from ludolog.gui import theme
from ludolog.gui.views.matrix_headers import ActionHeader, widest
from ludolog.gui.views.matrix_model import Index, MatrixModel
from ludolog.gui.views.painting import color, paint_badge, paint_selection, sized

STAR = "★"
_SEPARATOR = ", "
_RADIUS = 7
_LARGEST_CELL = QSize(156, 100)
_LOWEST_CELL = 40
_NUMBER_SIZES = (21, 18, 16, 14, 13)
_WIDEST_CELL = 360
_ROOMY_COLUMN = 84
_ROOMY = 62
_CELLS_MEASURED = 400
_CENTRED = Qt.AlignmentFlag.AlignCenter


class _Cells(QStyledItemDelegate):
    """Best responses are underlined and equilibria starred, so that neither depends on colour."""

    def __init__(self, view: "MatrixTable", model: MatrixModel) -> None:
        super().__init__(view)
        self._view, self._model = view, model
        self._styles: dict[tuple[int, bool, bool], tuple[QFont, QFontMetricsF]] = {}

    def _style(self, bold: bool, italic: bool) -> tuple[QFont, QFontMetricsF]:
        """Made once, since a large table paints a hundred cells at a time."""
        key = (self._view.number_size, bold, italic)
        if key not in self._styles:
            font = sized(self._view.font(), self._view.number_size, bold=bold)
            font.setItalic(italic)
            self._styles[key] = font, QFontMetricsF(font)
        return self._styles[key]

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
            inset = 13 if area.height() >= _ROOMY else 5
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
        (plain, metrics), (bold, bold_metrics) = self._style(False, italic), self._style(True, italic)
        widths = [
            (bold_metrics if is_best else metrics).horizontalAdvance(text)
            for text, is_best in zip(texts, best, strict=True)
        ]
        gap = metrics.horizontalAdvance(_SEPARATOR)
        total = sum(widths) + gap * (len(texts) - 1)
        painter.save()
        painter.translate(area.center())
        squeeze = min(1, (area.width() - 6) / total)  # shrink a long number rather than hide a digit
        painter.scale(squeeze, squeeze)
        x, y = -total / 2, metrics.capHeight() / 2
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
    key_wanted = Signal(str)

    def __init__(self, model: MatrixModel) -> None:
        super().__init__()
        self.number_size = _NUMBER_SIZES[0]
        self._top = ActionHeader(Qt.Orientation.Horizontal, self)
        self._left = ActionHeader(Qt.Orientation.Vertical, self)
        self.setHorizontalHeader(self._top)
        self.setVerticalHeader(self._left)
        self.setModel(model)
        self.setItemDelegate(_Cells(self, model))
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

    def copy(self) -> None:
        self.key_wanted.emit("Ctrl+C")

    def paste(self) -> None:
        self.key_wanted.emit("Ctrl+V")

    def fit(self, table: PayoffTable, room: QSize) -> QSize:
        """Size the cells to suit `room`, and return the size that the whole table then wants."""
        rows, columns = [*map(action_name, table.rows)], [*map(action_name, table.columns)]
        crowded = room.width() < _ROOMY_COLUMN * (len(columns) + 1)
        self._left.text_size = self._top.text_size = FONT_SIZE - 1 if crowded else FONT_SIZE
        least = min(self._left.widest_word(rows) + 16, room.width() // 3)
        spare = min(room.width() - _ROOMY_COLUMN * len(columns), room.width() // 3)
        left = min(self._left.widest(rows) + 16, max(spare, least, self._left.widest(rows) // 3 + 24))
        width = min((room.width() - left) // len(columns), _LARGEST_CELL.width())
        row_room = (room.height() - self._top.height_for(columns, width)) // len(rows)
        needed = self._choose_number_size(table, width, row_room)
        width = max(width, min(needed, _WIDEST_CELL), min(self._top.widest_word(columns) + 4, 130), 48)
        top = self._top.height_for(columns, width)
        height = min((room.height() - top) // len(rows), _LARGEST_CELL.height(), width * 9 // 10)
        height = max(height, _LOWEST_CELL, self._left.height_for(rows, left - 8))
        self._left.setFixedWidth(left)
        self._left.setDefaultSectionSize(height)
        self._top.setFixedHeight(top)
        self._top.setDefaultSectionSize(width)
        return QSize(left + width * len(columns), top + height * len(rows))

    def _choose_number_size(self, table: PayoffTable, width: int, height: int) -> int:
        """Take the largest that suits a cell of this size, and return the width that it needs."""
        cells = islice(table.matrix.payoffs.values(), _CELLS_MEASURED)
        texts = [_SEPARATOR.join(map(show, payoffs)) for payoffs in cells]
        for size in _NUMBER_SIZES:
            needed = widest(sized(self.font(), size, bold=True), texts) + size
            if needed <= width - size // 2 and size * 3 <= height:
                break
        self.number_size = size
        return needed

    def mousePressEvent(self, event: QMouseEvent) -> None:
        again = self.selectionModel().isSelected(self.indexAt(event.position().toPoint()))
        super().mousePressEvent(event)
        if again:
            self.picked_again.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        editing = self.state() == QAbstractItemView.State.EditingState
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not editing:
            self.edit_wanted.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Typing on a cell that cannot be edited should say so, not jump to another."""
        self.edit_wanted.emit(self.currentIndex())
