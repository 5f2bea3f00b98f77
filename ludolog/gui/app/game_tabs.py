"""The row of open games, above the Edit page of the one on show."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QIcon, QMouseEvent
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QTabBar, QWidget

from ludolog.files import ProjectFile
from ludolog.gui import theme
from ludolog.gui.app.game_tab import GameTab
from ludolog.gui.state.actions import Actions
from ludolog.gui.widgets.basic import caption, tooltip
from ludolog.gui.widgets.controls import tool_button
from ludolog.gui.widgets.icons import severity_icon

_WIDEST_CAPTION = 220
_SPARE_AFTER_MS, _NEXT_STEP_MS = 700, 50
"""Each waits until the tab on show has been drawn."""


class _GameTabBar(QTabBar):
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        index = self.tabAt(event.position().toPoint())
        if event.button() == Qt.MouseButton.MiddleButton and index >= 0:
            self.tabCloseRequested.emit(index)
        else:
            super().mouseReleaseEvent(event)


class GameTabs(QStackedWidget):
    """Once the first tab has been added, there is always one."""

    built = Signal(object)
    """A tab has parts for the window to place."""
    switched = Signal()
    changed = Signal()
    """Another tab is on show, or the one on show has another name or state."""

    def __init__(self, actions: Actions, build: Callable[[], GameTab]) -> None:
        super().__init__()
        self._build = build
        self._tabs: list[GameTab] = []
        self._current: GameTab | None = None
        self._spare: GameTab | None = None
        self._idle = QTimer(self, singleShot=True)
        self._idle.timeout.connect(self._prepare_spare)
        self.bar = _GameTabBar(expanding=False, movable=True, elideMode=Qt.TextElideMode.ElideNone)
        self.bar.setProperty("role", "games")
        self.bar.setAccessibleName("Open games")
        self.row = QWidget()
        """The window places it, above the banners, so that it stays put when they come and go."""
        row = QHBoxLayout(self.row)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.bar)
        row.addWidget(tool_button("New story", "+", actions["new_story"].trigger))
        row.addStretch()
        self.bar.currentChanged.connect(self._follow_bar)
        self.bar.tabMoved.connect(lambda old, new: self._tabs.insert(new, self._tabs.pop(old)))
        self.bar.tabCloseRequested.connect(lambda index: self.close_tab(self._tabs[index]))
        self.bar.tabBarDoubleClicked.connect(self._ask_for_title)
        theme.signals().changed.connect(self._caption_all)

    def __iter__(self) -> Iterator[GameTab]:
        return iter(tuple(self._tabs))

    @property
    def current(self) -> GameTab:
        assert self._current is not None
        return self._current

    def add(self, tab: GameTab | None = None) -> GameTab:
        """Bring a new, empty tab on show."""
        new = tab or self._spare or self._build()
        if new is self._spare:
            self._spare = None
            self.keep_one_ready()
        self._place(new)
        self._tabs.append(new)
        close = tool_button("Close this game", "×", lambda: self.close_tab(new))
        close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.bar.setTabButton(self.bar.addTab(""), QTabBar.ButtonPosition.RightSide, close)
        new.changed.connect(lambda: self._caption(new))
        self.select(new)
        return new

    def keep_one_ready(self) -> None:
        """Building a page, filling it and drawing it would together be a pause that one notices."""
        self._idle.start(_SPARE_AFTER_MS)

    def select(self, tab: GameTab) -> None:
        self.bar.setCurrentIndex(self._tabs.index(tab))

    def step(self, by: int) -> None:
        self.bar.setCurrentIndex((self.bar.currentIndex() + by) % len(self._tabs))

    def may_discard(self, tab: GameTab) -> bool:
        """The user sees the work that they are asked about."""
        if tab.document.modified:
            self.select(tab)
            tab.context.show_page("Edit")
        return tab.storage.may_discard()

    def close_tab(self, tab: GameTab) -> None:
        if not self.may_discard(tab):
            return
        if len(self._tabs) == 1:
            tab.load(ProjectFile())
            return
        index = self._tabs.index(tab)
        self._tabs.remove(tab)
        self.bar.removeTab(index)
        self.changed.emit()
        tab.page.set_shown(False)
        tab.notice.hide()
        tab.shut_down(discard=True)
        QTimer.singleShot(_NEXT_STEP_MS, self, lambda: _delete(tab))

    def shut_down(self, *, discard: bool) -> None:
        self._idle.stop()
        if self._spare:
            self._place(self._spare)  # so that its widgets go with the window
        for tab in filter(None, (*self._tabs, self._spare)):
            tab.shut_down(discard=discard)

    def _prepare_spare(self) -> None:
        if self._spare:
            self._place(self._spare)
        else:
            self._spare = self._build()
            self._idle.start(_NEXT_STEP_MS)

    def _place(self, tab: GameTab) -> None:
        if self.indexOf(tab.page) < 0:
            self.addWidget(tab.page)
            self.built.emit(tab)

    def _ask_for_title(self, index: int) -> None:
        if index >= 0:
            self._tabs[index].ask_for_title()

    def _follow_bar(self, index: int) -> None:
        last, tab = self._current, self._tabs[index]
        if tab is last:
            return
        self._current = tab
        if last:
            last.page.remember_layout()
        tab.page.restore_layout()
        tab.actions.activate()
        self.setCurrentWidget(tab.page)
        self.switched.emit()
        self._caption_all()

    def _caption_all(self) -> None:
        for tab in self._tabs:
            self._caption(tab)

    def _caption(self, tab: GameTab) -> None:
        if tab not in self._tabs:
            return
        index, name, modified = self._tabs.index(tab), tab.storage.name(), tab.document.modified
        tab.notice.setVisible(tab is self._current and tab.banner.tone is not None)
        text = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _WIDEST_CAPTION)
        text = caption(text) + " •" * modified
        state, remark = ("", "") if tab is self._current else _news(tab)
        if state or not self.bar.tabIcon(index).isNull():
            self.bar.setTabIcon(index, severity_icon(state) if state else QIcon())
        if text != self.bar.tabText(index):
            self.bar.setTabText(index, text)
        about = [str(tab.storage.path() or name), "Not saved" * modified, remark]
        self.bar.setTabToolTip(index, tooltip("\n".join(filter(None, about))))
        if tab is self._current:
            self.changed.emit()


def _delete(tab: GameTab) -> None:
    for part in (tab.page, tab.page.toolbar, tab.page.verdict, tab.notice, tab):
        part.deleteLater()


def _news(tab: GameTab) -> tuple[str, str]:
    """What a tab that is out of sight has to say: a mark, and its reason."""
    if tab.page.formalizer.running:
        return "unknown", "Formalizing…"
    for banner in (tab.banner, tab.page.formalizer.banner):
        if banner.tone in ("warning", "error"):
            return banner.tone, banner.message.text()
    return "", ""
