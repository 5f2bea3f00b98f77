"""Commands on the game, which a menu lists and a key finds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from ludolog.analysis.phrases import action_name, player_name
from ludolog.game import Game
from ludolog.game.edits import Mover
from ludolog.game.layout import shortened
from ludolog.gui.widgets.basic import caption

CHANCE = "Chance"


@dataclass(frozen=True)
class GameCommand:
    text: str
    run: Callable[[], object]
    key: str = ""
    enabled: bool = True


@dataclass(frozen=True)
class Submenu:
    text: str
    items: Sequence["Item"]


Item = GameCommand | Submenu | None
"""None is a dividing line."""


def fill(menu: QMenu, items: Sequence[Item]) -> None:
    for item in items:
        if item is None:
            menu.addSeparator()
        elif isinstance(item, Submenu):
            submenu = menu.addMenu(caption(item.text))
            submenu.setEnabled(any(item.items))
            fill(submenu, item.items)
        else:
            action = menu.addAction(caption(item.text))
            action.setEnabled(item.enabled)
            action.setShortcut(QKeySequence(item.key))
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)  # only shown: the view takes the key
            action.setShortcutVisibleInContextMenu(True)
            action.triggered.connect(lambda _=False, run=item.run: run())


def commands_in(items: Sequence[Item]) -> Iterator[GameCommand]:
    for item in items:
        if isinstance(item, Submenu):
            yield from commands_in(item.items)
        elif item:
            yield item


def mover_text(game: Game, mover: Mover) -> str:
    return CHANCE if mover is None else shortened(player_name(game.players[mover]), 30)


def action_text(action: str) -> str:
    return f"“{shortened(action_name(action), 30)}”"
