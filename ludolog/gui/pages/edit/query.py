"""The Query tab. The answers on show are always the present program's: an edit asks again."""

from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QListWidgetItem, QVBoxLayout, QWidget

from ludolog.errors import InputError, LudologError
from ludolog.gui import theme
from ludolog.gui.documents.document import Document
from ludolog.gui.jobs import Job
from ludolog.gui.pages.edit.answers import AnswerRows, AnswerTable, answer_rows
from ludolog.gui.pages.edit.checker import Checker
from ludolog.gui.pages.edit.panes import text_list
from ludolog.gui.pages.edit.query_form import QueryForm
from ludolog.gui.pages.edit.saved_queries import SavedQueries
from ludolog.gui.state.context import AppContext
from ludolog.gui.widgets.basic import ElidedLabel, button, label, set_role, tooltip
from ludolog.gui.widgets.controls import DropDown
from ludolog.gui.widgets.icons import severity_icon
from ludolog.solver import ProgramCheck
from ludolog.solver.questions import Question, goal_for

_MAX_HISTORY = 30
_SUMMARY_ROLES = {"answers": "heading", "none": "heading", "error": "error", "limit": "warning"}
_SAVED_STATES = {"passed": "success", "failed": "error", "unknown": "warning"}


@dataclass(frozen=True)
class _Asked:
    goal: str
    question: Question | None


class QueryPanel(QWidget):
    outcome_selected = Signal(object)

    def __init__(
        self, context: AppContext, document: Document, checker: Checker, saved: SavedQueries
    ) -> None:
        super().__init__()
        self.answers: AnswerRows | None = None
        self._context, self._document, self._checker, self._saved = context, document, checker, saved
        self._job = Job(self)
        self._asked: _Asked | None = None
        self._built: _Asked | None = None
        """What the form last put in the goal's field."""
        self.form, self.table = QueryForm(), AnswerTable()
        self.history, self.goal = DropDown("Prolog goal, with earlier goals"), QLineEdit()
        self.summary = ElidedLabel()
        self.run_button = button("Run", self._run_or_stop, primary=True)
        self.save_button = button("Save with these answers", self._save)
        self.saved_list = text_list("Saved queries")
        self.remove_button = button("Remove saved query", self._remove)
        self._lay_out()

        self.form.changed.connect(self._ask_form)
        self.goal.returnPressed.connect(self.run)
        self.history.activated.connect(self.run)
        self.table.selectionModel().currentRowChanged.connect(self._select_outcome)
        self.saved_list.itemClicked.connect(self._ask_saved)
        self.saved_list.itemActivated.connect(self._ask_saved)
        self._job.running_changed.connect(
            lambda running: self.run_button.setText("Stop" if running else "Run")
        )
        checker.checked.connect(self._follow_check)
        document.program.edited.connect(self._outdate)
        document.loaded.connect(self._start_afresh)
        saved.changed.connect(self._list_saved)
        theme.signals().changed.connect(self._list_saved)
        self._start_afresh()

    def run(self) -> None:
        goal = self.goal.text().strip()
        if not goal:
            self._say("Type a Prolog goal, or pick a question.", "muted")
            return
        self._remember(goal)
        self._ask(self._built if self._built and self._built.goal == goal else _Asked(goal, None))

    def shut_down(self) -> None:
        self._job.shut_down()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._checker.check and self.answers is None:
            self._follow_check(self._checker.check)

    def _lay_out(self) -> None:
        self.history.setEditable(True)
        self.history.setLineEdit(self.goal)
        self.history.setCompleter(None)  # type: ignore[arg-type]  # the stubs lack the documented None
        self.history.setInsertPolicy(DropDown.InsertPolicy.NoInsert)
        self.goal.setPlaceholderText("A Prolog goal, such as legal(Move, s0) or nash(E, Payoffs)")
        self.save_button.setToolTip("Keep this query in the project. It is rerun after each edit.")
        self.saved_list.setFixedWidth(260)
        self.saved_list.setWordWrap(False)
        self.saved_list.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.summary.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.summary.setContentsMargins(8, 0, 0, 0)
        top, middle, bottom = QHBoxLayout(), QHBoxLayout(), QHBoxLayout()
        top.addWidget(self.form)
        top.addWidget(self.summary, 1)
        for part in (
            label("?-", "muted"),
            self.history,
            self.run_button,
            self.save_button,
            self.remove_button,
        ):
            middle.addWidget(part, part is self.history)
        bottom.addWidget(self.table, 1)
        bottom.addWidget(self.saved_list)
        column = QVBoxLayout(self)
        column.setContentsMargins(8, 6, 8, 2)
        column.setSpacing(5)
        for row in (top, middle, bottom):
            column.addLayout(row)
        self.setFocusProxy(self.history)

    def _start_afresh(self) -> None:
        self._asked = self._built = None
        self.goal.clear()
        self._outdate()
        self._list_saved()

    def _outdate(self) -> None:
        self.answers = None
        self.table.setEnabled(False)
        self.save_button.setEnabled(False)

    def _follow_check(self, check: ProgramCheck) -> None:
        if not self.isVisible():
            return
        self.form.set_check(check)
        untouched = self.goal.text() == (self._built.goal if self._built else "")
        if check.game and untouched:
            self._ask_form()
        elif self._asked:
            self._ask(_Asked(self._asked.goal, None))
        else:
            self._say("The form needs a playable game. A typed goal only needs the program to load.", "muted")

    def _ask_form(self) -> None:
        check = self._checker.check
        try:
            question = self.form.question()
        except InputError as error:
            self._say(str(error), "error")
            return
        if check and question:
            self._built = _Asked(goal_for(check, question), question)
            self.goal.setText(self._built.goal)
            self.goal.setCursorPosition(0)
            self._ask(self._built)

    def _ask(self, asked: _Asked) -> None:
        self._asked = asked
        check, solver = self._checker.check, self._context.solver
        if check is None:
            self._say(self._checker.failure or "Waiting for the program to be checked…", "muted")
            return
        if not self.summary.text():
            self._say("Asking…", "muted")
        self._job.start(
            lambda cancel, _: answer_rows(check, asked.goal, asked.question, solver, cancel),
            on_done=lambda answers: self._show(check, answers),
            on_error=self._fail,
        )

    def _run_or_stop(self) -> None:
        if self._job.running:
            self._job.cancel()
        else:
            self.run()

    def _show(self, check: ProgramCheck, answers: AnswerRows) -> None:
        if check is self._checker.check:
            self._say(answers.summary, _SUMMARY_ROLES[answers.result.status], answers)

    def _fail(self, error: LudologError) -> None:
        self._say(str(error), "error")

    def _say(self, summary: str, role: str, answers: AnswerRows | None = None) -> None:
        self.answers = answers
        self.summary.setText(summary)
        set_role(self.summary, role)
        self.table.show_answers(answers)
        self.table.setEnabled(True)
        self.save_button.setEnabled(answers is not None and answers.result.complete)

    def _remember(self, goal: str) -> None:
        earlier = [self.history.itemText(row) for row in range(self.history.count())]
        self.history.clear()
        self.history.addItems(list(dict.fromkeys([goal, *earlier]))[:_MAX_HISTORY])

    def _select_outcome(self, index: QModelIndex) -> None:
        if self.answers and index.isValid() and (history := self.answers.outcomes[index.row()]) is not None:
            self.outcome_selected.emit(history)

    def _save(self) -> None:
        if self.answers:
            self._saved.save(self.answers.goal, self.answers.result)

    def _remove(self) -> None:
        self._saved.remove(self._document.queries[max(self.saved_list.currentRow(), 0)])

    def _ask_saved(self, item: QListWidgetItem) -> None:
        self.goal.setText(self._document.queries[self.saved_list.row(item)].goal)
        self.run()

    def _list_saved(self) -> None:
        queries, results = self._document.queries, [result for _, result in self._saved.results]
        row = self.saved_list.currentRow()
        self.saved_list.clear()
        for index, query in enumerate(queries):
            state = _SAVED_STATES[results[index].status] if results else "unknown"
            message = results[index].message if results else "Not run on this program yet."
            item = QListWidgetItem(severity_icon(state), query.name or query.goal, self.saved_list)
            item.setToolTip(tooltip(f"{query.goal}\n\n{message}"))
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, message)
        self.saved_list.setCurrentRow(max(min(row, len(queries) - 1), 0))
        self.saved_list.setVisible(bool(queries))
        self.remove_button.setVisible(bool(queries))
