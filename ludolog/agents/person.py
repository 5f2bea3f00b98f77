"""A seat taken by a person. Each turn goes out as an event, and the run waits for its answer."""

import queue
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from ludolog.agents.deal.referee import DealMove, DealView
from ludolog.agents.play.referee import View
from ludolog.agents.transcript import Seat
from ludolog.tasks import CancelToken, Event

Answer = TypeVar("Answer")
_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class YourTurn(Event, Generic[Answer]):
    answer: Callable[[Answer], None]
    """May be called from any thread."""


@dataclass(frozen=True)
class TurnToSpeak(YourTurn[str]):
    view: View


@dataclass(frozen=True)
class TurnToMove(YourTurn[int]):
    view: View


@dataclass(frozen=True)
class TurnToDeal(YourTurn[DealMove]):
    view: DealView


@dataclass(frozen=True)
class Person:
    seat: Seat
    cancel: CancelToken

    def speak(self, view: View) -> str:
        answers: queue.Queue[str] = queue.Queue()
        return self._wait(TurnToSpeak(answers.put, view), answers)

    def move(self, view: View) -> int:
        answers: queue.Queue[int] = queue.Queue()
        return self._wait(TurnToMove(answers.put, view), answers)

    def respond(self, view: DealView) -> DealMove:
        answers: queue.Queue[DealMove] = queue.Queue()
        return self._wait(TurnToDeal(answers.put, view), answers)

    def _wait(self, turn: Event, answers: "queue.Queue[Answer]") -> Answer:
        self.seat.on_event(turn)
        while answers.empty():
            self.cancel.sleep(_POLL_SECONDS)
        return answers.get()
