"""Asks the user what a reading left open, one question at a time, above the game so far."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFrame, QHBoxLayout, QLineEdit

from ludolog.errors import InputError
from ludolog.gui.widgets.basic import button, label, set_role

if TYPE_CHECKING:
    from ludolog.formalize.draft import Draft
    from ludolog.formalize.interview import Interview

_HINTS = {"players": "Ann, Bo", "options": "wait, go", "payoff": "3, -0.5 or 2/3", "parameter": "3 or 0.5"}


class QuestionBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._interview: Interview | None = None
        self._show_draft: Callable[[Draft], None] = lambda _: None
        self.text, self.note, self.field = label(wrap=True), label("", "muted"), QLineEdit()
        self.field.setMaximumWidth(200)
        self.field.returnPressed.connect(self._submit)
        self.yes, self.no = (button(word, lambda word=word: self._answer(word)) for word in ("Yes", "No"))  # type: ignore[misc]
        self.ok, self.skip = button("OK", self._submit), button("Skip", self._skip)
        self.done = button("No more questions", self.end)
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 5, 6, 5)
        row.addWidget(self.text, 1)
        for widget in (self.note, self.field, self.ok, self.yes, self.no, self.skip, self.done):
            row.addWidget(widget)
        set_role(self, "note-banner")
        self.hide()

    def begin(self, interview: Interview, show_draft: Callable[[Draft], None]) -> None:
        self._interview, self._show_draft = interview, show_draft
        self._ask()

    def end(self) -> None:
        self._interview = None
        self.hide()

    def _ask(self) -> None:
        question = self._interview and self._interview.question
        if not self._interview or not question:
            self.end()
            return
        self.text.setText(question.text)
        self.setAccessibleName(question.text)
        self._tell(f"{self._interview.remaining - 1} more" if self._interview.remaining > 1 else "", "muted")
        self.field.setAccessibleName(question.text)
        self.field.setText(question.suggested)
        self.field.setPlaceholderText(_HINTS.get(question.kind, ""))
        for widget in (self.field, self.ok, self.yes, self.no):
            widget.setVisible((widget in (self.yes, self.no)) == question.is_yes_or_no)
        self.skip.setVisible(self._interview.draft is not None)
        self.show()
        if not question.is_yes_or_no:
            self.field.selectAll()
            self.field.setFocus()

    def _tell(self, text: str, role: str) -> None:
        self.note.setText(text)
        set_role(self.note, role)

    def _submit(self) -> None:
        self._answer(self.field.text())

    def _answer(self, text: str) -> None:
        if not (interview := self._interview):
            return
        try:
            interview.answer(text)
        except InputError as error:
            self._tell(str(error), "error")
            return
        if interview.draft:
            self._show_draft(interview.draft)
        self._ask()

    def _skip(self) -> None:
        if self._interview:
            self._interview.skip()
            self._ask()
