"""How soon the window is usable, and the longest that it stops answering while work runs.

    python -m benchmarks.window [--model FILE.gguf] [--stalls-only]

It uses the desktop's display if there is one, and draws off screen otherwise.
"""

import argparse
import importlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer

from ludolog import paths
from ludolog.files import ProjectFile, blank_matrix, load_example
from ludolog.gui.app import main as app
from ludolog.gui.app import preflight
from ludolog.gui.app.window import PAGES, MainWindow
from ludolog.gui.jobs import Job
from ludolog.settings import SavedBackend, Settings, update_settings
from ludolog.solver.runtime import ensure_swipl

STARTS = 5
LIMIT_MS = 50
PATIENCE_SECONDS = 45

# Each prints a line at the moment that counts.
BARE_WINDOW = """
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow, QPlainTextEdit
app = QApplication([])
window = QMainWindow()
window.setCentralWidget(QPlainTextEdit("Ready"))
window.resize(1280, 760)
window.show()
QTimer.singleShot(0, lambda: (window.repaint(), print(flush=True), app.quit()))
app.exec()
"""
SOLVER = """
from ludolog.solver import Solver
with Solver() as solver:
    solver.start()
    print(flush=True)
"""
LUDOLOG = """
from ludolog import cli
from ludolog.gui.app import preflight

def watch(require_qt=preflight.require_qt):
    require_qt()
    from ludolog.gui.app import main as app
    open_window = app.open_window
    def opened(*arguments):
        window = open_window(*arguments)
        window.edit.checker.when_checked(lambda _: (window.repaint(), print(flush=True), window.close()))
        return window
    app.open_window = opened

preflight.require_qt = watch
cli.main()
"""


def seconds_until_ready(script: str) -> float:
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as child:
        if not child.stdout or not child.stdout.readline():
            raise RuntimeError("the program ended before it was ready")
        return time.perf_counter() - started


def report_start_up() -> None:
    scripts = (BARE_WINDOW, SOLVER, LUDOLOG)
    rounds = [[seconds_until_ready(script) for script in scripts] for _ in range(STARTS + 1)]
    bare, solver, ours = map(statistics.median, zip(*rounds[1:], strict=True))  # the first fills the caches
    print(f"Start-up: a bare window {bare:.2f} s, the solver {solver:.2f} s, Ludolog {ours:.2f} s")
    print(f"  {ours / (bare + solver):.2f} times the bare window plus the solver")


def wait_until(condition: Callable[[], object]) -> None:
    loop, timer, deadline = QEventLoop(), QTimer(interval=2), time.monotonic() + PATIENCE_SECONDS
    timer.timeout.connect(lambda: loop.quit() if condition() or time.monotonic() > deadline else None)
    timer.start()
    loop.exec()
    timer.stop()
    if not condition():
        raise TimeoutError("the window did not get there")


def pause(seconds: float) -> None:
    end = time.monotonic() + seconds
    wait_until(lambda: time.monotonic() > end)


@contextmanager
def stalls(during: str) -> Iterator[None]:
    """Report the longest gap between two beats of a fast timer, and the most work done in one gap.

    A busy machine lengthens the gap itself. The processor time of the window's thread is what the gap
    would be at least on a quiet one.
    """
    beats = [(time.perf_counter(), time.thread_time())]
    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: beats.append((time.perf_counter(), time.thread_time())))
    timer.start()
    yield
    pause(0.3)
    timer.stop()
    gap, work = (1000 * max(b - a for a, b in pairwise(clock)) for clock in zip(*beats, strict=True))
    print(f"  {during:<34}{gap:6.0f} ms {gap / LIMIT_MS:7.2f} {work:9.0f} ms")


def type_into(window: MainWindow) -> float:
    """The median time from a key to its diagnostics."""
    checker, delays = window.edit.checker, []
    for letter in "% typed by hand\n":
        started = time.perf_counter()
        window.document.program.insertPlainText(letter)
        wait_until(lambda: checker.check)
        delays.append(time.perf_counter() - started)
    return statistics.median(delays)


def show(window: MainWindow, project: ProjectFile) -> None:
    window.document.load(project)
    wait_until(lambda: window.edit.checker.settled)


def formalize(window: MainWindow, model: str, method: str) -> None:
    window.edit.toolbar.model.set_model_name(model)
    window.edit.toolbar.method.setCurrentText(method)
    window.commands["formalize"].trigger()


def report_stalls(window: MainWindow, local_model: Path) -> None:
    page, example, large = window.edit, load_example(), blank_matrix((20, 20))
    print(f"{'Longest stall':<36}{'wall':>6}    {'/ 50 ms':>7} {'own work':>12}")
    with stalls("idle (the baseline)"):
        pause(1)
    for name in PAGES[::-1]:
        with stalls(f"turning to the {name} page"):
            window.show_page(name)
            pause(0.7)
    for tabs in (page.tabs, page.game_pane.tabs):
        for index in reversed(range(tabs.count())):
            with stalls(f"turning to {tabs.tabText(index)}"):
                tabs.setCurrentIndex(index)
    with stalls("opening a second tab"):
        window.context.open_in_editor(load_example("stag_hunt"))
        pause(1.5)
    with stalls("closing it"):
        window.commands["close_tab"].trigger()
    with stalls("typing in a 2x2 game"):
        delay = type_into(window)
    with stalls("opening and typing in a 20x20 game"):
        show(window, large)
        type_into(window)
    with stalls("solving tic-tac-toe"):
        show(window, load_example("tic_tac_toe"))
        page.game_pane.tabs.setCurrentWidget(page.game_pane.equilibria)
        pause(3)
    page.game_pane.tabs.setCurrentIndex(0)
    show(window, example)
    with importlib.import_module("tests.loopback").Loopback(f"```prolog\n{example.program}```") as server:
        update_settings(lambda _: Settings(backends=(SavedBackend("server", "openai/test", server.url),)))
        for which in ("first", "second"):
            with stalls(f"the {which} call of a hosted model"):
                formalize(window, "server", "repair")
                wait_until(lambda: not page.formalizer.running and page.checker.settled)
        run_benchmark(window)
    run_arena(window)
    if local_model.is_file():
        with stalls(f"running {local_model.name}"):
            formalize(window, str(local_model), "zero-shot")
            wait_until(lambda: len(page.program_pane.streamed()) > 200 or not page.formalizer.running)
            page.formalizer.stop()
    with stalls("changing the theme"):
        window.commands["theme_dark"].trigger()
    print(f"From a key to its diagnostics: {1000 * delay:.0f} ms")


def run_benchmark(window: MainWindow) -> None:
    from ludolog.gui.pages.bench import BenchPage

    window.show_page("Benchmark")
    bench = window.pages["Benchmark"].widget()
    assert isinstance(bench, BenchPage)
    bench.form.limit.setValue(30)
    pause(0.3)
    with stalls("a benchmark of 30 stories"):
        bench.start()
        wait_until(lambda: not bench.running)
    window.show_page("Edit")


def run_arena(window: MainWindow) -> None:
    from ludolog.gui.pages.arena import ArenaPage

    window.show_page("Arena")
    arena = window.pages["Arena"].widget()
    assert isinstance(arena, ArenaPage)
    arena.modes.setCurrentIndex(1)
    pause(0.3)
    with stalls("ten negotiations in the arena"):
        arena.start()
        wait_until(lambda: not arena.running)
    window.show_page("Edit")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, default=paths.models_dir() / "smollm2-135m.gguf")
    parser.add_argument("--stalls-only", action="store_true", help="do not measure start-up")
    arguments = parser.parse_args()
    os.environ["LUDOLOG_SWIPL"] = str(ensure_swipl())
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with tempfile.TemporaryDirectory() as home:
        # As after an install, every module starts from its compiled form.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.update(LUDOLOG_HOME=home, PYTHONPYCACHEPREFIX=str(Path(home) / "compiled"))
        if not arguments.stalls_only:
            report_start_up()
        preflight.require_qt()
        app.create_application()
        window = app.open_window()
        try:
            wait_until(lambda: window.edit.checker.settled)
            pause(1)
            wait_until(lambda: not any(job.running for job in window.findChildren(Job)))
            pause(1.5)
            report_stalls(window, arguments.model)
        finally:
            window.shut_down(discard=True)


if __name__ == "__main__":
    main()
