"""Shows a `Report`: its tables, charts and cases, with a button to export it."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtSvgWidgets import QSvgWidget
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFileDialog,
    QFrame,
    QHBoxLayout,
    QListWidget,
    QPlainTextEdit,
    QScrollArea,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from ludolog.gui import theme
from ludolog.gui.jobs import Job
from ludolog.gui.widgets.basic import button, label, show_error, tooltip
from ludolog.gui.widgets.pacing import Pacer
from ludolog.reports.charts import ChartColors, chart_svg
from ludolog.reports.exports import FORMATS, export_report
from ludolog.reports.report import Block, Cases, Chart, Listing, Report, Table, cell_text

_VISIBLE_ROWS = 14
_FILTERS = {
    "Web page (*.html)": ".html",
    "Markdown (*.md)": ".md",
    "CSV (*.csv)": ".csv",
    "JSON (*.json)": ".json",
}
_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class ReportView(QWidget):
    """With `open_caption`, each case has a button of that caption, which emits `case_opened` with its key."""

    case_opened = Signal(str)
    exported = Signal(str)

    def __init__(self, open_caption: str = "") -> None:
        super().__init__()
        self.report: Report | None = None
        self._open_caption = open_caption
        self._job = Job(self)
        self._pacer = Pacer(self)
        self._title = label(role="title", wrap=True)
        self.export_button = button("Export…", self._ask_where)
        self._scroll = QScrollArea()
        self._scroll.setAccessibleName("Report")
        self._scroll.setWidgetResizable(True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        heading = QHBoxLayout()
        heading.addWidget(self._title, 1)
        heading.addWidget(self.export_button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(heading)
        layout.addWidget(self._scroll)
        self.set_report(None)

    @property
    def building(self) -> bool:
        return self._pacer.busy

    def set_report(self, report: Report | None) -> None:
        self.report = report
        self._title.setText(report.title if report else "")
        self.export_button.setVisible(report is not None)
        content = QWidget()
        self._column = QVBoxLayout(content)
        self._column.setContentsMargins(0, 0, 8, 8)
        if report:
            self._column.addWidget(label("\n".join(report.summary), wrap=True))
        self._column.addStretch()
        self._scroll.setWidget(content)
        self._pacer.clear()
        for block in report.blocks if report else ():
            self._pacer.add(partial(self._add_block, block))

    def export(self, path: Path) -> None:
        if report := self.report:
            self._job.start(
                lambda cancel, listener: export_report(report, path),
                on_done=lambda _: self.exported.emit(str(path)),
                on_error=lambda error: show_error(self, "Export", error),
            )

    def shut_down(self) -> None:
        self._pacer.clear()
        self._job.shut_down()

    def _ask_where(self) -> None:
        name, chosen = QFileDialog.getSaveFileName(self, "Export the report", "report", ";;".join(_FILTERS))
        if name:
            known = Path(name).suffix.lower() in FORMATS
            self.export(Path(name if known else name + _FILTERS.get(chosen, ".html")))

    def _add_block(self, block: Block) -> None:
        if isinstance(block, Cases):
            body: QWidget = CaseList(block, self._open_caption, self)
        else:
            body = TableView(block) if isinstance(block, Table) else ChartView(block)
        self._column.insertWidget(self._column.count() - 1, _section(block, body))


def _section(block: Block | Listing, body: QWidget) -> QWidget:
    section = QWidget()
    layout = QVBoxLayout(section)
    layout.setContentsMargins(0, 10, 0, 0)
    layout.addWidget(label(block.title, "heading", wrap=True))
    layout.addWidget(body)
    body.setAccessibleName(block.title)
    if isinstance(block, Table | Cases) and block.note:
        layout.addWidget(label(block.note, "muted", wrap=True))
    return section


class _TableModel(QAbstractTableModel):
    def __init__(self, table: Table, parent: QWidget) -> None:
        super().__init__(parent)
        self._table = table

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._table.rows)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._table.header)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return cell_text(self._table.rows[index.row()][index.column()])
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(self.data(index))
        if role == Qt.ItemDataRole.BackgroundRole and (index.row(), index.column()) in self._table.marked:
            return QColor(theme.colors().highlight)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        wanted = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self._table.header[section] if wanted else None


class TableView(QTableView):
    """As tall as its rows, up to a point."""

    def __init__(self, table: Table) -> None:
        super().__init__()
        self.setModel(_TableModel(table, self))
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        metrics, header = self.fontMetrics(), self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        for column, name in enumerate(table.header):
            texts = [name, *(cell_text(row[column])[:80] for row in table.rows[: 3 * _VISIBLE_ROWS])]
            self.setColumnWidth(column, max(map(metrics.horizontalAdvance, texts)) + 20)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 8)
        self._rows_height = min(len(table.rows), _VISIBLE_ROWS) * self.verticalHeader().defaultSectionSize()
        self.horizontalScrollBar().rangeChanged.connect(self._fit)
        self._fit()

    def _fit(self) -> None:
        bar = self.horizontalScrollBar()
        extra = bar.sizeHint().height() if bar.maximum() else 0
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + self._rows_height + extra + 4)


class ChartView(QSvgWidget):
    def __init__(self, chart: Chart) -> None:
        super().__init__()
        self._chart = chart
        theme.signals().changed.connect(self._draw)
        self._draw()

    def _draw(self) -> None:
        colors = theme.colors()
        svg = chart_svg(self._chart, ChartColors(colors.text, colors.muted, colors.border, colors.players))
        self.load(svg.encode())
        self.setFixedSize(self.renderer().defaultSize())


class CaseList(QWidget):
    """The cases' summaries, and under them the parts of the current one."""

    def __init__(self, cases: Cases, open_caption: str, view: ReportView) -> None:
        super().__init__()
        self._cases = cases.cases
        self._view = view
        self._detail = QWidget()
        self.list = QListWidget()
        self.list.setAccessibleName(cases.title)
        self.list.setUniformItemSizes(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.addItems([" ".join(case.summary.split()) for case in cases.cases])
        self.list.setFixedHeight(
            min(len(cases.cases), 8) * (self.fontMetrics().height() + theme.ROW_PADDING) + 4
        )
        self.list.currentRowChanged.connect(self._show)
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.addWidget(self.list)
        if open_caption:
            self.list.itemActivated.connect(self.open_current)
            self._layout.addWidget(button(open_caption, self.open_current), 0, Qt.AlignmentFlag.AlignLeft)
        self._layout.addWidget(self._detail)
        self.list.setCurrentRow(0)

    def open_current(self) -> None:
        if self.list.currentRow() >= 0:
            self._view.case_opened.emit(self._cases[self.list.currentRow()].key)

    def _show(self, row: int) -> None:
        self._detail.hide()
        self._detail.deleteLater()
        self._detail = QWidget()
        parts = QVBoxLayout(self._detail)
        parts.setContentsMargins(0, 0, 0, 0)
        for part in self._cases[row].parts if row >= 0 else ():
            parts.addWidget(_section(part, TableView(part) if isinstance(part, Table) else _listing(part)))
        self._layout.addWidget(self._detail)


def _listing(listing: Listing) -> QWidget:
    text = QPlainTextEdit(listing.text)
    text.setReadOnly(True)
    text.setTabChangesFocus(True)
    text.setFont(theme.monospace())
    lines = sum(1 + len(line) // 90 for line in listing.text.splitlines())
    text.setFixedHeight(text.fontMetrics().lineSpacing() * min(max(lines, 1), 12) + 14)
    return text
