"""The offers of one negotiation, and what each side believes of the other."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ludolog.agents.deal.belief import Belief, BeliefChanged
from ludolog.agents.deal.referee import SIDES
from ludolog.agents.deal.rules import ITEMS, TOTAL_VALUE, Items, Offer, Values
from ludolog.agents.transcript import Entry
from ludolog.analysis.phrases import counted
from ludolog.gui import theme
from ludolog.gui.widgets.basic import label

_CENTRE = Qt.AlignmentFlag.AlignCenter


class BeliefView(QWidget):
    """For each item, how likely each value is thought to be. The true value is ringed."""

    def __init__(self, side: int) -> None:
        super().__init__()
        self._side = side
        self.belief: Belief = {}
        self._truth: Values | None = None
        self.setAccessibleName(f"What {SIDES[side]} believes of {SIDES[1 - side]}'s values")

    def set_belief(self, belief: Belief, truth: Values | None) -> None:
        self.belief, self._truth = belief, truth
        means = (sum(p * values[i] for values, p in belief.items()) for i in range(len(ITEMS)))
        described = ", ".join(f"a {item} {mean:.1f}" for item, mean in zip(ITEMS, means, strict=True))
        self.setAccessibleDescription(f"Expected values: {described}" if belief else "No belief")
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(260, (len(ITEMS) + 1) * (self.fontMetrics().height() + 5))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        colors = theme.colors()
        left = max(self.fontMetrics().horizontalAdvance(item) for item in ITEMS) + 10
        width, height = (self.width() - left) / (TOTAL_VALUE + 1), self.height() / (len(ITEMS) + 1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colors.muted))
            for row, item in enumerate(ITEMS):
                painter.drawText(QRectF(0, row * height, left, height), Qt.AlignmentFlag.AlignVCenter, item)
            for value in range(TOTAL_VALUE + 1):
                painter.drawText(
                    QRectF(left + value * width, len(ITEMS) * height, width, height), _CENTRE, str(value)
                )
            for row in range(len(ITEMS)):
                for value in range(TOTAL_VALUE + 1):
                    cell = QRectF(left + value * width, row * height, width, height)
                    self._paint_cell(painter, cell.adjusted(1, 1, -1, -1), row, value)

    def _paint_cell(self, painter: QPainter, cell: QRectF, item: int, value: int) -> None:
        colors = theme.colors()
        chance = sum(p for values, p in self.belief.items() if values[item] == value)
        fill = QColor(colors.player(self._side) if chance else colors.base)
        if chance:
            fill.setAlphaF(min(1.0, 0.12 + 0.88 * chance))
        is_true = self._truth is not None and self._truth[item] == value
        painter.setPen(QPen(QColor(colors.text), 1.5) if is_true else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(fill)
        painter.drawRoundedRect(cell, 3, 3)


class DealBoard(QWidget):
    """It is told only what the viewer may know, so it cannot show more."""

    def __init__(self) -> None:
        super().__init__()
        self._counts: Items = ()
        self._values: dict[int, Values] = {}
        self.offers = QTableWidget(0, 3)
        self.offers.setAccessibleName("Offers")
        self.offers.setHorizontalHeaderLabels(["By", *(f"{side} gets" for side in SIDES)])
        self.offers.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.offers.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.offers.setTabKeyNavigation(False)
        self.offers.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.offers.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.offers.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.beliefs = [BeliefView(side) for side in range(len(SIDES))]
        self._captions = [label(role="muted", wrap=True) for _ in SIDES]
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(label("Offers: books / hats / balls", "heading"))
        layout.addWidget(self.offers, 1)
        layout.addWidget(
            label("Beliefs: the stronger the colour, the likelier the value", "heading", wrap=True)
        )
        for caption, view in zip(self._captions, self.beliefs, strict=True):
            layout.addWidget(caption)
            layout.addWidget(view)
        self.reset()

    def reset(self, counts: Items = ()) -> None:
        self._counts, self._values = counts, {}
        self.offers.setRowCount(0)
        for side in range(len(SIDES)):
            self.believe(BeliefChanged(side, {}))

    def hear(self, entry: Entry) -> None:
        if entry.kind == "start" and entry.seat is None:
            self.reset(entry.data)
        elif entry.kind == "start" and entry.seat is not None:
            self._values[entry.seat] = entry.data
        elif entry.kind == "offer" and entry.seat is not None and self._counts:
            self._add_offer(entry.speaker, Offer.giving(entry.seat, entry.data, self._counts))
        elif entry.kind == "accept":
            self.offers.selectRow(self.offers.rowCount() - 1)
        elif entry.kind == "result":
            self._counts = ()  # whatever comes next belongs to another scenario

    def believe(self, change: BeliefChanged) -> None:
        side, truth = change.seat, self._values.get(1 - change.seat)
        self.beliefs[side].set_belief(change.belief, truth if change.belief else None)
        state = f"{len(change.belief)} possible; the truth is ringed" if change.belief else "none to show"
        self._captions[side].setText(f"{SIDES[side]} on {SIDES[1 - side]}'s values: {state}")

    def _add_offer(self, maker: str, offer: Offer) -> None:
        row = self.offers.rowCount()
        self.offers.insertRow(row)
        self.offers.setItem(row, 0, QTableWidgetItem(maker))
        for side, share in enumerate(offer.shares):
            worth = (
                f"  ({counted(offer.score(side, self._values[side]), 'point')})"
                if side in self._values
                else ""
            )
            self.offers.setItem(row, side + 1, QTableWidgetItem(" / ".join(map(str, share)) + worth))
        self.offers.scrollToBottom()
