"""How long work is stopped, and how it reports progress."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from ludolog.errors import Cancelled


class CancelToken:
    """Set from any thread; the work checks it and raises `Cancelled`."""

    def __init__(self) -> None:
        self._event = threading.Event()

    def cancel(self) -> None:
        self._event.set()

    @property
    def cancelled(self) -> bool:
        return self._event.is_set()

    def check(self) -> None:
        if self._event.is_set():
            raise Cancelled

    def sleep(self, seconds: float) -> None:
        """Wait, but raise `Cancelled` as soon as the token is set."""
        if self._event.wait(seconds):
            raise Cancelled


class _NeverCancelled(CancelToken):
    def cancel(self) -> None:
        """Do nothing: this token is every call's default, so it must stay unset."""


NEVER: CancelToken = _NeverCancelled()


@dataclass(frozen=True)
class Event:
    """Base of all that long work reports. Listeners pass over kinds that they do not know."""


@dataclass(frozen=True)
class Notice(Event):
    """Something that the user should be told, such as a fall back to the CPU."""

    message: str


@dataclass(frozen=True)
class Progress(Event):
    message: str
    done: int = 0
    total: int | None = None


@dataclass(frozen=True)
class Text(Event):
    """The next piece of a model's reply."""

    text: str


Listener = Callable[[Event], None]


def ignore(event: Event) -> None:
    """The default listener."""
