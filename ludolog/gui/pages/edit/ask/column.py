"""One back end in the panel: its picker, its verdict and its reasoning."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QVBoxLayout

from ludolog.agents.reasoning import EXACT, Answer, TraceLine
from ludolog.analysis.phrases import action_name, player_name
from ludolog.errors import Cancelled, LudologError
from ludolog.gui.model_picker import BackendPicker, BackendPool
from ludolog.gui.pages.edit.ask.trace import TraceView
from ludolog.gui.widgets.basic import ElidedLabel, set_role
from ludolog.gui.widgets.controls import tool_button
from ludolog.tasks import Event, Notice, Progress, Text

_INVITATION = (
    "Press Ask. Each step is checked against the exact working, "
    "in which the other players reason one level below the player asked."
)


class AskColumn(QFrame):
    remove_requested = Signal(object)

    def __init__(self, pool: BackendPool) -> None:
        super().__init__()
        set_role(self, "card")
        self.picker = BackendPicker(pool, extras=[(EXACT, "Exact working")])
        self.verdict = ElidedLabel()
        self.verdict.setAccessibleName("Verdict")
        self.trace = TraceView()
        self.trace.setPlaceholderText(_INVITATION)
        self.to_fault = tool_button("Go to the first wrong step", "Show", self.trace.show_first_fault)
        self.remove = tool_button("Remove this model", "×", lambda: self.remove_requested.emit(self))
        self.is_blank = True
        self._shown = "", ""
        self._outdated = False
        self.to_fault.hide()
        self._heading = heading = QGridLayout()
        heading.setHorizontalSpacing(8)
        heading.setColumnStretch(1, 1)
        heading.addWidget(self.picker, 0, 0)
        heading.addWidget(self.to_fault, 0, 2)
        heading.addWidget(self.remove, 0, 3)
        self.set_narrow(False)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 4, 2)
        layout.setSpacing(2)
        layout.addLayout(heading)
        layout.addWidget(self.trace, 1)
        self.picker.picked.connect(self.clear)  # an answer must never stand beside another model's name

    def set_narrow(self, narrow: bool) -> None:
        """A narrow column gives its verdict a row of its own."""
        self._heading.removeWidget(self.verdict)
        self._heading.addWidget(self.verdict, *((1, 0, 1, 4) if narrow else (0, 1, 1, 1)))
        self.verdict.setIndent(4 if narrow else 0)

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
        best = " or ".join(map(action_name, answer.best))
        played = f"{player_name(player)} plays {action_name(answer.move or '')}"
        if answer.move is None:
            self.say(
                f"{'Cut off before an answer' if answer.cut_off else 'No answer'}. Best: {best}.", "error"
            )
        elif not answer.correct:
            self.say(f"Not a best response: {played}. Best: {best}.", "error")
        elif answer.first_fault:
            self.say(f"A best response, with a wrong step: {played}.", "warning")
        else:
            self.say(f"A best response: {played}.", "success")
        self.to_fault.setVisible(answer.first_fault is not None)

    def show_error(self, error: LudologError) -> None:
        if isinstance(error, Cancelled):
            self.say("Stopped.")
        else:
            self.say("Could not be asked.", "warning")
            self.trace.add_line(TraceLine(str(error)))
