"""File dialogs."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from ludolog.files import OPEN_SUFFIXES
from ludolog.files.stories import STORY_SUFFIXES
from ludolog.gui.widgets.basic import run_dialog


def choose_files_to_open(parent: QWidget, folder: Path) -> list[Path]:
    kinds = _filter("Games and stories", (*OPEN_SUFFIXES, *STORY_SUFFIXES))
    return [Path(name) for name in QFileDialog.getOpenFileNames(parent, "Open", str(folder), kinds)[0]]


def choose_game(parent: QWidget, title: str, folder: Path) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(folder), _filter("Games", OPEN_SUFFIXES))
    return Path(name) if name else None


def _filter(kind: str, suffixes: Iterable[str]) -> str:
    patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in suffixes)
    return f"{kind} ({patterns});;All files (*)"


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
    return Path(dialog.selectedFiles()[0]) if run_dialog(dialog) else None
