"""Every menu entry and shortcut of the window. Controllers bind what each one does."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

Standard = QKeySequence.StandardKey
RUN_KEY, STOP_RUN_KEY = "F9", "Shift+F9"
"""On the pages that have a run of their own."""


@dataclass(frozen=True)
class Entry:
    name: str
    text: str
    keys: tuple[str | Standard, ...] = ()
    checkable: bool = False


@dataclass(frozen=True)
class Menu:
    """`None` among the entries is a dividing line."""

    name: str
    text: str
    entries: "tuple[Entry | Menu | None, ...]" = ()


_FILE = (
    Entry("new_story", "&New story", ("Ctrl+N",)),
    Entry("new_game", "New &game…", ("Ctrl+Shift+N",)),
    Entry("open", "&Open…", ("Ctrl+O",)),
    Menu("recent", "Open &recent"),
    Entry("examples", "E&xamples…", ("Ctrl+Shift+O",)),
    None,
    Entry("save", "&Save", ("Ctrl+S",)),
    Entry("save_as", "Save &as…", ("Ctrl+Shift+S",)),
    Entry("export", "&Export…", ("Ctrl+Shift+E",)),
    Entry("add_to_set", "Add to a story set as its &label…"),
    None,
    Entry("settings", "Se&ttings…", ("Ctrl+,",)),
    Entry("quit", "&Quit", ("Ctrl+Q",)),
)
_EDIT = (
    Entry("undo", "&Undo", (Standard.Undo,)),
    Entry("redo", "&Redo", (Standard.Redo,)),
    None,
    Entry("cut", "Cu&t", (Standard.Cut,)),
    Entry("copy", "&Copy", (Standard.Copy,)),
    Entry("paste", "&Paste", (Standard.Paste,)),
    None,
    Entry("find", "&Find…", ("Ctrl+F",)),
    Entry("find_next", "Find &next", (Standard.FindNext,)),
    Entry("find_previous", "Find pre&vious", (Standard.FindPrevious,)),
    Entry("replace", "R&eplace…", ("Ctrl+R",)),
    None,
    Entry("comment", "Toggle co&mment", ("Ctrl+/",)),
    Entry("indent", "&Indent", ("Ctrl+]",)),
    Entry("unindent", "Unin&dent", ("Ctrl+[",)),
    Entry("complete", "Comp&lete name", ("Ctrl+Space", "Ctrl+.")),
    Entry("explain", "E&xplain name", ("F1",)),
    Entry("definition", "&Go to definition", ("F12",)),
    Entry("rename", "Rename pl&ayer or action…", ("F2",)),
)
_GAME = (
    Entry("formalize", "&Formalize", ("Ctrl+Return", "Ctrl+Enter")),
    Entry("stop", "&Stop", ("Ctrl+Shift+Return",)),
    Entry("check", "&Check again", ("F5",)),
    Entry("reference", "Compare with a &reference…"),
    Entry("forget_reference", "Forget t&he reference"),
    None,
    Entry("next_problem", "&Next problem", ("F8",)),
    Entry("fix", "Fi&x the selected problem", ("Alt+Return",)),
    Entry("query", "&Query", ("Ctrl+K",)),
)
_VIEW = (
    Entry("page_Edit", "&Edit", ("Ctrl+1",)),
    Entry("page_Compare", "&Compare", ("Ctrl+2",)),
    Entry("page_Benchmark", "&Benchmark", ("Ctrl+3",)),
    Entry("page_Arena", "&Arena", ("Ctrl+4",)),
    Entry("page_Models", "&Models", ("Ctrl+5",)),
    None,
    Entry("next_pane", "&Next pane", ("F6",)),
    Entry("larger", "&Larger text", ("Ctrl++", "Ctrl+=")),
    Entry("smaller", "&Smaller text", ("Ctrl+-",)),
    Menu(
        "theme",
        "&Theme",
        (
            Entry("theme_system", "Follow the &system", checkable=True),
            Entry("theme_light", "&Light", checkable=True),
            Entry("theme_dark", "&Dark", checkable=True),
        ),
    ),
)
_HELP = (
    Entry("shortcuts", "&Keyboard shortcuts"),
    Entry("desktop_entry", "Add Ludolog to the applications &menu"),
    Entry("about", "&About Ludolog"),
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

    def _fill(self, widget: QMenu, menu: Menu) -> None:
        self.menus[menu.name] = widget
        for entry in menu.entries:
            if entry is None:
                widget.addSeparator()
            elif isinstance(entry, Menu):
                self._fill(widget.addMenu(entry.text), entry)
            else:
                action = self._actions[entry.name] = widget.addAction(entry.text)
                action.setCheckable(entry.checkable)
                action.setShortcuts([sequence for key in entry.keys for sequence in _sequences(key)])


def _sequences(key: str | Standard) -> list[QKeySequence]:
    return [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
