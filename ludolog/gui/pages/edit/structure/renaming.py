"""One form for the names at the selected cell or node."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from ludolog.analysis.phrases import action_name, player_name
from ludolog.game import Game, History, edits
from ludolog.game.edits import Edit
from ludolog.game.edits.names import action_as_written, player_as_written
from ludolog.game.edits.nodes import move_at, moves
from ludolog.gui.pages.edit.structure.editor import GameEditor, check_box, filled
from ludolog.gui.pages.edit.structure.menus import mover_text


@dataclass(frozen=True)
class NamedAction:
    place: History
    name: str


def ask_for_names(editor: GameEditor, game: Game, subjects: Sequence[int | NamedAction]) -> None:
    """A subject is a player's index, or an action at a move."""
    shown = [player_name(game.players[s]) if isinstance(s, int) else action_name(s.name) for s in subjects]
    fields = [filled(f"New name for {name}", name) for name in shown]
    rows: list[tuple[str, QWidget]] = [
        (_caption(game, s), field) for s, field in zip(subjects, fields, strict=True)
    ]
    everywhere = check_box("Also rename other actions of the same name", True)
    actions = [subject for subject in subjects if isinstance(subject, NamedAction)]
    if any(len(_offering(game, one.name)) > len(edits.information_set(game, one.place)) for one in actions):
        rows.append(("", everywhere))

    def read() -> Edit:
        typed = zip(subjects, shown, (field.text() for field in fields), strict=True)
        return _renaming({subject: new for subject, old, new in typed if new != old}, everywhere.isChecked())

    editor.ask("Rename", rows, read)


def _caption(game: Game, subject: int | NamedAction) -> str:
    if isinstance(subject, int):
        return "Player"
    return f"Action of {mover_text(game, edits.mover_of(move_at(game, subject.place)))}"


def _offering(game: Game, action: str) -> list[History]:
    return [history for history, node in moves(game) if action in node.actions]


def _renaming(names: dict[int | NamedAction, str], everywhere: bool) -> Edit:
    def edit(game: Game) -> Game:
        # By way of a name that nobody has, so that two names can be swapped.
        passing = {subject: f"\0{number}" for number, subject in enumerate(names)}
        places: dict[NamedAction, list[History]] = {}
        for subject, name in passing.items():
            if isinstance(subject, int):
                game = edits.rename_player(game, subject, name)
                continue
            elsewhere = _offering(game, subject.name) if everywhere else []
            own = [other for other in names if isinstance(other, NamedAction) and other != subject]
            spoken_for = edits.information_set(
                game, *(other.place for other in own if other.name == subject.name)
            )
            places[subject] = [subject.place, *(at for at in elsewhere if at not in spoken_for)]
            game = edits.rename_action(game, places[subject], subject.name, name)
        for subject, name in names.items():
            if isinstance(subject, int):
                game = edits.rename_player(game, subject, player_as_written(name))
            else:
                game = edits.rename_action(game, places[subject], passing[subject], action_as_written(name))
        return game

    return edit
