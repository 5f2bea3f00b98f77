"""Every way in which another project takes the open one's place."""

import logging
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from ludolog.errors import LudologError
from ludolog.files import SAVE_SUFFIXES, Autosave, ProjectFile, TrackedFile, Unsaved, load_example
from ludolog.files.stories import read_story
from ludolog.gui.documents.autosaver import Keeper
from ludolog.gui.documents.choosers import STORY_SUFFIXES, choose_file_to_open
from ludolog.gui.documents.document import Document
from ludolog.gui.documents.storage import Storage
from ludolog.gui.jobs import Job
from ludolog.gui.widgets.basic import Banner, show_error

MAX_EDITABLE_CHARACTERS = 4_000_000

Opened = tuple[ProjectFile, TrackedFile | None]


class Opener(QObject):
    def __init__(
        self, window: QWidget, document: Document, storage: Storage, keeper: Keeper, banner: Banner
    ) -> None:
        super().__init__(window)
        self._window, self._document, self._storage = window, document, storage
        self._keeper, self._banner = keeper, banner
        self._job = Job(self)

    def start(self, path: Path | None, otherwise: Callable[[], object]) -> None:
        """Open `path`, or else what a killed window left, or else the example and then call `otherwise`."""
        slot = Autosave()
        unsaved = slot.recover()

        def offer() -> None:
            if self._document.project() == ProjectFile() and self._storage.path() is None:  # it did not open
                self.show(ProjectFile())
            if unsaved:
                message = "Ludolog closed with unsaved work last time, and has kept it."
                restore = "Restore it", lambda: self._restore(unsaved, slot)
                self._banner.say(message, "warning", restore, ("Discard it", slot.clear))

        if path:
            self.open_path(path, then=offer)
        elif unsaved:
            self._restore(unsaved, slot)
        else:
            self.show(load_example())
            otherwise()

    def show(self, project: ProjectFile, file: TrackedFile | None = None) -> bool:
        """False if the user would rather keep what is open."""
        if not self._storage.may_discard():
            if file:
                file.close()
            return False
        self._job.abandon()
        self._banner.hide()
        self._storage.attach(file)
        self._document.load(project)
        return True

    def new_story(self) -> None:
        if self.show(ProjectFile()):
            self._document.story.setFocus()

    def new_game(self) -> None:
        from ludolog.gui.documents.new_game import NewGameDialog

        dialog = NewGameDialog(self._window)
        if dialog.exec():
            self.show(dialog.project)
        dialog.deleteLater()

    def examples(self) -> None:
        from ludolog.gui.documents.gallery import GalleryDialog

        dialog = GalleryDialog(self._window)
        if dialog.exec():
            self.show(dialog.project())
        dialog.deleteLater()

    def choose(self) -> None:
        if path := choose_file_to_open(self._window, self._storage.folder()):
            self.open_path(path)

    def open_path(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        def show(opened: Opened) -> None:
            project, file = opened
            if file and file.path == self._storage.path() and self._document.modified:
                file.close()
                # Answering "Save" changes the file, so what was read before the question is no good.
                if self._storage.may_discard():
                    self._storage.reload()
            elif self.show(project, file) and file and file.open_elsewhere():
                message = f"{path.name} is also open in another window. Neither saves over the other unasked."
                self._banner.say(message, "warning")
            then()

        def fail(error: LudologError) -> None:
            show_error(self._window, "Not opened", error)
            then()

        self._job.start(lambda cancel, listener: _read(path), on_done=show, on_error=fail)

    def shut_down(self) -> None:
        self._job.shut_down()

    def _restore(self, unsaved: Unsaved, slot: Autosave) -> None:
        saved, file = _file_behind(unsaved)
        if self.show(unsaved.project, file):
            self._document.mark_saved(saved)
            self._keeper.keep(then=slot.clear)
            self._banner.say("Ludolog closed with unsaved work last time. Here it is, as you left it.")


def _read(path: Path) -> Opened:
    """A story or a Gambit file is imported: saving will ask for a name, and leave the original alone."""
    suffix, file = path.suffix.lower(), None
    try:
        if suffix in STORY_SUFFIXES:
            project = ProjectFile(story=read_story(path).strip(), title=path.stem)
        else:
            file = TrackedFile(path)
            project = file.load()
        if max(len(project.story), len(project.program)) > MAX_EDITABLE_CHARACTERS:
            raise LudologError(
                f"{path.name} is too long for the editor, which holds {MAX_EDITABLE_CHARACTERS:,} "
                "characters. Use `ludolog solve` or `ludolog convert` on it."
            )
    except LudologError:
        if file:
            file.close()
        raise
    if file and suffix not in SAVE_SUFFIXES:
        file.close()
        file = None
    return project, file


def _file_behind(unsaved: Unsaved) -> Opened:
    """The file that restored work belongs to, unless someone has written to it since."""
    try:
        if unsaved.path and Path(unsaved.path).stat().st_mtime <= unsaved.saved_at:
            return _read(Path(unsaved.path))
    except (OSError, LudologError) as error:
        logging.getLogger(__name__).info("Restored work has lost its file: %s", error)
    return ProjectFile(), None
