"""The button whose menu reopens a page's earlier runs."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMenu, QPushButton

from ludolog.errors import LudologError
from ludolog.gui.widgets.basic import caption
from ludolog.runs.trials import earlier_run_folders

_RUNS_LISTED = 15
_LONGEST_SUBJECT = 60


class EarlierRunsButton(QPushButton):
    def __init__(
        self, kind: str, subject_of: Callable[[Path], str], open_run: Callable[[Path], None]
    ) -> None:
        """`kind` is as for `new_run_folder`. `subject_of` says quickly what a run was about."""
        super().__init__("Earlier runs")
        self._kind, self._subject_of, self._open_run = kind, subject_of, open_run
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._list)
        self.setMenu(self._menu)

    def _list(self) -> None:
        self._menu.clear()
        for folder in earlier_run_folders(self._kind)[:_RUNS_LISTED]:
            with suppress(LudologError, ValueError):
                started = datetime.strptime(folder.name, f"{self._kind}-%Y%m%d-%H%M%S-%f")
                subject = " ".join(self._subject_of(folder).split())
                subject = subject[:_LONGEST_SUBJECT] + "…" * (len(subject) > _LONGEST_SUBJECT)
                text = caption(f"{started:%Y-%m-%d %H:%M}   {subject}")
                self._menu.addAction(text, partial(self._open_run, folder))
        self._menu.addSeparator()
        self._menu.addAction("Other folder…", self._choose)

    def _choose(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "Open the folder of a run"):
            self._open_run(Path(name))
