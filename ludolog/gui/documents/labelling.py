"""Adds the editor's story to a set, with the editor's game as its label."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from ludolog import paths
from ludolog.english import amounts
from ludolog.errors import LudologError
from ludolog.files.story_sets.sets import add_to_set
from ludolog.game import Game
from ludolog.gui.jobs import Job
from ludolog.gui.views import GameView
from ludolog.gui.widgets.basic import button, label
from ludolog.gui.widgets.controls import dialog_buttons
from ludolog.gui.widgets.sidebar import side_by_side

_LETTERS_SCANNED = 3000
"""Enough of a story to guess whether it gives numbers, and quick to read."""


class AddToSetDialog(QDialog):
    added = Signal(str)
    """The path of the set."""

    def __init__(self, parent: QWidget, story: str, game: Game, title: str = "", path: str = "") -> None:
        super().__init__(parent)
        self._story, self._game = story, game
        self._job = Job(self)
        self.setWindowTitle("Add to a set of stories")
        self._view = GameView()
        self._view.set_game(game)
        self._view.setMinimumSize(480, 220)
        self.name = QLineEdit(title or "story")
        self.path = QLineEdit(path or str(paths.data_dir() / "my-stories.jsonl"))
        self.name.setAccessibleName("Name of the story")
        self.path.setAccessibleName("File of the set")
        self.numeric = QCheckBox("The story gives these numbers (otherwise only their order is scored)")
        self.numeric.setChecked(any(not found.incidental for found in amounts(story[:_LETTERS_SCANNED])))
        self.problem = label(role="error", wrap=True)
        buttons = dialog_buttons(self, "Approve and add", self.add)
        form = QFormLayout(self)
        form.addRow(label("Benchmarks will take this game as the right answer to the story.", wrap=True))
        form.addRow(self._view)
        form.addRow("Name", self.name)
        form.addRow("Set", side_by_side(self.path, button("Choose…", self._choose), stretched=self.path))
        for widget in (self.numeric, self.problem, buttons):
            form.addRow(widget)
        self._job.running_changed.connect(buttons.setDisabled)
        self.finished.connect(self.shut_down)

    def add(self) -> None:
        path, name, numeric = Path(self.path.text().strip()), self.name.text(), self.numeric.isChecked()
        self._job.start(
            lambda *_: add_to_set(path, name, self._story, self._game, numeric=numeric),
            on_done=lambda _: self._done(path),
            on_error=self._failed,
        )

    def shut_down(self) -> None:
        self._job.shut_down()
        self._view.shut_down()

    def _done(self, path: Path) -> None:
        self.added.emit(str(path.absolute()))
        self.accept()

    def _failed(self, error: LudologError) -> None:
        self.problem.setText(str(error))

    def _choose(self) -> None:
        options = QFileDialog.Option.DontConfirmOverwrite  # the set is added to, not replaced
        name, _ = QFileDialog.getSaveFileName(
            self, "Choose a set", self.path.text(), "Sets (*.jsonl)", options=options
        )
        if name:
            self.path.setText(name if Path(name).suffix else f"{name}.jsonl")
