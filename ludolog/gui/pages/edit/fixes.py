"""Changes the program on behalf of a view or a one-click fix. Each change is one undo step."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from ludolog.errors import LudologError
from ludolog.game import History, Payoffs
from ludolog.gui.documents.document import Document
from ludolog.gui.jobs import Job
from ludolog.gui.pages.edit.checker import Checker
from ludolog.gui.pages.edit.origins import history_after
from ludolog.gui.state.context import AppContext
from ludolog.gui.widgets.basic import message_box, show_error
from ludolog.solver import MissingPayoff, ProgramCheck, Solver, edits
from ludolog.solver.messages import plays
from ludolog.tasks import CancelToken

Button = QMessageBox.StandardButton


class Mender(QObject):
    def __init__(self, page: QWidget, context: AppContext, document: Document, checker: Checker) -> None:
        super().__init__(page)
        self._page, self._context, self._document, self._checker = page, context, document, checker
        self._job = Job(self)

    def edit_outcome(self, history: History, payoffs: Payoffs) -> None:
        """A second cell may be typed before the first has been checked, so this waits its turn."""
        self._checker.when_checked(lambda check: self.set_payoffs(check, {history: payoffs}))

    def set_payoffs(
        self, check: ProgramCheck, payoffs: Mapping[History, Payoffs], *, everywhere: bool = False
    ) -> None:
        try:
            self.apply(check.program, edits.set_payoffs(check, payoffs, everywhere=everywhere))
        except edits.SharedPayoffError as shared:
            box = message_box(self._page, "A shared payoff", f"{shared} Change them all?")
            box.setStandardButtons(Button.Yes | Button.Cancel)
            box.accepted.connect(lambda: self.set_payoffs(check, payoffs, everywhere=True))
            box.finished.connect(box.deleteLater)
            box.open()
        except LudologError as error:
            show_error(self._page, "Not changed", error)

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

    def apply(self, program: str, changes: Iterable[edits.TextEdit]) -> None:
        """`changes` were worked out for `program`, and would garble any other text."""
        editor, places = self._document.program, [(change.span, change.text) for change in changes]
        if program != editor.text():
            self._context.show_status("Not changed: the program was edited meanwhile. Try again.")
        elif places:
            editor.apply_edits(places)
            editor.reveal(places[0][0])
            if self._document.story.hasFocus():  # or Undo would go to the story
                editor.setFocus()

    def shut_down(self) -> None:
        self._job.shut_down()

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
