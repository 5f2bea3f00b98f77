"""Takes the game out of the window: as a file, a handout, a copied picture, or the label of a story."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QMimeData, QObject
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from ludolog.errors import InputError
from ludolog.files import PROJECT_SUFFIX
from ludolog.game import Game
from ludolog.gui.documents.choosers import choose_file_to_write
from ludolog.gui.documents.document import Document
from ludolog.gui.documents.storage import Storage
from ludolog.gui.jobs import Job, T
from ludolog.gui.state.context import AppContext
from ludolog.gui.widgets.basic import message_box, show_error
from ludolog.services.load import play_out
from ludolog.tasks import CancelToken, Event, Notice
from ludolog.textfiles import write_atomically

if TYPE_CHECKING:
    from PySide6.QtPrintSupport import QPrinter

    from ludolog.analysis import NashEquilibrium
    from ludolog.files.export import ExportOptions, View
    from ludolog.files.handout import Handout


class Exporter(QObject):
    """Each file is made from a check of its own, so it is of the very text that the editor held."""

    def __init__(self, window: QWidget, context: AppContext, document: Document, storage: Storage) -> None:
        super().__init__(window)
        self._window, self._context, self._document, self._storage = window, context, document, storage
        self._jobs: list[Job] = []
        self.view: Callable[[], View] = lambda: "auto"
        """Which picture to draw: the window sets this to follow the view on show."""
        self.equilibrium: Callable[[], NashEquilibrium | None] = lambda: None
        """The one that the user has selected."""

    def choose_export(self) -> None:
        from ludolog.files.export import FORMATS

        kinds = {suffix: FORMATS[suffix] for suffix in (".efg", *FORMATS) if suffix != PROJECT_SUFFIX}
        if path := choose_file_to_write(self._window, "Export", self._storage.suggested_path(), kinds):
            self.export(path)

    def export(self, path: Path) -> None:
        project, options, solver = self._document.project(), self._options(), self._context.solver

        def write(cancel: CancelToken) -> list[str]:
            from ludolog.services.convert import export_project

            events: list[Event] = []
            export_project(project, path, solver, options, cancel=cancel, on_event=events.append)
            return [event.message for event in events if isinstance(event, Notice)]

        self._write(path, write)

    def choose_handout(self) -> None:
        from ludolog.files.export import make_handout
        from ludolog.gui.documents.handout_dialog import HandoutDialog

        project, solver = self._document.project(), self._context.solver

        def make(options: ExportOptions, cancel: CancelToken) -> Handout:
            return make_handout(project, play_out(project.program, solver, cancel=cancel), options, cancel)

        dialog = HandoutDialog(self._window, make, self._options(), self._storage.suggested_path())
        dialog.save_asked.connect(self._save_handout)
        dialog.print_asked.connect(self._print_handout)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def copy_picture(self) -> None:
        project, options, solver = self._document.project(), self._options(), self._context.solver

        def draw(cancel: CancelToken) -> tuple[str, QImage]:
            from ludolog.files.export import exported
            from ludolog.gui.widgets.png import svg_to_image

            game = play_out(project.program, solver, cancel=cancel)
            svg = str(exported(".svg", project, game, options, cancel))
            return svg, svg_to_image(svg)

        def copy(drawn: tuple[str, QImage]) -> None:
            data = QMimeData()
            data.setImageData(drawn[1])
            data.setData("image/svg+xml", QByteArray(drawn[0].encode("utf-8", "replace")))
            QGuiApplication.clipboard().setMimeData(data)
            self._context.show_status("Copied the picture")

        self._run(draw, copy, "Not copied")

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

    def _options(self) -> ExportOptions:
        from ludolog.files.export import ExportOptions
        from ludolog.gui.widgets.png import svg_to_png
        from ludolog.gui.widgets.printing import handout_pdf

        return ExportOptions(
            view=self.view(), equilibrium=self.equilibrium(), png=svg_to_png, pdf=handout_pdf
        )

    def _write(self, path: Path, write: Callable[[CancelToken], list[str]]) -> None:
        def written(warnings: list[str]) -> None:
            self._context.show_status(f"Exported {path}")
            if warnings:
                box = message_box(
                    self._window, "Exported", "\n\n".join([f"{path.name} is written.", *warnings])
                )
                box.finished.connect(box.deleteLater)
                box.open()

        if path.absolute() == self._storage.path():
            show_error(self._window, "Not exported", f"{path.name} is the open file. Choose another name.")
        else:
            self._run(write, written, "Not exported")

    def _save_handout(self, handout: Handout, path: Path) -> None:
        from ludolog.files.export import format_to_write, handout_file

        options = self._options()

        def write(cancel: CancelToken) -> list[str]:
            write_atomically(path, handout_file(format_to_write(path), handout, options))
            return []

        self._write(path, write)

    def _print_handout(self, handout: Handout, printer: QPrinter) -> None:
        from ludolog.gui.widgets.printing import print_handout

        pages = range(printer.fromPage() - 1, printer.toPage()) if printer.fromPage() else None
        self._run(
            lambda _: print_handout(handout, printer, pages),
            lambda _: self._context.show_status("Sent the handout to the printer"),
            "Not printed",
        )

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
