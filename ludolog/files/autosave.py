"""Keeps each tab's unsaved work where the next start finds it."""

import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ludolog import paths
from ludolog.errors import InputError
from ludolog.files.owners import new_owner_tag, owner_is_running
from ludolog.files.project import PROJECT_VERSION, ProjectFile, read_versioned, write_versioned
from ludolog.textfiles import read_text, write_atomically

_FORMAT = "ludolog-autosave"
_VERSION = PROJECT_VERSION  # it holds a project, and changes with it


@dataclass(frozen=True)
class Unsaved:
    """`path` is the file that the work belongs to, if it has one. `saved_at` is in Unix seconds."""

    project: ProjectFile
    path: str | None = None
    saved_at: float = 0.0


def autosave_dir() -> Path:
    return paths.data_dir() / "autosave"


class Autosave:
    """One tab's slot. Call `write()` after edits, `clear()` once all is safe."""

    def __init__(self) -> None:
        self._file = autosave_dir() / f"{new_owner_tag()}.json"

    def write(self, project: ProjectFile, path: Path | str | None = None) -> None:
        """Raises `InputError` on a full disk or a read-only folder, and keeps the last copy."""
        unsaved = Unsaved(project, None if path is None else str(path), time.time())
        write_atomically(self._file, write_versioned(unsaved, _FORMAT, _VERSION))

    def clear(self) -> None:
        with suppress(OSError):
            self._file.unlink()

    def take_over(self, file: Path) -> bool:
        """False if a window that started at the same moment took it first."""
        try:
            file.replace(self._file)
        except FileNotFoundError:
            return False
        except OSError:
            pass  # a read-only folder: the work is still worth showing
        return True


def recover_all() -> list[tuple[Unsaved, Autosave]]:
    """The work of every tab that was killed, oldest first, each with the slot that holds it until cleared."""
    found = [(unsaved, file, Autosave()) for file, unsaved in _abandoned()]
    found.sort(key=lambda work: work[0].saved_at)
    return [(unsaved, slot) for unsaved, file, slot in found if slot.take_over(file)]


def _abandoned() -> list[tuple[Path, Unsaved]]:
    """A copy that cannot be read is left where it is."""
    found = []
    with suppress(OSError):
        for file in autosave_dir().glob("*.json"):
            if not owner_is_running(file.stem):
                with suppress(InputError):
                    found.append(
                        (file, read_versioned(read_text(file), Unsaved, _FORMAT, _VERSION, file.name))
                    )
    return found
