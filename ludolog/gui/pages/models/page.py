"""The Models page: what is on this machine, what can be downloaded, and what will fit."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QMessageBox, QVBoxLayout, QWidget

from ludolog.backends import default_model, hardware
from ludolog.backends.model_store.catalog import CATALOG, size_text
from ludolog.backends.model_store.fetch import get_model
from ludolog.backends.model_store.local_models import (
    ADDED,
    DOWNLOADED,
    LocalModel,
    add_models,
    added_paths_of,
    list_models,
    remove_model,
)
from ludolog.errors import Cancelled, LudologError
from ludolog.gui.jobs import Job
from ludolog.gui.pages.models.table import ModelTable
from ludolog.gui.state.context import AppContext
from ludolog.gui.widgets.basic import Banner, ElidedLabel, button, label, message_box
from ludolog.gui.widgets.controls import ProgressBar
from ludolog.settings import load_settings
from ludolog.tasks import Event, Progress


@dataclass(frozen=True)
class _Survey:
    models: list[LocalModel]
    memory: int


def describe_machine() -> str:
    build, gpu = hardware.llama_build(), hardware.find_gpu()
    memory = f"{size_text(hardware.total_memory())} of memory"
    if build is None:
        return 'Local models cannot run yet. Install them with: pip install "ludolog[local]"'
    if build.gpu:
        return f"This machine has {memory}. Models run on {gpu.name if gpu else 'the GPU'}."
    unused = f" {gpu.name} is unused: `ludolog doctor` says how to use it." if gpu else ""
    return f"This machine has {memory}. Models run on the CPU.{unused}"


class ModelsPage(QWidget):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context, self._pool = context, context.backends
        self._listing, self._probing, self._adding, self._download = (Job(self) for _ in range(4))
        self._wanted = self._pool.current
        self.banner, self.table = Banner(), ModelTable()
        self.machine = label("Looking at this machine…", "muted", wrap=True)
        self.name, self.details = ElidedLabel("", "heading"), ElidedLabel("", "muted")
        self.use_button = button("&Use this model", self._use, primary=True)
        self.download_button = button("&Download", self._start_download, primary=True)
        self.remove_button = button("&Remove…", self._ask_to_remove)
        self.progress, self.progress_text = ProgressBar("Download progress"), ElidedLabel()
        self.stop_button = button("&Pause", self._download.cancel)
        self._progress_row = QWidget()
        self._lay_out()
        self.table.currentItemChanged.connect(self._show_selection)
        self.table.itemActivated.connect(self._activate)
        self._download.running_changed.connect(self._show_selection)
        self._pool.current_changed.connect(self._mark_current)
        self._show_selection()
        self._probing.start(lambda *_: describe_machine(), on_done=self.machine.setText, on_error=self._fail)

    def _lay_out(self) -> None:
        top = QHBoxLayout()
        top.addWidget(label("Models", "title"), 1)
        top.addWidget(button("Add &a file…", lambda: self._choose(QFileDialog.FileMode.ExistingFile)))
        top.addWidget(button("Add a f&older…", lambda: self._choose(QFileDialog.FileMode.Directory)))
        top.addWidget(button("Hosted models and &keys…", self._open_settings))
        about = label(
            "A local model needs no key, and your stories stay on this machine. Models that LM Studio, "
            "Ollama and the Hugging Face cache hold are listed too, and used where they are.",
            wrap=True,
        )
        words = QVBoxLayout()
        words.setSpacing(2)
        words.addWidget(self.name)
        words.addWidget(self.details)
        bottom = QHBoxLayout()
        bottom.addLayout(words, 1)
        for action in (self.remove_button, self.download_button, self.use_button):
            bottom.addWidget(action)
        progress = QHBoxLayout(self._progress_row)
        progress.setContentsMargins(0, 0, 0, 0)
        progress.addWidget(self.progress_text, 2)
        progress.addWidget(self.progress, 3)
        progress.addWidget(self.stop_button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 12, 16, 12)
        layout.setSpacing(8)
        layout.addLayout(top)
        for widget in (about, self.machine, self.banner, self._progress_row):
            layout.addWidget(widget)
        layout.addWidget(self.table, 1)
        layout.addLayout(bottom)
        self.setFocusProxy(self.table)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def refresh(self) -> None:
        self._listing.start(
            lambda *_: _Survey(list_models(), hardware.total_memory()),
            on_done=self._fill,
            on_error=self._fail,
        )

    def add(self, path: Path | str) -> None:
        def added(models: list[LocalModel]) -> None:
            self._wanted = models[0].name
            self.banner.say(f"Added {', '.join(model.name for model in models[:8])}. Nothing was copied.")
            self._pool.refresh()
            self.refresh()

        self._adding.start(lambda *_: add_models(Path(path)), on_done=added, on_error=self._fail)

    def shut_down(self) -> None:
        for job in (self._download, self._listing, self._adding, self._probing):
            job.shut_down()

    def _fill(self, survey: _Survey) -> None:
        self.table.show_models(survey.models, survey.memory, self._pool.current, self._wanted)
        self._show_selection()

    def _mark_current(self, name: str) -> None:
        self.table.mark_current(name)
        self._show_selection()

    def _show_selection(self) -> None:
        model = self.table.selected()
        self._progress_row.setVisible(self._download.running)
        self.use_button.setVisible(bool(model and model.installed))
        self.download_button.setVisible(bool(model and not model.installed))
        self.remove_button.setVisible(bool(model and model.source in (DOWNLOADED, ADDED)))
        self.name.setText(model.name if model else "Looking for models…")
        if model is None:
            return
        self._wanted = model.name
        self.use_button.setEnabled(model.name != self._pool.current)
        self.download_button.setEnabled(not self._download.running)
        offer = CATALOG.get(model.name)
        facts = ["It can think before it answers" * model.thinks, str(model.path or "")]
        if offer and not model.installed:
            self.download_button.setText(f"&Download {size_text(offer.download_size)}")
            facts += [f"{offer.licence}, from {offer.repository}", "Converted here" * (not offer.file)]
        self.details.setText(" · ".join(filter(None, facts)))

    def _activate(self) -> None:
        model = self.table.selected()
        if model and model.installed:
            self._use()
        elif model:
            self.download_button.setFocus()

    def _use(self) -> None:
        if model := self.table.selected():
            self.table.setFocus()
            self._pool.select(model.name)

    def _start_download(self) -> None:
        model = self.table.selected()
        if model is None or self._download.running:
            return

        def done(_: Path) -> None:
            self.banner.say(
                f"{model.name} is ready.", "note", ("Use it", lambda: self._pool.select(model.name))
            )
            self._pool.reload()
            self.refresh()

        self.banner.hide()
        self._show_progress(Progress(f"Asking for {model.name}…"))
        self._download.start(
            lambda cancel, listener: get_model(model.name, cancel=cancel, on_event=listener),
            on_done=done,
            on_error=self._download_failed,
            on_event=self._show_progress,
        )
        self.stop_button.setFocus()

    def _show_progress(self, event: Event) -> None:
        if isinstance(event, Progress):
            self.progress.show_share(event.done, event.total)
            share = f": {event.done / event.total:.0%}" if event.total else ""
            self.progress_text.setText(event.message + share)

    def _download_failed(self, error: LudologError) -> None:
        if isinstance(error, Cancelled):
            self.banner.say("Paused. Download again to go on from where it ended.")
        self._fail(error)

    def _fail(self, error: LudologError) -> None:
        if not isinstance(error, Cancelled):
            self.banner.say(str(error), "error")

    def _choose(self, mode: QFileDialog.FileMode) -> None:
        dialog = QFileDialog(self, "Add models")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(mode)
        if mode == QFileDialog.FileMode.ExistingFile:
            dialog.setNameFilters(["GGUF models (*.gguf *.GGUF)", "All files (*)"])
        dialog.fileSelected.connect(self.add)
        dialog.open()

    def _ask_to_remove(self) -> None:
        model = self.table.selected()
        if model is None:
            return
        if model.source == DOWNLOADED:
            question = f"Delete {model.path}? This frees {size_text(model.size)}."
        else:
            places = " and ".join(added_paths_of(model, load_settings()))
            question = f"Stop listing what is in {places}? No file is deleted."
        box = message_box(self, "Remove a model", question)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setStandardButtons(QMessageBox.StandardButton.Yes | QMessageBox.StandardButton.Cancel)
        box.setDefaultButton(QMessageBox.StandardButton.Cancel)
        box.button(QMessageBox.StandardButton.Yes).clicked.connect(lambda: self._remove(model))
        box.open()

    def _remove(self, model: LocalModel) -> None:
        def removed(_: None) -> None:
            if model.name == self._pool.current and model.name not in CATALOG:
                self._pool.select(default_model())
            self._pool.reload()
            self.refresh()

        self._pool.unload()
        self._adding.start(lambda *_: remove_model(model), on_done=removed, on_error=self._fail)

    def _open_settings(self) -> None:
        from ludolog.gui.pages.models.settings_dialog import SettingsDialog

        SettingsDialog(self._context, self).open()
