"""One open game: its document, its file, its autosave and its Edit page."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from ludolog.files import ProjectFile, TrackedFile
from ludolog.gui.documents.autosaver import Autosaver
from ludolog.gui.documents.document import Document
from ludolog.gui.documents.exporter import Exporter
from ludolog.gui.documents.storage import Storage
from ludolog.gui.pages.edit.page import EditPage
from ludolog.gui.state.actions import Actions, TabActions
from ludolog.gui.state.context import AppContext
from ludolog.gui.state.preferences import Preferences
from ludolog.gui.widgets.basic import Banner, label, run_dialog
from ludolog.gui.widgets.controls import dialog_buttons, text_field
from ludolog.gui.widgets.sidebar import side_by_side
from ludolog.solver import Solver


class GameTab(QObject):
    """Tabs share only the models and the menus, so each goes on working while another is on show."""

    changed = Signal()
    """Its caption may be new."""

    def __init__(
        self,
        window: QWidget,
        context: AppContext,
        actions: Actions,
        preferences: Preferences,
        solver: Solver | None = None,
    ) -> None:
        super().__init__(window)
        self.context, self.actions = context.for_tab(self), TabActions(actions, self)
        self.document, self.banner = Document(self), Banner()
        self.notice = side_by_side(self.banner)
        """Holds the banner, so that it can be out of sight without losing what it says."""
        self.page = EditPage(self.context, self.document, self.actions, preferences, solver)
        self.storage = Storage(window, self.document, self.banner, preferences, context.show_status)
        self.autosaver = Autosaver(self.document, self.storage.path)
        self.exporter = Exporter(self.page, context, self.document, self.storage)
        self.exporter.view = self.page.game_pane.picture_on_show
        self.exporter.equilibrium = self.page.game_pane.equilibrium_on_show
        self.autosaver.failed.connect(self._say_error)
        for signal in (self.document.changed, self.page.formalizer.changed, self.banner.changed):
            signal.connect(self.changed)
        self.page.formalizer.banner.changed.connect(self.changed)
        self.actions.bind(
            title=self.ask_for_title,
            save=self.storage.save,
            save_as=self.storage.save_as,
            export=self.exporter.choose_export,
            handout=self.exporter.choose_handout,
            copy_picture=self.exporter.copy_picture,
            add_to_set=self.exporter.add_to_set,
        )

    @property
    def empty(self) -> bool:
        """Whether another project may take its place with nothing lost, not even an undo step."""
        editors = self.document.story, self.document.program
        typed = any(editor.document().isUndoAvailable() for editor in editors)
        return self.document.project() == ProjectFile() and self.storage.path() is None and not typed

    def load(self, project: ProjectFile, file: TrackedFile | None = None) -> None:
        self.banner.hide()
        self.storage.attach(file)
        self.document.load(project)

    def ask_for_title(self) -> None:
        dialog = QDialog(self.page)
        dialog.setWindowTitle("Title")
        dialog.setMinimumWidth(420)
        field = text_field("Title")
        field.setText(self.document.title)
        field.selectAll()
        layout = QVBoxLayout(dialog)
        for part in (label("The title heads handouts and exports."), field, dialog_buttons(dialog, "Set")):
            layout.addWidget(part)
        field.setFocus()
        if run_dialog(dialog):
            self.document.set_title(" ".join(field.text().split()))

    def shut_down(self, *, discard: bool) -> None:
        """Unsaved work is kept for the next start, or discarded."""
        self.autosaver.shut_down(discard=discard)
        for part in (self.exporter, self.storage, self.page):
            part.shut_down()

    def _say_error(self, message: str) -> None:
        self.banner.say(message, "error")
