"""The part of `./run`'s set-up that goes on in the background: how far it is, and waiting for it.

The set-up holds a lock, which ends with its process however that ends, and writes its progress to a file.
A progress file with a free lock is an interrupted set-up, which the next `./run` takes up again.
"""

import json
import sys
from contextlib import suppress
from pathlib import Path

from ludolog.tasks import CancelToken, Listener, Notice, Progress

_POLL_SECONDS = 0.5


def progress_file() -> Path:
    return Path(sys.prefix) / "setup-progress.json"


def lock_file() -> Path:
    return Path(sys.prefix) / "setup.lock"


def setup_progress() -> Progress | None:
    """None unless a set-up of this environment is running."""
    if not progress_file().exists():
        return None
    import filelock

    try:
        with filelock.FileLock(lock_file(), timeout=0):
            return None
    except filelock.Timeout:
        with suppress(OSError, ValueError, TypeError):  # it may be in the middle of a write
            return Progress(**json.loads(progress_file().read_bytes()))
        return Progress("Setting up local models")
    except OSError:  # somebody else's environment
        return None


def wait_for_setup(cancel: CancelToken, on_event: Listener) -> None:
    shown = None
    while progress := setup_progress():
        if shown is None:
            on_event(Notice("Local models are still being set up. This goes on as soon as they are ready."))
        if progress != shown:
            on_event(shown := progress)
        cancel.sleep(_POLL_SECONDS)
