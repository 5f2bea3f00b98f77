"""The Edit menu. A command goes to the editor that has the keyboard, and otherwise to the program."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from ludolog.gui.code_editor import FindBar, TextEditor
from ludolog.gui.documents.document import Document
from ludolog.gui.pages.edit.program_pane import ProgramPane
from ludolog.gui.state.actions import Actions
from ludolog.gui.state.preferences import Preferences

PROGRAM_COMMANDS = ("comment", "indent", "unindent", "complete", "explain", "definition", "rename", "fix")
_TEXT_COMMANDS = ("undo", "redo", "find", "find_next", "find_previous", "replace")
_FONT_POINTS = range(7, 33)


class Commands(QObject):
    text_wanted = Signal()
    """A command is about to work on an editor, which must be in sight."""

    def __init__(
        self,
        actions: Actions,
        document: Document,
        story_finder: FindBar,
        pane: ProgramPane,
        preferences: Preferences,
    ) -> None:
        super().__init__(pane)
        self._actions, self._document, self._pane = actions, document, pane
        self._story_finder, self._preferences = story_finder, preferences
        self._text_size = document.program.font().pointSize()
        actions.bind(
            undo=lambda: self._change(QPlainTextEdit.undo),
            redo=lambda: self._change(QPlainTextEdit.redo),
            cut=lambda: _to_focused("cut"),
            copy=lambda: _to_focused("copy"),
            paste=lambda: _to_focused("paste"),
            find=lambda: self._finder().open(),
            replace=lambda: self._finder().open(replace=True),
            find_next=lambda: self._finder().find_next(),
            find_previous=lambda: self._finder().find_previous(),
            comment=lambda: self._in_program(document.program.toggle_comment),
            indent=lambda: self._in_program(document.program.indent),
            unindent=lambda: self._in_program(document.program.unindent),
            larger=lambda: self._set_text_size(self._text_size + 1),
            smaller=lambda: self._set_text_size(self._text_size - 1),
        )

    def restore_text_size(self) -> None:
        size = self._preferences.text("text_size")
        if size in map(str, _FONT_POINTS) and int(size) != self._text_size:
            self._set_text_size(int(size))

    def enable(self, *, page_shown: bool) -> None:
        """No command may change a text that is out of sight."""
        for name in _TEXT_COMMANDS:
            self._actions[name].setEnabled(page_shown)
        for name in PROGRAM_COMMANDS:
            self._actions[name].setEnabled(page_shown and not self._pane.streaming)

    def _in_story(self) -> bool:
        focused = self._pane.window().focusWidget()
        return focused is self._document.story or self._story_finder.isAncestorOf(focused or self._pane)

    def _finder(self) -> FindBar:
        self.text_wanted.emit()
        return self._story_finder if self._in_story() or self._pane.streaming else self._pane.finder

    def _change(self, command: Callable[[TextEditor], None]) -> None:
        if self._in_story():
            command(self._document.story)
        elif not self._pane.streaming:
            command(self._document.program)

    def _in_program(self, command: Callable[[], None]) -> None:
        if not self._in_story():
            self.text_wanted.emit()
            command()

    def _set_text_size(self, size: int) -> None:
        if size in _FONT_POINTS:
            self._text_size = size
            self._preferences.remember("text_size", str(size))
            sizes = {self._document.story: size + 1, self._document.program: size, self._pane.stream: size}
            for editor, points in sizes.items():
                # Under a style sheet, a font given with setFont is lost when the theme changes.
                editor.setStyleSheet(f"QPlainTextEdit {{ font-size: {points}pt; }}")


def _to_focused(command: str) -> None:
    """Text fields have these commands, and so do the matrix and the tree."""
    if act := getattr(QApplication.focusWidget(), command, None):
        act()
