"""Reruns the project's saved queries after each edit, as its tests."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from ludolog.errors import LudologError
from ludolog.files import SavedQuery
from ludolog.gui.documents.document import Document
from ludolog.gui.jobs import Job
from ludolog.gui.pages.edit.checker import Checker
from ludolog.gui.state.context import AppContext
from ludolog.services.query import run_queries
from ludolog.solver import ProgramCheck, QueryResult
from ludolog.solver.renaming import renamed, renamings
from ludolog.solver.saved import AnswerComparison, compare_answers

Rerun = tuple[SavedQuery, AnswerComparison]


class SavedQueries(QObject):
    changed = Signal()

    def __init__(self, context: AppContext, document: Document, checker: Checker) -> None:
        super().__init__(document)
        self._context, self._document, self._checker = context, document, checker
        self._job = Job(self)
        self._asked: tuple[str, tuple[SavedQuery, ...]] = "", ()
        self._results: list[Rerun] = []
        self._last_playable: ProgramCheck | None = None
        checker.checked.connect(self._follow_renaming)
        checker.checked.connect(self._run)
        document.loaded.connect(self._forget_game)
        document.queries_changed.connect(self._run)

    @property
    def results(self) -> list[Rerun]:
        """Empty until they are of the present program and queries."""
        return self._results if self._asked == self._wanted() else []

    def save(self, goal: str, result: QueryResult, name: str = "") -> None:
        """Saving a goal again replaces what it is expected to give."""
        others = tuple(query for query in self._document.queries if query.goal != goal)
        self._document.set_queries((*others, SavedQuery(goal, tuple(map(dict, result.answers)), name)))

    def remove(self, query: SavedQuery) -> None:
        self._document.set_queries(tuple(other for other in self._document.queries if other != query))

    def shut_down(self) -> None:
        self._job.shut_down()

    def _wanted(self) -> tuple[str, tuple[SavedQuery, ...]]:
        return self._document.program.text(), self._document.queries

    def _forget_game(self) -> None:
        self._last_playable = None

    def _follow_renaming(self, check: ProgramCheck) -> None:
        """However the names were changed: by F2, in the matrix, by hand, or by undoing one of those."""
        if not check.playable:
            return
        before, self._last_playable = self._last_playable, check
        if before and self._document.queries and (names := renamings(before, check)):
            self._document.set_queries(tuple(_with_names(query, names) for query in self._document.queries))

    def _run(self) -> None:
        check = self._checker.check
        if self._job.running or check is None:  # either ends in another call of this
            self.changed.emit()
            return
        self._asked = _, queries = self._wanted()
        self._results = []
        if queries and check.loads:
            solver, goals = self._context.solver, [query.goal for query in queries]
            self._job.start(
                lambda cancel, _: [
                    (query, compare_answers(query.expected, result))
                    for query, result in zip(
                        queries, run_queries(check, goals, solver, cancel=cancel), strict=True
                    )
                ],
                on_done=self._accept,
                on_error=self._fail,
            )
        self.changed.emit()

    def _fail(self, error: LudologError) -> None:
        self._accept([(query, AnswerComparison("unknown", str(error))) for query in self._asked[1]])

    def _accept(self, results: list[Rerun]) -> None:
        if self._asked == self._wanted():
            self._results = results
            self.changed.emit()
        else:
            self._run()


def _with_names(query: SavedQuery, names: Mapping[str, str]) -> SavedQuery:
    expected = ({variable: renamed(term, names) for variable, term in row.items()} for row in query.expected)
    return replace(query, goal=renamed(query.goal, names), expected=tuple(expected))
