"""What the commands share: the game on show, and the ways to change it."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QLineEdit, QWidget

from ludolog.analysis.phrases import player_name
from ludolog.errors import InputError
from ludolog.game import Game, History, exact
from ludolog.game.edits import Edit, set_payoffs
from ludolog.game.edits.names import action_as_written
from ludolog.game.edits.values import as_typed
from ludolog.gui.pages.edit.checker import Checker
from ludolog.gui.pages.edit.fixes import Mender
from ludolog.gui.pages.edit.game_pane import GamePane
from ludolog.gui.widgets.basic import caption, label
from ludolog.gui.widgets.controls import dialog_buttons, text_field
from ludolog.solver import ProgramCheck, Solver
from ludolog.solver.formulas import UnknownParameterError, read_formula, split_formulas
from ludolog.solver.parameters import parameters
from ludolog.solver.patching import Patch, patch_parameters, patch_program, written_payoffs
from ludolog.tasks import CancelToken

Rows = Sequence[tuple[str, QWidget]]
Selector = Callable[[Game], History | None]


class ChangeForm(QDialog):
    """It stays open, and says why, while `act` raises `InputError`."""

    def __init__(
        self, parent: QWidget, title: str, verb: str, rows: Rows, act: Callable[[], object], advice: str = ""
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(400)
        self._act, self.problem = act, label(role="error", wrap=True)
        self.form = QFormLayout(self)
        for text, field in rows:
            field.setAccessibleName(field.accessibleName() or text)
            self.form.addRow(caption(text), field) if text else self.form.addRow(field)
        for part in (
            *([label(advice, "muted", wrap=True)] if advice else []),
            self.problem,
            dialog_buttons(self, verb),
        ):
            self.form.addRow(part)
        self.problem.hide()
        self.finished.connect(self.deleteLater)

    def accept(self) -> None:
        try:
            self._act()
        except InputError as error:
            self.problem.setText(str(error))
            self.problem.show()
            self.adjustSize()
        else:
            super().accept()


class GameEditor:
    def __init__(self, pane: GamePane, checker: Checker, mender: Mender) -> None:
        self.pane, self._checker, self._mender = pane, checker, mender
        self.copied: tuple[str, ...] | None = None
        """The actions that lead to the subtree that was last copied."""

    def change(self, done: str, edit: Edit, select: Selector | None = None) -> None:
        """`done` is for the status bar, and `select` picks a point of the changed game."""

        def follow(patch: Patch) -> None:
            if select and patch.check.game:
                chosen = select(patch.check.game)
                self._checker.when_checked(lambda _: self.pane.select(chosen))

        self._mender.change(
            done, lambda solver, check, cancel: patch_program(solver, check, edit, cancel=cancel), follow
        )

    def ask(
        self,
        title: str,
        rows: Rows,
        read: Callable[[], Edit],
        advice: str = "",
        select: Selector | None = None,
    ) -> None:
        """`read` gives the edit that the form's values stand for. It is tried on the game on show first."""

        def act() -> None:
            edit = read()
            if self.pane.game:
                edit(self.pane.game)
            self.change("Changed the game.", edit, select)

        ChangeForm(self.pane, title, "Apply", rows, act, advice).open()

    def add_parameter(self) -> None:
        name, value = text_field("Name", "fine"), text_field("Value", "5")

        def add() -> None:
            written, amount = action_as_written(name.text()), exact(value.text())
            if not written.isidentifier():
                raise InputError("A parameter's name is a word, such as fine or entry_cost. Type one.")
            self._mender.change(
                f"Set {written}.",
                lambda solver, check, cancel: patch_parameters(
                    solver, check, {written: amount}, cancel=cancel
                ),
            )

        advice = "Then use it in a payoff, such as 10 - fine. It gets a slider."
        ChangeForm(
            self.pane, "Add a parameter", "Add", [("Name", name), ("Value", value)], add, advice
        ).open()

    def type_formulas(self, history: History, text: str) -> None:
        self._mender.in_turn(partial(self._read_formulas, history, text, {}))

    def _read_formulas(
        self, history: History, text: str, new: dict[str, Fraction], check: ProgramCheck
    ) -> None:
        """`new` has the parameters that the user has just given a value."""
        values = {**{found.name: found.value for found in parameters(check.program)}, **new}
        try:
            shown, parts = written_payoffs(check, history), split_formulas(text)
            if len(parts) != len(shown):
                order = ", ".join(map(player_name, check.game.players if check.game else ()))
                raise InputError(f"Type one number or formula for each player, with commas between: {order}.")
            typed = [read_formula(part, values) for part in parts]
        except UnknownParameterError as unknown:
            self._ask_value(
                unknown.name,
                lambda name, value: self._read_formulas(history, text, {**new, name: value}, check),
            )
            return
        except InputError as error:
            self.pane.refuse(f"Not changed. {error}")
            return
        # What was left as it stood keeps its rule, even if that is not shown.
        payoffs = [
            None if as_typed(now) == as_typed(was) else now for was, now in zip(shown, typed, strict=True)
        ]

        def make(solver: Solver, current: ProgramCheck, cancel: CancelToken) -> Patch:
            added = patch_parameters(solver, current, new, cancel=cancel)
            return added.then(
                patch_program(
                    solver, added.check, partial(set_payoffs, payoffs={history: payoffs}), cancel=cancel
                )
            )

        self._mender.change("Changed the payoffs.", make)

    def _ask_value(self, name: str, go_on: Callable[[str, Fraction], None]) -> None:
        value = text_field(f"Value of {name}")
        written = name.lower() if name[1:].islower() else name
        advice = f"The game has no parameter `{name}` yet. Give it a value to add it."
        ChangeForm(
            self.pane,
            "A new parameter",
            "Add",
            [(name, value)],
            lambda: go_on(written, exact(value.text())),
            advice,
        ).open()


def filled(name: str, text: str) -> QLineEdit:
    field = text_field(name)
    field.setText(text)
    field.selectAll()
    return field


def check_box(text: str, checked: bool) -> QCheckBox:
    box = QCheckBox(caption(text))
    box.setChecked(checked)
    return box


def actions_in(text: str) -> list[str]:
    return [action_as_written(part) for part in text.replace(";", ",").split(",") if part.strip()]


def probabilities_in(text: str) -> list[Fraction]:
    """Such as `0.9, 0.1`, `1/3 2/3` or `90%, 10%`."""
    parts = text.replace(";", " ").replace(",", " ").replace(" %", "%").split()
    return [exact(part.removesuffix("%")) / (100 if part.endswith("%") else 1) for part in parts]
