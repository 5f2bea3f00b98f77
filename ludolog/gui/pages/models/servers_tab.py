"""The settings dialog's tab for saved back ends."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QListWidget, QVBoxLayout, QWidget

from ludolog.backends import keys
from ludolog.backends.background import call_cancellably
from ludolog.backends.hosted.servers import PRESETS, check_address, provider_key, served_models
from ludolog.errors import InputError
from ludolog.gui.jobs import Job
from ludolog.gui.pages.models.settings_tabs import quiet
from ludolog.gui.widgets.basic import EmptyState, button, label
from ludolog.gui.widgets.controls import DropDown, text_field
from ludolog.gui.widgets.sidebar import side_by_side
from ludolog.settings import SavedBackend


@dataclass
class _TypedBackend:
    saved_as: str | None = None
    name: str = ""
    model: str = ""
    address: str = ""
    key: str = ""
    preset: str = ""


def _preset_of(saved: SavedBackend) -> str:
    provider = saved.model.partition("/")[0]
    return next((key for key, kind in PRESETS.items() if kind.provider == provider != "openai"), "")


class ServersTab(QWidget):
    def __init__(self, backends: Sequence[SavedBackend]) -> None:
        super().__init__()
        self._entries = [
            _TypedBackend(b.name, b.name, b.model, b.api_base or "", preset=_preset_of(b)) for b in backends
        ]
        self.list = QListWidget()
        self.list.setAccessibleName("Saved back ends")
        self.list.addItems([entry.name for entry in self._entries])
        self.add_button = quiet(button("&Add", self._add))
        self.remove_button = quiet(button("&Remove", self._remove))
        self.fields = {
            "name": text_field("Name", "What the model list calls it"),
            "model": text_field("Model", "A litellm name such as ollama/qwen3, or a server's model"),
            "address": text_field("Address", "Optional: http://localhost:8080/v1"),
            "key": text_field("Key", "Optional. Leave it empty to keep a saved one", secret=True),
        }
        kinds = [
            ("Other server, or a hosted model", ""),
            *((kind.title, key) for key, kind in PRESETS.items()),
        ]
        self.preset = DropDown("Kind of server", kinds)
        self.preset.activated.connect(self._use_preset)
        self.list_button = quiet(button("&List its models", self._list_models))
        self.served, self.status = QListWidget(), label(role="muted", wrap=True)
        self.served.setAccessibleName("Models on the server")
        self.served.currentTextChanged.connect(self._take_model)
        self._listing = Job(self)
        self._editor = QWidget()
        self._empty = EmptyState("No back end is saved", "Press Add to name one.")
        self._lay_out()
        for field in self.fields.values():
            field.textEdited.connect(self._store)
        self.list.currentRowChanged.connect(self._show)
        self.list.setCurrentRow(0)
        self._show()

    def _lay_out(self) -> None:
        form = QFormLayout(self._editor)
        form.setContentsMargins(8, 0, 0, 0)
        address = self.fields["address"]
        form.addRow("Kind", self.preset)
        form.addRow("Address", side_by_side(address, self.list_button, stretched=address))
        for name in ("key", "model", "name"):
            form.addRow(self.fields[name].accessibleName(), self.fields[name])
        form.addRow("", self.status)
        form.addRow("", self.served)
        buttons = QHBoxLayout()
        buttons.addWidget(self.add_button)
        buttons.addWidget(self.remove_button)
        left = QVBoxLayout()
        left.addWidget(self.list)
        left.addLayout(buttons)
        body = QHBoxLayout()
        body.addLayout(left, 1)
        body.addWidget(self._editor, 2)
        body.addWidget(self._empty, 2)
        layout = QVBoxLayout(self)
        advice = "Give a hosted model or an OpenAI-style server a name, for the model list and for --model."
        layout.addWidget(label(advice, "muted", wrap=True))
        layout.addLayout(body)

    def backends(self) -> tuple[SavedBackend, ...]:
        """Raise `InputError`, with the entry at fault selected."""
        saved: dict[str, SavedBackend] = {}
        for row, entry in enumerate(self._entries):
            if not (entry.name or entry.model or entry.address or entry.key):
                continue
            self.list.setCurrentRow(row)
            if not entry.name or not entry.model:
                raise InputError("Each back end needs a name and a model.")
            if entry.name in saved:
                raise InputError(f"Two back ends are called {entry.name}. Rename one.")
            address = check_address(entry.address) if entry.address else None
            saved[entry.name] = SavedBackend(entry.name, entry.model, address)
        return tuple(saved.values())

    def renamed(self) -> dict[str, str]:
        return {e.saved_as: e.name for e in self._entries if e.saved_as and e.name and e.saved_as != e.name}

    def typed_keys(self) -> dict[str, str]:
        return {entry.name: entry.key for entry in self._entries if entry.key}

    def select(self, name: str) -> None:
        self.list.setCurrentRow(next((i for i, entry in enumerate(self._entries) if entry.name == name), 0))

    def stop_listing(self) -> None:
        self._listing.abandon()

    def _provider(self) -> str:
        preset = PRESETS.get(self.preset.currentData())
        return preset.provider if preset else "openai"

    def _use_preset(self) -> None:
        key = self._entries[self.list.currentRow()].preset = self.preset.currentData()
        if key:
            self.fields["address"].setText(PRESETS[key].address)
            self._store()
            self._list_models()

    def _list_models(self) -> None:
        entry, provider = self._entries[self.list.currentRow()], self._provider()

        def ask() -> list[str]:
            address = check_address(entry.address)
            saved_key = keys.stored_key(keys.account_of(entry.saved_as)) if entry.saved_as else None
            return served_models(address, entry.key or saved_key or provider_key(provider, address))

        self._show_served([], "Asking the server…")
        self._listing.start(
            lambda cancel, _: call_cancellably(ask, cancel),
            on_done=self._listed,
            on_error=lambda error: self._show_served([], str(error)),
        )

    def _listed(self, names: list[str]) -> None:
        self._show_served(
            names, "Pick one of its models:" if names else "It has no models. Load one there first."
        )
        if len(names) == 1 and not self.fields["model"].text():
            self.served.setCurrentRow(0)

    def _show_served(self, names: Sequence[str], status: str) -> None:
        self.served.clear()
        self.served.addItems(names)
        self.served.setVisible(bool(names))
        self.status.setText(status)

    def _take_model(self, served: str) -> None:
        if served:
            name, model = self.fields["name"], self.fields["model"]
            if name.text() in ("", model.text().rpartition("/")[2]):
                name.setText(served.rpartition("/")[2])
            model.setText(f"{self._provider()}/{served}")
            self._store()

    def _add(self) -> None:
        self._entries.append(_TypedBackend())
        self.list.addItem("New back end")
        self.list.setCurrentRow(self.list.count() - 1)
        self.preset.setFocus()

    def _remove(self) -> None:
        row = self.list.currentRow()
        self.list.takeItem(row)
        del self._entries[row]
        self._show()

    def _show(self) -> None:
        row = self.list.currentRow()
        self._editor.setVisible(row >= 0)
        self._empty.setVisible(row < 0)
        self.remove_button.setEnabled(row >= 0)
        self.stop_listing()
        self._show_served([], "")
        self.preset.setCurrentIndex(self.preset.findData(self._entries[row].preset if row >= 0 else ""))
        for name, field in self.fields.items():
            field.setText(getattr(self._entries[row], name) if row >= 0 else "")

    def _store(self) -> None:
        entry = self._entries[self.list.currentRow()]
        for name, field in self.fields.items():
            setattr(entry, name, field.text().strip())
        self.list.currentItem().setText(entry.name or "New back end")
