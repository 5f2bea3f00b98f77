"""Imports what the other pages and panels need while the window is idle, so that none is slow to open."""

from functools import partial
from importlib import import_module

from PySide6.QtCore import QObject

from ludolog.gui.jobs import Job
from ludolog.gui.widgets.pacing import Pacer
from ludolog.tasks import CancelToken, Listener

# Nothing of Qt may be among these: its classes are made on the window's thread.
_LIBRARY = (
    "ludolog.solver.questions",
    "ludolog.evaluate.side_by_side",
    "ludolog.evaluate.bench_report",
    "ludolog.reports.exports",
    "ludolog.agents.reasoning",
    "ludolog.evaluate.arena.plays",
    "ludolog.evaluate.arena.deals",
    "ludolog.evaluate.arena.tournaments",
    "ludolog.evaluate.arena.strategy_check",
    "ludolog.backends.hosted.backend",
    "ludolog.backends.hardware",
    "ludolog.files.export",
    "ludolog.services.convert",
    "markdown_it",
)
# One in each turn of the event loop.
_WINDOW = (
    "PySide6.QtSvgWidgets",
    "ludolog.gui.widgets.report_view",
    "ludolog.gui.pages.edit.query",
    "ludolog.gui.pages.edit.ask",
    "ludolog.gui.pages.models",
    "ludolog.gui.pages.compare",
    "ludolog.gui.pages.bench",
    "ludolog.gui.pages.arena",
)


class Preloader(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._job, self._pacer = Job(self), Pacer(self)

    def start(self) -> None:
        self._job.start(_import_library, on_done=self._import_window, on_error=lambda _: None)

    def shut_down(self) -> None:
        self._pacer.clear()
        self._job.shut_down()

    def _import_window(self, _: None) -> None:
        for name in _WINDOW:
            self._pacer.add(partial(import_module, name))


def _import_library(cancel: CancelToken, listener: Listener) -> None:
    for name in _LIBRARY:
        cancel.check()
        import_module(name)
