"""Explains a missing display or system library. Left to itself, Qt aborts with a core dump."""

import builtins
import importlib
import os
import re
import sys
from pathlib import Path

from ludolog.errors import SetupError

_WITHOUT_WINDOW = "The command line works without a window: see `ludolog --help`."
DEBIAN_PACKAGES = (
    "libegl1 libgl1 libfontconfig1 libdbus-1-3 libglib2.0-0 libxkbcommon-x11-0 libxcb-cursor0 "
    "libxcb-icccm4 libxcb-keysyms1 libxcb-shape0"
)
_FEDORA = "libglvnd-egl libglvnd-glx fontconfig libxkbcommon-x11 xcb-util-cursor xcb-util-wm xcb-util-keysyms"


def require_display() -> None:
    if sys.platform in ("win32", "darwin"):
        return
    if not any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")):
        raise SetupError(
            "There is no display to open the window on: neither DISPLAY nor WAYLAND_DISPLAY is set. "
            f"Start Ludolog from a desktop, or connect with `ssh -X`. {_WITHOUT_WINDOW}"
        )


def require_qt() -> None:
    try:
        importlib.import_module("PySide6.QtWidgets")
    except ImportError as error:
        raise SetupError(explain_load_failure(str(error))) from error
    # PySide wraps every later import to read the module's source, for a naming feature that we do not use.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)


def explain_load_failure(reason: str) -> str:
    library = re.search(r"(lib[\w+.-]+\.so[.\d]*): cannot open", reason)
    if not library:
        return (
            f"Qt could not be loaded ({reason}). Mend it with "
            f"`pip install --force-reinstall PySide6-Essentials`. {_WITHOUT_WINDOW}"
        )
    return (
        f"The window needs the system library {library[1]}, which is not installed.\n"
        f"  Debian, Ubuntu: sudo apt install {DEBIAN_PACKAGES}\n"
        f"  Fedora:         sudo dnf install {_FEDORA}\n{_WITHOUT_WINDOW}"
    )


def explain_platform_failure(plugins: Path) -> str:
    """Why none of the platform plug-ins under `plugins` started. Qt's own message guesses, often wrongly."""
    import ctypes

    chosen = os.environ.get("QT_QPA_PLATFORM", "")
    x11_plugin = plugins / "platforms" / "libqxcb.so"
    if chosen and chosen != "xcb":
        cause = f"Qt cannot start the platform that QT_QPA_PLATFORM names ({chosen}). Unset that variable."
    elif x11_plugin.exists():
        try:
            ctypes.CDLL(str(x11_plugin))
        except OSError as error:
            return explain_load_failure(str(error))
        display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY") or "DISPLAY is not set"
        cause = f"The display ({display}) cannot be reached. Start Ludolog from a desktop, or use `ssh -X`."
    else:
        cause = "Qt cannot open a window. Mend it with `pip install --force-reinstall PySide6-Essentials`."
    return f"{cause} {_WITHOUT_WINDOW}"
