"""Starts a game from a blank matrix or tree, with no model."""

from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QSpinBox, QWidget

from ludolog.errors import LudologError
from ludolog.files import ProjectFile, blank_matrix, blank_tree
from ludolog.gui.widgets.basic import label
from ludolog.gui.widgets.controls import dialog_buttons

_MAX_PLAYERS = 6


class NewGameDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("New game")
        self.project = ProjectFile()
        self.kind = QComboBox()
        self.kind.addItems(["Matrix: all choose at once", "Tree: the players take turns"])
        self.players, self.moves, self.branches = _count(1, _MAX_PLAYERS), _count(1, 9), _count(1, 30)
        self.action_counts = [_count(1, 30) for _ in range(_MAX_PLAYERS)]
        self.problem = label(role="error", wrap=True)
        buttons = dialog_buttons(self, "Create")

        self._form = QFormLayout(self)
        self._form.setSizeConstraint(QFormLayout.SizeConstraint.SetFixedSize)
        self._form.addRow("&Kind", self.kind)
        self._form.addRow("&Players", self.players)
        for number, count in enumerate(self.action_counts, 1):
            self._form.addRow(f"Actions of player &{number}", count)
        self._form.addRow("&Moves in a row", self.moves)
        self._form.addRow("&Actions at each move", self.branches)
        advice = (
            "Every payoff starts at 0. Type over an outcome, press F2 to rename, and right-click for more."
        )
        for row in (label(advice, "muted", wrap=True), self.problem, buttons):
            self._form.addRow(row)

        self.kind.currentIndexChanged.connect(self._show_rows)
        self.players.valueChanged.connect(self._show_rows)
        self._show_rows()

    def accept(self) -> None:
        players = self.players.value()
        try:
            if self.kind.currentIndex():
                self.project = blank_tree(players, self.moves.value(), self.branches.value())
            else:
                self.project = blank_matrix([count.value() for count in self.action_counts[:players]])
        except LudologError as error:
            self.problem.setText(str(error))
            self.problem.show()
        else:
            super().accept()

    def _show_rows(self) -> None:
        tree = self.kind.currentIndex() == 1
        for player, count in enumerate(self.action_counts):
            self._form.setRowVisible(count, not tree and player < self.players.value())
        self._form.setRowVisible(self.moves, tree)
        self._form.setRowVisible(self.branches, tree)
        self.moves.setMinimum(self.players.value())
        self.problem.hide()


def _count(least: int, most: int) -> QSpinBox:
    box = QSpinBox()
    box.setRange(least, most)
    box.setValue(2)
    return box
