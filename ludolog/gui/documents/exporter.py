"""Writes the game in other formats, and into a set of labelled stories."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from ludolog.errors import InputError
from ludolog.game import Game
from ludolog.gui.context import AppContext
from ludolog.gui.documents.choosers import choose_file_to_write
from ludolog.gui.documents.document import Document
from ludolog.gui.documents.storage import Storage
from ludolog.gui.jobs import Job
from ludolog.gui.widgets import show_error
from ludolog.tasks import CancelToken

if TYPE_CHECKING:
    from ludolog.files.export import View


class Exporter(QObject):
    """Each file is made from a check of its own, so it is of the very text that the editor held."""

    def __init__(self, window: QWidget, context: AppContext, document: Document, storage: Storage) -> None:
        super().__init__(window)
        self._window, self._context, self._document, self._storage = window, context, document, storage
        self._jobs: list[Job] = []
        self.view: Callable[[], View] = lambda: "auto"
        """Which picture to draw: the window sets this to follow the view on show."""

    def choose_export(self) -> None:
        from ludolog.files import PROJECT_SUFFIX
        from ludolog.files.export import FORMATS

        kinds = {suffix: FORMATS[suffix] for suffix in (".efg", *FORMATS) if suffix != PROJECT_SUFFIX}
        if path := choose_file_to_write(self._window, "Export", self._storage.suggested_path(), kinds):
            self.export(path)

    def export(self, path: Path) -> None:
        project, view = self._document.project(), self.view()

        def write(game: Game, cancel: CancelToken) -> None:
            from ludolog.files.export import export
            from ludolog.gui.png import svg_to_png

            export(path, project, game, view=view, png=svg_to_png, cancel=cancel)

        self._run(write, "Not exported", f"Exported {path}")

    def choose_set(self) -> None:
        suggestion, kinds = self._storage.folder() / "stories", {".jsonl": "Story set"}
        if not self._document.story.text().strip():
            show_error(self._window, "Not added", "A label belongs to a story. Write the story first.")
        elif path := choose_file_to_write(self._window, "Add to a set", suggestion, kinds, adding=True):
            self.add_to_set(path)

    def add_to_set(self, path: Path) -> None:
        story, name = self._document.story.text(), self._storage.suggested_path().name

        def write(game: Game, cancel: CancelToken) -> None:
            from ludolog.analysis.story import check_story
            from ludolog.evaluate.story_sets import add_to_set

            add_to_set(path, name, story, game, numeric=not check_story(story, game, cancel=cancel).assumed)

        self._run(write, "Not added", f"This game is now the story's label in {path}")

    def shut_down(self) -> None:
        for job in self._jobs:
            job.shut_down()

    def _run(self, write: Callable[[Game, CancelToken], None], failure: str, success: str) -> None:
        solver, program = self._context.solver, self._document.program.text()

        def work(cancel: CancelToken) -> None:
            game = solver.check(program, cancel=cancel).game
            if game is None:
                raise InputError("The program is not playable, so there is no game. Mend its problems first.")
            write(game, cancel)

        job = next((job for job in self._jobs if not job.running), None)
        if job is None:  # a second export must not cancel the first
            self._jobs.append(job := Job(self))
        job.start(
            lambda cancel, _: work(cancel),
            on_done=lambda _: self._context.show_status(success),
            on_error=lambda error: show_error(self._window, failure, error),
        )
