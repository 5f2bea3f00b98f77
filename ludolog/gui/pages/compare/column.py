"""One answer on the Compare page."""

from dataclasses import replace
from functools import cached_property

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QScrollArea, QSplitter, QVBoxLayout

from ludolog.analysis.compare.alignment import same_history
from ludolog.analysis.compare.games import GameComparison
from ludolog.analysis.phrases import counted
from ludolog.analysis.report import Section
from ludolog.evaluate.answers import Question
from ludolog.evaluate.side_by_side import Answered, Failed
from ludolog.evaluate.side_by_side_report import answer_title, verdict_of
from ludolog.formalize import AttemptStarted, FormalizeResult
from ludolog.game import Game, History
from ludolog.gui.code_editor import PrologEditor
from ludolog.gui.model_picker.pool import short_name
from ludolog.gui.views import GameView
from ludolog.gui.widgets.basic import ElidedLabel, button, label, set_role
from ludolog.gui.widgets.sidebar import side_by_side, stacked
from ludolog.tasks import Event, Progress, Text

_WIDTH = 300
_LINES_SHOWN = 3
_STREAM_MS = 60
_ROOM, _ROOM_WITH_A_TREE = (2100, 1600, 1300), (3000, 1100, 900)
"""Shares of the height, for the game, the remarks and the program."""


class CompareColumn(QFrame):
    open_requested = Signal()

    def __init__(self, question: Question) -> None:
        super().__init__()
        self.question = question
        self.name = label(role="heading", wrap=True)
        self.name.setMinimumWidth(1)  # a long name must not widen the column
        self._shown_game: Game | None = None
        self.answer: FormalizeResult | None = None
        self.finished = False
        self._unshown: list[str] = []
        self._stream = QTimer(self, singleShot=True, interval=_STREAM_MS)
        self._stream.timeout.connect(self._show_stream)
        self.group, self.verdict = label(role="heading"), ElidedLabel("Waiting for its turn", "muted")
        self.contrast, self.findings = label(role="warning", wrap=True), label(wrap=True)
        self.equilibria, self.effort = label(wrap=True), label(role="muted", wrap=True)
        self._parts = QSplitter(Qt.Orientation.Vertical)
        self.open_button = button("Open in editor", self.open_requested.emit)
        self.open_button.setEnabled(False)
        self._set_title()
        self._lay_out()

    @property
    def title(self) -> str:
        return self.name.text()

    def set_question(self, question: Question) -> None:
        """Once its method is known."""
        self.question = question
        self._set_title()

    def _set_title(self, result: Answered | None = None) -> None:
        who = self.question.contender
        short = replace(self.question, contender=replace(who, model=short_name(who.model)))
        self.name.setText(answer_title(short, result))
        self.setAccessibleName(self.title)
        self.open_button.setAccessibleName(f"Open the answer of {self.title} in the editor")

    # The two costly parts are built on first use, so that the page can give each a turn of its own.
    @cached_property
    def view(self) -> GameView:
        view = GameView()
        view.set_placeholder("No game yet")
        self._parts.insertWidget(0, view)
        return view

    @cached_property
    def program(self) -> PrologEditor:
        program = PrologEditor(read_only=True, name=f"Program from {self.title}")
        self._parts.addWidget(program)
        self._parts.setSizes(_ROOM)
        return program

    def _lay_out(self) -> None:
        self.setProperty("role", "card")
        self.setMinimumWidth(_WIDTH)
        remarks = QScrollArea()
        remarks.setAccessibleName(f"Remarks on {self.title}")
        remarks.setWidgetResizable(True)
        remarks.setFrameShape(QFrame.Shape.NoFrame)
        remarks.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        lines = stacked(self.contrast, self.findings, self.equilibria)
        remarks.setWidget(lines)
        lines.setAutoFillBackground(False)
        remarks.viewport().setAutoFillBackground(False)
        self.contrast.hide()
        self._parts.addWidget(remarks)
        layout = QVBoxLayout(self)
        layout.setSpacing(4)
        layout.addWidget(side_by_side(self.name, self.group, stretched=self.name))
        layout.addWidget(self.verdict)
        layout.addWidget(self._parts, 1)
        layout.addWidget(side_by_side(self.effort, self.open_button, stretched=self.effort))

    def handle(self, event: Event) -> None:
        if isinstance(event, Text):
            self._unshown.append(event.text)
            if not self._stream.isActive():
                self._stream.start()
        elif isinstance(event, AttemptStarted):
            self._unshown.clear()
            self.program.set_text("")
            self._say(f"Attempt {event.number} of at most {event.limit}", "muted")
        elif isinstance(event, Progress):
            self._say(event.message, "muted")
        elif isinstance(event, Answered):
            self._show_answer(event)
        elif isinstance(event, Failed):
            self.end("The call failed", event.message)

    def end(self, verdict: str, reason: str = "") -> None:
        """For a column that will get no answer. What has streamed in stays."""
        if not self.finished:
            self.finished = True
            self._say(verdict, "error" if reason else "muted")
            self.view.hide()
            self.program.setVisible(bool(self.program.text() or self._unshown))
            self.findings.setText(reason)

    def set_group(
        self, name: str, game: Game, contrast: GameComparison | None, disputed: frozenset[History]
    ) -> None:
        """`game` is the answer's own, in the order that all columns share."""
        self.group.setText(name)
        if game is not self._shown_game:
            self._shown_game = game
            self.view.set_game(game)
        self.view.set_highlighted(disputed)
        self.contrast.setVisible(contrast is not None)
        self.contrast.setText(_contrast(contrast) if contrast else "")

    def place_in_answer(self) -> History | None:
        """What is selected, or else the first cell in dispute, in the program's own order."""
        shown = self.view.selected or min(self.view.marks.highlighted, default=None)
        game = self.answer.game if self.answer else None
        return same_history(shown, self._shown_game, game) if shown and self._shown_game and game else None

    def shut_down(self) -> None:
        self._stream.stop()
        for view in self.findChildren(GameView):
            view.shut_down()

    def _show_stream(self) -> None:
        if self._unshown:
            self.program.append_text("".join(self._unshown))
            self._unshown.clear()

    def _say(self, verdict: str, role: str) -> None:
        self.verdict.setText(verdict)
        set_role(self.verdict, role)

    def _show_answer(self, event: Answered) -> None:
        answer = self.answer = event.answer
        self.finished = True
        self._unshown.clear()
        if answer.program:
            self.program.set_text(answer.program)
            self.program.set_diagnostics(answer.diagnostics)
        self.open_button.setEnabled(bool(answer.program))
        self.view.set_placeholder("No game")
        self._shown_game = answer.game
        self.view.set_game(answer.game)
        self._set_title(event)
        if self.view.current is self.view.tree:
            self._parts.setSizes(_ROOM_WITH_A_TREE)
        self._say(verdict_of(event), _role(event))
        remarks = [event.kept["refusal"] or event.kept["problem"], *event.kept["doubts"]]
        if event.story_check:
            remarks += [finding.message for finding in event.story_check.findings] or [
                event.story_check.summary
            ]
        self.findings.setText(_some([remark for remark in remarks if remark]))
        self.equilibria.setText(_equilibria(event.equilibria) if event.equilibria else "")
        self.effort.setText(_effort(event))


def _role(event: Answered) -> str:
    """Never green: a playable game may still be the wrong one."""
    if event.answer.game:
        return ""
    return "warning" if event.kept["refusal"] is not None or event.kept["cut_off"] else "error"


def _some(lines: list[str], total: int = 0) -> str:
    more = max(total, len(lines)) - _LINES_SHOWN
    return "\n".join([*lines[:_LINES_SHOWN], *[f"And {more:,} more."] * (more > 0)])


def _contrast(comparison: GameComparison) -> str:
    if comparison.relation == "same_order":
        return "The same ordering as game A, with other numbers."
    lines = [difference.sentence("this game", "game A") for difference in comparison.differences]
    doubt = "" if comparison.certain else "The games are too large to try every way of matching them.\n"
    return doubt + _some(lines)


def _equilibria(section: Section) -> str:
    return f"{section.heading}:\n" + _some([entry.text for entry in section.entries], section.total or 0)


def _effort(event: Answered) -> str:
    if event.kept["without_model"]:
        return "Made by code"
    usage = event.answer.usage
    cost = "" if usage.cost is None else f", ${usage.cost:.4f}"
    tokens = counted(usage.prompt_tokens + usage.completion_tokens, "token")
    return f"{counted(event.kept['attempts'], 'attempt')}, {usage.seconds:.1f} s\n{tokens}{cost}"
