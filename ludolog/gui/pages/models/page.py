"""The Models page: local models and what will fit, and saved servers and hosted models."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QMessageBox, QTreeWidget, QVBoxLayout, QWidget

from ludolog.backends import default_model, hardware
from ludolog.backends.background_setup import setup_progress
from ludolog.backends.hosted.model_table import lasting_model, retirement_warning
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
from ludolog.backends.model_store.recommending import recommended_model
from ludolog.backends.sampling import describe_sampling
from ludolog.backends.trial_call import try_backend, works_sentence
from ludolog.errors import Cancelled, LudologError
from ludolog.gui.jobs import Job
from ludolog.gui.pages.models.backend_table import BackendTable
from ludolog.gui.pages.models.sampling_dialog import SamplingDialog
from ludolog.gui.pages.models.settings_dialog import SettingsDialog
from ludolog.gui.pages.models.table import ModelTable
from ludolog.gui.state.context import AppContext
from ludolog.gui.widgets.basic import Banner, ElidedLabel, button, label, message_box
from ludolog.gui.widgets.controls import ProgressBar
from ludolog.settings import SamplingOptions, Settings, load_settings
from ludolog.tasks import CancelToken, Event, Listener, Progress


@dataclass(frozen=True)
class _Survey:
    models: list[LocalModel]
    memory: int
    settings: Settings
    suggested: str


def describe_machine() -> str:
    build, gpu = hardware.llama_build(), hardware.find_gpu()
    memory = f"This machine has {size_text(hardware.total_memory())} of memory."
    if setup_progress():
        return f"{memory} Local models are still being set up, and can be downloaded meanwhile."
    if build is None:
        return f"Local models cannot run yet. {hardware.HOW_TO_INSTALL_LLAMA}"
    best = f"The best model that fits is {recommended_model().name}."
    if build.gpu:
        return f"{memory} Models run on {build.gpu_name}. {best}"
    unused = f" {gpu.name} is unused: `ludolog doctor` says how to use it." if gpu else ""
    return f"{memory} Models run on the CPU. {best}{unused}"


class ModelsPage(QWidget):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context, self._pool = context, context.backends
        self._listing, self._probing, self._adding, self._download = (Job(self) for _ in range(4))
        self._testing = Job(self)
        self._wanted = self._pool.current
        self._settings, self._suggested = Settings(), ""
        self.banner, self.table, self.backends = Banner(), ModelTable(), BackendTable()
        self.add_server_button = button("Add a &server…", lambda: self._open_settings().add_server())
        self.edit_button = button("&Edit…", self._edit)
        self.test_button = button("&Test", self._test)
        self.test_button.setToolTip("Make one small call, and say what is wrong")
        self.sampling_button = button("Sa&mpling…", self._set_sampling)
        self.machine = label("Looking at this machine…", "muted", wrap=True)
        self.name, self.details = ElidedLabel("", "heading"), ElidedLabel("", "muted")
        self.use_button = button("&Use this model", self._use, primary=True)
        self.download_button = button("&Download", self._start_download, primary=True)
        self.remove_button = button("&Remove…", self._ask_to_remove)
        self.progress, self.progress_text = ProgressBar("Download progress"), ElidedLabel()
        self.stop_button = button("&Pause", self._download.cancel)
        self._progress_row = QWidget()
        self._lay_out()
        for table, other in ((self.table, self.backends), (self.backends, self.table)):
            table.itemSelectionChanged.connect(partial(self._selection_changed, table, other))
            table.itemActivated.connect(self._activate)
        self._testing.running_changed.connect(self._show_selection)
        self._download.running_changed.connect(self._show_selection)
        self._pool.current_changed.connect(self._mark_current)
        self._show_selection()

    def _lay_out(self) -> None:
        top = QHBoxLayout()
        top.addWidget(label("Models", "title"), 1)
        top.addWidget(button("Add &a file…", lambda: self._choose(QFileDialog.FileMode.ExistingFile)))
        top.addWidget(button("Add a f&older…", lambda: self._choose(QFileDialog.FileMode.Directory)))
        hosted = QHBoxLayout()
        hosted.addWidget(label("Servers and hosted models", "heading"), 1)
        hosted.addWidget(self.add_server_button)
        hosted.addWidget(button("&Keys…", self._open_settings))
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
        for action in (*self._side_buttons(), self.download_button, self.use_button):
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
        layout.addWidget(self.table, 3)
        layout.addLayout(hosted)
        layout.addWidget(self.backends, 2)
        layout.addLayout(bottom)
        self.setFocusProxy(self.table)

    def _side_buttons(self) -> tuple[QWidget, ...]:
        return self.remove_button, self.edit_button, self.sampling_button, self.test_button

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def refresh(self) -> None:
        self._probing.start(lambda *_: describe_machine(), on_done=self.machine.setText, on_error=self._fail)
        self._listing.start(
            lambda *_: _Survey(list_models(), hardware.total_memory(), load_settings(), lasting_model()),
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
        for job in (self._download, self._listing, self._adding, self._probing, self._testing):
            job.shut_down()

    def _fill(self, survey: _Survey) -> None:
        self._settings, self._suggested = survey.settings, survey.suggested
        self.table.show_models(survey.models, survey.memory, self._pool.current, self._wanted)
        if self.backends.selected():
            self.table.clearSelection()
        self._mark_current(self._pool.current)

    def _mark_current(self, name: str) -> None:
        self.table.mark_current(name)
        is_local = name.lower().endswith(".gguf") or any(model.name == name for model in self.table.models)
        unsaved = [self._suggested, *[name] * (not is_local)] if self._suggested else []
        self.backends.show_backends(self._settings, unsaved, name)
        self._show_selection()

    def _selection_changed(self, table: QTreeWidget, other: QTreeWidget) -> None:
        if table.selectedItems():
            other.clearSelection()
        self._show_selection()

    def _usable_name(self) -> str | None:
        """Of what is selected in either list, unless it must be downloaded first."""
        saved, model = self.backends.selected(), self.table.selected()
        return saved.name if saved else model.name if model and model.installed else None

    def _show_selection(self) -> None:
        saved, usable = self.backends.selected(), self._usable_name()
        model = None if saved else self.table.selected()
        self._progress_row.setVisible(self._download.running)
        for control in (self.use_button, self.test_button, self.sampling_button):
            control.setVisible(usable is not None)
        self.use_button.setEnabled(usable != self._pool.current)
        self.test_button.setEnabled(not self._testing.running)
        self.edit_button.setVisible(saved in self._settings.backends)
        self.download_button.setVisible(bool(model and not model.installed))
        self.remove_button.setVisible(bool(model and model.source in (DOWNLOADED, ADDED)))
        self.name.setText(usable or (model.name if model else "Looking for models…"))
        if saved:
            self.details.setText(saved.api_base or retirement_warning(saved.model) or "")
        if model is None:
            return
        self._wanted = model.name
        self.download_button.setEnabled(not self._download.running)
        offer = CATALOG.get(model.name)
        sampling = describe_sampling(self._settings.sampling.get(model.name, SamplingOptions()))
        facts = ["It can think before it answers" * model.thinks, sampling, str(model.path or "")]
        if offer and not model.installed:
            self.download_button.setText(f"&Download {size_text(offer.download_size)}")
            facts += [f"{offer.licence}, from {offer.repository}", "Converted here" * (not offer.file)]
        self.details.setText(" · ".join(filter(None, facts)))

    def _activate(self) -> None:
        if self._usable_name():
            self._use()
        else:
            self.download_button.setFocus()

    def _use(self) -> None:
        if name := self._usable_name():
            (self.backends if self.backends.selected() else self.table).setFocus()
            self._pool.select(name)

    def _test(self) -> None:
        def work(cancel: CancelToken, listener: Listener) -> str:
            reply = try_backend(self._pool.open(name, cancel=cancel), cancel=cancel)
            return " ".join([works_sentence(name, reply), *reply.adjustments])

        if name := self._usable_name() or "":
            self.banner.say(f"Testing {name}…", "note", ("Stop", self._testing.cancel), closable=False)
            self._testing.start(work, on_done=self.banner.say, on_error=self._fail)

    def _set_sampling(self) -> None:
        if name := self._usable_name():
            dialog = SamplingDialog(name, self)
            dialog.accepted.connect(partial(self._sampling_set, bool(self.backends.selected())))
            dialog.open()

    def _sampling_set(self, hosted: bool) -> None:
        self._pool.reload(keep_local=hosted)
        self.refresh()

    def _edit(self) -> None:
        if saved := self.backends.selected():
            self._open_settings().edit_server(saved.name)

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

    def _open_settings(self) -> SettingsDialog:
        dialog = SettingsDialog(self._context, self)
        dialog.accepted.connect(self.refresh)
        dialog.open()
        return dialog
