"""Finding SWI-Prolog, and fetching conda-forge's build where there is none.

`python -m ludolog.solver.runtime` prints the path of `swipl`, fetching it first if need be.
"""

import os
import re
import shutil
import subprocess
import sys
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

from ludolog import paths
from ludolog.errors import Cancelled, LudologError, SetupError
from ludolog.tasks import NEVER, CancelToken, Event, Listener, Notice, ignore
from ludolog.worker import Worker, python_command

OLDEST_VERSION = (9, 1, 12)
_PACKAGE = "swi-prolog >=9.2,<10"
_LOCK_SECONDS = 900
_MACOS_APP = Path("/Applications/SWI-Prolog.app/Contents/MacOS/swipl")
_BY_HAND = (
    "Install SWI-Prolog 9.2 or later from https://www.swi-prolog.org and put `swipl` on the path,"
    " or name it in LUDOLOG_SWIPL."
)


def find_swipl() -> Path | None:
    """The `swipl` to use: LUDOLOG_SWIPL, then the one fetched earlier, then a recent one on the system."""
    if chosen := os.environ.get("LUDOLOG_SWIPL"):
        if found := shutil.which(Path(chosen).expanduser()):
            return Path(found).absolute()
        raise SetupError(f"LUDOLOG_SWIPL names {chosen}, which is not a program. Correct it or unset it.")
    if fetched := _fetched():
        return fetched
    program_files = Path(os.environ.get("PROGRAMFILES", os.devnull))
    for candidate in ("swipl", _MACOS_APP, program_files / "swipl" / "bin" / "swipl.exe"):
        found = shutil.which(str(candidate))
        if found and swipl_version(Path(found)) >= OLDEST_VERSION:
            return Path(found).absolute()
    return None


def ensure_swipl(on_event: Listener = ignore, cancel: CancelToken = NEVER) -> Path:
    """The path of a usable `swipl`, fetched into the data folder if there is none."""
    return find_swipl() or _fetch(on_event, cancel)


def start_failure(cause: str) -> SetupError:
    way_out = (
        f"Delete {_prefix()} to have it fetched again."
        if _fetched() and find_swipl() == _fetched()
        else _BY_HAND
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
    places = ("bin/swipl", "Library/bin/swipl.exe", "bin/swipl.exe")
    return next((_prefix() / place for place in places if (_prefix() / place).is_file()), None)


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
            _install(_prefix(), cancel)
            swipl = _executable()
            if swipl and swipl_version.__wrapped__(swipl) >= OLDEST_VERSION:
                _mark().write_bytes(os.fsencode(_prefix()))
                return swipl
    except Cancelled:
        raise
    except (OSError, LudologError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise SetupError(f"SWI-Prolog could not be fetched: {cause}. {_BY_HAND}") from error
    raise SetupError(f"The SWI-Prolog fetched from conda-forge does not run on this system. {_BY_HAND}")


def _install(prefix: Path, cancel: CancelToken) -> None:
    """In a worker, which ends with this process: one that outlived it would spoil the next try."""
    downloads = prefix.with_name(f"{prefix.name}-downloads")
    request = {"spec": _PACKAGE, "prefix": str(prefix), "downloads": str(downloads)}
    shutil.rmtree(downloads, ignore_errors=True)
    try:
        with closing(Worker("The download", python_command("ludolog.solver.conda"))) as worker:
            result = worker.request(request, timeout=_LOCK_SECONDS, cancel=cancel)
    finally:
        shutil.rmtree(downloads, ignore_errors=True)
    if "error" in result:
        raise SetupError(result["error"])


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
