"""The main window. It only puts the pages, the menus and the open games together."""

import os
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import get_args

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from ludolog.files import ProjectFile
from ludolog.files.desktop import HAS_DESKTOP_ENTRIES
from ludolog.game import History
from ludolog.gui import theme
from ludolog.gui.app import help as help_menu
from ludolog.gui.app.file_menu import FileMenu
from ludolog.gui.app.game_tab import GameTab
from ludolog.gui.app.game_tabs import GameTabs
from ludolog.gui.app.preload import Preloader
from ludolog.gui.app.status import StatusBar
from ludolog.gui.documents.document import Document
from ludolog.gui.pages.edit.page import EditPage
from ludolog.gui.state.actions import Actions
from ludolog.gui.state.context import AppContext, Page
from ludolog.gui.state.preferences import Preferences
from ludolog.gui.widgets.basic import Banner, Lazy, run_dialog
from ludolog.gui.widgets.tab_order import move_focus
from ludolog.solver import Solver

PAGES: tuple[Page, ...] = get_args(Page)
_LAZY_PAGES = {
    "Compare": ("compare", "ComparePage"),
    "Benchmark": ("bench", "BenchPage"),
    "Arena": ("arena", "ArenaPage"),
    "Models": ("models", "ModelsPage"),
}
_WARM_AFTER_MS = 300
_WELCOME = (
    "This example needs no model: select a cell, or type over a payoff. "
    "For a story of your own, choose a local or hosted model."
)


class MainWindow(QMainWindow):
    def __init__(self, preferences: Preferences, solver: Solver | None = None) -> None:
        """`solver` is for the editor's checks, if one has been started already."""
        super().__init__()
        self.preferences, self.context, self.commands = preferences, AppContext(self), Actions(self)
        self.games = GameTabs(self.commands, self._build_tab)
        self.pages = {name: Lazy(partial(self._build_page, name)) for name in _LAZY_PAGES}
        self.status = StatusBar(self.context)
        self.files = FileMenu(self.games, self.commands, preferences)
        self._shut, self._preloading = False, Preloader(self)
        self._lay_out()
        self._connect()
        self.games.add(self._build_tab(solver))
        theme.dress(self)
        self.setAcceptDrops(True)
        if not self.restoreGeometry(preferences.layout("geometry")):
            self.resize(self.screen().availableSize().boundedTo(QSize(1280, 760)))

    @property
    def edit(self) -> EditPage:
        """This, `document` and `banner` are those of the game on show."""
        return self.games.current.page

    @property
    def document(self) -> Document:
        return self.games.current.document

    @property
    def banner(self) -> Banner:
        return self.games.current.banner

    def start(self, path: Path | None = None) -> None:
        """With no `path`, the files that were open last time come back."""
        paths = (
            [path] if path else [file for file in self.preferences.files("open") if os.access(file, os.R_OK)]
        )
        self.files.opener.start(paths, otherwise=self._welcome)
        self.games.changed.connect(self._remember_open_files)
        self.document.story.setFocus()
        # Loading a model competes for the processor, so the first verdict goes first.
        self.edit.checker.checked.connect(self._warm_soon, Qt.ConnectionType.SingleShotConnection)

    def show_page(self, page: Page) -> None:
        self.page_tabs.setCurrentIndex(PAGES.index(page))

    def shut_down(self, *, discard: bool = False) -> None:
        """End all work and every child process. Unsaved work is kept for the next start, or discarded."""
        if self._shut:
            return
        self._remember_open_files()
        self._shut = True
        self.files.opener.shut_down()
        self.preferences.remember("geometry", self.saveGeometry())
        self.edit.remember_layout()
        self.hide()
        self.games.shut_down(discard=discard)
        self._preloading.shut_down()
        for page in self.pages.values():
            page.shut_down()
        self.context.shut_down()
        self.preferences.flush()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._shut or all(map(self.games.may_discard, self.games)):
            self.shut_down(discard=True)
        else:
            event.ignore()

    def focusNextPrevChild(self, forward: bool) -> bool:
        return move_focus(self, forward) or super().focusNextPrevChild(forward)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if paths:
            event.acceptProposedAction()
            self.files.opener.open_paths(paths)

    def _lay_out(self) -> None:
        self.page_tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.page_tabs.setProperty("role", "pages")
        self.page_tabs.setAccessibleName("Pages")
        self._stack = QStackedWidget()
        for name in PAGES:
            self.page_tabs.addTab(name)
            self._stack.addWidget(self.pages.get(name, self.games))
        self._header = header = QHBoxLayout()
        self._notices = above = QVBoxLayout()
        header.addWidget(self.page_tabs)
        header.addStretch()
        above.setContentsMargins(8, 0, 8, 0)
        above.addLayout(header)
        above.addWidget(self.games.row)
        central = QWidget()
        self.setCentralWidget(central)
        layout = QVBoxLayout(central)
        layout.setContentsMargins(0, 2, 0, 0)
        layout.addLayout(above)
        layout.addWidget(self._stack, 1)
        self.setStatusBar(self.status)

    def _connect(self) -> None:
        self.page_tabs.currentChanged.connect(self._follow_tabs)
        self.context.page_requested.connect(self.show_page)
        self.context.open_requested.connect(self._open_in_editor)
        self.context.backends.noticed.connect(lambda message: self.banner.say(message, "warning"))
        self.games.built.connect(self._place)
        self.games.switched.connect(self._follow_game)
        self.games.changed.connect(self._show_title)
        self.commands.bind(
            settings=self._show_settings,
            quit=self.close,
            next_tab=partial(self._step, 1),
            previous_tab=partial(self._step, -1),
            manual=lambda: help_menu.show_manual(self),
            shortcuts=lambda: help_menu.show_shortcuts(self, self.commands),
            desktop_entry=lambda: help_menu.add_desktop_entry(self),
            about=lambda: help_menu.show_about(self),
            **{f"page_{page}": partial(self.show_page, page) for page in PAGES},
            **{f"theme_{mode}": partial(self._set_theme, mode) for mode in get_args(theme.Mode)},
        )
        themes = QActionGroup(self)
        for mode in get_args(theme.Mode):
            themes.addAction(self.commands[f"theme_{mode}"]).setChecked(mode == self.preferences.theme)
        self.commands["desktop_entry"].setVisible(HAS_DESKTOP_ENTRIES)

    def _build_page(self, name: str) -> QWidget:
        package, kind = _LAZY_PAGES[name]
        page: QWidget = getattr(import_module(f"ludolog.gui.pages.{package}"), kind)(self.context)
        return page

    def _build_tab(self, solver: Solver | None = None) -> GameTab:
        return GameTab(self, self.context, self.commands, self.preferences, solver)

    def _place(self, tab: GameTab) -> None:
        self._header.addWidget(tab.page.toolbar)
        self._notices.addWidget(tab.notice)
        self.status.insertWidget(0, tab.page.verdict)
        tab.page.set_shown(False)
        tab.notice.hide()
        tab.page.formalizer.settings_wanted.connect(self._show_settings)
        tab.page.formalizer.started.connect(self._end_welcome)
        tab.context.game_changed.connect(self._publish)

    def _step(self, by: int) -> None:
        self.show_page("Edit")
        self.games.step(by)

    def _follow_tabs(self, index: int) -> None:
        self._stack.setCurrentIndex(index)
        self._end_welcome()
        self._follow_game()

    def _end_welcome(self) -> None:
        if self.banner.message.text() == _WELCOME:  # it speaks of the example
            self.banner.hide()

    def _follow_game(self) -> None:
        current, editing = self.games.current, self._stack.currentWidget() is self.games
        for tab in sorted(self.games, key=lambda tab: tab is current):  # two at once would widen the window
            tab.page.set_shown(editing and tab is current)
        self.games.row.setVisible(editing)
        self.status.model.setVisible(editing)  # the other pages have pickers of their own
        self._publish()

    def _publish(self) -> None:
        """The other pages work on the game on show."""
        if (current := self.games.current.context.current()) != self.context.current():
            self.context.set_current(*current)

    def _open_in_editor(self, project: ProjectFile, select: History | None) -> None:
        tab = self.files.opener.show_once(project)
        if select is not None:
            tab.page.select_when_checked(tuple(select))

    def _show_title(self) -> None:
        name = self.files.storage.name().replace("[*]", "[*][*]")  # Qt's mark for "modified"
        self.setWindowTitle(f"{name}[*] — Ludolog")
        self.setWindowModified(self.document.modified)

    def _remember_open_files(self) -> None:
        """As they change, since a window that is killed has no last word."""
        files = [path for tab in self.games if (path := tab.storage.path())]
        if not self._shut and files != self.preferences.files("open"):
            self.preferences.remember_files("open", files)

    def _welcome(self) -> None:
        if not self.preferences.text("welcomed"):
            self.preferences.remember("welcomed", "yes")
            offers = (
                ("Choose a model", partial(self.show_page, "Models")),
                ("Examples…", self.files.opener.examples),
            )
            self.banner.say(_WELCOME, "note", *offers)

    def _warm_soon(self) -> None:
        QTimer.singleShot(_WARM_AFTER_MS, self, self._warm)

    def _warm(self) -> None:
        if not self._shut:
            self.context.backends.warm()
            self._preloading.start()
            self.games.keep_one_ready()

    def _show_settings(self) -> None:
        from ludolog.gui.pages.models import SettingsDialog

        run_dialog(SettingsDialog(self.context, self))

    def _set_theme(self, mode: theme.Mode) -> None:
        self.preferences.remember("theme", mode)
        theme.apply(mode)
