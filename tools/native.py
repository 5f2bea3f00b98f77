"""The second step of `./run`'s set-up, inside the environment: SWI-Prolog and Qt's system libraries."""

import ctypes.util
import os
import shutil
import subprocess
import sys

import click

from ludolog.cli.output import progress_listener, say
from ludolog.cli.prolog_offer import offer_to_install_prolog
from ludolog.errors import LudologError
from ludolog.gui.app.preflight import DEBIAN_PACKAGES
from ludolog.solver.runtime import ensure_swipl

_QT_LIBRARIES = (
    "EGL",
    "GL",
    "fontconfig",
    "dbus-1",
    "glib-2.0",
    "xkbcommon-x11",
    "xcb-cursor",
    "xcb-icccm",
    "xcb-keysyms",
    "xcb-shape",
)


def install_qt_libraries() -> None:
    """Only where no password is needed, as in a container. Elsewhere the window says what to install."""
    if sys.platform != "linux" or all(map(ctypes.util.find_library, _QT_LIBRARIES)):
        return
    packages = [*DEBIAN_PACKAGES.split(), "fonts-dejavu-core"]
    if os.geteuid() == 0 and shutil.which("apt-get"):
        say("Installing the system libraries that Qt needs")
        environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        for arguments in (["update"], ["install", "--yes", "--no-install-recommends", *packages]):
            subprocess.run(["apt-get", *arguments], env=environment, capture_output=True, check=False)
    if not all(map(ctypes.util.find_library, _QT_LIBRARIES)):
        command = f"sudo apt install {' '.join(packages)}"
        say(f"The window may lack system libraries. On Debian or Ubuntu: {command}")


def main() -> None:
    try:
        offer_to_install_prolog()
        with progress_listener() as listener:
            ensure_swipl(listener)
    except (LudologError, click.Abort) as error:
        sys.exit(str(error))
    install_qt_libraries()


if __name__ == "__main__":
    main()
