"""Drives the main window as a person would."""

from dataclasses import replace

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QMessageBox, QTabWidget

from ludolog.diagnostics import Span
from ludolog.gui.app.window import PAGES, MainWindow
from ludolog.gui.jobs import Job
from ludolog.gui.state.preferences import Preferences
from ludolog.settings import SavedBackend, update_settings

PATIENCE_MS = 60_000


class User:
    def __init__(self, qtbot, path=None):
        self.qtbot = qtbot
        self.window = MainWindow(Preferences())
        self.window.resize(1280, 720)
        self.window.start(path)
        self.window.show()
        self.window.activateWindow()

    @property
    def page(self):
        """This, `document`, `story` and `program` are those of the tab on show."""
        return self.window.edit

    @property
    def document(self):
        return self.window.document

    @property
    def story(self):
        return self.document.story

    @property
    def program(self):
        return self.document.program

    def leave(self):
        self.window.shut_down(discard=True)
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def settle(self):
        self.wait(
            lambda: self.page.checker.settled and not (self.page.formalizer.running or self.page.mender.busy)
        )
        return self

    def load(self, project):
        """In place of what the tab on show holds."""
        self.window.games.current.load(project)
        self.window.show_page("Edit")
        return self.settle()

    def do(self, command):
        assert self.window.commands[command].isEnabled()
        self.window.commands[command].trigger()

    def focus(self, widget):
        self.window.activateWindow()
        widget.setFocus()
        self.wait(widget.hasFocus)

    def retype(self, old, new, editor=None):
        editor = editor or self.program
        start = editor.text().index(old)
        editor.apply_edits([(Span(start, start + len(old)), new)])

    def click_cell(self, row, column):
        table = self.page.game_pane.matrix.table
        place = table.visualRect(table.model().index(row, column)).center()
        self.qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)
        return table

    def type_in_cell(self, row, column, text):
        table = self.click_cell(row, column)
        self.qtbot.keyClick(table, Qt.Key.Key_Return)
        field = next(field for field in table.findChildren(QLineEdit) if field.isVisible())
        field.setText(text)
        with self.qtbot.waitSignal(self.program.edited, timeout=PATIENCE_MS):
            self.qtbot.keyClick(field, Qt.Key.Key_Return)

    def press(self, banner, caption):
        next(button for button in banner.buttons if button.text() == caption).click()

    def dialog(self, kind=QDialog):
        def found():
            return next((dialog for dialog in self.window.findChildren(kind) if dialog.isVisible()), None)

        self.wait(found)
        return found()

    def when_asked(self, answer, kind=QMessageBox):
        """Prepare for a dialog that waits: `answer` is a standard button, or a function of the dialog."""
        timer = QTimer(self.window, interval=5)

        def look():
            dialog = QApplication.activeModalWidget()
            if isinstance(dialog, kind):
                timer.stop()
                answer(dialog) if callable(answer) else dialog.button(answer).click()

        timer.timeout.connect(look)
        timer.start()

    def use_server(self, server, method="repair"):
        saved = SavedBackend("test-server", "openai/test", server.url)
        update_settings(lambda settings: replace(settings, backends=(saved,)))
        self.use_model(saved.name, method)

    def use_model(self, name, method):
        self.page.toolbar.model.set_model_name(str(name))
        self.page.toolbar.method.setCurrentText(method)

    def every_view(self):
        """Bring each page on show, and each tab of it, and give its name."""
        for page in PAGES:
            self.window.show_page(page)
            shown = [tabs for tabs in self.window.findChildren(QTabWidget) if tabs.isVisible()]
            places = [(tabs, index) for tabs in shown for index in range(tabs.count())]
            for tabs, index in places or [(self.window.page_tabs, PAGES.index(page))]:
                tabs.setCurrentIndex(index)
                self.wait(lambda: not any(job.running for job in self.window.findChildren(Job)))
                self.qtbot.wait(10)  # for the layout
                yield f"{page}: {tabs.tabText(index)}"

    def highlighted(self, editor, layer):
        return [span.of(editor.text()) for span in editor.highlighted(layer)]

    @property
    def verdict(self):
        return self.page.verdict.text()

    @property
    def codes(self):
        return [problem.code for problem in self.page.problems.problems]

    @property
    def payoffs(self):
        return [tuple(map(str, payoffs)) for _, payoffs in self.page.checker.game.outcomes()]
