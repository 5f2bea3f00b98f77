"""File dialogs."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from ludolog.files import OPEN_SUFFIXES

STORY_SUFFIXES = (".txt", ".md")


def choose_file_to_open(parent: QWidget, folder: Path) -> Path | None:
    patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in (*OPEN_SUFFIXES, *STORY_SUFFIXES))
    kinds = f"Games and stories ({patterns});;All files (*)"
    name, _ = QFileDialog.getOpenFileName(parent, "Open", str(folder), kinds)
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
