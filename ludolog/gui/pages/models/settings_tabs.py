"""The settings dialog's tabs for keys and for local models."""

from collections.abc import Collection

from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QSpinBox,
    QWidget,
)

from ludolog.backends import keys
from ludolog.gui.widgets.basic import button, label
from ludolog.gui.widgets.controls import text_field
from ludolog.settings import LocalOptions


def quiet(control: QPushButton) -> QPushButton:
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
        forget = self.forget_buttons[provider] = quiet(button("Forget", lambda: self._forget(provider)))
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
            ("&GPU layers", self.gpu_layers, "Automatic is as many as the GPU's free memory holds."),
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
