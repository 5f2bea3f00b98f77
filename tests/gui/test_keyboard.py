import re
from collections import Counter
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
    QWidget,
)

CONTROLS = (
    QAbstractButton | QAbstractItemView | QAbstractSpinBox | QComboBox | QLineEdit | QPlainTextEdit | QTabBar
)


def controls(window):
    """All that the mouse can use, less the parts of others and the buttons that have keys."""
    return {
        widget
        for widget in window.findChildren(QWidget)
        if isinstance(widget, CONTROLS) and widget.isVisible() and widget.isEnabled()
        if not (
            isinstance(widget, QHeaderView)
            or widget.focusProxy()
            or widget.objectName().startswith("qt_table")
        )
        if not widget.accessibleName().startswith(("Zoom", "Fit", "Close this game"))
    }


def round_of(user, key=Qt.Key.Key_Tab):
    user.focus(user.window.page_tabs)
    visited = []
    while len(visited) < 200 and visited[-1:] != [user.window.page_tabs]:
        user.qtbot.keyClick(user.window.focusWidget(), key)
        visited.append(user.window.focusWidget())
    assert visited[-1] is user.window.page_tabs, "the keyboard is trapped"
    return visited


def name_of(widget):
    return widget.accessibleName() or (widget.text() if isinstance(widget, QAbstractButton) else "")


def test_tab_reaches_every_control_of_every_view_and_each_has_a_name(user):
    user.retype("0, 5", "5, 0")
    user.settle().do("replace")
    for view in user.every_view():
        visited = round_of(user)
        assert [name_of(w) or w for w in controls(user.window) - set(visited)] == [], view
        assert [widget for widget in visited if not name_of(widget)] == [], view


def test_tab_follows_the_order_of_reading_in_panels_that_are_built_late(user):
    user.window.banner.hide()
    user.do("query")
    user.do("replace")
    user.wait(lambda: user.page.query.widget().answers)
    forwards = round_of(user)
    names = ["Formalize", "Story", "Program", "Find", "Replace with", "Match case", "Payoff matrix"]
    names += ["Results", "Question", "Amount", "Run", "Answers", "Loads"]
    assert [name for name in map(name_of, forwards) if name in names] == names
    assert round_of(user, Qt.Key.Key_Backtab)[:-1] == forwards[-2::-1]


def test_f6_goes_round_the_panes(user):
    user.focus(user.program)
    for pane in (user.page.game_pane, user.page.tabs, user.story.parent()):
        user.do("next_pane")
        assert pane.isAncestorOf(user.window.focusWidget())


def test_every_shortcut_is_unique_and_reaches_its_action_from_the_editor(user, qtbot):
    actions = [action for action in user.window.commands if action.shortcuts()]
    assert max(Counter(key.toString() for action in actions for key in action.shortcuts()).values()) == 1
    editors_own = [user.window.commands[name] for name in ("undo", "redo", "cut", "copy", "paste")]
    user.focus(user.program)
    for action in actions:
        if action not in editors_own:
            action.triggered.disconnect()
            action.setEnabled(True)
            with qtbot.waitSignal(action.triggered, timeout=1000):
                qtbot.keySequence(user.program, action.shortcut())


def test_the_manual_lists_only_real_shortcuts(user):
    manual = (Path(__file__).parents[2] / "docs" / "editing.md").read_text("utf-8")
    listed = set(re.findall(r"<kbd>(.+?)</kbd>", manual))
    real = {key.toString() for action in user.window.commands for key in action.shortcuts()}
    assert len(listed) > 15 and listed <= real
