"""Bounds on long computations. They count steps, not seconds, so a result is the same on any machine."""

from ludolog.errors import TooLargeError
from ludolog.tasks import CancelToken


class StepBudget:
    """Raises `TooLargeError` once `steps` are spent, and `Cancelled` when the token is set."""

    def __init__(self, steps: int, cancel: CancelToken, task: str) -> None:
        self._left, self._cancel, self._task = steps, cancel, task

    def spend(self, steps: int = 1) -> None:
        self._cancel.check()
        self._left -= steps
        if self._left < 0:
            raise TooLargeError(f"The game is too large to {self._task}. Try one with fewer moves.")
