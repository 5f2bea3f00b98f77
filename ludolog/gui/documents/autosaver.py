"""Copies unsaved work to the autosave store, off the window's thread."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from ludolog.errors import LudologError
from ludolog.files import Autosave, ProjectFile
from ludolog.gui.documents.document import Document

_DELAY_MS = 500


class Autosaver(QObject):
    failed = Signal(str)

    def __init__(self, document: Document, path: Callable[[], Path | None]) -> None:
        super().__init__(document)
        self._document, self._path = document, path
        self._slot: Autosave | None = None
        self._failing = self._closed = False
        # One thread, so that a write can never land after the clearing that followed it.
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="ludolog-autosave")
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self.keep)
        document.changed.connect(self._schedule)

    def keep(self, then: Callable[[], object] | None = None) -> None:
        """`then` runs on the writer's thread, and only once the work is safe."""
        self._timer.stop()
        if not self._closed:
            unsaved = self._document.project() if self._document.modified else None
            self._writer.submit(self._store, unsaved, self._path(), then)

    def shut_down(self, *, discard: bool) -> None:
        if discard and not self._closed:
            self._writer.submit(self._store, None, None, None)
        else:
            self.keep()
        self._closed = True
        self._writer.shutdown()

    def _schedule(self) -> None:
        if not self._timer.isActive():  # steady typing must not put it off for ever
            self._timer.start()

    def _store(
        self, unsaved: ProjectFile | None, path: Path | None, then: Callable[[], object] | None
    ) -> None:
        try:
            if unsaved is not None:
                self._slot = self._slot or Autosave()
                self._slot.write(unsaved, path)
            elif self._slot:
                self._slot.clear()
        except LudologError as error:
            if not self._failing:
                self.failed.emit(f"Autosave is not working, so save your work yourself. {error}")
            self._failing = True
        else:
            self._failing = False
            if then:
                then()
