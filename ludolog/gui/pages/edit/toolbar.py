"""The model, the method, Formalize and Stop."""

from PySide6.QtWidgets import QHBoxLayout, QWidget

from ludolog.gui.model_picker import BackendPicker
from ludolog.gui.model_picker.picker import method_picker
from ludolog.gui.state.actions import Actions
from ludolog.gui.state.context import AppContext
from ludolog.gui.state.preferences import Preferences
from ludolog.gui.widgets.basic import button, label


class FormalizeBar(QWidget):
    def __init__(self, context: AppContext, actions: Actions, preferences: Preferences) -> None:
        super().__init__()
        self._actions = actions
        self.model = BackendPicker(context.backends, primary=True)
        self.method = method_picker()
        self.method.setCurrentText(preferences.text("method", "auto"))
        self.method.currentTextChanged.connect(lambda name: preferences.remember("method", name))
        self.formalize = button("Formalize", actions["formalize"].trigger, primary=True)
        self.formalize.setToolTip(f"Have the model write the story's program ({actions.keys('formalize')})")
        self.stop = button("Stop", actions["stop"].trigger)
        self.stop.setToolTip(f"Stop the model, and keep your program ({actions.keys('stop')})")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for name, box in (("Model", self.model), ("Method", self.method)):
            row.addWidget(label(name, "muted"))
            row.addWidget(box)
            row.addSpacing(4)
        row.addWidget(self.formalize)
        row.addWidget(self.stop)
        self.set_running(False)

    def set_running(self, running: bool) -> None:
        for idle_only in (self.model, self.method, self.formalize, self._actions["formalize"]):
            idle_only.setEnabled(not running)
        self.stop.setEnabled(running)
        self._actions["stop"].setEnabled(running)
