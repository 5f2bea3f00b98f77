"""The File menu."""

from functools import partial

from PySide6.QtCore import QObject

from ludolog.gui.app.game_tabs import GameTabs
from ludolog.gui.app.opening import Opener
from ludolog.gui.documents.exporter import Exporter
from ludolog.gui.documents.storage import Storage
from ludolog.gui.state.actions import Actions
from ludolog.gui.state.preferences import Preferences
from ludolog.gui.widgets.basic import caption


class FileMenu(QObject):
    """Saving and exporting belong to each `GameTab`: `storage` and `exporter` are of the one on show."""

    def __init__(self, tabs: GameTabs, actions: Actions, preferences: Preferences) -> None:
        super().__init__(tabs)
        self._tabs, self._preferences, self._recent = tabs, preferences, actions.menus["recent"]
        self.opener = Opener(tabs)
        self._recent.aboutToShow.connect(self._list_recent)
        actions.bind(
            new_story=self.opener.new_story,
            new_game=self.opener.new_game,
            duplicate=self.opener.duplicate,
            open=self.opener.choose,
            examples=self.opener.examples,
            close_tab=lambda: tabs.close_tab(tabs.current),
        )

    @property
    def storage(self) -> Storage:
        return self._tabs.current.storage

    @property
    def exporter(self) -> Exporter:
        return self._tabs.current.exporter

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
