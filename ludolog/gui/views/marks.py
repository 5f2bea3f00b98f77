"""What a page says about a game's outcomes, and the words for it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ludolog.analysis.phrases import action_name, payoff_phrase, player_name, sentence
from ludolog.errors import InputError
from ludolog.game import Game, History, Payoffs, exact, show
from ludolog.game.edits.values import as_typed

NoteKind = Literal["info", "assumed", "unsure", "warning"]

BADGES: dict[NoteKind, str] = {"warning": "!", "unsure": "?", "assumed": "≈"}
"""The sign for each kind that has one, most pressing first."""
BADGE_MEANINGS: dict[NoteKind, str] = {"warning": "look at this", "unsure": "unsure", "assumed": "assumed"}
READ_ONLY = "This game is too large to edit here. Change its payoffs in the program."
_MOVES_SHOWN = 12


@dataclass(frozen=True)
class Note:
    """A line in an outcome's tooltip. Every kind but "info" also puts a badge on the outcome."""

    text: str
    kind: NoteKind = "info"


@dataclass
class Marks:
    highlighted: frozenset[History] = frozenset()
    editable: frozenset[History] = frozenset()
    takes_edits: bool = False
    notes: Mapping[History, Sequence[Note]] = field(default_factory=dict)
    written: Callable[[History], Payoffs] | None = None
    """Gives an outcome's payoffs with their formulas. With it, a view also takes formulas."""

    def to_edit(self, history: History | None, payoffs: Payoffs) -> str:
        return ", ".join(
            map(as_typed, self.written(history) if self.written and history is not None else payoffs)
        )

    def badge(self, history: History | None) -> NoteKind | None:
        kinds = {note.kind for note in self.notes_on(history)}
        return next((kind for kind in BADGES if kind in kinds), None)

    def badges_in_use(self) -> list[NoteKind]:
        kinds = {note.kind for notes in self.notes.values() for note in notes}
        return [kind for kind in BADGES if kind in kinds]

    def notes_on(self, history: History | None) -> Sequence[Note]:
        return () if history is None else self.notes.get(history, ())

    def lines(self, history: History | None) -> list[str]:
        lines = [f"{BADGES.get(note.kind, '')} {note.text}".strip() for note in self.notes_on(history)]
        return [*lines, "Double-click or press Enter to edit."] if history in self.editable else lines


def moves_in_words(game: Game, history: History) -> str:
    moves = [
        f"{'chance' if move.player is None else player_name(game.players[move.player])}: "
        f"{action_name(move.action)}"
        for move in game.moves(history)
    ]
    return " → ".join(moves if len(moves) <= _MOVES_SHOWN else ["…", *moves[-_MOVES_SHOWN:]])


def payoffs_in_words(players: Sequence[str], payoffs: Payoffs) -> str:
    return sentence(payoff_phrase(players, payoffs))


def payoffs_as_typed(payoffs: Payoffs) -> str:
    return ", ".join(map(show, payoffs))


def parse_payoffs(text: str, players: Sequence[str]) -> Payoffs:
    """Read "3, -1/2", with or without brackets. Raises `InputError`."""
    tidy = re.sub(r"\s*/\s*", "/", text.replace("–", "-")).strip().strip("()[]")
    parts = re.findall(r"[^\s,;]+", tidy)
    if len(parts) != len(players):
        order = ", ".join(map(player_name, players))
        raise InputError(f"Type one number for each player, in this order: {order}.")
    return tuple(map(exact, parts))
