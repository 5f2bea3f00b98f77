"""Shows what a patch would change, in the game and in the text, for the user to accept or refuse."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QTextBlockFormat, QTextCursor
from PySide6.QtWidgets import QDialog, QHBoxLayout, QPlainTextEdit, QSplitter, QVBoxLayout, QWidget

from ludolog.game import Game
from ludolog.gui import theme
from ludolog.gui.pages.edit.panes import Card, Heading
from ludolog.gui.views import GameView
from ludolog.gui.widgets.basic import label
from ludolog.gui.widgets.controls import dialog_buttons
from ludolog.services.edits import cautions, changed_outcomes, text_difference
from ludolog.solver import ProgramCheck
from ludolog.solver.patching import Patch

_MOST_LINES = 2_000


class DifferenceDialog(QDialog):
    def __init__(self, parent: QWidget, summary: str, before: ProgramCheck, patch: Patch) -> None:
        super().__init__(parent)
        assert before.game and patch.check.game
        self.setWindowTitle("Make this change?")
        self.before, self.after = _view(before.game, patch.check.game), _view(patch.check.game, before.game)
        self.text = _text(text_difference(before.program, patch.program))
        self.summary, self.caution = (
            label(summary, "heading", wrap=True),
            label(" ".join(cautions(patch)), wrap=True),
        )
        games = QWidget()
        row = QHBoxLayout(games)
        row.setContentsMargins(0, 0, 0, 0)
        for title, view in (("Now", self.before), ("After the change", self.after)):
            card = Card(Heading(title))
            card.column.addWidget(view, 1)
            row.addWidget(card, 1)
        parts = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        parts.addWidget(games)
        parts.addWidget(Card(Heading("In the program"), self.text))
        parts.setSizes([340, 220])
        column = QVBoxLayout(self)
        for line in (self.summary, self.caution):
            column.addWidget(line)
            line.setVisible(bool(line.text()))
        column.addWidget(parts, 1)
        self.buttons = dialog_buttons(self, "Rewrite" if patch.dropped else "Apply")
        column.addWidget(self.buttons)
        self.resize(920, 660)
        self.buttons.buttons()[0].setFocus()
        self.finished.connect(self._shut_down)

    def _shut_down(self) -> None:
        self.before.shut_down()
        self.after.shut_down()
        self.deleteLater()


def _view(game: Game, other: Game) -> GameView:
    """The outcomes that differ are highlighted, unless all do."""
    view, changed = GameView(), changed_outcomes(other, game)
    view.set_game(game)
    view.set_highlighted(changed if len(changed) < game.outcome_count else ())
    return view


def _text(lines: list[str]) -> QPlainTextEdit:
    text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
    text.setAccessibleName("The difference in the program")
    text.setFont(theme.monospace())
    text.setFrameShape(QPlainTextEdit.Shape.NoFrame)
    shown = [
        *lines[:_MOST_LINES],
        *[f" … and {len(lines) - _MOST_LINES:,} more lines"] * (len(lines) > _MOST_LINES),
    ]
    text.setPlainText("\n".join(f"{line[0]} {line[1:]}" for line in shown))
    fills, cursor = (
        {"-": theme.colors().error_fill, "+": theme.colors().success_fill},
        QTextCursor(text.document()),
    )
    for line in shown:
        if line[0] in fills:
            style = QTextBlockFormat()
            style.setBackground(QColor(fills[line[0]]))
            cursor.setBlockFormat(style)
        cursor.movePosition(QTextCursor.MoveOperation.NextBlock)
    return text
