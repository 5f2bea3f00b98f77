"""A context that a model writes line by line in a given form, for the broker and the negotiator."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from ludolog.agents.deal.rules import ITEMS
from ludolog.agents.model_client import ModelClient
from ludolog.agents.reasoning.free_text import dialogue
from ludolog.backends.protocol import Choices, Message, Request
from ludolog.errors import LudologError

Piece = str | tuple[str, ...]
"""Fixed text, or a blank with its options."""
_REPLY_TOKENS = 2048


class NoAnswer(LudologError):
    """The model did not write the line that was due."""


@dataclass
class Worksheet:
    """A question, and each line written under it with the result that its tool gave, if any."""

    question: str
    lines: list[tuple[str, str]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(f"{line} -> {result}" if result else line for line, result in self.lines)

    def add(self, pieces: Sequence[Piece], filled: Sequence[str]) -> None:
        blanks = iter(filled)
        self.lines.append(
            ("".join(piece if isinstance(piece, str) else next(blanks) for piece in pieces), "")
        )

    def give(self, result: str) -> None:
        self.lines[-1] = (self.lines[-1][0], result)


class LineWriter(Protocol):
    def write(self, sheet: Worksheet, *pieces: Piece) -> list[str]:
        """Add a line to `sheet`, and return what fills its blanks. Raises `NoAnswer`."""


class KnownLineWriter:
    """Fills the blanks with what has been worked out beforehand, in order."""

    def __init__(self, fillings: Sequence[object]) -> None:
        self._fillings = iter(map(str, fillings))

    def write(self, sheet: Worksheet, *pieces: Piece) -> list[str]:
        filled = [next(self._fillings) for piece in pieces if not isinstance(piece, str)]
        sheet.add(pieces, filled)
        return filled


@dataclass(frozen=True)
class RandomLineWriter:
    """Shows what the form and the tools are worth with no judgement at all."""

    rng: random.Random

    def write(self, sheet: Worksheet, *pieces: Piece) -> list[str]:
        filled = [self.rng.choice(piece) for piece in pieces if not isinstance(piece, str)]
        sheet.add(pieces, filled)
        return filled


class ModelLineWriter:
    """A local model picks among each blank's options. A hosted one writes the lines itself."""

    def __init__(self, client: ModelClient, instructions: str, shown: Sequence[Worksheet]) -> None:
        self._client = client
        self._opening = [Message("system", instructions)]
        for sheet in shown:
            inline = [Message("user", sheet.question), Message("assistant", sheet.text)]
            self._opening += inline if client.backend.local else dialogue(sheet.question, sheet.lines)
        self._unread = ""

    def write(self, sheet: Worksheet, *pieces: Piece) -> list[str]:
        filled = self._pick(sheet, pieces) if self._client.backend.local else self._read(sheet, pieces)
        sheet.add(pieces, filled)
        return filled

    def _pick(self, sheet: Worksheet, pieces: Sequence[Piece]) -> list[str]:
        messages = (*self._opening, Message("user", sheet.question))
        text, filled = f"{sheet.text}\n".lstrip(), []
        for piece in pieces:
            if not isinstance(piece, str):
                request = Request(
                    messages, constraint=Choices(piece), prefill=text, fixed_messages=len(self._opening)
                )
                filled.append(piece[0] if len(piece) == 1 else self._client.quietly(request))
                if filled[-1] not in piece:
                    raise NoAnswer("The model's reply is not one of the options.")
            text += piece if isinstance(piece, str) else filled[-1]
        return filled

    def _read(self, sheet: Worksheet, pieces: Sequence[Piece]) -> list[str]:
        """A reply may hold several lines. Whatever it says after a tool's turn is made up, and is dropped."""
        form = re.compile("".join(map(_pattern, pieces)), re.I)
        found = form.search(self._unread) if sheet.lines and not sheet.lines[-1][1] else None
        if not found:
            self._unread = self._client.converse(
                self._opening, dialogue(sheet.question, sheet.lines), _REPLY_TOKENS
            )
            found = form.search(self._unread)
        if not found:
            raise NoAnswer("The model's reply is not in the form shown.")
        self._unread = self._unread[found.end() :]
        blanks = [{o.casefold(): o for o in piece} for piece in pieces if not isinstance(piece, str)]
        return [options[written.casefold()] for options, written in zip(blanks, found.groups(), strict=True)]


def _pattern(piece: Piece) -> str:
    if isinstance(piece, str):
        return r"\s*".join(map(re.escape, re.findall(r"\w+|\S", piece))) + r"\s*"
    return rf"({'|'.join(map(re.escape, piece))})\b\s*"


def numbers(most: int, least: int = 0) -> tuple[str, ...]:
    return tuple(map(str, range(least, most + 1)))


def share_words(count: int, none: str, takes: str) -> tuple[str, ...]:
    """The words for a share of 0 to `count` of an item: "they get them", "I take 1", "I take them"."""
    return (none, *(f"{takes} {n}" for n in range(1, count)), f"{takes} them")[: count + 1]


def item_blanks(owner: str, most: Sequence[int]) -> list[Piece]:
    """Such as "Ann book=_, Ann hat=_, Ann ball=_", each blank a number up to that item's `most`."""
    pieces: list[Piece] = []
    for item, limit in zip(ITEMS, most, strict=True):
        pieces += [f"{', ' if pieces else ''}{owner}{' ' if owner else ''}{item}=", numbers(limit)]
    return pieces


def item_line(owner: str, amounts: Sequence[int]) -> str:
    return ", ".join(f"{owner} {item}={n}".lstrip() for item, n in zip(ITEMS, amounts, strict=True))
