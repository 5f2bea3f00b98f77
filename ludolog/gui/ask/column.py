"""One back end in the panel: its picker, its verdict and its reasoning."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QToolButton, QVBoxLayout

from ludolog.agents.reasoning import EXACT, Answer, TraceLine
from ludolog.errors import Cancelled, LudologError
from ludolog.gui.ask.trace import TraceView
from ludolog.gui.models import BackendPicker, BackendPool
from ludolog.gui.widgets import ElidedLabel, set_role
from ludolog.tasks import Event, Notice, Progress, Text

_INVITATION = "Press Ask. The reasoning appears here, checked step by step against the exact working."


class Column(QFrame):
    remove_requested = Signal(object)

    def __init__(self, pool: BackendPool) -> None:
        super().__init__()
        set_role(self, "card")
        self.picker = BackendPicker(pool, extras=[(EXACT, "Exact working")])
        self.verdict = ElidedLabel()
        self.verdict.setAccessibleName("Verdict")
        self.trace = TraceView()
        self.trace.setPlaceholderText(_INVITATION)
        self.to_fault = _tool("First wrong step", "Go to the first wrong step")
        self.remove = _tool("×", "Remove this model")
        self.is_blank = True
        self._shown = "", ""
        self._outdated = False
        heading = QHBoxLayout()
        heading.addWidget(self.picker)
        heading.addWidget(self.verdict, 1)
        heading.addWidget(self.to_fault)
        heading.addWidget(self.remove)
        self.to_fault.hide()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 4, 2)
        layout.setSpacing(2)
        layout.addLayout(heading)
        layout.addWidget(self.trace, 1)
        self.to_fault.clicked.connect(self.trace.show_first_fault)
        self.remove.clicked.connect(lambda: self.remove_requested.emit(self))
        self.picker.picked.connect(self.clear)  # an answer must never stand beside another model's name

    def clear(self) -> None:
        self.is_blank, self._outdated = True, False
        self.trace.reset()
        self.trace.setPlaceholderText(_INVITATION)
        self.to_fault.hide()
        self.say("")

    def wait(self) -> None:
        self.clear()
        self.is_blank = False
        self.trace.setPlaceholderText("")
        self.say("Waiting…")

    def say(self, text: str, role: str = "muted") -> None:
        self._shown = text, role
        outdated = self._outdated and not self.is_blank
        self.verdict.setText(f"For an earlier version of the game. {text}" if outdated else text)
        set_role(self.verdict, "muted" if outdated else role)

    def set_outdated(self, outdated: bool) -> None:
        self._outdated = outdated
        self.say(*self._shown)

    def show_event(self, event: Event) -> None:
        if isinstance(event, TraceLine):
            self.trace.add_line(event)
        elif isinstance(event, Text):
            self.trace.add_text(event.text)
            self.say("Reasoning…")
        elif isinstance(event, Notice):
            self.trace.add_line(TraceLine(event.message, is_question=True))
        elif isinstance(event, Progress):
            self.say(f"{event.message} ({event.done / event.total:.0%})" if event.total else event.message)

    def show_answer(self, answer: Answer, player: str) -> None:
        best = " or ".join(answer.best)
        if answer.move is None:
            self.say(
                f"{'Cut off before an answer' if answer.cut_off else 'No answer'}. Best: {best}.", "error"
            )
        elif not answer.correct:
            self.say(f"{player} plays {answer.move}: not a best reply. Best: {best}.", "error")
        elif answer.first_fault:
            self.say(f"{player} plays {answer.move}: a best reply, but a step is wrong.", "warning")
        else:
            self.say(f"{player} plays {answer.move}: a best reply.", "success")
        self.to_fault.setVisible(answer.first_fault is not None)

    def show_error(self, error: LudologError) -> None:
        if isinstance(error, Cancelled):
            self.say("Stopped.")
        else:
            self.say("Could not be asked.", "warning")
            self.trace.add_line(TraceLine(str(error)))


def _tool(text: str, meaning: str) -> QToolButton:
    tool = QToolButton(autoRaise=True)
    tool.setText(text)
    tool.setToolTip(meaning)
    tool.setAccessibleName(meaning)
    tool.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    return tool
