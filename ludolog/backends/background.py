"""Makes a blocking network read something that can be stopped at once."""

import queue
import threading
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from typing import TypeVar

from ludolog.tasks import CancelToken

T = TypeVar("T")

_POLL_SECONDS = 0.05


def cancellable(
    produce: Callable[[], Generator[T, None, None]], cancel: CancelToken
) -> Generator[T, None, None]:
    """Yield what `produce()` yields, running it on a thread of its own.

    After a cancel, the producer is closed as soon as its current read returns or times out.
    """
    items: queue.Queue[tuple[T] | Exception | None] = queue.Queue(16)
    abandoned = threading.Event()

    def offer(item: tuple[T] | Exception | None) -> bool:
        while not abandoned.is_set():
            with suppress(queue.Full):
                items.put(item, timeout=_POLL_SECONDS)
                return True
        return False

    def run() -> None:
        try:
            with closing(produce()) as produced:
                for item in produced:
                    if not offer((item,)):
                        return
            offer(None)
        except Exception as error:
            offer(error)

    cancel.check()
    threading.Thread(target=run, daemon=True, name="network-read").start()
    try:
        while True:
            cancel.check()
            try:
                item = items.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if item is None:
                return
            if isinstance(item, Exception):
                raise item
            yield item[0]
    finally:
        abandoned.set()


def call_cancellably(function: Callable[[], T], cancel: CancelToken) -> T:
    def produce() -> Generator[T, None, None]:
        yield function()

    (result,) = cancellable(produce, cancel)
    return result
