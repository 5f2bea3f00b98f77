"""Every menu entry and shortcut of the window. Controllers bind what each one does."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

Standard = QKeySequence.StandardKey
RUN_KEY, STOP_RUN_KEY = "F9", "Shift+F9"
"""On the pages that have a run of their own."""


@dataclass(frozen=True)
class MenuEntry:
    name: str
    text: str
    keys: tuple[str | Standard, ...] = ()
    checkable: bool = False


@dataclass(frozen=True)
class Menu:
    """`None` among the entries is a dividing line."""

    name: str
    text: str
    entries: "tuple[MenuEntry | Menu | None, ...]" = ()


_FILE = (
    MenuEntry("new_story", "&New story", ("Ctrl+N",)),
    MenuEntry("new_game", "New &game…", ("Ctrl+Shift+N",)),
    MenuEntry("duplicate", "&Duplicate this game"),
    MenuEntry("open", "&Open…", ("Ctrl+O",)),
    Menu("recent", "Open &recent"),
    MenuEntry("examples", "E&xamples…", ("Ctrl+Shift+O",)),
    None,
    MenuEntry("title", "Give the game a tit&le…"),
    MenuEntry("save", "&Save", ("Ctrl+S",)),
    MenuEntry("save_as", "Save &as…", ("Ctrl+Shift+S",)),
    MenuEntry("export", "&Export…", ("Ctrl+Shift+E",)),
    MenuEntry("handout", "&Print or save a handout…", ("Ctrl+P",)),
    MenuEntry("copy_picture", "Copy the game as a p&icture", ("Ctrl+Shift+C",)),
    MenuEntry("add_to_set", "Add to a story set as its la&bel…"),
    None,
    MenuEntry("settings", "Se&ttings…", ("Ctrl+,",)),
    MenuEntry("close_tab", "&Close this game", ("Ctrl+W",)),
    MenuEntry("quit", "&Quit", ("Ctrl+Q",)),
)
_EDIT = (
    MenuEntry("undo", "&Undo", (Standard.Undo,)),
    MenuEntry("redo", "&Redo", (Standard.Redo,)),
    None,
    MenuEntry("cut", "Cu&t", (Standard.Cut,)),
    MenuEntry("copy", "&Copy", (Standard.Copy,)),
    MenuEntry("paste", "&Paste", (Standard.Paste,)),
    None,
    MenuEntry("find", "&Find…", ("Ctrl+F",)),
    MenuEntry("find_next", "Find &next", (Standard.FindNext,)),
    MenuEntry("find_previous", "Find pre&vious", (Standard.FindPrevious,)),
    MenuEntry("replace", "R&eplace…", ("Ctrl+R",)),
    None,
    MenuEntry("comment", "Toggle co&mment", ("Ctrl+/",)),
    MenuEntry("indent", "&Indent", ("Ctrl+]",)),
    MenuEntry("unindent", "Unin&dent", ("Ctrl+[",)),
    MenuEntry("complete", "Comp&lete name", ("Ctrl+Space", "Ctrl+.")),
    MenuEntry("explain", "E&xplain name", ("F1",)),
    MenuEntry("definition", "&Go to definition", ("F12",)),
    MenuEntry("rename", "Rename pl&ayer or action…", ("F2",)),
)
_GAME = (
    MenuEntry("formalize", "&Formalize", ("Ctrl+Return", "Ctrl+Enter")),
    MenuEntry("second_reading", "Second &reading by the model"),
    MenuEntry("stop", "&Stop", ("Ctrl+Shift+Return",)),
    MenuEntry("check", "&Check again", ("F5",)),
    MenuEntry("reference", "Compare with a &reference…"),
    MenuEntry("forget_reference", "Forget t&he reference"),
    None,
    MenuEntry("change", "Change the &game…", ("Ctrl+E",)),
    MenuEntry("revise", "Change in &words", ("Ctrl+L",)),
    None,
    MenuEntry("next_problem", "&Next problem", ("F8",)),
    MenuEntry("fix", "Fi&x the selected problem", ("Alt+Return",)),
    MenuEntry("query", "&Query", ("Ctrl+K",)),
)
_VIEW = (
    MenuEntry("page_Edit", "&Edit", ("Ctrl+1",)),
    MenuEntry("page_Compare", "&Compare", ("Ctrl+2",)),
    MenuEntry("page_Benchmark", "&Benchmark", ("Ctrl+3",)),
    MenuEntry("page_Arena", "&Arena", ("Ctrl+4",)),
    MenuEntry("page_Models", "&Models", ("Ctrl+5",)),
    None,
    MenuEntry("next_tab", "Next &game", ("Ctrl+PgDown", "Ctrl+Tab")),
    MenuEntry("previous_tab", "&Previous game", ("Ctrl+PgUp", "Ctrl+Shift+Tab")),
    MenuEntry("next_pane", "&Next pane", ("F6",)),
    MenuEntry("game_only", "Show &only the game", ("F11",), checkable=True),
    MenuEntry("larger", "&Larger text", ("Ctrl++", "Ctrl+=")),
    MenuEntry("smaller", "&Smaller text", ("Ctrl+-",)),
    Menu(
        "theme",
        "&Theme",
        (
            MenuEntry("theme_system", "Follow the &system", checkable=True),
            MenuEntry("theme_light", "&Light", checkable=True),
            MenuEntry("theme_dark", "&Dark", checkable=True),
        ),
    ),
)
_HELP = (
    MenuEntry("manual", "Ludolog &manual", ("Shift+F1",)),
    MenuEntry("shortcuts", "&Keyboard shortcuts"),
    MenuEntry("desktop_entry", "Add Ludolog to the a&pplications menu"),
    MenuEntry("about", "&About Ludolog"),
)
MENUS = (
    Menu("file", "&File", _FILE),
    Menu("edit", "&Edit", _EDIT),
    Menu("game", "&Game", _GAME),
    Menu("view", "&View", _VIEW),
    Menu("help", "&Help", _HELP),
)


class Actions:
    """Builds the menu bar, and gives each action by its name."""

    def __init__(self, window: QMainWindow) -> None:
        self.menus: dict[str, QMenu] = {}
        self._actions: dict[str, QAction] = {}
        self.active_tab: TabActions | None = None
        for menu in MENUS:
            self._fill(window.menuBar().addMenu(menu.text), menu)

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def __iter__(self) -> Iterator[QAction]:
        return iter(self._actions.values())

    def bind(self, **handlers: Callable[[], object]) -> None:
        for name, handler in handlers.items():
            self[name].triggered.connect(lambda _=False, handler=handler: handler())

    def keys(self, name: str) -> str:
        """The shortcut as this system writes it."""
        return self[name].shortcut().toString(QKeySequence.SequenceFormat.NativeText)

    def _pass_to_tab(self, name: str) -> None:
        if self.active_tab and (handler := self.active_tab.handlers.get(name)):
            handler()

    def _fill(self, widget: QMenu, menu: Menu) -> None:
        self.menus[menu.name] = widget
        for entry in menu.entries:
            if entry is None:
                widget.addSeparator()
            elif isinstance(entry, Menu):
                self._fill(widget.addMenu(entry.text), entry)
            else:
                action = self._actions[entry.name] = widget.addAction(entry.text)
                action.triggered.connect(lambda _=False, name=entry.name: self._pass_to_tab(name))
                action.setCheckable(entry.checkable)
                action.setShortcuts([sequence for key in entry.keys for sequence in _sequences(key)])


class TabActions(Actions):
    """The menus as one tab sees them: what it binds, disables or ticks counts while it is on show."""

    def __init__(self, shared: Actions, owner: QObject) -> None:
        self.menus, self._actions = shared.menus, {}
        self.handlers: dict[str, Callable[[], object]] = {}
        self._shared, self._owner = shared, owner

    def __getitem__(self, name: str) -> QAction:
        """A copy of the menu's action, which may also go into a context menu."""
        if name not in self._actions:
            shared = self._shared[name]
            own = self._actions[name] = QAction(shared.text(), self._owner)
            own.setShortcuts(shared.shortcuts())
            own.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)  # the menu bar's takes the key
            own.triggered.connect(shared.trigger)
            own.setCheckable(shared.isCheckable())
            own.changed.connect(lambda: self._show_state(name))
        return self._actions[name]

    def bind(self, **handlers: Callable[[], object]) -> None:
        self.handlers |= handlers

    def activate(self) -> None:
        last, self._shared.active_tab = self._shared.active_tab, self
        for name in {*self._actions, *(last._actions if last else ())}:
            self._show_state(name)

    def _show_state(self, name: str) -> None:
        if self._shared.active_tab is self:
            self._shared[name].setEnabled(self[name].isEnabled())
            self._shared[name].setChecked(self[name].isChecked())


def _sequences(key: str | Standard) -> list[QKeySequence]:
    return [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
