"""Compares the program's game with one that is known to be right, after every edit."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from ludolog.errors import LudologError
from ludolog.game import Game
from ludolog.gui.documents.choosers import choose_game
from ludolog.gui.documents.document import Document
from ludolog.gui.jobs import Job
from ludolog.gui.pages.edit.checker import Checker
from ludolog.gui.state.context import AppContext
from ludolog.gui.widgets.basic import show_error
from ludolog.tasks import CancelToken

if TYPE_CHECKING:
    from ludolog.analysis.compare.games import GameComparison


class Reference(QObject):
    changed = Signal()

    def __init__(self, page: QWidget, context: AppContext, document: Document, checker: Checker) -> None:
        super().__init__(page)
        self.path: Path | None = None
        self.failure = ""
        self._page, self._context, self._checker = page, context, checker
        self._game: Game | None = None
        self._compared: tuple[Game, GameComparison] | None = None
        self._reading, self._comparing = Job(self), Job(self)
        checker.checked.connect(self._compare)
        document.loaded.connect(self.forget)

    @property
    def comparison(self) -> GameComparison | None:
        """None until the present program's game has been compared."""
        return self._compared[1] if self._compared and self._compared[0] is self._checker.game else None

    def choose(self) -> None:
        folder = self.path.parent if self.path else Path.cwd()
        if path := choose_game(self._page, "Compare with a reference", folder):
            self.use(path)

    def use(self, path: Path) -> None:
        solver = self._context.solver

        def read(cancel: CancelToken) -> Game:
            from ludolog.services.load import load_game

            return load_game(path, solver, cancel=cancel)[1]

        self._reading.start(
            lambda cancel, _: read(cancel),
            on_done=lambda game: self._take(path, game),
            on_error=lambda error: show_error(self._page, "Not compared", error),
        )

    def forget(self) -> None:
        self._reading.abandon()
        self._take(None, None)

    def shut_down(self) -> None:
        self._reading.shut_down()
        self._comparing.shut_down()

    def _take(self, path: Path | None, game: Game | None) -> None:
        self.path, self._game = path, game
        self._compare()
        self.changed.emit()

    def _compare(self) -> None:
        self._comparing.abandon()
        self._compared, self.failure = None, ""
        game, reference = self._checker.game, self._game
        if game is None or reference is None:
            return

        def compare(cancel: CancelToken) -> GameComparison:
            from ludolog.analysis.compare.games import compare_games

            return compare_games(game, reference, cancel=cancel)

        def accept(comparison: GameComparison) -> None:
            self._compared = game, comparison
            self.changed.emit()

        def fail(error: LudologError) -> None:
            self.failure = str(error)
            self.changed.emit()

        self._comparing.start(lambda cancel, _: compare(cancel), on_done=accept, on_error=fail)
