"""A pop-up list of names while typing."""

import re
from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QModelIndex, QObject, Qt
from PySide6.QtGui import QKeyEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCompleter

from ludolog.diagnostics import Span
from ludolog.gui.code_editor.prolog import PrologEditor
from ludolog.gui.code_editor.syntax import in_comment_or_quotes
from ludolog.gui.widgets.basic import tooltip

Suggestion = tuple[str, str, str]
"""What to insert, what to show, and a line of help."""

_INSERT = Qt.ItemDataRole.UserRole
_ACCEPT = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab)
_OPENS_AFTER = 3
_MAX_SHOWN = 100


class CompletionPopup(QObject):
    def __init__(self, editor: PrologEditor, suggest: Callable[[], Sequence[Suggestion]]) -> None:
        super().__init__(editor)
        self._editor, self._suggest = editor, suggest
        self._model = QStandardItemModel(self)
        self._completer = QCompleter(self._model, self)
        self._completer.setWidget(editor)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        popup = self._completer.popup()
        assert popup is not None
        self.popup = popup
        popup.setAccessibleName("Completions")
        popup.installEventFilter(self)
        popup.clicked.connect(self._insert)
        editor.typed.connect(self._follow_typing)

    def open(self) -> None:
        prefix = self._word().of(self._editor.text())
        suggestions = self._suggest()[:_MAX_SHOWN]
        if not suggestions:
            self.popup.hide()
            return
        self._model.clear()
        for text, shown, help_text in suggestions:
            item = QStandardItem(shown)
            item.setData(text, _INSERT)
            item.setToolTip(tooltip(help_text))
            self._model.appendRow(item)
        self.popup.setFont(self._editor.font())
        area = self._editor.cursorRect().translated(self._editor.viewport().pos())
        area.translate(-self._editor.fontMetrics().horizontalAdvance(prefix), 0)
        area.setWidth(self.popup.sizeHintForColumn(0) + 24)
        self._completer.complete(area)
        self.popup.setCurrentIndex(self.popup.model().index(0, 0))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.key() in _ACCEPT:
            self._insert(self.popup.currentIndex())
            return True
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.popup.hide()
        return False

    def _word(self) -> Span:
        caret = self._editor.caret()
        before = re.match(r"\w*", self._editor.text()[max(caret - 100, 0) : caret][::-1])
        return Span(caret - (before.end() if before else 0), caret)

    def _follow_typing(self, typed: str) -> None:
        cursor, word = self._editor.textCursor(), self._word()
        length = word.end - word.start
        if not length or in_comment_or_quotes(cursor.block(), cursor.positionInBlock()):
            self.popup.hide()
        elif self.popup.isVisible() or (length >= _OPENS_AFTER and typed.isidentifier()):
            self.open()

    def _insert(self, index: QModelIndex) -> None:
        self.popup.hide()
        if index.isValid():
            self._editor.apply_edits([(self._word(), index.data(_INSERT))])
