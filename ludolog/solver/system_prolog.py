"""An SWI-Prolog that the user installs: where each system keeps it, and the command that gets it."""

import os
import platform
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_IN_APP = "Contents/MacOS/swipl"
_UBUNTU = "apt-add-repository -y ppa:swi-prolog/stable"
_COMMANDS = {
    "Darwin": {"brew": "brew install swi-prolog", "port": "sudo port install swi-prolog"},
    "Windows": {
        "winget": "winget install --exact --id SWI-Prolog.SWI-Prolog",
        "choco": "choco install swi-prolog",
        "scoop": "scoop install swipl",
    },
    "Linux": {
        "apt-get": "sudo apt-get update && sudo apt-get install -y swi-prolog-nox",
        "dnf": "sudo dnf install -y pl",
        "pacman": "sudo pacman -S swi-prolog",
        "zypper": "sudo zypper install swipl",
        "brew": "brew install swi-prolog",
    },
    "FreeBSD": {"pkg": "sudo pkg install swi-pl"},
}


def usual_places() -> Iterator[str | Path]:
    """Beside Python, as in the self-contained application; then on the path; then where installers put it.

    A window that was started from the Dock, or before the install, has a path without it.
    """
    beside = Path(sys.prefix)
    yield from (beside / "bin/swipl", beside / "SWI-Prolog.app" / _IN_APP, beside / "swipl/bin/swipl.exe")
    yield "swipl"
    if platform.system() == "Windows":
        yield from (folder / "bin/swipl.exe" for folder in _windows_folders())
        return
    for folder in ("/opt/homebrew", "/usr/local", "/opt/local", "/usr", "/home/linuxbrew/.linuxbrew"):
        yield Path(folder, "bin/swipl")
    for folder in ("/Applications", os.path.expanduser("~/Applications")):  # noqa: PTH111 (it must not raise)
        yield from sorted(Path(folder).glob(f"[Ss][Ww][Ii]*.app/{_IN_APP}"), reverse=True)


def _windows_folders() -> Iterator[Path]:
    if sys.platform == "win32":
        import winreg

        for hive in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
            with suppress(OSError), winreg.OpenKey(hive, r"Software\SWI\Prolog") as key:
                yield Path(winreg.QueryValueEx(key, "home")[0])
    for variable, below in (
        ("PROGRAMFILES", "swipl"),
        ("PROGRAMFILES(X86)", "swipl"),
        ("LOCALAPPDATA", "Programs/swipl"),
        ("USERPROFILE", "scoop/apps/swipl/current"),
    ):
        if root := os.environ.get(variable):
            yield Path(root, below)


def install_command() -> str | None:
    """A shell command for the first package manager that this machine has."""
    commands = _COMMANDS.get(platform.system(), {})
    manager = next((manager for manager in commands if shutil.which(manager)), None)
    if manager is None:
        return None
    command = commands[manager]
    if manager == "apt-get" and _is_ubuntu():  # its own package is too old
        command = f"sudo {_UBUNTU} && {command}"
    return command.replace("sudo ", "") if hasattr(os, "geteuid") and os.geteuid() == 0 else command


def _is_ubuntu() -> bool:
    with suppress(OSError):
        release = platform.freedesktop_os_release()
        return "ubuntu" in f"{release['ID']} {release.get('ID_LIKE', '')}"
    return False
