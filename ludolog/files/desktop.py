"""Puts Ludolog in the applications menu of a Linux or BSD desktop."""

import re
import sys
from importlib import resources
from pathlib import Path

import platformdirs

from ludolog.errors import SetupError
from ludolog.textfiles import write_atomically

HAS_DESKTOP_ENTRIES = sys.platform not in ("win32", "darwin")


def install_desktop_entry() -> Path:
    """Write the entry and its icon for this user, starting this very install. Returns the entry's path."""
    if not HAS_DESKTOP_ENTRIES:
        raise SetupError("This system has no desktop entries. Make a shortcut to `ludolog` instead.")
    shipped, share = resources.files("ludolog.resources") / "icons", platformdirs.user_data_path()
    write_atomically(
        share / "icons/hicolor/scalable/apps/ludolog.svg", (shipped / "ludolog.svg").read_bytes()
    )
    text = (shipped / "ludolog.desktop").read_text("utf-8")
    entry = share / "applications" / "ludolog.desktop"
    write_atomically(entry, text.replace("Exec=ludolog", f"Exec={_quoted(sys.executable)} -P -m ludolog"))
    return entry


def _quoted(argument: str) -> str:
    """An `Exec` argument is unescaped twice: as a value of the file, and then as part of a command."""
    in_command = re.sub(r'["`$\\]', r"\\\g<0>", argument).replace("%", "%%")
    return '"' + in_command.replace("\\", "\\\\").replace("\n", "\\n") + '"'
