"""Find and replace, in a bar under an editor."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from ludolog.diagnostics import Span
from ludolog.gui.code_editor.text import TextEditor
from ludolog.gui.widgets.basic import button, label, set_role
from ludolog.gui.widgets.controls import text_field, tool_button
from ludolog.gui.widgets.sidebar import side_by_side


class FindBar(QWidget):
    def __init__(self, editor: TextEditor) -> None:
        super().__init__()
        self._editor = editor
        self.needle, self.replacement = (text_field(name, name) for name in ("Find", "Replace with"))
        self.count = label(role="muted")
        self.match_case, self.whole_words = tool_button("Match case", "Aa"), tool_button("Whole words", "W")
        for option in (self.match_case, self.whole_words):
            option.setCheckable(True)
            option.toggled.connect(self._search)
        steps = (
            tool_button("Previous", "↑", self.find_previous),
            tool_button("Next", "↓", self.find_next),
            tool_button("Close", "×", self.dismiss),
        )
        self.needle.textChanged.connect(self._search)
        editor.edited.connect(self._recount)

        finding = side_by_side(self.count, self.match_case, self.whole_words, *steps)
        self._replacing = side_by_side(button("Replace", self.replace), button("All", self.replace_all))
        # The fields share a column, so that Tab goes straight from one to the other.
        layout = QHBoxLayout(self)
        layout.setContentsMargins(6, 4, 6, 4)
        for stretch, rows in ((1, (self.needle, self.replacement)), (0, (finding, self._replacing))):
            column = QWidget()
            lines = QVBoxLayout(column)
            lines.setContentsMargins(0, 0, 0, 0)
            for row in rows:
                lines.addWidget(row, 1)
            layout.addWidget(column, stretch)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.hide()

    def open(self, *, replace: bool = False) -> None:
        selected = self._editor.selection().of(self._editor.text())
        self.replacement.setVisible(replace)
        self._replacing.setVisible(replace)
        self.show()
        if selected and "\n" not in selected:
            self.needle.setText(selected)
        self.needle.setFocus()
        self.needle.selectAll()
        self._recount()

    def dismiss(self) -> None:
        self.hide()
        self._editor.highlight("find", [])
        self._editor.setFocus()

    def matches(self) -> list[Span]:
        pattern = re.escape(self.needle.text())
        if not pattern:
            return []
        if self.whole_words.isChecked():
            pattern = rf"(?<!\w){pattern}(?!\w)"
        flags = re.NOFLAG if self.match_case.isChecked() else re.IGNORECASE
        return [Span(*match.span()) for match in re.finditer(pattern, self._editor.text(), flags)]

    def find_next(self) -> None:
        self._go_on_from(self._editor.selection().end)

    def find_previous(self) -> None:
        matches, start = self.matches(), self._editor.selection().start
        if matches:
            before = [match for match in matches if match.start < start]
            self._editor.reveal((before or matches)[-1], select=True)
        self._recount()

    def replace(self) -> None:
        selection = self._editor.selection()
        if selection in self.matches():
            self._editor.apply_edits([(selection, self.replacement.text())])
        self.find_next()

    def replace_all(self) -> None:
        matches = self.matches()
        self._editor.apply_edits((match, self.replacement.text()) for match in matches)
        self.count.setText(f"{len(matches)} replaced")
        set_role(self.count, "muted")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self.replacement.hasFocus():
            self.replace()
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.find_previous()
        else:
            self.find_next()

    def _search(self) -> None:
        self._go_on_from(self._editor.selection().start)

    def _go_on_from(self, offset: int) -> None:
        matches = self.matches()
        if matches:
            self._editor.reveal(next((m for m in matches if m.start >= offset), matches[0]), select=True)
        self._recount()

    def _recount(self) -> None:
        if self.isHidden():
            return
        matches, selection = self.matches(), self._editor.selection()
        self._editor.highlight("find", matches)
        place = f"{matches.index(selection) + 1} of " if selection in matches else ""
        self.count.setText(f"{place}{len(matches) or 'None'}" if self.needle.text() else "")
        set_role(self.count, "muted" if matches else "error")
