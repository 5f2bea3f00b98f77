"""Builds a question from drop-downs of this game's players and actions."""

from typing import cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from ludolog.analysis.phrases import player_name
from ludolog.errors import InputError
from ludolog.game import History, exact
from ludolog.game.layout import shortened
from ludolog.gui.widgets.basic import label
from ludolog.gui.widgets.controls import DropDown
from ludolog.solver import ProgramCheck
from ludolog.solver.questions import (
    ANALYSIS_QUESTIONS,
    COMPARISONS,
    QUESTION_TITLES,
    AnalysisQuestion,
    Comparison,
    FactsQuestion,
    LegalMovesQuestion,
    OutcomeQuestion,
    PayoffQuestion,
    Question,
    options,
)

_KINDS: list[type[Question] | str] = [*QUESTION_TITLES, *ANALYSIS_QUESTIONS]
_MAX_MOVES = 9
_NAME_LENGTH = 24


class QueryForm(QWidget):
    changed = Signal()
    """The user has changed the question."""

    def __init__(self) -> None:
        super().__init__()
        self._check: ProgramCheck | None = None
        self.kind = _box(
            "Question", [*QUESTION_TITLES.values(), *(w.title for w in ANALYSIS_QUESTIONS.values())]
        )
        self.player, self.comparison = _box("Player", []), _box("Comparison", list(COMPARISONS))
        self.amount = QLineEdit("0")
        self.amount.setMaximumWidth(70)
        self.amount.setAccessibleName("Amount")
        self.moves = [_box(f"Move {number}", []) for number in range(1, _MAX_MOVES + 1)]
        self._gets = label("gets")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for part in (self.kind, self.player, self._gets, self.comparison, self.amount, *self.moves):
            row.addWidget(part)
        row.addStretch()
        for box in (self.kind, self.player, self.comparison, *self.moves):
            box.currentIndexChanged.connect(self._follow)
        self.amount.textEdited.connect(self.changed)
        self.set_check(None)

    def set_check(self, check: ProgramCheck | None) -> None:
        """What was chosen stays chosen, as far as the new game has it."""
        self._check = check if check and check.game else None
        self.setEnabled(self._check is not None)
        if check and check.game:
            self.player.refill([_shown(player_name(name)) for name in check.game.players])
        self._arrange()

    def question(self) -> Question | None:
        """None without a playable game. Raises `InputError` if the amount is not a number."""
        if self._check is None:
            return None
        kind = _KINDS[self.kind.currentIndex()]
        if isinstance(kind, str):
            return AnalysisQuestion(kind, None if self.player.isHidden() else self.player.currentIndex())
        for about_moves in (OutcomeQuestion, LegalMovesQuestion, FactsQuestion):
            if kind is about_moves:
                return about_moves(self._history())
        if not self.amount.text().strip():
            raise InputError("Type an amount, such as 3, -0.5 or 2/3.")
        comparison = cast(Comparison, self.comparison.currentText())
        return PayoffQuestion(self.player.currentIndex(), comparison, exact(self.amount.text()))

    def _history(self) -> History:
        chosen = [box.currentIndex() - 1 for box in self.moves if not box.isHidden()]
        return tuple(index for index in chosen if index >= 0)

    def _follow(self) -> None:
        self._arrange()
        self.changed.emit()

    def _arrange(self) -> None:
        """Each move that is chosen brings up a drop-down for the next."""
        kind = _KINDS[self.kind.currentIndex()]
        self.player.setVisible(kind in (PayoffQuestion, "best_response"))
        for part in (self._gets, self.comparison, self.amount):
            part.setVisible(kind is PayoffQuestion)
        history: History | None = None if kind is PayoffQuestion or isinstance(kind, str) else ()
        for box in self.moves:
            moves = options(self._check, history) if self._check and history is not None else ()
            box.setVisible(bool(moves))
            if moves:
                names = [f"{_shown(player_name(move.player))}: {_shown(move.action)}" for move in moves]
                box.refill(["no more moves" if history else "no move", *names])
            chosen = box.currentIndex() - 1 if moves else -1
            history = (*history, chosen) if history is not None and chosen >= 0 else None


def _shown(name: str) -> str:
    return shortened(name, _NAME_LENGTH)


def _box(name: str, items: list[str]) -> DropDown:
    box = DropDown(name, letters=0)
    box.setSizeAdjustPolicy(DropDown.SizeAdjustPolicy.AdjustToContents)
    box.setMinimumWidth(50)
    box.addItems(items)
    return box
