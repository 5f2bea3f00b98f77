"""Lays the Edit page out, and keeps every part of it in step with the latest check."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSplitter, QTabWidget, QVBoxLayout, QWidget

from ludolog.diagnostics import Diagnostic
from ludolog.game import History
from ludolog.gui.code_editor import FindBar
from ludolog.gui.documents.document import Document
from ludolog.gui.pages.edit import origins, problems
from ludolog.gui.pages.edit.assistance import Assistance
from ludolog.gui.pages.edit.attempts import AttemptsView
from ludolog.gui.pages.edit.check_progress import CheckProgress
from ludolog.gui.pages.edit.checker import Checker
from ludolog.gui.pages.edit.commands import Commands
from ludolog.gui.pages.edit.fixes import Mender
from ludolog.gui.pages.edit.formalizer import Formalizer
from ludolog.gui.pages.edit.game_pane import GamePane
from ludolog.gui.pages.edit.links import Links
from ludolog.gui.pages.edit.panes import Card, Heading
from ludolog.gui.pages.edit.parameter_sliders import ParameterSliders
from ludolog.gui.pages.edit.problem_list import ProblemList
from ludolog.gui.pages.edit.program_pane import ProgramPane
from ludolog.gui.pages.edit.reference import Reference
from ludolog.gui.pages.edit.saved_queries import SavedQueries
from ludolog.gui.pages.edit.structure import ChangeBar
from ludolog.gui.pages.edit.toolbar import FormalizeBar
from ludolog.gui.pages.edit.verdict import VerdictBar, verdict
from ludolog.gui.state.actions import Actions
from ludolog.gui.state.context import AppContext
from ludolog.gui.state.preferences import Preferences
from ludolog.gui.widgets.basic import Lazy, W
from ludolog.solver import ProgramCheck, Solver

if TYPE_CHECKING:
    from ludolog.gui.pages.edit.query import QueryPanel

_GRACE_MS = 150
"""Most results come sooner than this after a key, and then nothing flickers."""
_STORY_INVITATION = (
    "Describe a game in English: who plays, what each can do, and what each then gets. Then press Formalize."
)


class EditPage(QWidget):
    """`toolbar` and `verdict` belong to this page, but the window places them."""

    def __init__(
        self,
        context: AppContext,
        document: Document,
        actions: Actions,
        preferences: Preferences,
        solver: Solver | None,
    ) -> None:
        super().__init__()
        self._context, self._document, self._preferences = context, document, preferences
        self.checker = Checker(document, solver)
        self.program_pane, self.game_pane = ProgramPane(document), GamePane(context)
        self.sliders, self.progress = (
            ParameterSliders(document.program, self.checker),
            CheckProgress(self.checker),
        )
        self.story_finder = FindBar(document.story)
        self.toolbar, self.verdict = FormalizeBar(context, actions, preferences), VerdictBar()
        self.formalizer = Formalizer(self, context, document, self.checker, self.program_pane)
        self.links = Links(document, self.checker, self.game_pane)
        self.mender = Mender(self, context, document, self.checker)
        self.saved_queries = SavedQueries(context, document, self.checker)
        self.reference = Reference(self, context, document, self.checker)
        self.changes = ChangeBar(context, actions, document, self.checker, self.mender, self.game_pane)
        self.assistance = Assistance(
            self, context, actions, document, self.checker, self.mender, self.changes.rename_selected
        )
        self.commands = Commands(actions, document, self.story_finder, self.program_pane, preferences)
        self.problems = ProblemList()
        self.query, self.attempts = Lazy(self._build_query), Lazy(self._build_attempts)
        self.ask = Lazy(self._build_ask)
        self._grace = QTimer(self, singleShot=True, interval=_GRACE_MS)
        self._shown, self._game_only = True, actions["game_only"]
        self._lay_out()
        self._connect(actions)

    def select_when_checked(self, history: History) -> None:
        self.checker.when_checked(lambda _: self.links.select(history))

    def set_shown(self, shown: bool) -> None:
        self._shown = shown
        self.toolbar.setVisible(shown)
        self.verdict.setVisible(shown)
        self.commands.enable(page_shown=shown)

    def show_game_only(self, alone: bool) -> None:
        """For a large tree, or a projector. Whatever needs another pane brings them all back."""
        self._game_only.setChecked(alone)
        if alone:
            self.game_pane.focus_target().setFocus()
        for pane in self._beside_game:
            pane.setVisible(not alone)

    def remember_layout(self) -> None:
        """Every tab takes the sizes and the method of the last one on show, and so does the next start."""
        if not self._game_only.isChecked():
            self._preferences.remember("columns", self._columns.saveState())
            self._preferences.remember("rows", self._rows.saveState())

    def restore_layout(self) -> None:
        self._columns.restoreState(self._preferences.layout("columns"))
        self._rows.restoreState(self._preferences.layout("rows"))
        self.commands.restore_text_size()
        if not self.formalizer.running:
            self.toolbar.method.setCurrentText(self._preferences.text("method", "auto"))

    def shut_down(self) -> None:
        self._grace.stop()
        self.formalizer.stop()
        working = (
            self.checker,
            self.formalizer,
            self.saved_queries,
            self.mender,
            self.assistance,
            self.changes,
        )
        for part in (*working, self.reference, self.game_pane, self.query, self.ask):
            part.shut_down()

    def _lay_out(self) -> None:
        self._document.story.setPlaceholderText(_STORY_INVITATION)
        prose = self._document.story.font()
        prose.setPointSize(max(prose.pointSize(), self._document.program.font().pointSize() + 1))
        self._document.story.setFont(prose)
        story = Card(Heading("Story"), self._document.story, self.story_finder)
        self.game_pane.column.addWidget(self.sliders)
        self.game_pane.column.addWidget(self.progress)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Results")
        pages: tuple[QWidget, ...] = self.problems, self.query, self.attempts, self.ask
        for page, name in zip(pages, ("Problems", "Query", "Attempts", "Ask a model"), strict=True):
            self.tabs.addTab(page, name)
        columns: dict[QWidget, int] = {story: 290, self.program_pane: 500, self.game_pane: 460}
        self._columns = _splitter(Qt.Orientation.Horizontal, columns)
        results = Card(self.tabs)
        self._rows = _splitter(Qt.Orientation.Vertical, {self._columns: 420, results: 210})
        self._beside_game: tuple[QWidget, ...] = story, self.program_pane, results
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 0, 8, 0)
        layout.addWidget(self.formalizer.banner)
        layout.addWidget(self.formalizer.questions)
        layout.addWidget(self._rows, 1)

    def _connect(self, actions: Actions) -> None:
        self._document.loaded.connect(self.game_pane.clear)
        self._document.loaded.connect(self.sliders.clear)
        self._document.loaded.connect(self._refresh)
        self._document.retitled.connect(self._publish)
        self._grace.timeout.connect(self._refresh)
        self.checker.checked.connect(self._show_check)
        self.checker.noticed.connect(self._context.show_status)
        self.checker.changed.connect(self._refresh_soon)
        self.saved_queries.changed.connect(self._refresh_soon)
        self.reference.changed.connect(self._refresh_soon)
        forget = actions["forget_reference"]
        self.reference.changed.connect(lambda: forget.setEnabled(self.reference.path is not None))
        self.formalizer.changed.connect(self._follow_formalizer)
        self.game_pane.payoffs_edited.connect(self.mender.edit_outcome)
        self.commands.text_wanted.connect(self._show_all)
        self._document.loaded.connect(lambda: self.show_game_only(False))
        self.problems.chosen.connect(self.links.go_to)
        self.verdict.level_clicked.connect(self._explain_level)
        actions.bind(
            formalize=self._formalize,
            stop=self.formalizer.stop,
            second_reading=self.formalizer.second_reading.start,
            check=self.checker.check_again,
            reference=self._choose_reference,
            forget_reference=self.reference.forget,
            next_problem=lambda: self._bring(self.problems).choose_next(),
            fix=self.problems.fix_selected,
            query=lambda: self._bring(self.query).setFocus(),
            game_only=lambda: self.show_game_only(not self._game_only.isChecked()),
            next_pane=self._focus_next_pane,
        )

    def _formalize(self) -> None:
        self._show_all()
        self.formalizer.formalize(self.toolbar.method.currentText())

    def _follow_formalizer(self) -> None:
        running, pane = self.formalizer.running, self.program_pane
        # The keyboard goes where the result will be, so that Undo takes that back and not the story.
        if running != self.toolbar.stop.isEnabled():
            if running:
                pane.stream.setFocus()
            elif self.toolbar.stop.hasFocus():
                self._document.program.setFocus()
        self.toolbar.set_running(running)
        self.commands.enable(page_shown=self._shown)
        self._refresh()

    def _show_check(self, check: ProgramCheck) -> None:
        self._document.program.set_diagnostics(check.diagnostics if check.program.strip() else ())
        self.game_pane.set_check(check)
        self._refresh_game()

    def _refresh_soon(self) -> None:
        if self.checker.settled:
            self._refresh()
        elif not self._grace.isActive():
            self._grace.start()

    def _refresh(self) -> None:
        self._grace.stop()
        self._refresh_game()
        self._refresh_findings()
        self._publish()

    def _publish(self) -> None:
        document, context = self._document, self._context
        game = None if self.formalizer.refusal else self.checker.game
        now = document.story.text(), document.program.text(), game, document.title
        if now != context.current():
            context.set_current(*now)

    def _refresh_game(self) -> None:
        check, pane = self.checker.check, self.game_pane
        pane.set_veil(self._why_out_of_date())
        if self.formalizer.running:
            pane.set_placeholder("", "The game appears here once its program is written.")
        elif not self._document.program.text().strip():
            pane.set_placeholder("No game yet", "Formalize a story, or choose File ▸ New game or Examples.")
        elif self.checker.settled:
            pane.set_placeholder("The program is not playable", "Mend what is listed under Problems.")
        else:
            pane.set_placeholder("", "Playing the program out…")
        if check and check.game:
            notes = origins.notes_for(check.game, self._document.provenance.sources, self.checker.story)
            pane.set_marks(notes)
        self.links.refresh()

    def _why_out_of_date(self) -> str:
        check = self.checker.check
        if self.formalizer.running:
            return "Formalizing. This is the earlier game."
        if self.formalizer.refusal:
            return "This is the earlier program's game, not this story's."
        if check is None:
            return "Out of date: the program has not been checked yet."
        if self.checker.going_on:
            return "Out of date: the new game is still being played out."
        return "" if check.game else "Out of date: the program has errors."

    def _refresh_findings(self) -> None:
        checker, formalizer = self.checker, self.formalizer
        self.verdict.set_levels(verdict(checker, formalizer, self.reference, self._document.provenance))
        found = problems.gather(checker, self.mender, formalizer, self.saved_queries, self.reference)
        self.problems.empty.set_text(*problems.when_there_are_none(checker, formalizer))
        self.problems.set_problems(found)
        self.tabs.setTabText(0, f"Problems ({len(found)})" if found else "Problems")
        in_story = [Diagnostic(p.severity, p.code, p.story_span, p.message) for p in found if p.story_span]
        self._document.story.set_diagnostics(in_story)

    def _explain_level(self, level: str) -> None:
        if level == "reference" and self.reference.path is None:
            self._choose_reference()
        else:
            self._bring(self.attempts if level == "extracted" else self.problems)

    def _choose_reference(self) -> None:
        self._bring(self.problems)
        self.reference.choose()

    def _show_all(self) -> None:
        self._context.show_page("Edit")
        self.show_game_only(False)

    def _bring(self, tab: W) -> W:
        self._show_all()
        self.tabs.setCurrentWidget(tab)
        return tab

    def _focus_next_pane(self) -> None:
        self._show_all()
        focused = self.window().focusWidget()
        panes = [*map(self._columns.widget, range(3)), self.tabs]
        here = next(
            (i for i, pane in enumerate(panes) if pane and focused and pane.isAncestorOf(focused)), -1
        )
        program = self.program_pane.stream if self.program_pane.streaming else self._document.program
        targets = self._document.story, program, self.game_pane.focus_target(), self.tabs
        targets[(here + 1) % len(targets)].setFocus()

    def _build_query(self) -> QueryPanel:
        from ludolog.gui.pages.edit.query import QueryPanel

        panel = QueryPanel(self._context, self._document, self.checker, self.saved_queries)
        panel.outcome_selected.connect(self.links.select)
        return panel

    def _build_attempts(self) -> AttemptsView:
        view = AttemptsView()
        view.set_attempts(self.formalizer.tried)
        self.formalizer.attempts_changed.connect(view.set_attempts)
        view.taken.connect(self.formalizer.take)
        return view

    def _build_ask(self) -> QWidget:
        from ludolog.gui.pages.edit.ask import AskPanel

        return AskPanel(self._context)


def _splitter(orientation: Qt.Orientation, sizes: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=6)
    for part in sizes:
        splitter.addWidget(part)
    splitter.setSizes(list(sizes.values()))
    return splitter
