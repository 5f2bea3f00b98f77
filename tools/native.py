"""The second half of `./run`'s set-up, inside the environment: SWI-Prolog and the compiled parts.

Ludolog works without janus-swi, llama.cpp and the window, so only a missing SWI-Prolog stops the set-up.
"""

import ctypes.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

from ludolog.cli.output import progress_listener, say
from ludolog.errors import LudologError
from ludolog.gui.app.preflight import DEBIAN_PACKAGES
from ludolog.solver import Solver
from ludolog.solver.runtime import ensure_swipl
from tools.llama_build import install_llama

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


def janus_works() -> bool:
    try:
        with Solver(engine="janus") as solver:
            solver.start()
    except LudologError:
        return False
    return True


def install_janus(swipl: Path) -> None:
    if janus_works():
        return
    say("Building janus-swi against SWI-Prolog")
    # The build is tied to this SWI-Prolog's path, so it must never come from pip's cache.
    options = ["--no-cache-dir", "--force-reinstall", "--no-deps", "--no-binary", "janus-swi"]
    environment = {**os.environ, "PATH": f"{swipl.parent}{os.pathsep}{os.environ.get('PATH', '')}"}
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *options, "janus-swi"],
        env=environment,
        capture_output=True,
        check=False,
    )
    if not janus_works():
        say(
            "janus-swi did not build; it needs a C compiler and Python's headers. Plain swipl serves instead."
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
    with progress_listener() as listener:
        try:
            swipl = ensure_swipl(listener)
        except LudologError as error:
            sys.exit(str(error))
        install_janus(swipl)
        install_qt_libraries()
        install_llama(listener)


if __name__ == "__main__":
    main()
