"""Has the chosen model read the story again, and says whether it finds the program's game."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from ludolog.errors import Cancelled, LudologError
from ludolog.gui.documents.document import Document
from ludolog.gui.jobs import Job
from ludolog.gui.model_picker import with_downloads_agreed
from ludolog.gui.model_picker.pool import short_name
from ludolog.gui.pages.edit.checker import Checker
from ludolog.gui.state.context import AppContext
from ludolog.gui.widgets.basic import Banner
from ludolog.tasks import CancelToken, Listener

if TYPE_CHECKING:
    from ludolog.services.second_reading import SecondReading


class SecondReader(QObject):
    changed = Signal()

    def __init__(
        self, page: QWidget, context: AppContext, document: Document, checker: Checker, banner: Banner
    ):
        super().__init__(page)
        self._page, self._context, self._document = page, context, document
        self._checker, self._banner = checker, banner
        self._read: tuple[tuple[str, str], SecondReading] | None = None
        self._by_its_author = False
        self._job = Job(self)

    @property
    def running(self) -> bool:
        return self._job.running

    @property
    def result(self) -> SecondReading | None:
        """While the story and the program are still those that were compared."""
        return self._read[1] if self._read and self._read[0] == self._texts() else None

    @property
    def agrees(self) -> bool:
        """A model tends to repeat its own mistakes, so it cannot vouch for a program that it wrote."""
        return self.result is not None and self.result.verdict == "agrees" and not self._by_its_author

    def start(self) -> None:
        pool, check = self._context.backends, self._checker.check
        if not self._document.story.text().strip() or not (check and check.game):
            self._banner.say("A second reading needs a story, and a program that is playable.")
        else:
            with_downloads_agreed(self._page, pool, [pool.current], self._begin)

    def stop(self) -> None:
        self._job.cancel()

    def shut_down(self) -> None:
        self._job.shut_down()

    def _texts(self) -> tuple[str, str]:
        return self._document.story.text(), self._document.program.text()

    def _begin(self) -> None:
        pool, solver, texts = self._context.backends, self._context.solver, self._texts()
        name = pool.current
        by_its_author = self._document.provenance.model == short_name(name)

        def work(cancel: CancelToken, listener: Listener) -> SecondReading:
            from ludolog.formalize.history import recorded
            from ludolog.services.second_reading import read_again

            game = solver.check(texts[1], cancel=cancel).game
            if game is None:
                raise Cancelled
            with recorded(pool.open(name, cancel=cancel, on_event=listener), listener) as backend:
                return read_again(texts[0], game, backend, solver, cancel=cancel)

        self._banner.say("A second reading is under way…", "note", ("Stop", self.stop), closable=False)
        self._job.start(
            work, on_done=lambda reading: self._finish(texts, reading, by_its_author), on_error=self._fail
        )

    def _finish(self, texts: tuple[str, str], reading: SecondReading, by_its_author: bool) -> None:
        self._read, self._by_its_author = (texts, reading), by_its_author
        said = " ".join([reading.summary, *reading.differences[:2]])
        if reading.verdict == "agrees" and by_its_author:
            said += " It also wrote the program, so another model's reading would count for more."
        if self.result is None:
            said = "The story or the program changed during the second reading. Ask for another."
        self._banner.say(said, "warning" if reading.verdict == "differs" else "note")
        self.changed.emit()

    def _fail(self, error: LudologError) -> None:
        if isinstance(error, Cancelled):
            self._banner.hide()
        else:
            self._banner.say(str(error), "error")
