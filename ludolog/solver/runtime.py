"""Finding SWI-Prolog, and fetching conda-forge's build where there is none and it has one.

`python -m ludolog.solver.runtime` prints the path of `swipl`, fetching it first if need be.
"""

import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from ludolog import paths
from ludolog.errors import Cancelled, LudologError, SetupError
from ludolog.solver.conda import install_packages
from ludolog.solver.system_prolog import install_command, usual_places
from ludolog.tasks import NEVER, CancelToken, Event, Listener, Notice, ignore

OLDEST_VERSION = (9, 1, 12)
PACKAGE = "swi-prolog >=9.2,<10"
_LOCK_SECONDS = 900
_FETCHED_FOR = ("Linux", "x86_64")
_DOWNLOAD_PAGE = "https://www.swi-prolog.org/download/stable"


def find_swipl() -> Path | None:
    """The `swipl` to use: LUDOLOG_SWIPL, then the one fetched earlier, then a recent one on the system."""
    if chosen := os.environ.get("LUDOLOG_SWIPL"):
        if found := shutil.which(Path(chosen).expanduser()):
            return Path(found).absolute()
        raise SetupError(f"LUDOLOG_SWIPL names {chosen}, which is not a program. Correct it or unset it.")
    if fetched := _fetched():
        return fetched
    return next((swipl for swipl in _installed() if swipl_version(swipl) >= OLDEST_VERSION), None)


def _installed() -> Iterator[Path]:
    return (Path(found).absolute() for place in usual_places() if (found := shutil.which(str(place))))


def can_fetch() -> bool:
    """conda-forge builds SWI-Prolog for one system only."""
    return (platform.system(), platform.machine()) == _FETCHED_FOR


def how_to_install() -> str:
    command = install_command()
    old = next((swipl for swipl in _installed() if () < swipl_version(swipl) < OLDEST_VERSION), None)
    return (
        (f"{old} is version {'.'.join(map(str, swipl_version(old)))}, which is too old. " if old else "")
        + "Install SWI-Prolog 9.2 or later "
        + (f"with `{command}`, or " if command and not old else "")
        + f"from {_DOWNLOAD_PAGE}. If it is in an unusual place, name its `swipl` in LUDOLOG_SWIPL."
    )


def ensure_swipl(on_event: Listener = ignore, cancel: CancelToken = NEVER) -> Path:
    """The path of a usable `swipl`, fetched into the data folder if there is none."""
    if swipl := find_swipl():
        return swipl
    if can_fetch():
        return _fetch(on_event, cancel)
    raise SetupError(f"Ludolog needs SWI-Prolog. {how_to_install()}")


def home_options(swipl: Path) -> list[str]:
    """A moved `swipl`, as in the application, misses its library below a folder with an accent."""
    homes = [folder for folder in swipl.resolve().parents if (folder / "boot.prc").is_file()]
    return [f"--home={homes[0]}"] if homes and swipl.is_relative_to(sys.prefix) else []


def start_failure(cause: str) -> SetupError:
    way_out = (
        f"Delete {_prefix()} to have it fetched again."
        if _fetched() and find_swipl() == _fetched()
        else how_to_install()
    )
    return SetupError(f"SWI-Prolog could not be started: {cause.strip().rstrip('.]')}. {way_out}")


@cache
def swipl_version(swipl: Path) -> tuple[int, ...]:
    """Such as (9, 2, 9); empty if the program does not run."""
    try:
        banner = subprocess.run([swipl, "--version"], capture_output=True, timeout=30, check=False).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ()
    match = re.search(rb"version (\d+)\.(\d+)\.(\d+)", banner)
    return tuple(map(int, match.groups())) if match else ()


def _prefix() -> Path:
    return paths.data_dir() / "swi-prolog"


def _executable() -> Path | None:
    swipl = _prefix() / "bin" / "swipl"
    return swipl if swipl.is_file() else None


# A conda environment has its own path written into its files, so it cannot be built elsewhere and then
# renamed. This mark is written last instead, with that path. A folder without it, or one that has moved
# since, counts as absent.
def _mark() -> Path:
    return _prefix() / "complete"


def _fetched() -> Path | None:
    with suppress(OSError, ValueError):
        if (made_at := os.fsdecode(_mark().read_bytes())) and _prefix().samefile(made_at):
            return _executable()
    return None


def _fetch(on_event: Listener, cancel: CancelToken) -> Path:
    from filelock import FileLock

    on_event(Notice(f"Getting SWI-Prolog from conda-forge into {_prefix()}. This happens once."))
    try:
        _prefix().parent.mkdir(parents=True, exist_ok=True)
        with FileLock(_prefix().with_suffix(".lock"), timeout=_LOCK_SECONDS):
            if fetched := _fetched():  # by whoever held the lock
                return fetched
            shutil.rmtree(_prefix(), ignore_errors=True)
            install_packages([PACKAGE], _prefix(), cancel)
            swipl = _executable()
            if swipl and swipl_version.__wrapped__(swipl) >= OLDEST_VERSION:
                _mark().write_bytes(os.fsencode(_prefix()))
                return swipl
    except Cancelled:
        raise
    except (OSError, LudologError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise SetupError(f"SWI-Prolog could not be fetched: {cause}. {how_to_install()}") from error
    raise SetupError(
        f"The SWI-Prolog fetched from conda-forge does not run on this system. {how_to_install()}"
    )


def _main() -> None:
    def tell(event: Event) -> None:
        if isinstance(event, Notice):
            sys.stderr.write(event.message + "\n")

    try:
        sys.stdout.write(f"{ensure_swipl(tell)}\n")
    except LudologError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    _main()
