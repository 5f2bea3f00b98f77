"""The Prolog child process, and the watch kept on it from outside."""

import importlib.util
import os
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

import psutil

from ludolog.errors import Cancelled
from ludolog.solver.runtime import ensure_swipl, home_options, start_failure
from ludolog.tasks import CancelToken, Listener, Progress, ignore
from ludolog.worker import Json, Worker, WorkerCrashed, WorkerTimeout, python_command

EngineName = Literal["janus", "swipl"]

SERVER = Path(__file__).with_name("prolog") / "server.pl"
MAX_MEMORY_BYTES = 2**30
# Processor time, so that a busy machine gives the same verdict. Finished work earns more of it.
BASE_SECONDS = 3.5
_SECONDS_PER_STEP = 0.002
_SECONDS_PER_CHARACTER = 1e-5
_WALL_SECONDS = 600
_START_SECONDS = 60


class Overrun(Exception):
    """The program had to be stopped from outside."""

    def __init__(self, resource: Literal["time", "memory", "crash"]) -> None:
        self.resource = resource


def swipl_command(swipl: Path) -> list[str]:
    """Without the user's init file and packs, which could change what a program means."""
    return [
        str(swipl),
        *home_options(swipl),
        "-q",
        "-f",
        "none",
        "--no-packs",
        "--no-tty",
        "-g",
        "serve",
        "-t",
        "halt",
        str(SERVER),
    ]


class _Watchdog(CancelToken):
    """A token that also sets itself when the child overruns. The worker looks at it as it waits."""

    def __init__(self, user: CancelToken, pid: int, seconds: float, on_event: Listener) -> None:
        super().__init__()
        self.overrun: Overrun | None = None
        self._user, self._pid, self._on_event = user, pid, on_event
        self._seconds = seconds
        self._started_at: float | None = None
        self._next_look = time.monotonic() + 0.04  # most requests are over before the first look

    def credit(self, event: Json) -> None:
        self._seconds += event["finished"] * _SECONDS_PER_STEP
        if event["total"]:
            self._on_event(Progress("Working out the payoffs", event["done"], event["total"]))
        elif event["done"]:
            self._on_event(Progress(f"Playing the game out: {event['done']:,} situations", event["done"]))

    @property
    def cancelled(self) -> bool:
        if self.overrun is None and time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + 0.04
            with suppress(psutil.Error):  # a child that has died is reported by the worker
                self._look()
        return self._user.cancelled or self.overrun is not None

    def check(self) -> None:
        self._user.check()

    def _look(self) -> None:
        # On Windows a virtual environment's python.exe is only a launcher of the real one.
        child = psutil.Process(self._pid)
        family = [child, *(child.children() if os.name == "nt" else [])]
        used = sum(sum(process.cpu_times()[:2]) for process in family)
        if self._started_at is None:
            self._started_at = used
        if sum(process.memory_info().rss for process in family) > MAX_MEMORY_BYTES:
            self.overrun = Overrun("memory")
        elif used - self._started_at > self._seconds:
            self.overrun = Overrun("time")


class PrologEngine:
    """Sends requests to SWI-Prolog: through janus-swi where that loads, and else to plain `swipl`."""

    def __init__(self, wanted: EngineName | None, on_event: Listener) -> None:
        self.name: EngineName | None = None
        self.version = ""
        self._wanted = wanted
        self._on_event = on_event
        self._worker: Worker | None = None
        self._turn = threading.Lock()

    @property
    def pid(self) -> int | None:
        worker = self._worker
        return worker.pid if worker else None

    def request(self, message: Json, cancel: CancelToken, on_event: Listener = ignore) -> Json:
        while not self._turn.acquire(timeout=0.05):
            cancel.check()
        try:
            try:
                return self._watched(message, cancel, on_event)
            except WorkerCrashed:  # perhaps killed by someone else, so the program gets a second chance
                return self._watched(message, cancel, on_event)
        except WorkerCrashed as error:
            raise Overrun("crash") from error
        finally:
            self._turn.release()

    def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.close()

    def _watched(self, message: Json, cancel: CancelToken, on_event: Listener) -> Json:
        worker, pid = self._running(cancel)
        seconds = BASE_SECONDS + len(message.get("program", "")) * _SECONDS_PER_CHARACTER
        watchdog = _Watchdog(cancel, pid, seconds, on_event)
        try:
            return worker.request(message, timeout=_WALL_SECONDS, cancel=watchdog, on_event=watchdog.credit)
        except WorkerTimeout as error:
            raise Overrun("time") from error
        except WorkerCrashed:
            if self._worker is not worker:  # closed from another thread
                raise Cancelled from None
            raise
        except Cancelled:
            cancel.check()
            raise watchdog.overrun or Overrun("time") from None
        finally:
            if self._worker is not worker:  # closed just before the request, which then started a new child
                worker.close()

    def _running(self, cancel: CancelToken) -> tuple[Worker, int]:
        worker = self._worker
        if worker is None or worker.pid is None:
            self.close()
            worker = self._start(cancel)
        if (pid := worker.pid) is None:
            raise WorkerCrashed("SWI-Prolog stopped as soon as it had started.")
        return worker, pid

    def _start(self, cancel: CancelToken) -> Worker:
        log = ""
        for name in self._candidates():
            worker = self._worker = Worker("SWI-Prolog", self._command(name, cancel))
            try:
                hello = worker.request({"do": "hello"}, timeout=_START_SECONDS, cancel=cancel)
            except (WorkerCrashed, WorkerTimeout) as error:
                if self._worker is not worker:
                    raise Cancelled from None
                log = (getattr(error, "log", "") or str(error)).strip().rpartition("\n")[2]
            else:
                self.name, self.version = name, hello["version"]
                return worker
        raise start_failure(log)

    def _candidates(self) -> list[EngineName]:
        if self._wanted:
            return [self._wanted]
        return (
            ["janus", "swipl"]
            if self.name != "swipl" and importlib.util.find_spec("janus_swi")
            else ["swipl"]
        )

    def _command(self, name: EngineName, cancel: CancelToken) -> list[str]:
        if name == "janus":
            return python_command("ludolog.solver.janus_child")
        return swipl_command(ensure_swipl(self._on_event, cancel))
