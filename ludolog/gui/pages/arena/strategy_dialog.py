"""Describe a strategy in English, see its Prolog and what that really does, and enter it."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from ludolog.agents.seats import AgentSpec
from ludolog.agents.tournament.strategies import two_player_matrix
from ludolog.errors import Cancelled, LudologError
from ludolog.evaluate.arena.strategy_check import StrategyCheck, check_strategy, write_strategy
from ludolog.game import Matrix
from ludolog.gui.code_editor import PrologEditor
from ludolog.gui.jobs import Job
from ludolog.gui.model_picker import BackendPicker, with_downloads_agreed
from ludolog.gui.pages.arena.fields import GameField
from ludolog.gui.state.context import AppContext
from ludolog.gui.widgets.basic import button, label, set_role
from ludolog.tasks import CancelToken, Event, Listener, Notice, Progress
from ludolog.textfiles import write_atomically

_Writer = Callable[[Matrix, CancelToken, Listener], str]


class StrategyDialog(QDialog):
    entered = Signal(object)
    """An `AgentSpec`, whose program has passed the check."""

    def __init__(self, context: AppContext, game: GameField, parent: QWidget) -> None:
        super().__init__(parent)
        self._context, self._game, self._job = context, game, Job(self)
        self._passed: str | None = None
        self.setWindowTitle("Describe a strategy")
        self.description = QPlainTextEdit()
        self.description.setAccessibleName("The strategy in English")
        self.description.setPlaceholderText("Cooperate, unless they defected in both of the last two rounds.")
        self.description.setTabChangesFocus(True)
        self.picker, self.editor, self.name = (
            BackendPicker(context.backends),
            PrologEditor(),
            QLineEdit("my strategy"),
        )
        self.editor.setAccessibleName("The strategy in Prolog")
        self.name.setAccessibleName("Name")
        self.verdict = label(
            "Formalize a description, or write select/4 yourself and check it.", "muted", wrap=True
        )
        self.write_button = button("Formalize", self.formalize, primary=True)
        self.check_button, self.stop_button = button("Check", self.check), button("Stop", self._job.cancel)
        self.enter_button = button("Enter it", self._enter)
        self._lay_out()
        self.editor.textChanged.connect(self._update)
        self._job.running_changed.connect(self._update)
        self._update()
        self.resize(680, 560)

    def formalize(self) -> None:
        text, model = self.description.toPlainText(), self.picker.model_name()
        pool, solver = self._context.backends, self._context.solver

        def write(matrix: Matrix, cancel: CancelToken, listener: Listener) -> str:
            backend = pool.open(model, cancel=cancel, on_event=listener)
            return write_strategy(text, matrix, backend, solver, cancel=cancel, on_event=listener).program

        with_downloads_agreed(self, pool, [model], lambda: self._start(write))

    def check(self) -> None:
        program = self.editor.text()
        self._start(lambda *_: program)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._job.cancel()
        super().hideEvent(event)

    def shut_down(self) -> None:
        self._job.shut_down()

    def _lay_out(self) -> None:
        layout = QVBoxLayout(self)
        asking, ending = QHBoxLayout(), QHBoxLayout()
        layout.addWidget(label("In English", "heading"))
        layout.addWidget(self.description, 1)
        layout.addLayout(asking)
        for widget in (self.picker, self.write_button, self.stop_button):
            asking.addWidget(widget)
        asking.addStretch()
        layout.addWidget(label("In Prolog: select(Round, Past, Luck, Action)", "heading"))
        layout.addWidget(self.editor, 3)
        layout.addWidget(self.verdict)
        layout.addLayout(ending)
        saving, closing = button("Save…", self._save), button("Close", self.reject)
        for part in (self.check_button, saving, label("Name"), self.name, self.enter_button, closing):
            ending.addWidget(part)

    def _start(self, write: _Writer) -> None:
        load, solver = self._game.games(), self._context.solver

        def work(cancel: CancelToken, listener: Listener) -> tuple[str, StrategyCheck]:
            (game,) = load(cancel).values()
            matrix = two_player_matrix(game)
            program = write(matrix, cancel, listener)
            return program, check_strategy(program, matrix, solver, cancel)

        self._say("Working…", "muted")
        self._job.start(work, on_done=self._checked, on_error=self._failed, on_event=self._hear)

    def _checked(self, result: tuple[str, StrategyCheck]) -> None:
        program, checked = result
        if program and program != self.editor.text():
            self.editor.replace_text(program)  # so that Undo brings back what was written by hand
        self._passed = None if checked.problems else program
        if checked.problems:
            self._say("\n".join(checked.problems), "error")
        else:
            self._say("\n".join(["It loads and plays. Is this what you meant?", *checked.sample_play]), "")
        self._update()

    def _failed(self, error: LudologError) -> None:
        self._say(str(error), "muted" if isinstance(error, Cancelled) else "error")

    def _hear(self, event: Event) -> None:
        if isinstance(event, Progress | Notice):
            self._say(event.message, "muted")

    def _say(self, text: str, role: str) -> None:
        self.verdict.setText(text)
        set_role(self.verdict, role)

    def _update(self) -> None:
        running = self._job.running
        self.editor.setReadOnly(running)
        self.write_button.setEnabled(not running)
        self.check_button.setEnabled(not running)
        self.stop_button.setEnabled(running)
        self.enter_button.setEnabled(not running and self.editor.text() == self._passed)

    def _enter(self) -> None:
        self.entered.emit(
            AgentSpec("strategy", self.name.text().strip() or "unnamed", program=self.editor.text())
        )
        self.accept()

    def _save(self) -> None:
        path, _ = QFileDialog.getSaveFileName(self, "Save the strategy", "strategy.pl", "Prolog (*.pl)")
        try:
            if path:
                write_atomically(path, self.editor.text())
        except LudologError as error:
            self._failed(error)
