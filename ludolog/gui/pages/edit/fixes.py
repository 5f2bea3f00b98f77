"""Changes the program on behalf of a view or a one-click fix. Each change is one undo step."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from ludolog.errors import InputError, LudologError
from ludolog.game import Game, History, Payoffs
from ludolog.gui.documents.document import Document
from ludolog.gui.jobs import Job
from ludolog.gui.pages.edit.checker import Checker
from ludolog.gui.pages.edit.origins import history_after
from ludolog.gui.state.context import AppContext
from ludolog.gui.widgets.basic import message_box, show_error
from ludolog.solver import MissingPayoff, ProgramCheck, Solver, edits
from ludolog.solver.messages import plays
from ludolog.solver.parameters import parameters
from ludolog.tasks import CancelToken

if TYPE_CHECKING:
    from ludolog.solver.patching import Patch

Button = QMessageBox.StandardButton


class Mender(QObject):
    def __init__(self, page: QWidget, context: AppContext, document: Document, checker: Checker) -> None:
        super().__init__(page)
        self._page, self._context, self._document, self._checker = page, context, document, checker
        self._job, self._patching = Job(self), Job(self)
        self._waiting: list[Callable[[ProgramCheck], object]] = []
        document.loaded.connect(self._start_afresh)

    @property
    def busy(self) -> bool:
        return self._patching.running or bool(self._waiting)

    def in_turn(self, step: Callable[[ProgramCheck], object]) -> None:
        """A second change may be asked for before the first has been made and checked, so it waits."""
        self._checker.when_checked(
            lambda check: self._waiting.append(step) if self._patching.running else step(check)
        )

    def change(
        self,
        done: str,
        make: Callable[[Solver, ProgramCheck, CancelToken], Patch],
        then: Callable[[Patch], object] = lambda _: None,
        *,
        ask_first: bool = False,
    ) -> None:
        """The user sees the difference first if `ask_first`, or if rules of theirs would be rewritten."""

        def start(check: ProgramCheck) -> None:
            solver = self._context.solver
            self._patching.start(
                lambda cancel, _: make(solver, check, cancel), on_done=partial(offer, check), on_error=refuse
            )

        def offer(check: ProgramCheck, patch: Patch) -> None:
            if check.program != self._document.program.text():
                self.in_turn(start)
            elif patch.program == check.program:
                self._context.show_status("That changes nothing: the game is like that already.")
            elif ask_first or patch.dropped or patch.loses_parameters:
                from ludolog.gui.pages.edit.difference import DifferenceDialog

                dialog = DifferenceDialog(self._page, done if ask_first else "", check, patch)
                dialog.accepted.connect(lambda: take(check, patch))
                dialog.finished.connect(self._go_on)
                dialog.open()
                return
            else:
                take(check, patch)
            self._go_on()

        def take(check: ProgramCheck, patch: Patch) -> None:
            if self._apply_patch(check, patch):
                self._context.show_status(done)
                then(patch)

        def refuse(error: LudologError) -> None:
            show_error(self._page, "Not changed", error)
            self._go_on()

        self.in_turn(start)

    def edit_outcome(self, history: History, payoffs: Payoffs) -> None:
        self.in_turn(lambda check: self.set_payoffs(check, {history: payoffs}))

    def set_payoffs(
        self, check: ProgramCheck, payoffs: Mapping[History, Payoffs], *, everywhere: bool = False
    ) -> None:
        """Where the numbers are written, if they are. A parameter is not one of them."""
        try:
            changes = edits.set_payoffs(check, payoffs, everywhere=True)
            if any(change.span == found.span for change in changes for found in parameters(check.program)):
                self._repay(payoffs)
            else:
                self.apply(check.program, edits.set_payoffs(check, payoffs, everywhere=everywhere))
        except edits.SharedPayoffError as shared:
            box = message_box(self._page, "A shared payoff", f"{shared} Change them all?")
            box.setStandardButtons(Button.Yes | Button.Cancel)
            box.button(Button.Yes).clicked.connect(lambda: self.set_payoffs(check, payoffs, everywhere=True))
            box.addButton("Only this one", QMessageBox.ButtonRole.NoRole).clicked.connect(
                lambda: self._repay(payoffs)
            )
            box.finished.connect(box.deleteLater)
            box.open()
        except InputError:
            self._repay(payoffs)

    def _repay(self, payoffs: Mapping[History, Payoffs]) -> None:
        from ludolog.game.edits import set_payoffs
        from ludolog.solver.patching import patch_program

        def edit(game: Game) -> Game:
            """A payoff that is typed as it stood keeps its formula."""
            old = dict(game.outcomes())
            changed = {
                history: [
                    None if new == was else new for new, was in zip(row, old.get(history, ()), strict=False)
                ]
                for history, row in payoffs.items()
            }
            return set_payoffs(game, changed)

        self.change(
            "Changed the payoffs.",
            lambda solver, check, cancel: patch_program(solver, check, edit, cancel=cancel),
        )

    def _apply_patch(self, check: ProgramCheck, patch: Patch) -> bool:
        from ludolog.services.edits import carried_sources

        document = self._document
        sources = carried_sources(document.provenance.sources, check, patch)
        document.note_origin()
        if not self.apply(check.program, edits.edits_between(check.program, patch.program)):
            return False
        document.set_sources(sources)
        document.note_origin()
        return True

    def _go_on(self) -> None:
        waiting, self._waiting = self._waiting, []
        for step in waiting:
            self.in_turn(step)

    def _start_afresh(self) -> None:
        self._patching.abandon()
        self._waiting.clear()

    def add_missing_fact(self, check: ProgramCheck, missing: MissingPayoff) -> None:
        """With the story's payoffs if it states them; otherwise the user is asked."""
        story, solver = self._document.story.text(), self._context.solver

        def add(payoffs: Payoffs | None) -> None:
            if payoffs is None:
                self._ask_for(check, missing)
            else:
                self.apply(check.program, [edits.add_payoff_fact(check, missing, payoffs)])

        self._job.start(
            lambda cancel, _: _stated(story, check, missing, solver, cancel) if story.strip() else None,
            on_done=add,
            on_error=lambda error: add(None),
        )

    def apply(self, program: str, changes: Iterable[edits.TextEdit]) -> bool:
        """`changes` were worked out for `program`, and would garble any other text."""
        editor, places = self._document.program, [(change.span, change.text) for change in changes]
        if program != editor.text():
            self._context.show_status("Not changed: the program was edited meanwhile. Try again.")
            return False
        if places:
            editor.apply_edits(places)
            editor.reveal(places[0][0])
            if self._page.window().focusWidget() is self._document.story:  # or Undo would go to the story
                editor.setFocus()
        return True

    def shut_down(self) -> None:
        self._job.shut_down()
        self._patching.shut_down()

    def _ask_for(self, check: ProgramCheck, missing: MissingPayoff) -> None:
        from ludolog.gui.pages.edit.payoff_dialog import PayoffDialog

        def add() -> None:
            self.apply(check.program, [edits.add_payoff_fact(check, missing, dialog.payoffs()[0])])

        gap = plays(missing.moves).replace("`", ""), [""] * len(missing.players)
        why = "No payoffs for this outcome were found in the story."
        dialog = PayoffDialog(self._page, why, missing.players, [gap], "Add the fact")
        dialog.accepted.connect(add)
        dialog.open()


def _stated(
    story: str, check: ProgramCheck, missing: MissingPayoff, solver: Solver, cancel: CancelToken
) -> Payoffs | None:
    from ludolog.storycheck import check_story

    # The story is read against a whole game, so every gap is filled with zeros first.
    zeros = {edits.add_payoff_fact(check, gap) for gap in check.missing_payoffs}
    whole = solver.check(edits.apply_edits(check.program, zeros), cancel=cancel)
    if whole.game is None or set(whole.game.players) != set(missing.players):
        return None
    history, compared = history_after(whole, missing.moves), check_story(story, whole.game, cancel=cancel)
    if compared.verdict == "agrees":
        return (Fraction(0),) * len(missing.players)
    for fix in (finding.fix for finding in compared.findings if finding.fix):
        if stated := fix.payoffs.get(history):
            return tuple(stated[whole.game.players.index(player)] for player in missing.players)
    return None
