"""A child process that answers requests in JSON lines, and that can be killed and restarted.

The parent writes one request a line. The child writes any number of `{"event": ...}` lines, then one
`{"result": ...}`. The line `{"cancel": true}` asks it to end the request early. A child must exit when
its input closes: that is how it follows its parent, on every system.
"""

import json
import os
import queue
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import IO, Any

from ludolog.errors import Cancelled, LudologError
from ludolog.tasks import NEVER, CancelToken

Json = dict[str, Any]
Handler = Callable[[Json, Callable[[Json], None], CancelToken], Json]

_POLL_SECONDS = 0.05
_CANCEL = {"cancel": True}


class WorkerTimeout(LudologError):
    """The child passed its deadline and was killed."""


class WorkerCrashed(LudologError):
    """The child could not start, or ended in the middle of a request."""

    def __init__(self, message: str, log: str = "") -> None:
        super().__init__(message)
        self.log = log


def python_command(module: str) -> list[str]:
    """The command that runs `module`, safe from Python files in the user's current folder."""
    return [sys.executable, "-P", "-m", module]


class _Child:
    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**os.environ, **environment},
            start_new_session=True,  # Ctrl+C is the parent's to handle
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self.lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.log: deque[bytes] = deque(maxlen=60)
        self._readers = [
            threading.Thread(target=self._drain, args=pipe, daemon=True, name="ludolog-worker-pipe")
            for pipe in ((self.process.stdout, self.lines.put), (self.process.stderr, self.log.append))
        ]
        for reader in self._readers:
            reader.start()

    @staticmethod
    def _drain(pipe: IO[bytes], keep: Callable[[bytes], None]) -> None:
        with pipe:
            for line in pipe:
                keep(line)
        keep(b"")

    def send(self, message: Json) -> None:
        assert self.process.stdin
        with suppress(OSError, ValueError):  # a dead child shows as the end of its output
            self.process.stdin.write(
                json.dumps(message, ensure_ascii=False).encode("utf-8", "replace") + b"\n"
            )
            self.process.stdin.flush()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        assert self.process.stdin
        with suppress(OSError):
            self.process.stdin.close()
        for reader in self._readers:
            reader.join(1)


class Worker:
    """Starts its child on first use, and again after a kill. Requests from several threads take turns."""

    def __init__(
        self,
        name: str,
        command: Sequence[str],
        *,
        environment: Mapping[str, str] | None = None,
        cancel_grace: float = 0.0,
    ) -> None:
        """With a `cancel_grace`, a cancelled child has that many seconds to stop before it is killed."""
        self._name = name
        self._command = command
        self._environment = environment or {}
        self._cancel_grace = cancel_grace
        self._child: _Child | None = None
        self._turn = threading.Lock()

    @property
    def pid(self) -> int | None:
        """The running child's process id."""
        child = self._child
        return child.process.pid if child and child.process.poll() is None else None

    def request(
        self,
        message: Json,
        *,
        timeout: float | None,
        cancel: CancelToken = NEVER,
        on_event: Callable[[Json], None] | None = None,
    ) -> Json:
        while not self._turn.acquire(timeout=_POLL_SECONDS):
            cancel.check()
        try:
            cancel.check()
            child = self._running_child()
            try:
                child.send(message)
                result = self._await_result(child, timeout, cancel, on_event)
            except BaseException:
                self.close()  # or its late answer would be taken for the next request's
                raise
            cancel.check()
            return result
        finally:
            self._turn.release()

    def close(self) -> None:
        """Kill the child, from any thread."""
        child, self._child = self._child, None
        if child:
            child.kill()

    def _running_child(self) -> _Child:
        child = self._child
        if child is None or child.process.poll() is not None:
            self.close()
            try:
                child = self._child = _Child(self._command, self._environment)
            except OSError as error:
                raise WorkerCrashed(
                    f"{self._name} could not be started: {error.strerror}. Run `ludolog doctor`."
                ) from error
        return child

    def _await_result(
        self,
        child: _Child,
        timeout: float | None,
        cancel: CancelToken,
        on_event: Callable[[Json], None] | None,
    ) -> Json:
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        stopping = False
        while True:
            if cancel.cancelled and not stopping:
                stopping, deadline = True, time.monotonic() + self._cancel_grace
                if self._cancel_grace:
                    child.send(_CANCEL)
            if time.monotonic() >= deadline:
                raise Cancelled if stopping else WorkerTimeout(f"{self._name} took over {timeout:g} s.")
            try:
                line = child.lines.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if not line.endswith(b"\n"):
                child.kill()
                log = b"".join(child.log).decode("utf-8", "replace")
                raise WorkerCrashed(f"{self._name} stopped unexpectedly. Try again: it restarts.", log)
            reply = json.loads(line.decode("utf-8", "replace"), strict=False)
            if "result" in reply:
                result: Json = reply["result"]
                return result
            if on_event and not stopping:
                on_event(reply["event"])


def serve(handle: Handler) -> None:
    """The child's side: answer each request with `handle(request, emit, cancel)` until the input closes.

    Call it before importing a native library: it points descriptor 1 at the log, so that what the
    library prints cannot be taken for an answer.
    """
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    incoming = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    requests: queue.SimpleQueue[tuple[Json, CancelToken]] = queue.SimpleQueue()

    def listen() -> None:
        token = CancelToken()
        try:
            for line in incoming:
                message = json.loads(line)
                if message == _CANCEL:
                    token.cancel()
                else:
                    token = CancelToken()
                    requests.put((message, token))
        finally:
            os._exit(0)

    def write(message: Json) -> None:
        replies.write(json.dumps(message).encode() + b"\n")
        replies.flush()

    threading.Thread(target=listen, daemon=True).start()
    while True:
        request, cancel = requests.get()
        try:
            write({"result": handle(request, lambda event: write({"event": event}), cancel)})
        except Cancelled:
            write({"result": {}})
