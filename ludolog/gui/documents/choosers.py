"""File dialogs."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from ludolog.files import OPEN_SUFFIXES

STORY_SUFFIXES = (".txt", ".md")


def choose_file_to_open(parent: QWidget, folder: Path) -> Path | None:
    return _choose(parent, "Open", folder, "Games and stories", (*OPEN_SUFFIXES, *STORY_SUFFIXES))


def choose_game(parent: QWidget, title: str, folder: Path) -> Path | None:
    return _choose(parent, title, folder, "Games", OPEN_SUFFIXES)


def _choose(parent: QWidget, title: str, folder: Path, kind: str, suffixes: Iterable[str]) -> Path | None:
    patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in suffixes)
    name, _ = QFileDialog.getOpenFileName(parent, title, str(folder), f"{kind} ({patterns});;All files (*)")
    return Path(name) if name else None


def choose_file_to_write(
    parent: QWidget, title: str, suggestion: Path, kinds: Mapping[str, str]
) -> Path | None:
    """`kinds` describes each suffix. A name typed without one gets that of the chosen kind."""
    suffixes = {f"{description} (*{suffix})": suffix for suffix, description in kinds.items()}
    dialog = QFileDialog(parent, title, str(suggestion.parent))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    dialog.selectFile(suggestion.name)
    # The dialog adds the suffix itself, so that its question about overwriting names the right file.
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(suffixes[kind]))
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return chosen
