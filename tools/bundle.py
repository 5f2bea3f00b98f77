"""Builds the self-contained application for this system: Python, Qt, SWI-Prolog and llama.cpp in one folder.

It holds an ordinary Python, so child processes, plug-ins and data files work as they do in any install.
"""

import argparse
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from ludolog import __version__
from ludolog.cli.output import progress_listener
from ludolog.errors import LudologError, SetupError
from ludolog.solver import runtime
from ludolog.solver.conda import install_packages
from ludolog.tasks import NEVER, Listener, Notice
from tools.llama_build import Recipe, has_compiler, wheel_for
from tools.set_up import PIP, ROOT

_WINDOWS = platform.system() == "Windows"
_PYTHON = "python 3.12.*"
_X11_HELPERS = ("xcb-util-cursor", "xcb-util-wm", "xcb-util-keysyms")
"""Qt needs them, and many desktops lack them."""
_LINUX_LIBRARIES = {
    "PySide6/Qt/lib": ("xcb-cursor", "xcb-icccm", "xcb-keysyms", "xcb-image", "xcb-render-util", "xcb-util"),
    "llama_cpp/lib": ("gomp",),
}
_UNUSED = (
    "readline ld_impl* tk pip libarchive lzo lz4* gettext* libgettext* libasprintf* unixodbc font* "
    "libfreetype* xorg-libx[!ad]* xorg-libice xorg-libsm libxml2* libjpeg* libpng cairo libglib pixman"
)
"""Only the interactive shells and the graphics of Python and SWI-Prolog use these. Some are under the GPL."""
_SHELL_LAUNCHER = """#!/bin/sh
self=$0
[ -L "$self" ] && self=$(readlink -f -- "$self")
case $self in */*) ;; *) self=./$self ;; esac
unset PYTHONHOME PYTHONPATH SWI_HOME_DIR
export PYTHONNOUSERSITE=1
exec "${self%/*}/runtime/bin/python" -P -m ludolog "$@"
"""
_WINDOWS_LAUNCHER = r"""@echo off
setlocal
set PYTHONHOME=
set PYTHONPATH=
set SWI_HOME_DIR=
set PYTHONNOUSERSITE=1
set "PATH=%~dp0runtime;%~dp0runtime\Library\bin;%PATH%"
"%~dp0runtime\python.exe" -P -m ludolog %*
exit /b %errorlevel%
"""


def launcher_in(folder: Path) -> Path:
    return folder / ("ludolog.cmd" if _WINDOWS else "ludolog")


def _llama_wheel(on_event: Listener) -> Path:
    api = "Metal" if (platform.system(), platform.machine()) == ("Darwin", "arm64") else "CPU"
    for recipe in [Recipe(api, published=True), *[Recipe(api, portable=True)] * has_compiler()]:
        if wheel := wheel_for(recipe, on_event):
            return wheel
    raise SetupError("There is no build of llama-cpp-python to put in. Name one with --llama-wheel.")


def _installed_prolog() -> tuple[Path, str]:
    """The folder to copy and its name in the application. Only its makers' own builds can be moved."""
    swipl = runtime.ensure_swipl().resolve()
    if _WINDOWS:
        return swipl.parents[1], "swipl"
    if application := next((folder for folder in swipl.parents if folder.suffix == ".app"), None):
        return application, "SWI-Prolog.app"
    raise SetupError(
        f"{swipl} cannot be moved to another machine. On macOS, install SWI-Prolog's own application and "
        "name its swipl in LUDOLOG_SWIPL. On Linux, only x86-64 can be built."
    )


def _add_python_and_prolog(prefix: Path) -> None:
    if runtime.can_fetch():
        install_packages([_PYTHON, runtime.PACKAGE, *_X11_HELPERS], prefix, NEVER, _UNUSED.split())
    else:
        folder, name = _installed_prolog()
        install_packages([_PYTHON], prefix, NEVER, _UNUSED.split())
        shutil.copytree(folder, prefix / name, symlinks=True)


def _add_packages(prefix: Path, llama: Path) -> None:
    python = prefix / ("python.exe" if _WINDOWS else "bin/python")
    options = ["--quiet", "--no-warn-script-location", "--root-user-action=ignore", "--only-binary=:all:"]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*PIP, "wheel", "--quiet", "--no-deps", "-w", folder, ROOT], check=True)
        wheels = [*Path(folder).glob("*.whl"), llama]
        subprocess.run([*PIP, "--python", python, "install", *options, *wheels], check=True)


def _add_linux_libraries(prefix: Path) -> None:
    """Qt and llama.cpp look beside themselves, and then on the system, which may lack these."""
    (packages,) = prefix.glob("lib/python3.??/site-packages")
    for folder, names in _LINUX_LIBRARIES.items():
        for name in names:
            for library in (prefix / "lib").glob(f"lib{name}.so.?"):
                shutil.copy(library, packages / folder)


def _compress(application: Path, draft: Path, folder: Path) -> Path:
    """Only a whole archive reaches `folder`."""
    if _WINDOWS:
        archive = Path(shutil.make_archive(str(draft), "zip", application.parent, application.name))
    else:
        archive = Path(f"{draft}.tar.gz")
        with tarfile.open(archive, "w:gz", compresslevel=4) as tar:  # 9 takes minutes and saves little
            tar.add(application, application.name)
    return Path(shutil.move(archive, folder / archive.name))


def build(folder: Path, llama: Path | None, on_event: Listener) -> Path:
    """Write the archive into `folder`, and return its path."""
    llama = llama or _llama_wheel(on_event)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        application = Path(scratch, "Ludolog")
        on_event(Notice("Adding Python and SWI-Prolog"))
        _add_python_and_prolog(application / "runtime")
        on_event(Notice("Adding Ludolog, Qt and llama.cpp"))
        _add_packages(application / "runtime", llama)
        if runtime.can_fetch():
            _add_linux_libraries(application / "runtime")
        launcher = launcher_in(application)
        launcher.write_text(_WINDOWS_LAUNCHER if _WINDOWS else _SHELL_LAUNCHER, "ascii")
        launcher.chmod(0o755)
        shutil.copy(ROOT / "LICENSE", application)
        on_event(Notice("Compressing"))
        name = f"ludolog-{__version__}-{platform.system()}-{platform.machine()}".lower()
        return _compress(application, Path(scratch, name), folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=ROOT / "dist", help="the folder for the archive")
    parser.add_argument("--llama-wheel", type=Path, help="a build of llama-cpp-python, such as one for a GPU")
    options = parser.parse_args()
    if options.llama_wheel and not options.llama_wheel.is_file():
        parser.error(f"there is no file {options.llama_wheel}")
    try:
        with progress_listener() as listener:
            print(build(options.output.absolute(), options.llama_wheel, listener))
    except (LudologError, subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"The application could not be built. {error}")


if __name__ == "__main__":
    main()
