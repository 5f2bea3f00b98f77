"""Small pieces that every page uses. Whatever text they are given stays text."""

import html
import re
from collections.abc import Callable, Generator
from functools import cache
from inspect import GEN_RUNNING, getgeneratorstate
from typing import Generic, Literal, TypeVar

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QMessageBox,
    QPushButton,
    QVBoxLayout,
    QWidget,
)
from shiboken6 import isValid

from ludolog.gui.widgets.pacing import Pacer

W = TypeVar("W", bound=QWidget)
Tone = Literal["note", "warning", "error"]
Offer = tuple[str, Callable[[], object]]
"""A button's caption, and what it does."""


_LETTERS_A_LINE = 100


def set_role(widget: QWidget, role: str) -> None:
    """Labels: muted, heading, title, success, warning, error. Buttons: primary. Frames: card."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


class _PlainLabel(QLabel):
    def setText(self, text: str) -> None:
        super().setText(with_quotes(text))


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """A label that never reads its text as markup."""
    result = _PlainLabel()
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setText(text)
    result.setWordWrap(wrap)
    result.setProperty("role", role)
    return result


def with_quotes(message: str) -> str:
    """Messages mark names and code with backticks, as a terminal and a model expect. A window quotes them."""
    return re.sub(r"(?<!`)`([^`\n]+)`(?!`)", r"“\1”", message)


def tooltip(text: str) -> str:
    """`text` made safe for `setToolTip`, which would otherwise guess at markup. It also wraps."""
    return f'<p style="white-space: pre-wrap">{html.escape(with_quotes(text))}</p>' if text else ""


def caption(text: str) -> str:
    """`text` made safe for a button, a tab or a menu, where an ampersand marks a shortcut."""
    return text.replace("&", "&&")


def button(text: str, on_click: Callable[[], object], *, primary: bool = False) -> QPushButton:
    result = QPushButton(text)
    result.setProperty("role", "primary" if primary else "")
    result.clicked.connect(lambda: on_click())
    return result


def message_box(parent: QWidget, title: str, text: str) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Warning, title, "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(with_quotes(text))
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return box


def run_dialog(dialog: QDialog) -> int:
    """Wait for the answer. The dialog can be read until the event loop runs again, and is then deleted."""
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)  # or `exec` deletes it at once
    answer = dialog.exec()
    dialog.deleteLater()
    return answer


def show_error(parent: QWidget, title: str, error: Exception | str) -> None:
    """Tell the user, without waiting for the answer."""
    box = message_box(parent, title, str(error))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


class ElidedLabel(QLabel):
    """One line that gives way to its neighbours; the whole text is its tooltip."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(" ".join(with_quotes(text).split()))
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(area, int(self.alignment()), text)


class EmptyState(QWidget):
    """Fills a view that has nothing to show, and says what to do about it."""

    def __init__(self, title: str = "", advice: str = "", *offers: Offer) -> None:
        super().__init__()
        self.title, self.advice = label(title, "heading", wrap=True), label(advice, "muted", wrap=True)
        buttons = QHBoxLayout()
        buttons.addStretch()
        for text, action in offers:
            buttons.addWidget(button(text, action))
        buttons.addStretch()
        column = QWidget()  # a line across a whole page is hard to read
        column.setMaximumWidth(_LETTERS_A_LINE * self.fontMetrics().averageCharWidth())
        centred = QHBoxLayout(self)
        centred.setContentsMargins(20, 4, 20, 4)
        centred.addWidget(column)
        layout = QVBoxLayout(column)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addStretch()
        for line in (self.title, self.advice):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
            layout.addWidget(line)
        layout.addLayout(buttons)
        layout.addStretch()

    def set_text(self, title: str, advice: str = "") -> None:
        self.title.setText(title)
        self.advice.setText(advice)


class Banner(QFrame):
    """A message above a view, with buttons. It is hidden until `say` is called."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._said: Tone | None = None
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.buttons: list[QPushButton] = []
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(10, 5, 6, 5)
        self._row.addWidget(self.message, 1)
        self.hide()

    @property
    def tone(self) -> Tone | None:
        """None while it has nothing to say."""
        return None if self.isHidden() else self._said

    def say(self, text: str, tone: Tone = "note", *offers: Offer, closable: bool = True) -> None:
        """Pressing any button hides the banner first."""
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        dismiss: tuple[Offer, ...] = (("Dismiss", self.hide),) if closable else ()
        self.buttons = [self._add_button(*offer) for offer in (*offers, *dismiss)]
        self.message.setText(text)
        self.setAccessibleName(self.message.text())
        set_role(self, f"{tone}-banner")
        self._said = tone
        self.show()

    def setVisible(self, visible: bool) -> None:
        super().setVisible(visible)
        self.changed.emit()

    def _add_button(self, text: str, action: Callable[[], object]) -> QPushButton:
        def press() -> None:
            self.hide()
            action()

        result = button(caption(text), press)
        self._row.addWidget(result)
        return result


class Lazy(QWidget, Generic[W]):
    """Stands in for a widget, and builds it when it is first shown or asked for.

    One that comes on show inside another is built over several turns of the event loop, so that a large
    page appears in short steps.
    """

    def __init__(self, build: Callable[[], W]) -> None:
        super().__init__()
        self.built: W | None = None
        self.appearing = False
        self._steps = self._build_in_steps(build)
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)

    def widget(self) -> W:
        while self._take_step():
            pass
        assert self.built is not None
        return self.built

    def showEvent(self, event: QShowEvent) -> None:
        if self.built is None and _being_built(self.parentWidget()):
            _later().add(self._step_while_shown)
        else:
            self.widget()
        super().showEvent(event)

    def shut_down(self) -> None:
        shut_down = getattr(self.built, "shut_down", None)
        if shut_down:
            shut_down()

    def _build_in_steps(self, build: Callable[[], W]) -> Generator[bool, None, None]:
        built = self.built = build()
        built.hide()
        yield True
        self._layout.addWidget(built)
        self.setFocusProxy(built)
        built.lower()  # anything laid over this widget stays on top
        yield True
        built.ensurePolished()
        yield True
        self.appearing = True
        built.show()
        self.appearing = False

    def _take_step(self) -> bool:
        """False once there are no more, or if a step itself has asked for the widget."""
        return getgeneratorstate(self._steps) != GEN_RUNNING and next(self._steps, False)

    def _step_while_shown(self) -> None:
        if isValid(self) and self.isVisible() and self._take_step():
            _later().add(self._step_while_shown)


def _being_built(widget: QWidget | None) -> bool:
    while widget and not (isinstance(widget, Lazy) and widget.appearing):
        widget = widget.parentWidget()
    return widget is not None


@cache
def _later() -> Pacer:
    return Pacer(QApplication.instance())
