"""Renders the real window to docs/images/. Without a desktop: xvfb-run -a python -m tools.screenshots"""

import os
import tempfile
import time
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QWidget

from ludolog.files import load_example
from ludolog.gui import theme
from ludolog.gui.app import main as app
from ludolog.gui.app.window import MainWindow
from ludolog.solver.runtime import ensure_swipl

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
SIZE, TREE_SIZE = (1280, 760), (1000, 600)
PATIENCE_SECONDS = 60


def pause(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the window did not get there")
        pause(20)


def photograph(window: MainWindow, name: str, part: QWidget | None = None) -> None:
    wait_until(lambda: window.edit.checker.settled)
    pause(1000)
    (part or window).grab().save(str(IMAGES / f"{name}.png"))


def the_example(window: MainWindow) -> None:
    theme.apply("light")
    window.edit.select_when_checked((0, 1))
    window.commands["query"].trigger()
    wait_until(lambda: window.edit.query.widget().answers)
    window.edit.game_pane.matrix.setFocus()
    photograph(window, "edit-light")


def a_tree(window: MainWindow) -> None:
    window.context.open_in_editor(load_example("escalation_game"))
    window.resize(*TREE_SIZE)
    window.edit.show_game_only(True)
    photograph(window, "tree", window.edit.game_pane)
    window.edit.show_game_only(False)
    window.resize(*SIZE)


def a_swapped_payoff(window: MainWindow) -> None:
    window.context.open_in_editor(load_example("hawk_dove"))
    window.context.open_in_editor(load_example())
    theme.apply("dark")
    window.edit.tabs.setCurrentWidget(window.edit.problems)
    window.edit.mender.edit_outcome((0, 1), (Fraction(5), Fraction(0)))
    photograph(window, "edit-dark")


def main() -> None:
    IMAGES.mkdir(parents=True, exist_ok=True)
    os.environ["LUDOLOG_SWIPL"] = str(ensure_swipl())
    # A home of its own keeps the user's settings and unsaved work out of the pictures.
    with tempfile.TemporaryDirectory() as home:
        os.environ["LUDOLOG_HOME"] = home
        app.create_application()
        window = app.open_window()
        window.resize(*SIZE)
        window.activateWindow()
        window.banner.hide()
        try:
            the_example(window)
            a_tree(window)
            a_swapped_payoff(window)
        finally:
            window.shut_down(discard=True)


if __name__ == "__main__":
    main()
