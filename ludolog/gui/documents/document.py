"""The open project. Its two editors hold the only copy of the story and the program."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from ludolog.files import PayoffSource, ProjectFile, Provenance, SavedQuery
from ludolog.files.project import SavedAttempt
from ludolog.gui.code_editor import PrologEditor, TextEditor


class Document(QObject):
    changed = Signal()
    loaded = Signal()
    """Another project has taken the last one's place."""
    retitled = Signal()
    queries_changed = Signal()
    attempts_loaded = Signal()
    """`attempts` are now those of a project that was opened or reloaded."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.story = TextEditor("Story")
        self.program = PrologEditor()
        for editor in (self.story, self.program):
            editor.document().clearUndoRedoStacks()  # setting its margin counts as a step
        self.title = ""
        self.queries: tuple[SavedQuery, ...] = ()
        self.attempts: tuple[SavedAttempt, ...] = ()
        self.provenance = Provenance()
        self.saved = ProjectFile()
        """What is safe elsewhere: in the file, or in the gallery."""
        # Undo brings back an earlier text, and must bring back its provenance too.
        self._origins: dict[str, Provenance] = {}
        self.story.edited.connect(self.changed)
        self.program.edited.connect(self._follow_program)

    def project(self) -> ProjectFile:
        story, program = self.story.text(), self.program.text()
        return ProjectFile(story, program, self.title, self.queries, self.provenance, self.attempts)

    @property
    def modified(self) -> bool:
        return replace(self.project(), provenance=self.saved.provenance) != self.saved

    @property
    def as_written(self) -> bool:
        """Whether the program is the very text that its provenance was recorded for."""
        return self.program.text() in self._origins

    def load(self, project: ProjectFile) -> None:
        self.story.set_text(project.story)
        self.program.set_text(project.program)
        self._origins = {}
        self._adopt(project)
        self.loaded.emit()

    def reload(self, project: ProjectFile) -> None:
        """Like `load`, but undo brings back what was there."""
        if project.story != self.story.text():
            self.story.replace_text(project.story)
        self.rewrite(project.program, project.provenance)
        self._adopt(project)

    def rewrite(self, program: str, provenance: Provenance) -> None:
        """Replace the program, as one undo step."""
        self.note_origin()
        if program != self.program.text():
            self.program.replace_text(program)
        self.provenance = self._origins[self.program.text()] = provenance
        self.changed.emit()

    def note_origin(self) -> None:
        """Whenever undo or redo brings the present program back, it gets the present provenance."""
        self._origins[self.program.text()] = self.provenance

    def set_queries(self, queries: tuple[SavedQuery, ...]) -> None:
        self.queries = queries
        self.queries_changed.emit()
        self.changed.emit()

    def set_title(self, title: str) -> None:
        self.title = title
        self.retitled.emit()
        self.changed.emit()

    def set_attempts(self, attempts: tuple[SavedAttempt, ...]) -> None:
        self.attempts = attempts
        self.changed.emit()

    def set_sources(self, sources: tuple[PayoffSource, ...]) -> None:
        self.provenance = replace(self.provenance, sources=sources)

    def mark_saved(self, saved: ProjectFile) -> None:
        self.saved = saved
        self.changed.emit()

    def _adopt(self, project: ProjectFile) -> None:
        self.title, self.queries, self.attempts = project.title, project.queries, project.attempts
        self.provenance = self._origins[self.program.text()] = project.provenance
        self.saved = self.project()
        self.attempts_loaded.emit()
        self.queries_changed.emit()
        self.changed.emit()

    def _follow_program(self) -> None:
        by_hand = replace(self.provenance, hand_edited=True)
        self.provenance = self._origins.get(self.program.text(), by_hand)
        self.changed.emit()
