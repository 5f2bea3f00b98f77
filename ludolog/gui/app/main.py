"""Starts the application."""

import gc
import json
import os
import signal
import sys
from importlib import resources
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from ludolog import __version__
from ludolog.errors import SetupError
from ludolog.gui import theme
from ludolog.gui.app import crashes, preflight
from ludolog.gui.app.garbage_collection import Collector
from ludolog.gui.app.window import MainWindow
from ludolog.gui.state.preferences import Preferences
from ludolog.solver import Solver

# The window's thread takes the interpreter's lock for each widget that Python paints. At the default
# of 5 ms a turn, a busy job would stretch one repaint to a tenth of a second.
_SWITCH_SECONDS = 0.0005


def run(path: Path | None, solver: Solver | None) -> int:
    app = create_application()
    window = open_window(path, solver)
    crashes.install(window)
    for kind in (signal.SIGINT, signal.SIGTERM):
        signal.signal(kind, lambda number, _: QTimer.singleShot(0, lambda: app.exit(128 + number)))
    status = app.exec()
    window.shut_down()  # after a signal nobody was asked about unsaved work, so this keeps it
    return status


def create_application() -> QApplication:
    previous = qInstallMessageHandler(_explain_abort)
    app = QApplication(["ludolog"])
    qInstallMessageHandler(previous)
    app.setApplicationName("Ludolog")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("ludolog")
    app.setWindowIcon(QIcon(str(resources.files("ludolog.resources") / "icons" / "ludolog.svg")))
    sys.setswitchinterval(_SWITCH_SECONDS)
    # Reading JSON holds that lock to the end, 70 ms for litellm's price table, unless it calls into Python.
    json._default_decoder = json.JSONDecoder(object_hook=lambda found: found)  # type: ignore[attr-defined]
    Collector(app)
    return app


def open_window(path: Path | None = None, solver: Solver | None = None) -> MainWindow:
    preferences = Preferences()
    theme.apply(preferences.theme)
    window = MainWindow(preferences, solver)
    window.start(path)
    window.show()
    gc.freeze()  # what start-up made lives for ever, and walking it would lengthen every later collection
    return window


def _explain_abort(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    if kind == QtMsgType.QtFatalMsg:
        plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
        sys.stderr.write(f"Error: {preflight.explain_platform_failure(plugins)}\n")
        sys.stderr.flush()
        os._exit(SetupError.exit_status)  # Qt aborts as soon as this returns
