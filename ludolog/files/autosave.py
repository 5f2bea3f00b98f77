"""Keeps each window's unsaved work where the next start finds it."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ludolog import paths
from ludolog.errors import InputError
from ludolog.files.owners import new_owner_tag, owner_is_running
from ludolog.files.project import ProjectFile, read_versioned, write_versioned
from ludolog.textfiles import read_text, write_atomically

_FORMAT = "ludolog-autosave"
_VERSION = 1


@dataclass(frozen=True)
class Unsaved:
    """`path` is the file that the work belongs to, if it has one. `saved_at` is in Unix seconds."""

    project: ProjectFile
    path: str | None = None
    saved_at: float = 0.0


def autosave_dir() -> Path:
    return paths.data_dir() / "autosave"


class Autosave:
    """One window's slot. Call `recover()` at the start, `write()` after edits, `clear()` once all is safe."""

    def __init__(self) -> None:
        self._file = autosave_dir() / f"{new_owner_tag()}.json"

    def write(self, project: ProjectFile, path: Path | str | None = None) -> None:
        """Raises `InputError` on a full disk or a read-only folder, and keeps the last copy."""
        unsaved = Unsaved(project, None if path is None else str(path), time.time())
        write_atomically(self._file, write_versioned(unsaved, _FORMAT, _VERSION))

    def clear(self) -> None:
        with suppress(OSError):
            self._file.unlink()

    def recover(self) -> Unsaved | None:
        """Take over the latest work of a window that was killed. It stays in this slot until cleared.

        Older work waits for an empty slot, and a copy that cannot be read is left where it is.
        """
        if os.path.lexists(self._file):
            return None
        for file, unsaved in sorted(_abandoned(), key=lambda found: found[1].saved_at, reverse=True):
            try:
                file.replace(self._file)
            except FileNotFoundError:
                continue  # a window that started at the same moment took it
            except OSError:
                pass  # a read-only folder: the work is still worth showing
            return unsaved
        return None


def _abandoned() -> list[tuple[Path, Unsaved]]:
    found = []
    with suppress(OSError):
        for file in autosave_dir().glob("*.json"):
            if not owner_is_running(file.stem):
                with suppress(InputError):
                    found.append(
                        (file, read_versioned(read_text(file), Unsaved, _FORMAT, _VERSION, file.name))
                    )
    return found
