"""Completion, help, go to definition and rename, for the program's editor."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QLineEdit, QToolTip, QWidget

from ludolog.diagnostics import Span
from ludolog.game import Game, Outcome
from ludolog.gui.code_editor.completion import CompletionPopup, Suggestion
from ludolog.gui.documents.document import Document
from ludolog.gui.jobs import Job
from ludolog.gui.pages.edit.checker import Checker
from ludolog.gui.pages.edit.fixes import Mender
from ludolog.gui.state.actions import Actions
from ludolog.gui.state.context import AppContext
from ludolog.gui.widgets.basic import label, set_role
from ludolog.gui.widgets.controls import dialog_buttons
from ludolog.solver import edits, language

_NEARBY_CHARACTERS = 6_000
"""Help while typing reads only this far from the caret, so that it is instant in any program."""
_MAX_NAMES = 200


class Assistance(QObject):
    def __init__(
        self,
        page: QWidget,
        context: AppContext,
        actions: Actions,
        document: Document,
        checker: Checker,
        mender: Mender,
        rename_selected: Callable[[], bool],
    ) -> None:
        super().__init__(page)
        self._page, self._context, self._document = page, context, document
        self._checker, self._mender, self._editor = checker, mender, document.program
        self._job, self._rename_selected = Job(self), rename_selected
        self.completion = CompletionPopup(self._editor, self._suggest)
        self._editor.help_at = self._help_at
        self._editor.definition_requested.connect(self.go_to_definition)
        actions.bind(
            complete=self.complete, explain=self.explain, definition=self.go_to_definition, rename=self.rename
        )

    def complete(self) -> None:
        if self._editor.hasFocus():
            self.completion.open()

    def explain(self) -> None:
        """What hovering shows, for the keyboard."""
        editor = self._editor
        text = editor.tooltip_at(editor.caret()) or "Put the caret on a predicate to read about it."
        QToolTip.showText(editor.viewport().mapToGlobal(editor.cursorRect().bottomLeft()), text, editor)

    def go_to_definition(self) -> None:
        program, caret = self._editor.text(), self._editor.caret()

        def go(span: Span | None) -> None:
            if span is None:
                self._context.show_status("The program does not define that.")
            elif program == self._editor.text():
                self._editor.reveal(span)
                self._editor.setFocus()

        self._job.start(
            lambda *_: language.definition_at(program, caret),
            on_done=go,
            on_error=lambda error: self._context.show_status(str(error)),
        )

    def rename(self) -> None:
        if self._rename_selected():
            return
        symbol = language.symbol_at(*_nearby(self._editor.text(), self._editor.caret()))
        here = [symbol.name] if symbol and not symbol.arity and not symbol.is_variable else []
        names = list(dict.fromkeys([*here, *_names(self._checker.game)]))
        if not names:
            self._context.show_status("Put the caret on the name of a player or an action first.")
            return
        RenameDialog(self._page, names, self._rename_as).open()

    def shut_down(self) -> None:
        self._job.shut_down()

    def _rename_as(self, dialog: "RenameDialog") -> None:
        program, old, new = self._editor.text(), dialog.old.currentText(), dialog.new.text().strip()

        def apply(changes: tuple[edits.TextEdit, ...]) -> None:
            self._document.note_origin()
            self._mender.apply(program, changes)
            self._carry_sources_over(old, new)
            self._context.show_status(f"Renamed {old} to {new} in {len(changes)} places.")
            dialog.accept()

        dialog.finished.connect(self._job.abandon)
        self._job.start(
            lambda *_: edits.rename(program, old, new),
            on_done=apply,
            on_error=lambda error: dialog.refuse(str(error)),
        )

    def _carry_sources_over(self, old: str, new: str) -> None:
        def renamed(name: str) -> str:
            return new if name == old else name

        self._document.set_sources(
            tuple(
                replace(source, actions=tuple(map(renamed, source.actions)), player=renamed(source.player))
                for source in self._document.provenance.sources
            )
        )
        self._document.note_origin()

    def _suggest(self) -> list[Suggestion]:
        found = language.completions(*_nearby(self._editor.text(), self._editor.caret()))
        return [(completion.text, completion.label, completion.summary) for completion in found]

    def _help_at(self, offset: int) -> str:
        about = language.help_at(*_nearby(self._editor.text(), offset))
        return f"{about.signature}\n{about.summary}\n\n{about.example}".strip() if about else ""


class RenameDialog(QDialog):
    def __init__(self, parent: QWidget, names: list[str], rename: Callable[["RenameDialog"], None]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Rename")
        self.setMinimumWidth(400)
        self.old, self.new = QComboBox(), QLineEdit()
        self.old.addItems(names)
        self.remark = label("It is renamed all through the program, as one undo step.", "muted", wrap=True)
        self.buttons = dialog_buttons(self, "Rename", lambda: rename(self))
        self.finished.connect(self.deleteLater)
        form = QFormLayout(self)
        form.addRow("&Player or action", self.old)
        form.addRow("&New name", self.new)
        form.addRow(self.remark)
        form.addRow(self.buttons)
        self.new.setFocus()

    def refuse(self, reason: str) -> None:
        self.remark.setText(reason)
        set_role(self.remark, "error")


def _names(game: Game | None) -> list[str]:
    if game is None:
        return []
    actions = (
        action for node in reversed(game.nodes) if not isinstance(node, Outcome) for action in node.actions
    )
    return list(dict.fromkeys([*game.players, *actions]))[:_MAX_NAMES]


def _nearby(program: str, offset: int) -> tuple[str, int]:
    """The whole clauses around `offset`, on the lines where they stand, and `offset` within them."""
    start = program.rfind(".\n", 0, max(offset - _NEARBY_CHARACTERS, 0)) + 1
    end = program.find(".\n", offset + _NEARBY_CHARACTERS) + 1 or len(program)
    blank = "\n" * program.count("\n", 0, start)
    return blank + program[start:end], len(blank) + offset - start
