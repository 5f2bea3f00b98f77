"""The frames that the Edit page is made of."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QListWidget, QVBoxLayout, QWidget

from ludolog.gui import theme
from ludolog.gui.widgets.basic import ElidedLabel, label

_VEIL_OPACITY = 205


class Card(QFrame):
    def __init__(self, *parts: QWidget) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(2, 2, 2, 2)
        self.column.setSpacing(0)
        for part in parts:
            self.column.addWidget(part)


class Heading(QFrame):
    """A title as tall as the tabs beside it, and a remark."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.remark = ElidedLabel(role="muted")
        self.remark.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        row = QHBoxLayout(self)
        row.setContentsMargins(9, 6, 9, 8)
        row.addWidget(label(title, "heading"))
        row.addWidget(self.remark, 1)


class Veil(QWidget):
    """Fades a view of a game that is no longer the program's, and says why."""

    def __init__(self, covered: QWidget) -> None:
        super().__init__(covered)
        self.reason = label(wrap=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        notice = QFrame()
        notice.setProperty("role", "warning-banner")
        QVBoxLayout(notice).addWidget(self.reason)
        layout = QVBoxLayout(self)
        layout.addWidget(notice)
        layout.addStretch()
        covered.installEventFilter(self)
        self.hide()

    def say(self, reason: str) -> None:
        """With no reason, the veil is lifted."""
        self.reason.setText(reason)
        self.setVisible(bool(reason))
        self.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.setGeometry(watched.rect())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        color = QColor(theme.colors().base)
        color.setAlpha(_VEIL_OPACITY)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), color)


def text_list(name: str) -> QListWidget:
    """A list of wrapped lines of plain text."""
    lines = QListWidget()
    lines.setAccessibleName(name)
    lines.setFrameShape(QFrame.Shape.NoFrame)
    lines.setIconSize(QSize(16, 16))
    lines.setWordWrap(True)
    lines.setTextElideMode(Qt.TextElideMode.ElideNone)
    lines.setResizeMode(QListWidget.ResizeMode.Adjust)
    lines.setLayoutMode(QListWidget.LayoutMode.Batched)
    lines.setBatchSize(30)
    lines.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
    lines.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return lines
