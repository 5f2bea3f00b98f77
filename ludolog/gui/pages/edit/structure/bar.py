"""The row below the matrix and the tree, and their menu and keys."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QVBoxLayout, QWidget

from ludolog.game import History
from ludolog.game.edits.nodes import MAX_EDITED_OUTCOMES
from ludolog.gui.documents.document import Document
from ludolog.gui.pages.edit.checker import Checker
from ludolog.gui.pages.edit.fixes import Mender
from ludolog.gui.pages.edit.game_pane import GamePane
from ludolog.gui.pages.edit.structure.in_words import WordsField
from ludolog.gui.pages.edit.structure.menus import GameCommand, Item, commands_in, fill
from ludolog.gui.state.actions import Actions
from ludolog.gui.state.context import AppContext

if TYPE_CHECKING:
    from ludolog.gui.pages.edit.structure.editor import GameEditor

_COMMAND_KEYS = frozenset(
    {"Ins", "Del", "Alt+Ins", "Alt+Del", "Alt+Up", "Alt+Down", "Alt+Left", "Alt+Right", "C", "P", "S"}
)


class ChangeBar(QWidget):
    def __init__(
        self,
        context: AppContext,
        actions: Actions,
        document: Document,
        checker: Checker,
        mender: Mender,
        pane: GamePane,
    ) -> None:
        super().__init__()
        self._context, self._checker, self._mender, self._pane = context, checker, mender, pane
        self.words, self.menu = WordsField(context, document, checker, mender), QMenu(self)
        self.button = QPushButton("Change")
        self.button.setMenu(self.menu)
        self.button.setToolTip("Change what is selected, or the whole game. A right click opens this too.")
        row = QHBoxLayout()
        row.addWidget(self.button)
        row.addWidget(self.words, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 3)
        column.addWidget(self.words.banner)
        column.addLayout(row)
        pane.add_to_footing(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        for view in (pane.matrix, pane.tree):
            view.menu_wanted.connect(self.menu.popup)
            view.key_wanted.connect(self._press)
            view.formulas_typed.connect(self._type_formulas)
        for keyboard in (pane.matrix.table, pane.tree.canvas):
            keyboard.installEventFilter(self)
        pane.matrix.rename_wanted.connect(self._rename_heading)
        actions.bind(change=self._open_menu, revise=self._focus_words)

    @cached_property
    def editor(self) -> GameEditor:
        from ludolog.gui.pages.edit.structure.editor import GameEditor

        return GameEditor(self._pane, self._checker, self._mender)

    def rename_selected(self) -> bool:
        """False unless the keyboard is in a view that has something to rename."""
        return self._pane.view_has_keyboard() and self._press("F2")

    def shut_down(self) -> None:
        self.words.shut_down()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress or self._pane.typing():
            return False
        modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        key = QKeySequence(modifiers.value | event.key()).toString()
        return key in _COMMAND_KEYS and (self._press(key) or len(key) > 1)

    def _items(self) -> list[Item]:
        from ludolog.gui.pages.edit.structure import game_commands, matrix_commands, tree_commands

        pane, game = self._pane, self._pane.game
        if game is None or (pane.veil and self._checker.settled):
            return [GameCommand("Only the game of a playable program can be changed.", str, enabled=False)]
        if game.outcome_count > MAX_EDITED_OUTCOMES:
            return [GameCommand("This game is too large to change here. Edit its rules.", str, enabled=False)]
        page, table = pane.tabs.currentWidget(), pane.matrix.model.table
        own: list[Item] = []
        if page is pane.tree:
            own = tree_commands.tree_commands(self.editor, game, pane.tree.selected or ())
        elif page is pane.matrix and table and table.of_plans:
            own = [GameCommand("Copy the matrix", lambda: matrix_commands.copy_matrix(self.editor), "Ctrl+C")]
        elif page is pane.matrix and table and pane.matrix.up_to_date:
            cell = pane.matrix.selected_cell()
            corner = table.profile(0, 0, pane.matrix.model.rest) if cell is None else cell
            own = matrix_commands.matrix_commands(self.editor, game, table.matrix, corner, cell is not None)
        return [*own, None, *game_commands.game_commands(self.editor, game)]

    def _fill_menu(self) -> None:
        for submenu in self.menu.findChildren(QMenu):
            submenu.deleteLater()
        self.menu.clear()
        fill(self.menu, self._items())

    def _press(self, key: str) -> bool:
        command = next((one for one in commands_in(self._items()) if one.key == key and one.enabled), None)
        if command:
            command.run()
        return command is not None

    def _type_formulas(self, history: History, text: str) -> None:
        self.editor.type_formulas(history, text)

    def _rename_heading(self, player: int, is_action: bool) -> None:
        from ludolog.gui.pages.edit.structure.matrix_commands import rename_at
        from ludolog.gui.pages.edit.structure.renaming import ask_for_names

        game, table, cell = self._pane.game, self._pane.matrix.model.table, self._pane.matrix.selected_cell()
        if game is None or table is None or game.outcome_count > MAX_EDITED_OUTCOMES:
            return
        if not is_action:
            ask_for_names(self.editor, game, [player])
        elif cell is not None and not table.of_plans and player < len(cell):
            rename_at(self.editor, game, cell, player)

    def _bring(self) -> bool:
        self._context.show_page("Edit")
        if self._pane.game is None:
            self._context.show_status(
                "There is no game to change yet. Formalize a story, or choose File ▸ New game."
            )
        elif not self.isVisible():
            self._pane.show_picture()
        return self._pane.game is not None

    def _open_menu(self) -> None:
        if self._bring():
            self.menu.popup(self.button.mapToGlobal(QPoint(0, self.button.height())))

    def _focus_words(self) -> None:
        if self._bring():
            self.words.field.setFocus()
            self.words.field.selectAll()
