"""A bug in the window must cost nothing: keep the work, log the traceback, say so, and go on."""

import logging
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from types import TracebackType

from ludolog import paths
from ludolog.gui.app.window import MainWindow

_MAX_LOG_BYTES = 1_000_000


def log_path() -> Path:
    return paths.log_dir() / "window.log"


class _RedactedLog(logging.Handler):
    """Opens its file for each record: several windows share it, and most runs never write."""

    def emit(self, record: logging.LogRecord) -> None:
        from ludolog.backends.keys import redact

        text, path = redact(self.format(record)) + "\n", log_path()
        if sys.stderr:
            sys.stderr.write(text)
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.exists() and path.stat().st_size > _MAX_LOG_BYTES:
                path.replace(path.with_suffix(".old.log"))
            with path.open("a", encoding="utf-8", errors="replace") as file:
                file.write(text)


def install(window: MainWindow) -> logging.Handler:
    handler, logger = _RedactedLog(logging.WARNING), logging.getLogger("ludolog")
    handler.setFormatter(logging.Formatter("%(asctime)s %(name)s %(message)s"))
    logger.addHandler(handler)
    reported: set[str] = set()

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        for tab in window.games:
            tab.autosaver.keep()
        place = "".join(traceback.format_tb(trace))
        if place in reported:  # a fault in painting would otherwise be reported for ever
            return
        reported.add(place)
        logger.error("Uncaught exception", exc_info=(kind, error, trace))
        window.banner.say(
            f"Something went wrong inside Ludolog ({kind.__name__}). Your work is still here, and is "
            f"autosaved. The details are in {log_path()}.",
            "error",
            ("Save", window.files.storage.save),
        )

    sys.excepthook = report
    return handler
