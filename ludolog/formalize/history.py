"""Keeps every call made while formalizing, one run record for each run."""

import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ludolog import paths
from ludolog.backends.protocol import Backend
from ludolog.backends.recording import RecordingBackend
from ludolog.records import RecordError, RunRecord
from ludolog.tasks import Listener, Notice, ignore

MAX_RUNS = 200


def history_dir() -> Path:
    return paths.data_dir() / "history"


class _History(RunRecord):
    """A full disk costs the history, and not the reply that the user has waited for."""

    def __init__(self, path: Path, on_event: Listener) -> None:
        super().__init__(path)
        self._on_event = on_event

    def append(self, entry: Mapping[str, Any]) -> None:
        try:
            super().append(entry)
        except RecordError as error:
            self._on_event(_not_kept(error))
            self._on_event = ignore


@contextmanager
def recorded(backend: Backend, on_event: Listener = ignore) -> Iterator[Backend]:
    """`backend`, with its calls appended to a new record. The latest `MAX_RUNS` records are kept."""
    path = history_dir() / f"{time.strftime('%Y%m%d-%H%M%S')}-{uuid.uuid4().hex[:6]}.jsonl"
    record = None
    try:
        record = _History(path, on_event)
    except RecordError as error:
        on_event(_not_kept(error))
    if record is None:
        yield backend
        return
    try:
        with record:
            yield RecordingBackend(backend, record, "formalize", replay=False)
    finally:
        with suppress(OSError):
            path.with_name(f"{path.name}.lock").unlink(missing_ok=True)
            for old in sorted(history_dir().glob("????????-??????-??????.jsonl"))[:-MAX_RUNS]:
                old.unlink()


def _not_kept(error: RecordError) -> Notice:
    cause = getattr(error.__cause__, "strerror", None) or "it is in use"
    return Notice(f"This run is not kept in the history: {history_dir()} cannot be written ({cause}).")
