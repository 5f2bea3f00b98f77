"""What happens at the table, as typed entries beside their words."""

from dataclasses import dataclass
from typing import Literal

from ludolog.game import Game
from ludolog.tasks import Event, Listener

MAX_TRIES = 3
"""How often a referee asks for one move before it records the move as illegal."""
MAX_MESSAGE = 500
"""A referee cuts what an agent says to this many characters."""

Kind = Literal["start", "say", "think", "move", "offer", "accept", "leave", "illegal", "result"]
_LINES = {
    "say": '{} says: "{}"',
    "think": "{} thinks: {}",
    "move": "{} plays {}",
    "illegal": "{} is refused: {}",
}


@dataclass(frozen=True)
class Entry(Event):
    """One line of a transcript. `seat` is None for the referee and for chance."""

    kind: Kind
    seat: int | None
    speaker: str
    text: str
    private: bool = False
    """Only the agent in `seat` may know it, so a person in another seat must not be shown it."""
    data: tuple[int, ...] = ()
    """The index of a move's action, or the share that an offer's maker would keep."""

    def line(self) -> str:
        return _LINES.get(self.kind, "{} {}").format(self.speaker, self.text) if self.speaker else self.text

    def visible_to(self, people: frozenset[int]) -> bool:
        """`people` are the seats taken by persons. With none, an onlooker sees everything."""
        return not self.private or not people or people == {self.seat}


@dataclass(frozen=True)
class GameSet(Event):
    """The game that the entries after it are about."""

    game: Game


@dataclass(frozen=True)
class Seat:
    """An agent's place at the table, through which it shows its working."""

    index: int
    name: str
    on_event: Listener

    def think(self, text: str) -> None:
        self.on_event(Entry("think", self.index, self.name, text, private=True))

    def post(self, kind: Kind, text: str, data: tuple[int, ...] = (), *, private: bool = False) -> None:
        self.on_event(Entry(kind, self.index, self.name, text, private, data))


class Unreadable(Exception):
    """An agent gave no usable answer. The referee counts it as one illegal try."""


def one_line(text: str) -> str:
    """Free text as it is passed on, so that it can neither pose as another speaker nor steer a terminal."""
    printable = "".join(char if char.isprintable() else " " for char in text[: 4 * MAX_MESSAGE])
    return " ".join(printable.split())[:MAX_MESSAGE]
