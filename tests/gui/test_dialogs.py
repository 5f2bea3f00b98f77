"""Every dialog, opened from its menu, and what the window says."""

import pytest
from PySide6.QtCore import QEvent, QObject, QTimer, QUrl
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QWidget

from ludolog.backends import Message, Request
from ludolog.gui.app.manual import ManualWindow, manual_pages
from ludolog.gui.jobs import Job
from ludolog.gui.model_picker import pool
from ludolog.gui.pages.models import SettingsDialog
from ludolog.gui.widgets.basic import with_quotes
from ludolog.settings import settings_path
from tests.helpers import ScriptedBackend


def test_the_first_save_of_settings_on_a_new_profile_just_saves(user, qtbot):
    assert not settings_path().exists()
    user.when_asked(SettingsDialog.save, SettingsDialog)
    with qtbot.captureExceptions() as raised:
        user.do("settings")
    assert not raised and settings_path().exists()


def test_every_dialog_of_the_menus_can_be_cancelled_twice_and_leaves_nothing_behind(user):
    def wait_and_cancel(dialog):
        QTimer.singleShot(0, dialog, dialog.reject)
        seen.append(dialog.windowTitle())

    class Canceller(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and isinstance(watched, QDialog):
                wait_and_cancel(watched)
            return False

    seen, canceller, before = [], Canceller(), user.document.project()
    asking = [action for action in user.window.commands if action.text().endswith("…") and action.isEnabled()]
    QApplication.instance().installEventFilter(canceller)
    try:
        for action in (*asking, user.window.commands["about"], user.window.commands["shortcuts"]) * 2:
            action.trigger()
            user.wait(lambda: not any(job.running for job in user.window.findChildren(Job)))
            user.wait(lambda: QApplication.activeModalWidget() is None)
    finally:
        QApplication.instance().removeEventFilter(canceller)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert len(set(seen)) >= 10 and user.document.project() == before
    assert [dialog.windowTitle() for dialog in user.window.findChildren(QDialog)] == []


@pytest.mark.parametrize(
    ("message", "shown"),
    [("Ann plays `hold`.", "Ann plays “hold”."), ("A stray ` stays.",) * 2, ("```prolog\na.\n```",) * 2],
)
def test_only_pairs_of_backticks_become_quotes(message, shown):
    assert with_quotes(message) == shown


def test_no_message_shows_backticks(user):
    user.retype("payoff(defect, defect, 1, 1).", "")
    (problem, *_) = user.settle().page.problems.problems
    assert "`defect`" in problem.message and "“defect”" in user.page.problems.table.item(0, 0).text()
    user.window.banner.say(problem.message)
    user.window.context.show_status(problem.message)
    texts = [widget.toolTip() for widget in user.window.findChildren(QWidget)]
    texts += [line.text() for line in user.window.findChildren(QLabel)]
    texts += [user.program.tooltip_at(problem.program_span.start)]
    assert [text for text in texts if "`" in text] == []


def test_the_status_bar_names_the_model_of_the_picker_whoever_else_replies(user, monkeypatch):
    monkeypatch.setattr(pool, "open_backend", lambda name, **_: ScriptedBackend(["Yes."], name=name))
    user.use_model("mine", "auto")
    user.wait(lambda: user.window.status.model.text() == "mine")
    user.window.context.backends.open("another").complete(Request((Message("user", "Well?"),)))
    user.qtbot.wait(20)
    assert user.window.status.model.text() == user.page.toolbar.model.currentText() == "mine"


def test_help_opens_the_manual_whose_links_and_search_work(user):
    user.do("manual")
    manual = user.dialog(ManualWindow)
    assert manual.contents.count() == len(manual_pages()) > 10 and not manual.isModal()
    manual.follow(QUrl("editing.md#keyboard"))
    assert "Ctrl+Return" in manual.page.toPlainText() and manual.page.verticalScrollBar().value() > 0
    manual.search.setText("windfall")
    assert manual.page.textCursor().selectedText().lower() == "windfall"
    assert manual.contents.isRowHidden(0)
