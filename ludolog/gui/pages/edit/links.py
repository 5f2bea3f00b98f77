"""Ties an outcome to its clause in the program and to its words in the story."""

from PySide6.QtCore import QObject

from ludolog.diagnostics import Span
from ludolog.files import PayoffSource
from ludolog.game import Game, History, Outcome
from ludolog.gui.documents.document import Document
from ludolog.gui.pages.edit import origins
from ludolog.gui.pages.edit.checker import Checker
from ludolog.gui.pages.edit.game_pane import GamePane
from ludolog.gui.pages.edit.problem_list import ProblemRow
from ludolog.solver import ProgramCheck

_INVITATION = "Select an outcome to see its clause and its words in the story."


class Links(QObject):
    def __init__(self, document: Document, checker: Checker, pane: GamePane) -> None:
        super().__init__(pane)
        self._document, self._checker, self._pane = document, checker, pane
        self._last_game: Game | None = None
        pane.outcome_selected.connect(self.select)
        pane.outcomes_pointed_at.connect(self.point_at)
        checker.checked.connect(self._drop_changed_sources)

    def select(self, history: History | None) -> None:
        self._pane.select(history)
        self._pane.set_highlighted(())
        self.refresh(scroll=True)

    def point_at(self, histories: tuple[History, ...]) -> None:
        self.select(histories[0] if histories else None)
        self._pane.set_highlighted(histories)

    def go_to(self, problem: ProblemRow, focus: bool) -> None:
        self.point_at(problem.outcomes)
        story, program = self._document.story, self._document.program
        if problem.story_span:
            story.highlight("sentence", [problem.story_span])
            story.reveal(problem.story_span)
        if problem.program_span and self._checker.check:
            program.reveal(problem.program_span)
        if focus and (problem.program_span or problem.story_span):
            (program if problem.program_span else story).setFocus()

    def refresh(self, *, scroll: bool = False) -> None:
        """Highlight what the selected outcome comes from. Only a new selection moves the carets."""
        check = self._checker.check
        history = self._pane.selected if self._checker.game is self._pane.game else None
        story, program = self._document.story, self._document.program
        clauses: list[Span] = []
        sentences: list[Span] = []
        words: list[Span] = []
        remarks = []
        if check and not self._pane.veil:
            remarks = [
                _INVITATION,
                "Type over it to change it. A right click offers more."
                if self._pane.tree.marks.editable
                else "",
            ]
        if check and check.game and history is not None and isinstance(check.game.node_at(history), Outcome):
            read = self._read_for(check.game, history)
            clauses = list(dict.fromkeys(source.clause for source in check.sources(history)))
            words = [span for source in read if (span := origins.place_in(story.text(), source))]
            if self._checker.story and history in self._checker.story.sources:
                sentences = [self._checker.story.sources[history]]
            remarks = [note.text for note in origins.source_notes(read)] or self._describe(check, history)
        program.highlight("clause", clauses)
        story.highlight("sentence", sentences)
        story.highlight("words", words, "selection")
        self._pane.set_remarks(remarks)
        if scroll:
            for editor, spans in ((program, clauses), (story, words + sentences)):
                if spans:
                    editor.reveal(spans[0])

    def _read_for(self, game: Game, history: History) -> list[PayoffSource]:
        actions = origins.actions_to(game, history)
        return [source for source in self._document.provenance.sources if source.actions == actions]

    def _describe(self, check: ProgramCheck, history: History) -> list[str]:
        from ludolog.analysis import outcome_sentence

        assert check.game is not None
        story = self._checker.story
        if story is None:
            origin = ""
        elif story.assumed:
            origin = "Assumed: the story gives no numbers."
        elif history in story.sources:
            origin = "Its sentence is highlighted in the story."
        else:
            origin = "No sentence of the story was matched to it."
        return [outcome_sentence(check.game, history), origin]

    def _drop_changed_sources(self, check: ProgramCheck) -> None:
        sources = self._document.provenance.sources
        if check.game and self._last_game and sources and not self._document.as_written:
            self._document.set_sources(origins.still_true(sources, self._last_game, check.game))
        self._last_game = check.game or self._last_game
