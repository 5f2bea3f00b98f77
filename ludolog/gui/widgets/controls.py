"""Small inputs that every page uses. Each takes its accessible name first, so none can be without one."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QLineEdit, QProgressBar, QToolButton

from ludolog.gui.widgets.basic import set_role, tooltip

_BAR_STEPS = 1000  # a download's bytes would overflow Qt's int
_WIDEST_LIST, _LONGEST_LIST = 720, 24


class DropDown(QComboBox):
    """It asks for the room of `letters` letters whatever it holds, and its list opens as wide as needed."""

    def __init__(self, name: str, rows: Iterable[tuple[str, object]] = (), *, letters: int = 6) -> None:
        """`rows` pair a caption with its value."""
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)
        self.setMaxVisibleItems(_LONGEST_LIST)
        for text, value in rows:
            self.addItem(text, value)

    def add_explained(self, text: str, value: object, explanation: str) -> None:
        self.addItem(text, value)
        self.setItemData(self.count() - 1, tooltip(explanation), Qt.ItemDataRole.ToolTipRole)

    def refill(self, texts: Sequence[str]) -> None:
        """What was chosen stays chosen if it is still there. No signal is sent."""
        if list(texts) != [self.itemText(row) for row in range(self.count())]:
            chosen, blocked = self.currentText(), self.blockSignals(True)
            self.clear()
            self.addItems(texts)
            self.setCurrentIndex(texts.index(chosen) if chosen in texts else 0)
            self.blockSignals(blocked)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 32, _WIDEST_LIST))
        super().showPopup()


class ProgressBar(QProgressBar):
    def __init__(self, name: str, height: int = 6) -> None:
        super().__init__(textVisible=False)
        self.setAccessibleName(name)
        self.setFixedHeight(height)

    def show_share(self, done: int = 0, total: int | None = None) -> None:
        """With no total, it only shows that work goes on."""
        self.setMaximum(_BAR_STEPS if total else 0)
        self.setValue(_BAR_STEPS * done // total if total else 0)


def button_box(standard: QDialogButtonBox.StandardButton) -> QDialogButtonBox:
    """Without the icon that Qt gives a button made outside the style sheet's reach."""
    buttons = QDialogButtonBox(standard)
    buttons.button(standard).setIcon(QIcon())
    return buttons


def dialog_buttons(dialog: QDialog, verb: str, act: Callable[[], object] | None = None) -> QDialogButtonBox:
    """`verb` and Cancel. With no `act`, the first accepts the dialog."""
    buttons = button_box(QDialogButtonBox.StandardButton.Cancel)
    main = buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
    set_role(main, "primary")
    buttons.accepted.connect(act or dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons


def tool_button(name: str, sign: str, on_click: Callable[[], object] = lambda: None) -> QToolButton:
    tool = QToolButton(autoRaise=True)
    tool.setText(sign)
    tool.setToolTip(name)
    tool.setAccessibleName(name)
    tool.clicked.connect(lambda: on_click())
    return tool


def text_field(name: str, placeholder: str = "", *, secret: bool = False) -> QLineEdit:
    field = QLineEdit()
    field.setAccessibleName(name)
    field.setPlaceholderText(placeholder)
    if secret:
        field.setEchoMode(QLineEdit.EchoMode.Password)
    return field
