"""The lines in which two columns' programs differ."""

import difflib
import re
from collections.abc import Sequence

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from ludolog.diagnostics import Span
from ludolog.gui import theme
from ludolog.gui.code_editor.text import TextEditor
from ludolog.gui.jobs import Job
from ludolog.gui.widgets.controls import DropDown
from ludolog.gui.widgets.sidebar import side_by_side

_MOST_LINES = 2000


def program_diff(first: str, second: str) -> str:
    lines = list(difflib.unified_diff(first.splitlines(), second.splitlines(), lineterm=""))[2:]
    more = [f"And {len(lines) - _MOST_LINES:,} more lines."] * (len(lines) > _MOST_LINES)
    return "\n".join([*lines[:_MOST_LINES], *more]) or "The two programs are the same, line for line."


class DiffView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._programs: Sequence[tuple[str, str]] = ()
        self._job = Job(self)
        self._picked = False
        self.first = DropDown("Program whose lines are marked -")
        self.second = DropDown("Program whose lines are marked +")
        for box in (self.first, self.second):
            box.currentIndexChanged.connect(self._pick)
        self.text = TextEditor("Differences between the programs")
        self.text.setReadOnly(True)
        self.text.setFont(theme.monospace())
        self.text.setPlaceholderText("The differences appear here once two answers have a program.")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 8, 0, 0)
        layout.addWidget(side_by_side(self.first, self.second))
        layout.addWidget(self.text, 1)

    def set_programs(self, programs: Sequence[tuple[str, str]]) -> None:
        """Each is a title and a program. Until the user picks two, the first two that differ are shown."""
        self._programs, self._picked = programs, self._picked and bool(programs)
        different = next((i for i, (_, program) in enumerate(programs) if program != programs[0][1]), 1)
        for box, sign, default in ((self.first, "−", 0), (self.second, "+", different)):
            chosen = box.currentText()
            box.blockSignals(True)
            box.clear()
            box.addItems([f"{sign} {title}" for title, _ in programs])
            box.setCurrentIndex(box.findText(chosen) if self._picked else default)
            box.blockSignals(False)
        self._update()

    def shut_down(self) -> None:
        self._job.shut_down()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._update()

    def _pick(self) -> None:
        self._picked = len(self._programs) > 1
        self._update()

    def _update(self) -> None:
        if len(self._programs) < 2:
            self._job.abandon()
            self._show("")
        elif self.isVisible():
            first, second = (self._programs[box.currentIndex()][1] for box in (self.first, self.second))
            self._job.start(
                lambda *_: program_diff(first, second),
                on_done=self._show,
                on_error=lambda error: self._show(str(error)),
            )

    def _show(self, diff: str) -> None:
        self.text.set_text(diff)
        for sign, color in ((r"-", "error_fill"), (r"\+", "success_fill")):
            runs = re.finditer(rf"^{sign}.*(?:\n{sign}.*)*", diff, re.MULTILINE)
            self.text.highlight(color, [Span(*run.span()) for run in runs], color)
