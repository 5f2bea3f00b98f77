"""Every way in which a project comes into a tab."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject

from ludolog.errors import LudologError
from ludolog.files import SAVE_SUFFIXES, Autosave, ProjectFile, TrackedFile, Unsaved, load_example
from ludolog.files.autosave import recover_all
from ludolog.files.stories import STORY_SUFFIXES, read_story
from ludolog.gui.app.game_tab import GameTab
from ludolog.gui.app.game_tabs import GameTabs
from ludolog.gui.documents.choosers import choose_files_to_open
from ludolog.gui.jobs import Job
from ludolog.gui.widgets.basic import run_dialog, show_error

MAX_EDITABLE_CHARACTERS = 4_000_000

Opened = tuple[ProjectFile, TrackedFile | None]


class Opener(QObject):
    def __init__(self, tabs: GameTabs) -> None:
        super().__init__(tabs)
        self._tabs, self._job = tabs, Job(self)
        self._waiting: list[Path] = []

    def start(self, paths: Sequence[Path], otherwise: Callable[[], object]) -> None:
        """Open what killed windows left, and `paths`. With neither, the example; then call `otherwise`."""
        left = recover_all()
        for unsaved, slot in left:
            self._restore(unsaved, slot)
        if not left:
            self.show(ProjectFile() if paths else load_example())
        if not left and not paths:
            otherwise()
        self.open_paths(paths)

    def show(self, project: ProjectFile, file: TrackedFile | None = None) -> GameTab:
        """In a new tab, unless the one on show is empty."""
        tab = self._tabs.current if self._tabs.current.empty else self._tabs.add()
        tab.load(project, file)
        tab.context.show_page("Edit")
        return tab

    def show_once(self, project: ProjectFile) -> GameTab:
        """Like `show`, but a tab that already holds this story and program is used."""
        for tab in self._tabs:
            if (tab.document.story.text(), tab.document.program.text()) == (project.story, project.program):
                return self._turn_to(tab)
        return self.show(project)

    def new_story(self) -> None:
        self.show(ProjectFile()).document.story.setFocus()

    def new_game(self) -> None:
        from ludolog.gui.documents.new_game import NewGameDialog

        dialog = NewGameDialog(self._tabs)
        if run_dialog(dialog):
            self.show(dialog.project)

    def examples(self) -> None:
        from ludolog.gui.documents.gallery import GalleryDialog

        dialog = GalleryDialog(self._tabs)
        if run_dialog(dialog):
            self.show_once(dialog.project())

    def duplicate(self) -> None:
        """For trying a variation. The copy has no file, so saving it cannot replace the original."""
        original = self._tabs.current
        title = f"{original.document.title or original.storage.suggested_path().name} (copy)"
        self.show(replace(original.document.project(), title=title)).document.mark_saved(ProjectFile())

    def choose(self) -> None:
        self.open_paths(choose_files_to_open(self._tabs, self._tabs.current.storage.folder()))

    def open_path(self, path: Path) -> None:
        self.open_paths([path])

    def open_paths(self, paths: Sequence[Path]) -> None:
        self._waiting += paths
        self._open_next()

    def shut_down(self) -> None:
        self._job.shut_down()

    def _open_next(self) -> None:
        if self._job.running or not self._waiting:
            return
        path = self._waiting.pop(0)

        def show(opened: Opened) -> None:
            project, file = opened
            if file is None:
                self.show(project)
            elif tab := self._tab_of(file):
                file.close()
                self._turn_to(tab)
            elif (tab := self.show(project, file)) and file.open_elsewhere():
                message = f"{path.name} is also open in another window. Neither saves over the other unasked."
                tab.banner.say(message, "warning")
            self._open_next()

        def fail(error: LudologError) -> None:
            show_error(self._tabs, "Not opened", error)
            self._open_next()

        self._job.start(lambda cancel, listener: _read(path), on_done=show, on_error=fail)

    def _tab_of(self, file: TrackedFile) -> GameTab | None:
        wanted = file.path.resolve()
        return next((t for t in self._tabs if (path := t.storage.path()) and path.resolve() == wanted), None)

    def _turn_to(self, tab: GameTab) -> GameTab:
        self._tabs.select(tab)
        tab.context.show_page("Edit")
        return tab

    def _restore(self, unsaved: Unsaved, slot: Autosave) -> None:
        saved, file = _file_behind(unsaved)
        tab = self.show(unsaved.project, file)
        tab.document.mark_saved(saved)
        tab.autosaver.keep(then=slot.clear)
        tab.banner.say("Ludolog closed with unsaved work last time. Here it is, as you left it.")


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
