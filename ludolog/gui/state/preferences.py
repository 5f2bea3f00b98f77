"""What the window remembers between runs. A damaged or unwritable file only means the defaults."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings

from ludolog import paths
from ludolog.gui.theme import Mode

MAX_RECENT_FILES = 10


class Preferences:
    def __init__(self) -> None:
        self._store = QSettings(str(paths.config_dir() / "window.ini"), QSettings.Format.IniFormat)

    def text(self, key: str, default: str = "") -> str:
        value = self._store.value(key)
        return value if isinstance(value, str) else default

    def layout(self, key: str) -> QByteArray:
        value = self._store.value(key)
        return value if isinstance(value, QByteArray) else QByteArray()

    def remember(self, key: str, value: str | QByteArray) -> None:
        self._store.setValue(key, value)

    def flush(self) -> None:
        self._store.sync()

    @property
    def theme(self) -> Mode:
        modes: dict[str, Mode] = {"light": "light", "dark": "dark"}
        return modes.get(self.text("theme"), "system")

    def files(self, key: str) -> list[Path]:
        return [Path(line) for line in self.text(key).split("\n") if line]

    def remember_files(self, key: str, files: Iterable[Path]) -> None:
        self.remember(key, "\n".join(map(str, files)))

    def recent_files(self) -> list[Path]:
        return self.files("recent")

    def add_recent_file(self, path: Path) -> None:
        files = [path, *(other for other in self.recent_files() if other != path)]
        self.remember_files("recent", files[:MAX_RECENT_FILES])
