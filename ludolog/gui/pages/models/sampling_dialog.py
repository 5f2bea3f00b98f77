"""One back end's temperature, reply length and thinking."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDoubleSpinBox, QFormLayout, QSpinBox, QWidget

from ludolog.errors import LudologError
from ludolog.gui.model_picker.pool import short_name
from ludolog.gui.widgets.basic import Banner, label
from ludolog.gui.widgets.controls import DropDown, dialog_buttons
from ludolog.settings import (
    MAX_REPLY_TOKENS,
    MAX_TEMPERATURE,
    SamplingOptions,
    load_settings,
    update_settings,
)

_THINKING = (("Not set", None), ("On", True), ("Off", False))
_STEP = 0.1


class SamplingDialog(QDialog):
    def __init__(self, name: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Sampling for {short_name(name)}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._name = name
        options = load_settings().sampling.get(name, SamplingOptions())
        self.temperature = QDoubleSpinBox(minimum=-_STEP, maximum=MAX_TEMPERATURE, singleStep=_STEP)
        self.temperature.setValue(-_STEP if options.temperature is None else options.temperature)
        self.max_tokens = QSpinBox(minimum=0, maximum=MAX_REPLY_TOKENS, singleStep=256)
        self.max_tokens.setValue(options.max_tokens or 0)
        for box in (self.temperature, self.max_tokens):
            box.setSpecialValueText("The method's")
        self.thinking = DropDown("Thinking", [(text, text) for text, _ in _THINKING])
        self.thinking.setCurrentIndex([value for _, value in _THINKING].index(options.thinking))
        self.banner = Banner()
        form = QFormLayout(self)
        for title, control, advice in (
            ("&Temperature", self.temperature, "0 always takes the likeliest word. Higher values vary more."),
            ("Reply &length", self.max_tokens, "In tokens. Thoughts get room of their own."),
            ("Thin&king", self.thinking, "For a model that can think first. It is slower, and costs more."),
        ):
            control.setAccessibleName(title.replace("&", ""))
            form.addRow(title, control)
            form.addRow("", label(advice, "muted"))
        form.addRow(self.banner)
        form.addRow(dialog_buttons(self, "Save", self.save))

    def save(self) -> None:
        temperature = self.temperature.value()
        options = SamplingOptions(
            None if temperature < 0 else round(temperature, 2),
            self.max_tokens.value() or None,
            _THINKING[self.thinking.currentIndex()][1],
        )
        try:
            update_settings(lambda old: old.with_sampling(self._name, options))
        except LudologError as error:
            self.banner.say(str(error), "error")
        else:
            self.accept()
