"""A file that a window has open: notices changes on disk, and other windows on the same file."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import Literal

from ludolog import paths
from ludolog.errors import InputError
from ludolog.files.opening import project_from_text, save_project
from ludolog.files.owners import new_owner_tag, owner_is_running
from ludolog.files.project import ProjectFile
from ludolog.textfiles import decode, read_text

DiskState = Literal["same", "changed", "missing"]


class ChangedOnDisk(InputError):
    """Saving would replace what someone else wrote. Ask, then save with `overwrite=True`."""


class TrackedFile:
    """Make one for each file opened or saved to, and `close()` it when the window lets the file go.

    It takes no lock, so a kill leaves nothing in the way: a second window is told, and neither can save
    over the other's work unasked.
    """

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path).absolute()
        self._known_text: str | None = None
        identity = os.path.normcase(os.path.realpath(self.path))
        self._key = hashlib.sha256(os.fsencode(identity)).hexdigest()[:20]
        self._claim = paths.cache_dir() / "open" / f"{self._key}.{new_owner_tag()}"
        with suppress(OSError):  # without the claim only the early warning is lost, not the check on saving
            self._claim.parent.mkdir(parents=True, exist_ok=True)
            self._claim.touch()

    def load(self) -> ProjectFile:
        text = read_text(self.path)
        project = project_from_text(self.path, text)
        self._known_text = text
        return project

    def save(self, project: ProjectFile, *, overwrite: bool = False) -> None:
        if not overwrite and self.disk_state() == "changed":
            raise ChangedOnDisk(
                f"{self.path.name} has changed on disk since it was opened. "
                "Reload it, save under another name, or overwrite it."
            )
        self._known_text = _as_read_back(save_project(project, self.path))

    def disk_state(self) -> DiskState:
        """Compares the text with what was last loaded or saved; a new time stamp alone is no change."""
        if self._known_text is None:
            return "same"
        if not os.path.lexists(self.path):
            return "missing"
        try:
            return "same" if read_text(self.path) == self._known_text else "changed"
        except InputError:
            return "changed"

    def open_elsewhere(self) -> bool:
        """Whether another window, of this process or another, has the same file open."""
        others = False
        with suppress(OSError):
            for claim in self._claim.parent.iterdir():
                key, _, owner = claim.name.partition(".")
                if not owner_is_running(owner):
                    claim.unlink(missing_ok=True)
                elif key == self._key and claim != self._claim:
                    others = True
        return others

    def close(self) -> None:
        with suppress(OSError):
            self._claim.unlink()


def _as_read_back(text: str) -> str:
    try:
        return decode(text.encode("utf-8", "replace"), "")
    except InputError:
        return text
