"""Every colour and font of the window, in light and dark.

A widget that paints itself reads `colors()` when it paints. One that stores colours (in items, formats or
rich text) connects a method to `signals().changed` and stores them again.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QWidget

Mode = Literal["system", "light", "dark"]

ROW_PADDING = 6
"""What the style sheet adds to the height of a list's row."""


@dataclass(frozen=True)
class Colors:
    """Each is "#rrggbb", which suits `QColor`, style sheets and rich text alike."""

    dark: bool
    window: str
    base: str
    alternate: str
    border: str
    text: str
    muted: str
    accent: str
    on_accent: str
    # Text and marks for severities and verdicts.
    success: str
    warning: str
    error: str
    note: str
    # Backgrounds on which `text` stays readable.
    selection: str
    highlight: str
    current_line: str
    success_fill: str
    warning_fill: str
    error_fill: str
    # Prolog.
    comment: str
    predicate: str
    builtin: str
    variable: str
    number: str
    string: str
    operator: str
    players: tuple[str, ...]

    def player(self, index: int | None) -> str:
        """None is chance."""
        return self.muted if index is None else self.players[index % len(self.players)]

    def severity(self, severity: str) -> str:
        return {"error": self.error, "warning": self.warning, "success": self.success}.get(
            severity, self.note
        )


LIGHT = Colors(
    dark=False,
    window="#f3f4f6",
    base="#ffffff",
    alternate="#f7f8fa",
    border="#d5d9e0",
    text="#1d2330",
    muted="#5f6878",
    accent="#2f5fd0",
    on_accent="#ffffff",
    success="#17753c",
    warning="#946000",
    error="#c62a36",
    note="#2f6db5",
    selection="#d3e1fc",
    highlight="#fff0b3",
    current_line="#f3f6fc",
    success_fill="#dff4e5",
    warning_fill="#fdf1d3",
    error_fill="#fde5e6",
    comment="#687385",
    predicate="#6b3fc0",
    builtin="#2456b8",
    variable="#9c4a00",
    number="#0b7570",
    string="#1c7338",
    operator="#a8306b",
    players=("#1f62c9", "#bd4d00", "#12795a", "#8a3fc4", "#b3286e", "#6e6500"),
)

DARK = Colors(
    dark=True,
    window="#1f232b",
    base="#171a21",
    alternate="#252a33",
    border="#3a414e",
    text="#e3e7ee",
    muted="#9aa4b5",
    accent="#7aa5ff",
    on_accent="#0f1523",
    success="#62d08a",
    warning="#eebb55",
    error="#ff8289",
    note="#7db6f5",
    selection="#2c4270",
    highlight="#54481a",
    current_line="#1e232d",
    success_fill="#1b3a29",
    warning_fill="#3d3318",
    error_fill="#45222a",
    comment="#8791a3",
    predicate="#c5a3ff",
    builtin="#82b1ff",
    variable="#f5b577",
    number="#62d6cb",
    string="#92d69a",
    operator="#f78fbf",
    players=("#7fb2ff", "#ffa564", "#5fd4ab", "#cd9cff", "#ff8fc4", "#d9cf66"),
)

# Widgets pick a look by their "role" property: see `widgets.set_role`.
_STYLE_SHEET = """
QLabel[role="muted"] {{ color: {c.muted}; }}
QLabel[role="heading"] {{ font-weight: 600; }}
QLabel[role="title"] {{ font-weight: 600; font-size: {title_size}pt; }}
QLabel[role="success"] {{ color: {c.success}; }}
QLabel[role="warning"] {{ color: {c.warning}; }}
QLabel[role="error"] {{ color: {c.error}; }}
QFrame[role="card"] {{ background: {c.base}; border: 1px solid {c.border}; border-radius: 6px; }}
QFrame[role="pane-footing"] {{ border-top: 1px solid {c.border}; }}
QListWidget::item, QTreeWidget::item, QTableView[role="lines"]::item {{ padding: 3px 6px; }}
QListWidget::item:hover {{ background: {c.alternate}; }}
QListWidget::item:selected, QTreeWidget::item:selected, QTableView[role="lines"]::item:selected {{
    background: {c.selection}; color: {c.text}; }}
QFrame[role="note-banner"] {{ background: {c.selection}; border-radius: 5px; }}
QFrame[role="warning-banner"] {{ background: {c.warning_fill}; border-radius: 5px; }}
QFrame[role="error-banner"] {{ background: {c.error_fill}; border-radius: 5px; }}
QPushButton {{ background: {c.base}; border: 1px solid {c.border}; border-radius: 5px; padding: 4px 12px; }}
QPushButton:hover {{ background: {c.alternate}; border-color: {c.muted}; }}
QPushButton:pressed, QPushButton:checked {{ background: {c.selection}; }}
QPushButton:focus {{ border-color: {c.accent}; }}
QPushButton[role="primary"] {{
    background: {c.accent}; border-color: {c.accent}; color: {c.on_accent}; font-weight: 600; }}
QPushButton[role="primary"]:hover, QPushButton[role="primary"]:focus {{ border-color: {c.text}; }}
QPushButton:disabled, QPushButton[role="primary"]:disabled {{
    background: {c.window}; border-color: {c.border}; color: {c.muted}; }}
QLineEdit, QComboBox, QAbstractSpinBox {{
    background: {c.base}; border: 1px solid {c.border}; border-radius: 5px; padding: 3px 6px; }}
QAbstractSpinBox {{ padding: 2px 6px; }}
QComboBox {{ combobox-popup: 0; }}
QComboBox QLineEdit, QAbstractSpinBox QLineEdit {{ border: 0; padding: 0; }}
QLineEdit:focus, QComboBox:focus, QAbstractSpinBox:focus {{ border-color: {c.accent}; }}
QLineEdit:disabled, QComboBox:disabled, QAbstractSpinBox:disabled {{ background: {c.window}; }}
QComboBox::drop-down, QAbstractSpinBox::up-button, QAbstractSpinBox::down-button {{ border: 0; width: 20px; }}
QComboBox::down-arrow, QAbstractSpinBox::down-arrow {{ image: url("{icons}/down.svg"); width: 9px; }}
QAbstractSpinBox::up-arrow {{ image: url("{icons}/up.svg"); width: 9px; }}
QComboBox QAbstractItemView {{ background: {c.base}; selection-background-color: {c.selection}; }}
QCheckBox::indicator, QListWidget::indicator {{
    width: 13px; height: 13px; background: {c.base}; border: 1px solid {c.muted}; border-radius: 3px; }}
QCheckBox::indicator:checked, QListWidget::indicator:checked {{ image: url("{icons}/tick.svg"); }}
QCheckBox::indicator:focus {{ width: 11px; height: 11px; border: 2px solid {c.accent}; }}
QCheckBox::indicator:disabled {{ background: {c.window}; border-color: {c.border}; }}
QProgressBar {{ border: 0; background: {c.selection}; }}
QProgressBar::chunk {{ background: {c.accent}; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QTabWidget::pane {{ border: 0; border-top: 1px solid {c.border}; }}
QTabBar {{ qproperty-drawBase: 0; }}
QTabBar::tab {{
    background: transparent; color: {c.muted}; padding: 6px 10px; border-bottom: 2px solid transparent; }}
QTabBar::tab:hover {{ color: {c.text}; }}
QTabBar::tab:selected {{ color: {c.text}; border-bottom-color: {c.accent}; }}
QTabBar::tab:selected:focus {{ background: {c.selection}; }}
QTabBar[role="pages"]::tab {{ padding: 7px 14px; font-weight: 600; }}
QTabBar[role="games"]::tab {{
    padding: 3px 2px 3px 10px; margin-right: 2px; border: 1px solid transparent; border-radius: 5px; }}
QTabBar[role="games"]::tab:selected {{ background: {c.base}; border-color: {c.border}; }}
QTabBar[role="games"]::tab:selected:focus {{ border-color: {c.accent}; }}
QHeaderView::section {{
    background: {c.alternate}; color: {c.muted}; padding: 3px 6px;
    border: 0; border-right: 1px solid {c.border}; border-bottom: 1px solid {c.border}; }}
QScrollBar {{ background: transparent; }}
QScrollBar:vertical {{ width: 11px; }}
QScrollBar:horizontal {{ height: 11px; }}
QScrollBar::handle {{ background: {c.border}; border-radius: 3px; margin: 2px; }}
QScrollBar::handle:vertical {{ min-height: 28px; }}
QScrollBar::handle:horizontal {{ min-width: 28px; }}
QScrollBar::handle:hover {{ background: {c.muted}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
QAbstractScrollArea::corner {{ border: 0; }}
QSplitter::handle {{ background: transparent; }}
QMenu {{ background: {c.window}; border: 1px solid {c.muted}; }}
QMenu::item:selected {{ background: {c.selection}; }}
QMenu::separator {{ height: 1px; background: {c.border}; margin: 3px 6px; }}
QStatusBar::item {{ border: 0; }}
QToolTip {{ background: {c.base}; color: {c.text}; border: 1px solid {c.border}; padding: 4px; }}
"""


class Signals(QObject):
    """Holds the theme in force; `changed` fires after it has been applied."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.mode: Mode = "system"
        self.colors = LIGHT
        self.style_sheet = ""
        self.applied = False

    def follow_system(self) -> None:
        if self.mode == "system":
            apply("system")


@cache
def signals() -> Signals:
    return Signals()


def colors() -> Colors:
    return signals().colors


def apply(mode: Mode = "system") -> None:
    """Colour the whole application. With "system" it goes on following the desktop's light or dark."""
    app, state = QApplication.instance(), signals()
    assert isinstance(app, QApplication)
    hints = QGuiApplication.styleHints()
    dark = hints.colorScheme() == Qt.ColorScheme.Dark if mode == "system" else mode == "dark"
    chosen, state.mode = DARK if dark else LIGHT, mode
    if not state.applied:
        app.setStyle("Fusion")  # the one style that obeys a palette on every system
        hints.colorSchemeChanged.connect(state.follow_system)
    elif chosen is state.colors:
        return
    state.colors, state.applied = chosen, True
    app.setPalette(_palette(chosen))
    icons = (Path(__file__).parents[1] / "resources" / "icons").as_posix()
    state.style_sheet = _STYLE_SHEET.format(
        c=chosen, icons=icons, title_size=max(app.font().pointSize(), 9) + 3
    )
    for window in app.topLevelWidgets():
        if window.property("dressed"):
            window.setStyleSheet(state.style_sheet)
    state.changed.emit()


def dress(window: QWidget) -> None:
    """Style a window that has no parent, and all that is ever put into it, in this theme and later ones.

    With the style sheet on the application, a page being built would be restyled at each change of parent.
    """
    window.setProperty("dressed", True)
    window.setStyleSheet(signals().style_sheet)


def monospace() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setStyleHint(QFont.StyleHint.Monospace)
    font.setPointSizeF(max(QApplication.font().pointSizeF(), 9))
    return font


def _palette(c: Colors) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(c.alternate), QColor(c.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText)
    for name, color in {
        **dict.fromkeys(texts, c.text),
        role.Window: c.window,
        role.Base: c.base,
        role.AlternateBase: c.alternate,
        role.Button: c.alternate,
        role.Mid: c.border,
        role.Highlight: c.selection,
        role.Accent: c.accent,
        role.Link: c.accent,
        role.LinkVisited: c.accent,
        role.PlaceholderText: c.muted,
        role.ToolTipBase: c.base,
    }.items():
        palette.setColor(name, QColor(color))
    for name in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, name, QColor(c.muted))
    return palette
