"""A query's answers as a table: in words, and as a term for each variable."""

from dataclasses import dataclass

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QApplication, QFrame, QTableView

from ludolog.analysis import outcome_sentence
from ludolog.game import History
from ludolog.gui import theme
from ludolog.gui.widgets.basic import tooltip, with_quotes
from ludolog.services.analysis_facts import fact_table
from ludolog.services.query import run_queries
from ludolog.solver import ProgramCheck, QueryResult, Solver, questions
from ludolog.solver.answers import supplied_calls
from ludolog.solver.predicates import ANALYSIS
from ludolog.tasks import CancelToken

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_MIN_COLUMN_WIDTH, _MAX_COLUMN_WIDTH = 70, 520


@dataclass(frozen=True)
class AnswerRows:
    goal: str
    result: QueryResult
    summary: str
    rows: tuple[tuple[str, ...], ...] = ()
    outcomes: tuple[History | None, ...] = ()


def answer_rows(
    check: ProgramCheck, goal: str, question: questions.Question | None, solver: Solver, cancel: CancelToken
) -> AnswerRows:
    (result,) = run_queries(check, [goal], solver, cancel=cancel)
    outcomes = tuple(questions.outcome_of(check, answer) for answer in result.answers)
    sentences = questions.sentences(check, result, question)
    if isinstance(question, questions.AnalysisQuestion):
        if supplied_calls(check.program, goal, ANALYSIS):  # so the answers are its facts, in their order
            facts = fact_table(check, question.predicate, cancel).facts
            who = None if question.player is None else check.player_terms[question.player]
            given = [fact for fact in facts if who in (None, fact.arguments[0])][: len(result.answers)]
            sentences, outcomes = [fact.sentence for fact in given], tuple(fact.outcome for fact in given)
    elif question and check.game:  # an outcome reads the same here as in every other view
        sentences = [
            sentence if history is None else outcome_sentence(check.game, history)
            for sentence, history in zip(sentences, outcomes, strict=True)
        ]
    rows = tuple(
        (with_quotes(sentence), *(answer.get(variable, "") for variable in result.variables))
        for sentence, answer in zip(sentences, result.answers, strict=True)
    )
    return AnswerRows(goal, result, questions.summary(check, result, question), rows, outcomes)


class _Model(QAbstractTableModel):
    headings: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.headings)

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role == Role.DisplayRole:
            return self.rows[index.row()][index.column()]
        if role == Role.ToolTipRole:
            return tooltip(self.rows[index.row()][index.column()])
        return theme.monospace() if role == Role.FontRole and index.column() else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        wanted = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.headings[section] if wanted else None


class AnswerTable(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self._model = _Model(self)
        self.setModel(self._model)
        self.setAccessibleName("Answers")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setWordWrap(False)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setResizeContentsPrecision(10)

    def show_answers(self, answers: AnswerRows | None) -> None:
        self._model.beginResetModel()
        self._model.rows = answers.rows if answers else ()
        self._model.headings = ("In words", *answers.result.variables) if answers and answers.rows else ()
        self._model.endResetModel()
        wanted = [self.sizeHintForColumn(column) + 24 for column in range(len(self._model.headings))]
        widths = [min(max(width, _MIN_COLUMN_WIDTH), _MAX_COLUMN_WIDTH) for width in wanted]
        if widths:  # the words may take whatever the terms leave
            widths[0] = max(widths[0], min(wanted[0], self.viewport().width() - sum(widths[1:])))
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            rows = sorted(index.row() for index in self.selectionModel().selectedRows())
            QApplication.clipboard().setText("\n".join("\t".join(self._model.rows[row]) for row in rows))
        else:
            super().keyPressEvent(event)
