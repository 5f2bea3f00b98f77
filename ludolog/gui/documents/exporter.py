"""Writes the game in other formats, and into a set of labelled stories."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from ludolog.errors import InputError
from ludolog.files import PROJECT_SUFFIX
from ludolog.game import Game
from ludolog.gui.documents.choosers import choose_file_to_write
from ludolog.gui.documents.document import Document
from ludolog.gui.documents.storage import Storage
from ludolog.gui.jobs import Job, T
from ludolog.gui.state.context import AppContext
from ludolog.gui.widgets.basic import show_error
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
        from ludolog.files.export import FORMATS

        kinds = {suffix: FORMATS[suffix] for suffix in (".efg", *FORMATS) if suffix != PROJECT_SUFFIX}
        if path := choose_file_to_write(self._window, "Export", self._storage.suggested_path(), kinds):
            self.export(path)

    def export(self, path: Path) -> None:
        project, view, solver = self._document.project(), self.view(), self._context.solver

        def write(cancel: CancelToken) -> None:
            from ludolog.files.export import ExportOptions
            from ludolog.gui.widgets.png import svg_to_png
            from ludolog.services.convert import export_project

            export_project(project, path, solver, ExportOptions(view=view, png=svg_to_png), cancel=cancel)

        if path.absolute() == self._storage.path():
            show_error(self._window, "Not exported", f"{path.name} is the open file. Choose another name.")
        else:
            self._run(write, lambda _: self._context.show_status(f"Exported {path}"), "Not exported")

    def add_to_set(self) -> None:
        project, solver = self._document.project(), self._context.solver

        def playable(cancel: CancelToken) -> Game:
            game = solver.check(project.program, cancel=cancel).game
            if game is None or not project.story.strip():
                raise InputError("A label needs a story and a playable game. Write or mend them first.")
            import_module("ludolog.files.story_sets.sets")  # slow, so not on the window's thread
            return game

        def ask(game: Game) -> None:
            from ludolog.gui.documents.labelling import AddToSetDialog

            dialog = AddToSetDialog(self._window, project.story, game, project.title, self._context.own_set)
            dialog.added.connect(self._added)
            dialog.finished.connect(dialog.deleteLater)
            dialog.open()

        self._run(playable, ask, "Not added")

    def shut_down(self) -> None:
        for job in self._jobs:
            job.shut_down()

    def _added(self, path: str) -> None:
        self._context.own_set = path
        self._context.show_status(f"This game is now the story's label in {path}")

    def _run(self, work: Callable[[CancelToken], T], on_done: Callable[[T], object], failure: str) -> None:
        job = next((job for job in self._jobs if not job.running), None)
        if job is None:  # a second export must not cancel the first
            self._jobs.append(job := Job(self))
        job.start(
            lambda cancel, _: work(cancel),
            on_done=on_done,
            on_error=lambda error: show_error(self._window, failure, error),
        )
