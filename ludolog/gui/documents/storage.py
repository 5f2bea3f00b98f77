"""Ties the document to its file: saving, asking before anything is lost, and changes on disk."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from textwrap import shorten

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from ludolog.errors import LudologError
from ludolog.files import PROJECT_SUFFIX, ChangedOnDisk, ProjectFile, TrackedFile
from ludolog.gui.documents.choosers import choose_file_to_write
from ludolog.gui.documents.document import Document
from ludolog.gui.jobs import Job
from ludolog.gui.state.preferences import Preferences
from ludolog.gui.widgets.basic import Banner, message_box, run_dialog, show_error

Button = QMessageBox.StandardButton

_KINDS = {PROJECT_SUFFIX: "Ludolog project", ".pl": "Prolog program alone"}
# Polling also sees network drives and editors that replace the file, both of which watchers miss.
_POLL_MS = 1000
_NAME_LETTERS = 28


class Storage(QObject):
    def __init__(
        self,
        window: QWidget,
        document: Document,
        banner: Banner,
        preferences: Preferences,
        tell: Callable[[str], None],
    ) -> None:
        super().__init__(document)
        self._window, self._document, self._banner = window, document, banner
        self._preferences, self._tell = preferences, tell
        self._file: TrackedFile | None = None
        self._stamp: tuple[int, int] | None = None
        self._reading = Job(self)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self.look_at_disk)
        self._poll.start()

    def path(self) -> Path | None:
        return self._file.path if self._file else None

    def name(self) -> str:
        """With no file and no title, the story's first words tell one new game from another."""
        if self._file:
            return self._file.path.name
        story = self._document.story.text()[:200]
        return self._document.title or shorten(story, _NAME_LETTERS, placeholder="…") or "Untitled"

    def suggested_path(self) -> Path:
        """Without a suffix."""
        if self._file:
            return self._file.path.with_suffix("")
        stem = re.sub(r"\W+", "-", self.name().replace("'", "")).strip("-").lower()[:60]
        return self.folder() / (stem or "game")

    def folder(self) -> Path:
        recent = self._preferences.recent_files()
        return recent[0].parent if recent else Path.cwd()

    def attach(self, file: TrackedFile | None) -> None:
        self._reading.abandon()
        if self._file and self._file is not file:
            self._file.close()
        self._file, self._stamp = file, None
        if file:
            self._preferences.add_recent_file(file.path)

    def may_discard(self) -> bool:
        """Ask about unsaved work, if there is any. False means that the user wants to keep it open."""
        if not self._document.modified:
            return True
        question = f"Save the changes to “{self.name()}”?"
        answer = self._ask("Unsaved changes", question, Button.Save, Button.Discard, Button.Cancel)
        if answer != Button.Save:
            return answer == Button.Discard
        # A .pl file takes the program alone, which may leave the story unsaved.
        return self.save() and (not self._document.modified or (self.save_as() and self.may_discard()))

    def save(self) -> bool:
        return self._write(self._file) if self._file else self.save_as()

    def save_as(self) -> bool:
        path = choose_file_to_write(self._window, "Save as", self.suggested_path(), _KINDS)
        return path is not None and self.save_to(path)

    def save_to(self, path: Path) -> bool:
        file = TrackedFile(path)
        written = self._write(file)
        if not written:
            file.close()
        return written

    def look_at_disk(self) -> None:
        file = self._file
        if file is None or (stamp := _stamp(file.path)) == self._stamp:
            return
        self._stamp = stamp
        state = file.disk_state()
        if state == "missing":
            self._document.mark_saved(ProjectFile())
            message = f"{file.path.name} has been moved or deleted. Your work is still here."
            self._banner.say(message, "warning", ("Save", self.save))
        elif state == "changed" and self._document.modified:
            self._offer_reload(file)
        elif state == "changed":
            self.reload()

    def reload(self) -> None:
        if self._file is None:
            return
        # Read through a second handle: the first must go on refusing to save until the text is shown.
        old, fresh, before = self._file, TrackedFile(self._file.path), self._document.project()

        def show(project: ProjectFile) -> None:
            if self._file is not old or self._document.project() != before:
                fresh.close()
                if self._file is old:
                    self._offer_reload(old)
                return
            self.attach(fresh)
            if _holds_everything(fresh.path):
                self._document.reload(project)
            else:
                saved = self._document.saved
                self._document.reload(replace(before, program=project.program))
                self._document.mark_saved(replace(saved, program=self._document.program.text()))
            self._tell(f"Reloaded {fresh.path.name}, which changed on disk. Undo brings your text back.")

        def fail(error: LudologError) -> None:
            fresh.close()
            self._document.mark_saved(ProjectFile())
            self._banner.say(f"The file changed on disk and cannot be reloaded. {error}", "warning")

        self._reading.start(lambda cancel, listener: fresh.load(), on_done=show, on_error=fail)

    def shut_down(self) -> None:
        self._poll.stop()
        self._reading.shut_down()
        self.attach(None)

    def _offer_reload(self, file: TrackedFile) -> None:
        message = f"{file.path.name} has changed on disk, and you have changes of your own here."
        offers = ("Reload", self.reload), ("Save as…", self.save_as), ("Keep mine", lambda: None)
        self._banner.say(message, "warning", *offers, closable=False)

    def _write(self, file: TrackedFile) -> bool:
        project = self._document.project()
        try:
            try:
                file.save(project)
            except ChangedOnDisk:
                question = f"{file.path.name} has changed on disk since you opened it. Overwrite it?"
                if self._ask("Changed on disk", question, Button.Cancel, Button.Yes) != Button.Yes:
                    return False
                file.save(project, overwrite=True)
        except LudologError as error:
            show_error(self._window, "Not saved", error)
            return False
        self.attach(file)
        whole = _holds_everything(file.path)
        self._document.mark_saved(
            project if whole else replace(self._document.saved, program=project.program)
        )
        self._banner.hide()
        if self._document.modified:
            message = f"{file.path.name} holds the program alone. A project also keeps the story and queries."
            self._banner.say(message, "warning", ("Save as a project…", self.save_as))
        self._tell(f"Saved {file.path}")
        return True

    def _ask(self, title: str, question: str, default: Button, *others: Button) -> Button:
        box = message_box(self._window, title, question)
        for choice in (default, *others):
            box.addButton(choice)
        box.setDefaultButton(default)
        return Button(run_dialog(box))


def _holds_everything(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX


def _stamp(path: Path) -> tuple[int, int]:
    try:
        status = path.stat()
    except OSError:
        return -1, -1
    return status.st_mtime_ns, status.st_size
