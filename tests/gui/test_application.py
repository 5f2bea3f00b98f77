import logging
import os
import subprocess
import sys

import pytest
from PySide6.QtGui import QColor

from ludolog import paths
from ludolog.files.autosave import autosave_dir
from ludolog.gui import theme
from ludolog.gui.app import crashes, preflight

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="displays and plug-ins differ elsewhere")


def start_with(**settings):
    without = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in without} | settings
    return subprocess.run(
        [sys.executable, "-m", "ludolog"], env=environment, capture_output=True, text=True, timeout=120
    )


@linux_only
def test_a_missing_display_is_explained():
    result = start_with()
    assert result.returncode == 2 and "There is no display" in result.stderr


@linux_only
def test_a_platform_that_cannot_start_is_explained_before_qt_aborts():
    result = start_with(QT_QPA_PLATFORM="no-such-platform")
    assert result.returncode == 2 and "Unset that variable" in result.stderr


def test_a_missing_library_is_named_with_the_command_that_installs_it():
    message = preflight.explain_load_failure("libEGL.so.1: cannot open shared object file: No such file")
    assert "libEGL.so.1" in message and "apt install libegl1" in message


START = """
import sys
from ludolog.gui.app import main as app

application = app.create_application()
window = app.open_window()
assert not application.windowIcon().pixmap(32).isNull()
print(*sys.modules)
window.shut_down()
"""


def test_start_up_imports_nothing_heavy():
    result = subprocess.run(
        [sys.executable, "-c", START], capture_output=True, text=True, timeout=120, check=True
    )
    heavy = {
        "litellm",
        "pydantic",
        "numpy",
        "jinja2",
        "keyring",
        "llama_cpp",
        "janus_swi",
        "ludolog.evaluate",
    }
    assert "ludolog.gui.app.window" in result.stdout and not heavy & set(result.stdout.split())


def test_an_uncaught_exception_loses_nothing_and_logs_no_key(user, monkeypatch):
    key = "sk-" + "k3y" * 12
    monkeypatch.setenv("OPENAI_API_KEY", key)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    handler = crashes.install(user.window)
    user.story.insertPlainText("Precious. ")
    user.window.commands.bind(check=lambda: int(key))
    try:
        user.do("check")
    finally:
        logging.getLogger("ludolog").removeHandler(handler)
    assert "ValueError" in user.window.banner.message.text()
    log = crashes.log_path().read_text("utf-8")
    assert "ValueError" in log and key not in log
    user.wait(lambda: any("Precious" in file.read_text("utf-8") for file in autosave_dir().glob("*.json")))


def test_damaged_preferences_mean_the_defaults_and_new_ones_are_kept(open_window):
    paths.config_dir().mkdir(parents=True)
    junk = (
        b"[General]\ntheme=a,b\ntext_size=900\ngeometry=@ByteArray(x)\ncolumns=7\nrecent=@Size(1 2)\n\xff[["
    )
    (paths.config_dir() / "window.ini").write_bytes(junk)
    first = open_window().settle()
    assert first.window.commands["theme_system"].isChecked()
    first.do("theme_dark")
    first.do("larger")
    assert theme.colors().dark and first.window.close()
    second = open_window()
    assert second.window.commands["theme_dark"].isChecked()
    assert second.program.font().pointSize() == theme.monospace().pointSize() + 1


def test_every_page_fits_a_small_screen(user):
    for view in user.every_view():
        size = user.window.minimumSizeHint()
        assert size.width() <= 1280 and size.height() <= 680, view


@pytest.mark.parametrize("colors", [theme.LIGHT, theme.DARK], ids=["light", "dark"])
def test_text_has_enough_contrast(colors):
    def luminance(name):
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(name).getRgbF()]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    inks = "text muted accent success warning error note comment predicate builtin variable number string"
    fills = "window selection highlight warning_fill error_fill success_fill"
    pairs = [
        (ink, colors.base) for ink in (*(getattr(colors, name) for name in inks.split()), *colors.players)
    ]
    pairs += [(colors.text, getattr(colors, name)) for name in fills.split()]
    for pair in pairs:
        assert max(map(luminance, pair)) / min(map(luminance, pair)) >= 4.5, pair
