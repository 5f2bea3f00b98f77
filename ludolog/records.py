"""The run record: a versioned, append-only JSONL file that a killed run can be resumed from.

The first line names the format. Every other line is an object with a `type`. An entry with a `key` can be
looked up again, and replaces earlier entries with that key. Only keys and offsets are kept in memory.
"""

import hashlib
import json
import os
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, Self

from ludolog.errors import InputError

FORMAT = "ludolog-run"
VERSION = 2
_HEADER = json.dumps({"format": FORMAT, "version": VERSION}).encode() + b"\n"
_FIRST_HEADER = _HEADER.replace(b"%d" % VERSION, b"1")
"""Version 2 only adds fields and types of entry."""
_SECONDS_BETWEEN_SYNCS = 2.0

Entry = dict[str, Any]


class RecordError(InputError):
    """The record cannot be read or written, so the run must not go on."""


def digest(*parts: object) -> str:
    """A short key that stays the same for the same JSON values."""
    text = json.dumps(parts, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:24]


class RunRecord:
    """The one writer of a record. Safe to share between threads; a second writer is refused."""

    def __init__(self, path: Path | str) -> None:
        import filelock

        self.path = Path(path)
        self._mutex = threading.Lock()
        self._offsets: dict[str, int] = {}
        self._synced_at = time.monotonic()
        with ExitStack() as stack, _explained(self.path, "write"):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(filelock.FileLock(f"{self.path}.lock", timeout=0, thread_local=False))
            except filelock.Timeout as error:
                raise RecordError(
                    f"Another run is writing to {self.path}. Let it finish, or choose another folder."
                ) from error
            self._file = stack.enter_context(self.path.open("a+b", buffering=0))
            self._recover()
            self._resources = stack.pop_all()

    def append(self, entry: Mapping[str, Any]) -> None:
        """Write `entry` whole or not at all. Fractions become strings."""
        # A lone surrogate has no UTF-8 form; backslashreplace gives exactly its JSON escape.
        line = json.dumps(entry, ensure_ascii=False, default=str).encode("utf-8", "backslashreplace")
        with self._mutex, _explained(self.path, "write"):
            offset = self._write(line + b"\n")
            if "key" in entry:
                self._offsets[entry["key"]] = offset

    def find(self, key: str) -> Entry | None:
        """The latest entry with this key."""
        offset = self._offsets.get(key)
        return None if offset is None else next(entries_at(self.path, [offset]), None)

    def offset(self, key: str) -> int | None:
        """Where the latest entry with this key starts, for `entries_at`."""
        return self._offsets.get(key)

    def close(self) -> None:
        with self._mutex:
            with suppress(OSError, ValueError):
                os.fsync(self._file.fileno())
            self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _recover(self) -> None:
        """Index what is there, and drop the half line that a killed run may have left."""
        end = 0
        with self.path.open("r+b") as file:
            if file.read(len(_FIRST_HEADER)) == _FIRST_HEADER:
                file.seek(0)
                file.write(_HEADER)
            file.seek(0)
            if _has_header(file, self.path):
                end = file.tell()
                for offset, line in _whole_lines(file):
                    end = offset + len(line)
                    entry = _parse(line)
                    if entry and isinstance(entry.get("key"), str):
                        self._offsets[entry["key"]] = offset
        self._file.truncate(end)
        if not end:
            self._write(_HEADER)

    def _write(self, data: bytes) -> int:
        offset = self._file.seek(0, os.SEEK_END)
        try:
            while data:
                data = data[self._file.write(data) :]
        except OSError:
            with suppress(OSError):
                self._file.truncate(offset)
            raise
        if time.monotonic() - self._synced_at > _SECONDS_BETWEEN_SYNCS:
            os.fsync(self._file.fileno())
            self._synced_at = time.monotonic()
        return offset


def read_entries(path: Path | str, entry_type: str | None = None) -> Iterator[Entry]:
    """Each entry in the order written, passing over damaged lines. A run may be writing meanwhile."""
    return (entry for _, entry in _scan(Path(path), entry_type))


def latest_offsets(path: Path | str, entry_type: str) -> dict[str, int]:
    """For each key among the entries of this type, where its latest entry starts."""
    return {
        entry["key"]: offset
        for offset, entry in _scan(Path(path), entry_type)
        if isinstance(entry.get("key"), str)
    }


def entries_at(path: Path | str, offsets: Iterable[int]) -> Iterator[Entry]:
    with _explained(Path(path), "read"), Path(path).open("rb") as file:
        for offset in offsets:
            file.seek(offset)
            if entry := _parse(file.readline()):
                yield entry


def _scan(path: Path, entry_type: str | None) -> Iterator[tuple[int, Entry]]:
    opening = b'{"type": "'
    wanted = opening + (entry_type or "").encode()
    with _explained(path, "read"), path.open("rb") as file:
        if _has_header(file, path):
            for offset, line in _whole_lines(file):
                if line.startswith(opening) and not line.startswith(wanted):  # parsing is the slow part
                    continue
                if (entry := _parse(line)) and entry_type in (None, entry["type"]):
                    yield offset, entry


def _has_header(file: BinaryIO, path: Path) -> bool:
    """False for a record whose writer was killed before it had written its first line."""
    line = file.readline(1000)
    if not line.endswith(b"\n") and (_HEADER.startswith(line) or _FIRST_HEADER.startswith(line)):
        return False
    header = _json_object(line) or {}
    if header.get("format") != FORMAT or not isinstance(header.get("version"), int):
        raise RecordError(f"{path} is not a Ludolog run record. Choose another folder, or move that file.")
    if header["version"] > VERSION:
        raise RecordError(f"{path} was written by a newer Ludolog. Upgrade Ludolog to use it.")
    return True


def _whole_lines(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    offset = file.tell()
    for line in file:
        if line.endswith(b"\n"):
            yield offset, line
        offset += len(line)


def _json_object(line: bytes) -> Entry | None:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _parse(line: bytes) -> Entry | None:
    entry = _json_object(line)
    return entry if entry and "type" in entry else None


@contextmanager
def _explained(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        way_out = (
            "Check the name and its folder."
            if verb == "read"
            else "What it holds is kept: free some space or choose another folder, then run again."
        )
        raise RecordError(f"Cannot {verb} the run record {path}: {error.strerror}. {way_out}") from error
