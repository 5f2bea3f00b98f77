"""The Attempts tab: each prompt, its reply, and what the solver made of it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QListWidgetItem, QStackedWidget, QVBoxLayout, QWidget

from ludolog.analysis.phrases import counted
from ludolog.files.project import SavedAttempt, SavedMessage
from ludolog.gui import theme
from ludolog.gui.code_editor import TextEditor
from ludolog.gui.pages.edit.panes import text_list
from ludolog.gui.widgets.basic import EmptyState, button, label
from ludolog.gui.widgets.icons import severity_icon

if TYPE_CHECKING:
    from ludolog.backends import Message, Usage
    from ludolog.files import Provenance
    from ludolog.formalize import Attempt

MAX_KEPT = 100


def started(provenance: Provenance, prompt: Iterable[Message]) -> SavedAttempt:
    messages = tuple(SavedMessage(message.role, message.content) for message in prompt)
    return SavedAttempt(provenance, messages, result="running")


def answered(tried: SavedAttempt, reply: str) -> SavedAttempt:
    return replace(tried, messages=(*tried.messages, SavedMessage("assistant", reply)))


def prompt_and_reply(tried: SavedAttempt) -> tuple[tuple[SavedMessage, ...], str]:
    if tried.messages and tried.messages[-1].role == "assistant":
        return tried.messages[:-1], tried.messages[-1].content
    return tried.messages, ""


def usage_in_words(usage: Usage) -> str:
    if not (usage.prompt_tokens or usage.completion_tokens):
        return "No tokens were used."
    parts = [f"{usage.prompt_tokens:,} tokens in, {usage.completion_tokens:,} out", f"{usage.seconds:.1f} s"]
    return ", ".join(parts + ([f"${usage.cost:.4f}"] if usage.cost else []))


def finished(attempt: Attempt, provenance: Provenance) -> SavedAttempt:
    errors = [found for found in attempt.diagnostics if found.severity == "error"]
    if attempt.check is None:
        state, result = "error", "cut off" if attempt.reply.finish_reason == "length" else "no program"
    elif not attempt.check.playable:
        state, result = "error", counted(len(errors or attempt.check.errors), "error")
    else:
        state, result = "success" if attempt.accepted else "warning", "playable"
    lines = [found.describe(attempt.program) for found in attempt.diagnostics] or ["No diagnostics."]
    findings = "\n\n".join([*lines, usage_in_words(attempt.reply.usage)])
    tried = started(replace(provenance, attempts=attempt.number), attempt.messages)
    tried = replace(tried, state=state, result=result, findings=findings, program=attempt.program)
    return answered(tried, attempt.reply.text)


class AttemptsView(QStackedWidget):
    taken = Signal(object)
    """The `SavedAttempt` whose program the user wants in the editor."""

    def __init__(self) -> None:
        super().__init__()
        self.tried: list[SavedAttempt] = []
        self.list = text_list("Attempts")
        self.list.setMaximumWidth(230)
        self.prompt, self.reply, self.findings = map(TextEditor, ("Prompt", "Reply", "Diagnostics"))
        self.take = button("Use this program", lambda: self.taken.emit(self.tried[self.list.currentRow()]))
        self._details = QWidget()
        row, left = QHBoxLayout(self._details), QVBoxLayout()
        row.setContentsMargins(6, 6, 6, 6)
        left.addWidget(self.list)
        left.addWidget(self.take)
        row.addLayout(left, 2)
        for text in (self.prompt, self.reply, self.findings):
            text.setReadOnly(True)
            column, heading = QVBoxLayout(), label(text.accessibleName(), "muted")
            heading.setIndent(8)
            column.setSpacing(0)
            column.addWidget(heading)
            column.addWidget(text)
            row.addLayout(column, 3)
        self.prompt.setPlaceholderText("The model was not asked.")
        self.reply.setFont(theme.monospace())
        advice = (
            "Press Formalize. Each prompt, reply and diagnostic is kept here, and saved with the project."
        )
        self.addWidget(EmptyState("No attempts yet", advice))
        self.addWidget(self._details)
        self.list.currentRowChanged.connect(self._show)
        theme.signals().changed.connect(self._recolour)

    def set_attempts(self, tried: list[SavedAttempt]) -> None:
        self.tried = tried[-MAX_KEPT:]
        self.list.clear()
        for item in self.tried:
            text = f"Attempt {item.provenance.attempts}: {item.result}\n{item.provenance.model}"
            QListWidgetItem(severity_icon(item.state), text, self.list)
        self.list.setCurrentRow(len(self.tried) - 1)
        self.setCurrentIndex(1 if tried else 0)

    def _recolour(self) -> None:
        for row, item in enumerate(self.tried):
            self.list.item(row).setIcon(severity_icon(item.state))

    def _show(self, row: int) -> None:
        if 0 <= row < len(self.tried):
            item = self.tried[row]
            prompt, reply = prompt_and_reply(item)
            self.prompt.set_text("\n\n".join(f"[{m.role}]\n{m.content}" for m in prompt))
            self.reply.set_text(reply)
            self.findings.set_text(item.findings)
            self.take.setEnabled(bool(item.program))
