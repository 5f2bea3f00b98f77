"""The questions that the reader may put to a model when the wording leaves more than one answer."""

from collections.abc import Sequence
from typing import Protocol


class Asker(Protocol):
    """Each answer is an index into the candidates."""

    doubts: list[str]

    def option_meant(self, phrase: str, options: Sequence[str]) -> int: ...

    def player_meant(self, phrase: str, players: Sequence[str]) -> int: ...

    def role_meant(self, phrases: Sequence[str], options: Sequence[str]) -> int:
        """Which of two options is taken by the first of two contrasted parties. The second may be unsaid."""

    def takes_turns(self, players: Sequence[str]) -> bool: ...

    def pleasantness(self, description: str) -> float:
        """From -1, surely bad for whoever it befalls, to 1, surely good."""

    def better(self, first: str, second: str) -> int: ...

    def doubt(self, reason: str) -> None:
        """Note a guess that the user should look at."""


class Guesser:
    """Takes the first candidate and counts how often it had to. Rival readings are compared with it."""

    def __init__(self) -> None:
        self.guesses = 0
        self.doubts: list[str] = []

    def _first(self) -> int:
        self.guesses += 1
        return 0

    def option_meant(self, phrase: str, options: Sequence[str]) -> int:
        return self._first()

    def player_meant(self, phrase: str, players: Sequence[str]) -> int:
        return self._first()

    def role_meant(self, phrases: Sequence[str], options: Sequence[str]) -> int:
        return self._first()

    def takes_turns(self, players: Sequence[str]) -> bool:
        return bool(self._first())

    def pleasantness(self, description: str) -> float:
        return 0.0

    def better(self, first: str, second: str) -> int:
        return 0

    def doubt(self, reason: str) -> None:
        self.guesses += 1
