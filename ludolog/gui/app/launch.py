"""The first steps of the application, which come before Qt is imported."""

import gc
import threading
from contextlib import suppress
from pathlib import Path

from ludolog.errors import LudologError
from ludolog.gui.app import preflight
from ludolog.solver import Solver
from ludolog.solver.runtime import find_swipl


def launch(path: Path | None = None) -> int:
    """Run the window until it closes, and return the exit status."""
    preflight.require_display()
    gc.disable()  # start-up makes no garbage worth the search, and then the `Collector` takes over
    solver = _head_start()
    preflight.require_qt()

    from ludolog.gui.app.main import run

    return run(path, solver)


def _head_start() -> Solver | None:
    """Start SWI-Prolog while Qt loads. If it is missing or fails, the window's first check tells the user."""

    def start() -> None:
        with suppress(LudologError):
            solver.start()

    with suppress(LudologError):
        if find_swipl():
            solver = Solver()
            threading.Thread(target=start, daemon=True, name="ludolog-solver-start").start()
            return solver
    return None
