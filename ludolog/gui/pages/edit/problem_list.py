"""The Problems tab."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFrame,
    QHeaderView,
    QStackedWidget,
    QTableWidget,
    QTableWidgetItem,
)

from ludolog.diagnostics import Severity, Span
from ludolog.game import History
from ludolog.gui import theme
from ludolog.gui.widgets.basic import EmptyState, button, caption, tooltip, with_quotes
from ludolog.gui.widgets.icons import severity_icon
from ludolog.gui.widgets.sidebar import side_by_side

MAX_PROBLEMS_SHOWN = 50
_CELL_PADDING = QSize(12, 6)  # the theme takes this from a cell's widget


@dataclass(frozen=True)
class ProblemRow:
    """Anything to look at: from the solver, the story check, the model's doubts or a saved query."""

    severity: Severity
    code: str
    message: str
    place: str = ""
    program_span: Span | None = None
    story_span: Span | None = None
    outcomes: tuple[History, ...] = ()
    fix_name: str = ""
    fix: Callable[[], object] | None = field(default=None, compare=False)


class _Table(QTableWidget):
    entered_on = Signal(int)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentRow() >= 0:
            self.entered_on.emit(self.currentRow())
        else:
            super().keyPressEvent(event)


class ProblemList(QStackedWidget):
    chosen = Signal(object, bool)
    """The problem, and whether the keyboard should follow to its place."""

    def __init__(self) -> None:
        super().__init__()
        self.problems: list[ProblemRow] = []
        self.empty = EmptyState()
        self.table = table = _Table(0, 3)
        table.setAccessibleName("Problems")
        table.setFrameShape(QFrame.Shape.NoFrame)
        table.setShowGrid(False)
        table.setProperty("role", "lines")
        table.setTabKeyNavigation(False)
        table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        for header in (table.horizontalHeader(), table.verticalHeader()):
            header.hide()
            header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        table.verticalHeader().setMinimumSectionSize(self.fontMetrics().height() + 14)
        table.horizontalHeader().sectionResized.connect(table.resizeRowsToContents)
        table.cellClicked.connect(lambda row, _: self._choose(row, True))
        table.entered_on.connect(lambda row: self._choose(row, True))
        table.itemSelectionChanged.connect(lambda: self._choose(table.currentRow(), False))
        self.addWidget(self.empty)
        self.addWidget(table)
        theme.signals().changed.connect(self._fill)

    def set_problems(self, problems: Sequence[ProblemRow]) -> None:
        same = list(problems) == self.problems
        self.problems = list(problems)
        if not same:
            self._fill()

    def choose_next(self) -> None:
        if self.problems:
            row = (self.table.currentRow() + 1) % min(len(self.problems), MAX_PROBLEMS_SHOWN)
            self.table.setCurrentCell(row, 0)
            self._choose(row, True)

    def fix_selected(self) -> None:
        """With none selected, the first that has a fix."""
        fixable = [row for row, problem in enumerate(self.problems) if problem.fix]
        if self.table.currentRow() >= 0:
            self._fix(self.table.currentRow())
        elif fixable:
            self._fix(fixable[0])

    def _fix(self, row: int) -> None:
        if row < len(self.problems) and (fix := self.problems[row].fix):
            if self.table.isAncestorOf(self.window().focusWidget() or self):  # its row is about to go
                self._choose(row, True)
            fix()

    def _choose(self, row: int, focus: bool) -> None:
        if 0 <= row < len(self.problems):
            self.chosen.emit(self.problems[row], focus)

    def _fill(self) -> None:
        shown = self.problems[:MAX_PROBLEMS_SHOWN]
        hidden = len(self.problems) - len(shown)
        blocked = self.table.blockSignals(True)
        self.table.setRowCount(0)
        self.table.setRowCount(len(shown) + bool(hidden))
        for row, problem in enumerate(shown):
            self._fill_row(row, problem)
        if hidden:
            self.table.setItem(len(shown), 0, QTableWidgetItem(f"{hidden} more. Mend these first."))
        self.table.blockSignals(blocked)
        self.setCurrentWidget(self.table if shown else self.empty)

    def _fill_row(self, row: int, problem: ProblemRow) -> None:
        text = with_quotes(problem.message)
        message = QTableWidgetItem(severity_icon(problem.severity), text)
        message.setToolTip(tooltip(f"{problem.severity.capitalize()}: {problem.code}"))
        message.setData(Qt.ItemDataRole.AccessibleTextRole, f"{problem.severity}: {text}")
        place = QTableWidgetItem(f"{problem.place}  ")
        place.setForeground(QColor(theme.colors().muted))
        place.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.table.setItem(row, 0, message)
        self.table.setItem(row, 2, place)
        if problem.fix:
            mend, room = (
                button(caption(with_quotes(problem.fix_name)), lambda: self._fix(row)),
                QTableWidgetItem(),
            )
            holder = side_by_side(mend)
            self.table.setItem(row, 1, room)
            self.table.setCellWidget(row, 1, holder)
            room.setSizeHint(holder.sizeHint() + _CELL_PADDING)
