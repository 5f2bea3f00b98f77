"""The File menu."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from ludolog.gui.documents.autosaver import Keeper
from ludolog.gui.documents.document import Document
from ludolog.gui.documents.exporter import Exporter
from ludolog.gui.documents.opening import Opener
from ludolog.gui.documents.storage import Storage
from ludolog.gui.state.actions import Actions
from ludolog.gui.state.context import AppContext
from ludolog.gui.state.preferences import Preferences
from ludolog.gui.widgets.basic import Banner, caption


class FileMenu(QObject):
    def __init__(
        self,
        window: QWidget,
        context: AppContext,
        actions: Actions,
        document: Document,
        banner: Banner,
        preferences: Preferences,
    ) -> None:
        super().__init__(window)
        self._preferences, self._recent = preferences, actions.menus["recent"]
        self.storage = Storage(window, document, banner, preferences, context.show_status)
        self.keeper = Keeper(document, self.storage.path)
        self.opener = Opener(window, document, self.storage, self.keeper, banner)
        self.exporter = Exporter(window, context, document, self.storage)
        self.keeper.failed.connect(lambda message: banner.say(message, "error"))
        self._recent.aboutToShow.connect(self._list_recent)
        actions.bind(
            new_story=self.opener.new_story,
            new_game=self.opener.new_game,
            open=self.opener.choose,
            examples=self.opener.examples,
            save=self.storage.save,
            save_as=self.storage.save_as,
            export=self.exporter.choose_export,
            add_to_set=self.exporter.add_to_set,
        )

    def shut_down(self, *, discard: bool) -> None:
        self.keeper.shut_down(discard=discard)
        for part in (self.opener, self.exporter, self.storage):
            part.shut_down()

    def _list_recent(self) -> None:
        self._recent.clear()
        files = self._preferences.recent_files()
        for path in files:
            entry = self._recent.addAction(caption(f"{path.name}  ({path.parent})"))
            entry.triggered.connect(partial(lambda path, *_: self.opener.open_path(path), path))
        if files:
            self._recent.addSeparator()
            forget = self._recent.addAction("&Clear this list")
            forget.triggered.connect(lambda: self._preferences.remember("recent", ""))
        else:
            self._recent.addAction("No recent files").setEnabled(False)
