"""The game as the program really plays it, in five views that share one selection."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QAbstractItemView, QFrame, QTabWidget, QVBoxLayout, QWidget

from ludolog.game import Game, History, Payoffs
from ludolog.gui.jobs import Job
from ludolog.gui.pages.edit.origins import marked_outcomes
from ludolog.gui.pages.edit.panes import Card, Veil
from ludolog.gui.state.context import AppContext
from ludolog.gui.views import MatrixView, Note, TreeView
from ludolog.gui.views.game import looks_simultaneous
from ludolog.gui.widgets.basic import ElidedLabel, Lazy
from ludolog.solver import ProgramCheck
from ludolog.tasks import CancelToken

if TYPE_CHECKING:
    from ludolog.analysis import GameSolution, NashEquilibrium
    from ludolog.gui.pages.edit.stepping import StepView
    from ludolog.gui.pages.edit.words import WordsView
    from ludolog.gui.views.equilibria import EquilibriaView

_REMARK_LINES = 2


class GamePane(Card):
    outcome_selected = Signal(object)
    outcomes_pointed_at = Signal(object)
    payoffs_edited = Signal(object, object)

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.game: Game | None = None
        """What is drawn. While the veil is down, that is not the program's game."""
        self.selected: History | None = None
        self._context = context
        self._check: ProgramCheck | None = None
        self._solving, self._solved = Job(self), False
        self._simultaneous: bool | None = None
        self._editable: frozenset[History] = frozenset()
        self._drawn_check: ProgramCheck | None = None
        self.matrix, self.tree = MatrixView(), TreeView()
        self.equilibria = Lazy(self._build_equilibria)
        self.words, self.play = Lazy(self._build_words), Lazy(self._build_play)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Views of the game")
        pages: list[QWidget] = [self.matrix, self.tree, self.equilibria, self.words, self.play]
        for page, name in zip(pages, ("Matrix", "Tree", "Equilibria", "In words", "Play"), strict=True):
            self.tabs.addTab(page, name)
        self._veils = [Veil(page) for page in pages if page is not self.play]
        self.remarks = [ElidedLabel(role="muted") for _ in range(_REMARK_LINES)]
        self._footing = QFrame()
        self._footing.setProperty("role", "pane-footing")
        lines = self._lines = QVBoxLayout(self._footing)
        lines.setContentsMargins(9, 5, 9, 4)
        lines.setSpacing(1)
        for remark in self.remarks:
            lines.addWidget(remark)
        self.column.addWidget(self.tabs, 1)
        self.column.addWidget(self._footing)
        for view in (self.matrix, self.tree):
            view.outcome_selected.connect(self.outcome_selected)
            view.payoffs_edited.connect(self.payoffs_edited)
        self.tabs.currentChanged.connect(self._follow_tab)

    @property
    def veil(self) -> str:
        return self._veils[0].reason.text()

    def set_veil(self, reason: str) -> None:
        for veil in self._veils:
            veil.say(reason if self.game else "")

    def set_placeholder(self, title: str, advice: str) -> None:
        self.matrix.set_placeholder(title, advice)
        self.tree.set_placeholder(title, advice)

    def clear(self) -> None:
        self._check = self._drawn_check = self._simultaneous = None
        self._draw(None)
        self.select(None)
        if self.play.built:
            self.play.widget().set_check(None)
            self.play.widget().start_again()

    def set_check(self, check: ProgramCheck) -> None:
        """An unplayable program leaves the last game drawn, for the caller to veil."""
        self._check = check
        if check.game or not check.program.strip():
            self._drawn_check = check
            if self.equilibria.built:
                self.equilibria.built.set_program(check.program)
            self._draw(check.game)
        if self.play.built:
            self.play.widget().set_check(check)

    def add_to_footing(self, widget: QWidget) -> None:
        self._lines.insertWidget(0, widget)

    def refuse(self, reason: str) -> None:
        """Say below the picture why an edit was not made."""
        if not self._footing.isVisible() or self.tabs.currentWidget() is self.words:
            self.show_picture()
        (self.tree if self.tabs.currentWidget() is self.tree else self.matrix).refuse(reason)

    def show_picture(self) -> None:
        self.tabs.setCurrentWidget(self.matrix if self._simultaneous else self.tree)

    def view_has_keyboard(self) -> bool:
        return self.window().focusWidget() in (self.matrix.table, self.tree.canvas)

    def typing(self) -> bool:
        """Whether an outcome is being edited."""
        return (
            self.tree.input.editor.isVisible()
            or self.matrix.table.state() == QAbstractItemView.State.EditingState
        )

    def equilibrium_on_show(self) -> NashEquilibrium | None:
        """The one chosen in the Tree, or else the one last clicked in Equilibria."""
        if self.tabs.currentWidget() is self.tree:
            return self.tree.equilibrium()
        return self.equilibria.built.picked if self.equilibria.built else None

    def set_marks(self, notes: Mapping[History, Sequence[Note]]) -> None:
        for view in (self.matrix, self.tree):
            view.set_notes(notes)
            view.set_editable(self._editable, self._written)

    def set_highlighted(self, histories: Sequence[History]) -> None:
        self.matrix.set_highlighted(histories)
        self.tree.set_highlighted(histories)

    def set_remarks(self, lines: Sequence[str]) -> None:
        """The last line takes all that is left over."""
        last = _REMARK_LINES - 1
        texts = [*(list(lines) + [""] * last)[:last], "; ".join(lines[last:])]
        for remark, text in zip(self.remarks, texts, strict=True):
            remark.setText(text)

    def select(self, history: History | None) -> None:
        for view in (self.matrix, self.tree):
            if view.selected != history:
                view.select(history)
        self.selected = self.tree.selected
        if self.words.built:
            self.words.widget().select(self.selected)

    def picture_on_show(self) -> Literal["auto", "matrix", "tree"]:
        page = self.tabs.currentWidget()
        return "tree" if page is self.tree else "matrix" if page is self.matrix else "auto"

    def focus_target(self) -> QWidget:
        return self.tabs.currentWidget() if self.game else self.tabs

    def shut_down(self) -> None:
        self._solving.shut_down()
        for part in (self.matrix, self.tree, self.equilibria, self.words, self.play):
            part.shut_down()

    def _draw(self, game: Game | None) -> None:
        self.game, self._solved = game, False
        self._editable = frozenset(history for history, _ in marked_outcomes(game)) if game else frozenset()
        self._solving.abandon()
        self.matrix.set_game(game)
        self.tree.set_game(game)
        self.selected = self.tree.selected
        for page in (self.equilibria, self.words):
            if page.built:
                page.widget().set_game(game)
        # A game of another shape gets the view that suits it; otherwise the user's choice stands.
        if game and (simultaneous := looks_simultaneous(game)) != self._simultaneous:
            at_work = self._simultaneous is not None and self.view_has_keyboard()
            self._simultaneous, shown = simultaneous, self.tabs.currentWidget()
            if shown is self.matrix or (shown is self.tree and not at_work):
                self.show_picture()
                if at_work:
                    self.focus_target().setFocus()
        self._follow_tab()

    def _written(self, history: History) -> Payoffs:
        from ludolog.solver.patching import written_payoffs

        assert self._drawn_check is not None
        return written_payoffs(self._drawn_check, history)

    def _follow_tab(self) -> None:
        page, game = self.tabs.currentWidget(), self.game
        self._footing.setVisible(game is not None and page in (self.matrix, self.tree, self.words))
        if game and page is self.tree and not self._solved:
            self._solved = True
            self._solving.start(
                lambda cancel, _: _solve(game, cancel),
                on_done=self.tree.set_solution,
                on_error=lambda error: self._context.show_status(str(error)),
            )

    def _build_equilibria(self) -> EquilibriaView:
        from ludolog.gui.views.equilibria import EquilibriaView

        view = EquilibriaView()
        view.set_program(self._drawn_check.program if self._drawn_check else "")
        view.set_game(self.game)
        view.outcomes_selected.connect(self.outcomes_pointed_at)
        return view

    def _build_words(self) -> WordsView:
        from ludolog.gui.pages.edit.words import WordsView

        view = WordsView()
        view.set_game(self.game)
        view.select(self.selected)
        view.outcome_selected.connect(self.outcome_selected)
        return view

    def _build_play(self) -> StepView:
        from ludolog.gui.pages.edit.stepping import StepView

        view = StepView(self._context)
        view.set_check(self._check)
        view.moved.connect(self.outcome_selected)
        return view


def _solve(game: Game, cancel: CancelToken) -> GameSolution:
    from ludolog.analysis import solve

    return solve(game, cancel=cancel)
