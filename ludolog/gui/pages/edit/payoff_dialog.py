"""Asks for payoffs that neither the story nor the program gives."""

from collections.abc import Sequence

from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QLineEdit,
    QVBoxLayout,
    QWidget,
)

from ludolog.errors import InputError
from ludolog.game import Payoffs, exact
from ludolog.gui.widgets.basic import label, set_role
from ludolog.gui.widgets.controls import dialog_buttons
from ludolog.gui.widgets.sidebar import scrolling

Gap = tuple[str, Sequence[str]]
"""An outcome in words, and what each player's field starts with."""


class PayoffDialog(QDialog):
    def __init__(self, parent: QWidget, why: str, players: Sequence[str], gaps: Sequence[Gap], verb: str):
        super().__init__(parent)
        self.setWindowTitle("Missing payoffs")
        self.fields = [[QLineEdit(text) for text in known] for _, known in gaps]
        self.problem = label(
            "More is better, so a cost is negative. Write 3, -0.5 or 2/3.", "muted", wrap=True
        )
        form = QWidget()
        grid = QGridLayout(form)
        grid.setContentsMargins(0, 4, 0, 4)
        grid.setColumnStretch(0, 1)
        grid.setRowStretch(len(gaps) + 1, 1)
        for column, player in enumerate(players, 1):
            grid.addWidget(label(player, "heading"), 0, column)
        for row, ((outcome, _), fields) in enumerate(zip(gaps, self.fields, strict=True), 1):
            grid.addWidget(label(f"If {outcome}", wrap=True), row, 0)
            for column, (player, field) in enumerate(zip(players, fields, strict=True), 1):
                field.setAccessibleName(f"Payoff of {player} if {outcome}")
                field.setMaximumWidth(90)
                grid.addWidget(field, row, column)
        buttons = dialog_buttons(self, verb)
        self.finished.connect(self.deleteLater)
        layout = QVBoxLayout(self)
        for part in (label(why, wrap=True), scrolling(form), self.problem, buttons):
            layout.addWidget(part)
        self.resize(560, min(140 + 36 * len(gaps), 520))
        empty = [field for fields in self.fields for field in fields if not field.text()]
        (empty or self.fields[0])[0].setFocus()

    def payoffs(self) -> list[Payoffs]:
        return [tuple(exact(field.text()) for field in fields) for fields in self.fields]

    def accept(self) -> None:
        for field in (field for fields in self.fields for field in fields):
            try:
                exact(field.text())
            except InputError as error:
                self.problem.setText(str(error) if field.text() else f"{field.accessibleName()} is empty.")
                set_role(self.problem, "error")
                field.setFocus()
                field.selectAll()
                return
        super().accept()
