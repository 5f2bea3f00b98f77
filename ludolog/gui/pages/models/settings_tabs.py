"""The three tabs of the settings dialog."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QPushButton,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from ludolog.backends import keys
from ludolog.backends.hosted.servers import check_address
from ludolog.errors import InputError
from ludolog.gui.widgets.basic import EmptyState, button, label
from ludolog.gui.widgets.controls import text_field
from ludolog.settings import LocalOptions, SavedBackend


def _quiet(control: QPushButton) -> QPushButton:
    control.setAutoDefault(False)  # Enter saves the dialog
    return control


class KeysTab(QWidget):
    """A saved key is never read back into a field."""

    def __init__(self) -> None:
        super().__init__()
        self.fields: dict[str, QLineEdit] = {}
        self.forget_buttons: dict[str, QPushButton] = {}
        self._forgotten: set[str] = set()
        form = QFormLayout(self)
        advice = "Keys go to the system keyring, never to a file. A key in the environment comes first."
        form.addRow(label(advice, "muted", wrap=True))
        for provider, title in keys.PROVIDERS.items():
            self._add_row(form, provider, title)
        self.show_stored(())

    def _add_row(self, form: QFormLayout, provider: str, title: str) -> None:
        self.fields[provider] = text_field(f"Key for {title}", secret=True)
        forget = self.forget_buttons[provider] = _quiet(button("Forget", lambda: self._forget(provider)))
        forget.setAccessibleName(f"Forget the key for {title}")
        row = QHBoxLayout()
        row.addWidget(self.fields[provider])
        row.addWidget(forget)
        form.addRow(label(title), row)

    def show_stored(self, stored: Collection[str]) -> None:
        for provider, field in self.fields.items():
            state = "Saved in the keyring" if provider in stored else "No key"
            field.setPlaceholderText("Set in the environment" if keys.environment_key(provider) else state)
            self.forget_buttons[provider].setEnabled(provider in stored)

    def changes(self) -> dict[str, str]:
        typed = {provider: field.text() for provider, field in self.fields.items() if field.text().strip()}
        return dict.fromkeys(self._forgotten, "") | typed

    def _forget(self, provider: str) -> None:
        self._forgotten.add(provider)
        self.fields[provider].clear()
        self.fields[provider].setPlaceholderText("Forgotten when you save")
        self.forget_buttons[provider].setEnabled(False)


@dataclass
class _Entry:
    saved_as: str | None = None
    name: str = ""
    model: str = ""
    address: str = ""
    key: str = ""


class ServersTab(QWidget):
    def __init__(self, backends: Sequence[SavedBackend]) -> None:
        super().__init__()
        self._entries = [_Entry(b.name, b.name, b.model, b.api_base or "") for b in backends]
        self.list = QListWidget()
        self.list.setAccessibleName("Saved back ends")
        self.list.addItems([entry.name for entry in self._entries])
        self.add_button = _quiet(button("&Add", self._add))
        self.remove_button = _quiet(button("&Remove", self._remove))
        self.fields = {
            "name": text_field("Name", "What the model list calls it"),
            "model": text_field("Model", "gpt-4o-mini, ollama/qwen3, or a server's model"),
            "address": text_field("Address", "Optional: http://localhost:8080/v1"),
            "key": text_field("Key", "Optional. Leave it empty to keep a saved one", secret=True),
        }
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
        for field in self.fields.values():
            form.addRow(field.accessibleName(), field)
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

    def _add(self) -> None:
        self._entries.append(_Entry())
        self.list.addItem("New back end")
        self.list.setCurrentRow(self.list.count() - 1)
        self.fields["name"].setFocus()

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
        for name, field in self.fields.items():
            field.setText(getattr(self._entries[row], name) if row >= 0 else "")

    def _store(self) -> None:
        entry = self._entries[self.list.currentRow()]
        for name, field in self.fields.items():
            setattr(entry, name, field.text().strip())
        self.list.currentItem().setText(entry.name or "New back end")


class _AutomaticNumber(QSpinBox):
    """The step below `least` reads "Automatic"."""

    def __init__(self, value: int | None, least: int, most: int, step: int = 1) -> None:
        super().__init__()
        self.setRange(least - 1, max(most, value or 0))
        self.setSingleStep(step)
        self.setSpecialValueText("Automatic")
        self.setValue(self.minimum() if value is None else value)
        self.setMaximumWidth(22 * self.fontMetrics().averageCharWidth())

    def number(self) -> int | None:
        return None if self.value() == self.minimum() else self.value()


class LocalTab(QWidget):
    def __init__(self, options: LocalOptions) -> None:
        super().__init__()
        self.threads = _AutomaticNumber(options.threads, 1, 256)
        self.context = _AutomaticNumber(options.context, 1, 2**20, 512)
        self.gpu_layers = _AutomaticNumber(options.gpu_layers, 0, 999)
        self.thinking = QCheckBox("Let thinking models thin&k before they write a program")
        self.thinking.setChecked(options.thinking)
        form = QFormLayout(self)
        for title, control, advice in (
            ("&Threads", self.threads, "Automatic is one for each physical core."),
            (
                "Conte&xt",
                self.context,
                "In tokens. Automatic grows with the prompt, up to the model's limit.",
            ),
            ("&GPU layers", self.gpu_layers, "Automatic is all of them, or the CPU if they do not fit."),
            (
                "",
                self.thinking,
                "It is much slower. The guided method's short answers never wait for it.",
            ),
        ):
            control.setAccessibleName(title.replace("&", "") or "Thinking")
            form.addRow(title, control)
            form.addRow("", label(advice, "muted", wrap=True))

    def options(self) -> LocalOptions:
        return LocalOptions(
            self.threads.number(), self.context.number(), self.gpu_layers.number(), self.thinking.isChecked()
        )
