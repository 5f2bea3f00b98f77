"""The panel: a question above, and a column for each back end that answers it."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from ludolog.agents.reasoning import EXACT, Answer, Problem, ask
from ludolog.agents.reasoning.problem import check_size
from ludolog.errors import Cancelled, LudologError, TooLargeError
from ludolog.game import Decision, Game
from ludolog.gui.jobs import Job
from ludolog.gui.model_picker import with_downloads_agreed
from ludolog.gui.pages.edit.ask.column import AskColumn
from ludolog.gui.pages.edit.ask.question import QuestionBar
from ludolog.gui.state.context import AppContext
from ludolog.gui.widgets.basic import EmptyState, button
from ludolog.tasks import CancelToken, Listener

MAX_MODELS = 4


class AskPanel(QStackedWidget):
    """The back ends answer one after another, so that only one local model is loaded at a time."""

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.setAccessibleName("Ask a model")
        self._context = context
        self._job = Job(self)
        self._waiting: list[AskColumn] = []
        self._asked_program = ""
        self._askable = False
        self.columns: list[AskColumn] = []
        self.empty = EmptyState()
        self.question = QuestionBar()
        self.ask_button = button("Ask", self._ask_or_stop, primary=True)
        self.add_button = button("Add a model", self.add_column)
        self._row = QHBoxLayout()
        self._page = QWidget()
        self._lay_out()
        self.add_column()
        context.game_changed.connect(self._follow_game)
        self._follow_game()

    @property
    def running(self) -> bool:
        return self._job.running

    def add_column(self) -> AskColumn:
        column = AskColumn(self._context.backends)
        if self.columns and all(other.picker.model_name() != EXACT for other in self.columns):
            column.picker.set_model_name(EXACT)
        column.remove_requested.connect(self._remove_column)
        self.columns.append(column)
        self._row.addWidget(column, 1)
        self._update_controls()
        return column

    def shut_down(self) -> None:
        self._waiting.clear()
        self._job.shut_down()
        for column in self.columns:
            column.trace.shut_down()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow_game()

    def _lay_out(self) -> None:
        top = QHBoxLayout()
        top.addWidget(self.question)
        top.addWidget(self.ask_button)
        top.addStretch()
        top.addWidget(self.add_button)
        layout = QVBoxLayout(self._page)
        layout.setContentsMargins(8, 6, 8, 6)
        layout.addLayout(top)
        layout.addLayout(self._row, 1)
        self.addWidget(self.empty)
        self.addWidget(self._page)
        self.setFocusProxy(self.ask_button)

    def _remove_column(self, column: AskColumn) -> None:
        self.columns.remove(column)
        column.trace.shut_down()
        column.hide()
        column.deleteLater()
        self._update_controls()
        self.add_button.setFocus()

    def _follow_game(self) -> None:
        if not self.isVisible():
            return  # typing in the editor costs nothing here; the panel catches up when it is shown
        game = self._context.current_game()
        obstacle = _obstacle(game)
        self._askable = obstacle is None
        if obstacle:
            self.empty.set_text(*obstacle)
        elif game:
            self.question.set_game(game)
        self.ask_button.setToolTip(obstacle[0] if obstacle else "")
        has_answers = not all(column.is_blank for column in self.columns)
        self.setCurrentWidget(self._page if self._askable or has_answers else self.empty)
        for column in self.columns:
            column.set_outdated(self._context.current_program() != self._asked_program)
        self._update_controls()

    def _update_controls(self) -> None:
        running = self.running
        self.ask_button.setText("Stop" if running else "Ask")
        self.ask_button.setEnabled(running or self._askable)
        self.question.setEnabled(self._askable and not running)
        self.add_button.setEnabled(not running and len(self.columns) < MAX_MODELS)
        for column in self.columns:
            column.picker.setEnabled(not running)
            column.remove.setEnabled(not running)
            column.remove.setVisible(len(self.columns) > 1)
            column.set_narrow(len(self.columns) > 2)

    def _ask_or_stop(self) -> None:
        if self.running:
            for column in self._waiting:
                column.show_error(Cancelled())
            self._waiting.clear()
            self._job.cancel()
        else:
            models = {column.picker.model_name() for column in self.columns}
            with_downloads_agreed(self, self._context.backends, models, self._ask)

    def _ask(self) -> None:
        self._asked_program = self._context.current_program()
        self._waiting = list(self.columns)
        for column in self.columns:
            column.wait()
        self._ask_next(self.question.problem(), self.question.method.currentData())

    def _ask_next(self, problem: Problem, method: str) -> None:
        if self._waiting:
            self._start(self._waiting.pop(0), problem, method)
        self._update_controls()

    def _start(self, column: AskColumn, problem: Problem, method: str) -> None:
        name, pool = column.picker.model_name(), self._context.backends

        def work(cancel: CancelToken, listener: Listener) -> Answer:
            backend = None if name == EXACT else pool.open(name, cancel=cancel, on_event=listener)
            return ask(problem, backend, method, cancel=cancel, on_event=listener)

        def done(answer: Answer) -> None:
            column.show_answer(answer, problem.game.players[problem.player])
            self._ask_next(problem, method)

        def failed(error: LudologError) -> None:
            column.show_error(error)
            self._ask_next(problem, method)

        column.say("Reasoning…")
        self._job.start(work, on_done=done, on_error=failed, on_event=column.show_event)


def _obstacle(game: Game | None) -> tuple[str, str] | None:
    """Why no model can be asked, and what to do about it."""
    if game is None:
        return "No game to ask about", "Formalize a story, open an example, or mend the program's errors."
    try:
        check_size(game)
    except TooLargeError as error:
        return "This game is too large to ask about", str(error)
    if not any(isinstance(node, Decision) for node in game.nodes):
        return "No player has a move", "Give a player a legal move, and a model can be asked to choose it."
    return None
