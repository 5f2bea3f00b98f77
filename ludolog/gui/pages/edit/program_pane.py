"""The program's editor, which gives way to the model's reply while that streams in."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStackedWidget

from ludolog.analysis.phrases import counted
from ludolog.files import Provenance
from ludolog.gui.code_editor import FindBar, PrologEditor
from ludolog.gui.documents.document import Document
from ludolog.gui.pages.edit.panes import Card, Heading
from ludolog.gui.widgets.controls import ProgressBar

_FLUSH_MS = 40


class ProgramPane(Card):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._unshown: list[str] = []
        self.heading, self.finder = Heading("Program"), FindBar(document.program)
        self.stream = PrologEditor(read_only=True, name="The model's reply")
        self.stream.setPlaceholderText("The reply appears here. Your program stays as it is until the end.")
        document.program.setPlaceholderText("Press Formalize, or write Prolog here.")
        self._progress = ProgressBar("Progress", 3)
        self._progress.hide()
        self._stack = QStackedWidget()
        self._stack.addWidget(document.program)
        self._stack.addWidget(self.stream)
        for part in (self.heading, self._progress, self._stack, self.finder):
            self.column.addWidget(part, part is self._stack)
        self._flush = QTimer(self, singleShot=True, interval=_FLUSH_MS)
        self._flush.timeout.connect(self._show_unshown)
        document.changed.connect(self._show_provenance)

    @property
    def streaming(self) -> bool:
        return self._stack.currentWidget() is self.stream

    def start_stream(self, remark: str) -> None:
        self._unshown.clear()
        self.stream.set_text("")
        self._stack.setCurrentWidget(self.stream)
        self.finder.hide()
        self._progress.show()
        self.show_progress(remark)

    def show_progress(self, message: str, done: int = 0, total: int | None = None) -> None:
        self.heading.remark.setText(message)
        self._progress.show_share(done, total)

    def stream_text(self, text: str) -> None:
        self._unshown.append(text)
        if not self._flush.isActive():
            self._flush.start()

    def streamed(self) -> str:
        return self.stream.text() + "".join(self._unshown)

    def end_stream(self) -> None:
        self._progress.hide()
        self._stack.setCurrentWidget(self._document.program)
        self._show_provenance()

    def _show_unshown(self) -> None:
        self.stream.append_text("".join(self._unshown))
        self._unshown.clear()

    def _show_provenance(self) -> None:
        if not self.streaming:
            self.heading.remark.setText(_in_words(self._document.provenance))


def _in_words(provenance: Provenance) -> str:
    if not provenance.model:
        return "Prolog"
    attempts = counted(provenance.attempts, "attempt") if provenance.attempts > 1 else ""
    parts = (provenance.model, provenance.method, attempts, "edited by hand" * provenance.hand_edited)
    return " · ".join(filter(None, parts))
