"""What every page may know of the rest of the window.

A page is a `QWidget` built as `Page(context)`, with a `shut_down()` that stops its jobs.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QObject, Signal

from ludolog.files import ProjectFile
from ludolog.game import Game, History

if TYPE_CHECKING:
    from ludolog.gui.model_picker import BackendPool
    from ludolog.solver import Solver

Page = Literal["Edit", "Compare", "Benchmark", "Arena", "Models"]


class AppContext(QObject):
    game_changed = Signal()
    """The Edit page's game, story or program is no longer what it was."""
    status_posted = Signal(str)
    open_requested = Signal(object, object)
    page_requested = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._shared = self
        self._solver: Solver | None = None
        self._backends: BackendPool | None = None
        self._story, self._program, self._title = "", "", ""
        self._game: Game | None = None
        self.own_set = ""
        """The set of stories that the user last added a label to."""

    def for_tab(self, parent: QObject) -> AppContext:
        """A context with a current game of its own, which shares all else with this one."""
        tab = AppContext(parent)
        tab._shared = self
        tab.status_posted.connect(self.status_posted)
        tab.open_requested.connect(self.open_requested)
        tab.page_requested.connect(self.page_requested)
        return tab

    @property
    def solver(self) -> Solver:
        """For pages' own work. The editor has another, so that a long run never delays diagnostics.

        Take it on the window's thread, and call it in a `Job`.
        """
        shared = self._shared
        if shared._solver is None:
            from ludolog.solver import Solver

            shared._solver = Solver()
        return shared._solver

    @property
    def backends(self) -> BackendPool:
        shared = self._shared
        if shared._backends is None:
            from ludolog.gui.model_picker import BackendPool

            shared._backends = BackendPool(shared)
        return shared._backends

    def current_game(self) -> Game | None:
        """The game of `current_program()`; None while that program is not playable."""
        return self._game

    def current_story(self) -> str:
        return self._story

    def current_program(self) -> str:
        """The editor's program as it was last checked."""
        return self._program

    def current_title(self) -> str:
        return self._title

    def current(self) -> tuple[str, str, Game | None, str]:
        """All that `set_current` was given."""
        return self._story, self._program, self._game, self._title

    def set_current(self, story: str, program: str, game: Game | None, title: str = "") -> None:
        """Called by the Edit page after each check, and by tests."""
        self._story, self._program, self._game, self._title = story, program, game, title
        self.game_changed.emit()

    def open_in_editor(self, project: ProjectFile, select: History | None = None) -> None:
        """Show it in a tab of the Edit page, with one outcome selected."""
        self.open_requested.emit(project, select)

    def show_page(self, page: Page) -> None:
        self.page_requested.emit(page)

    def show_status(self, message: str) -> None:
        """A passing message in the status bar."""
        self.status_posted.emit(message)

    def shut_down(self) -> None:
        """End the child processes. The pages are shut down first."""
        if self._backends is not None:
            self._backends.shut_down()
        if self._solver is not None:
            self._solver.close()
