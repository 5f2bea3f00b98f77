"""The part of `./run`'s set-up that goes on in the background: how far it is, and waiting for it.

The set-up holds a lock, which ends with its process however that ends, and writes its progress to a file.
A progress file with a free lock is an interrupted set-up, which the next `./run` takes up again.
"""

import json
import sys
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from ludolog.tasks import CancelToken, Listener, Notice, Progress

STARTING = Progress("Setting up local models")
_POLL_SECONDS = 0.5


def progress_file() -> Path:
    return Path(sys.prefix) / "setup-progress.json"


def lock_file() -> Path:
    return Path(sys.prefix) / "setup.lock"


def setup_running() -> bool:
    if not progress_file().exists():
        return False
    import filelock

    try:
        with filelock.FileLock(lock_file(), timeout=0):
            return False
    except OSError as error:  # any other is from somebody else's environment
        return isinstance(error, filelock.Timeout)


def publish(progress: Progress | None) -> None:
    """None once local models have nothing more to wait for."""
    progress_file().write_text(json.dumps(progress and asdict(progress)), "utf-8")


def setup_progress() -> Progress | None:
    """None unless local models are being set up in this environment."""
    if not setup_running():
        return None
    with suppress(OSError, ValueError, TypeError):  # it may be in the middle of a write
        fields = json.loads(progress_file().read_bytes())
        return None if fields is None else Progress(**fields)
    return STARTING


def wait_for_setup(cancel: CancelToken, on_event: Listener) -> None:
    shown = None
    while progress := setup_progress():
        if shown is None:
            on_event(Notice("Local models are still being set up. This goes on as soon as they are ready."))
        if progress != shown:
            on_event(shown := progress)
        cancel.sleep(_POLL_SECONDS)
