"""Shows a handout's pages, and prints or saves them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLabel,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from ludolog.errors import LudologError
from ludolog.files.export import FORMATS, HANDOUT_SUFFIXES, ExportOptions
from ludolog.gui.documents.choosers import choose_file_to_write
from ludolog.gui.jobs import Job
from ludolog.gui.widgets.basic import run_dialog
from ludolog.gui.widgets.controls import button_box
from ludolog.gui.widgets.printing import default_page, page_images
from ludolog.tasks import CancelToken
from ludolog.wording import counted

if TYPE_CHECKING:
    from ludolog.files.handout import Handout

_PAGE_WIDTH = 640
_PAGES_SHOWN = 8


class HandoutDialog(QDialog):
    """It closes once the user has said where the handout goes, and its owner does the rest."""

    save_asked = Signal(object, object)
    """The handout and the path."""
    print_asked = Signal(object, object)
    """The handout and the `QPrinter`."""

    def __init__(
        self,
        parent: QWidget,
        make: Callable[[ExportOptions, CancelToken], Handout],
        options: ExportOptions,
        suggestion: Path,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Handout")
        self.handout: Handout | None = None
        self._make, self._options, self._suggestion = make, options, suggestion
        self._job = Job(self)

        self.with_solution = QCheckBox("With the worked s&olution")
        self.with_solution.setChecked(True)
        self.with_solution.setToolTip("Without it, nothing in the figure is marked either, as for an exam.")
        self.status = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.status.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._preview = QScrollArea(alignment=Qt.AlignmentFlag.AlignHCenter)
        self._preview.setAccessibleName("The handout's pages")
        buttons = button_box(QDialogButtonBox.StandardButton.Close)
        self.save_button = buttons.addButton("&Save as PDF or HTML…", QDialogButtonBox.ButtonRole.ActionRole)
        self.print_button = buttons.addButton("&Print…", QDialogButtonBox.ButtonRole.ActionRole)
        top = QHBoxLayout()
        top.addWidget(self.with_solution)
        top.addWidget(self.status, 1)
        layout = QVBoxLayout(self)
        layout.addLayout(top)
        layout.addWidget(self._preview, 1)
        layout.addWidget(buttons)
        self.resize(_PAGE_WIDTH + 80, min(820, self.screen().availableSize().height() - 80))

        self.with_solution.toggled.connect(self._lay_out)
        self.save_button.clicked.connect(self._save)
        self.print_button.clicked.connect(self._print)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self._job.shut_down)
        self._lay_out()

    def _lay_out(self) -> None:
        options = replace(self._options, marks=self.with_solution.isChecked())
        make, width = self._make, round(_PAGE_WIDTH * self.devicePixelRatioF())

        def work(cancel: CancelToken) -> tuple[Handout, list[QImage], int]:
            handout = make(options, cancel)
            return handout, *page_images(handout, width, _PAGES_SHOWN)

        self._set(None, "Laying out the pages…")
        self._job.start(
            lambda cancel, _: work(cancel), on_done=lambda done: self._show(*done), on_error=self._fail
        )

    def _show(self, handout: Handout, images: list[QImage], count: int) -> None:
        pages = QWidget()
        column = QVBoxLayout(pages)
        for image in images:
            image.setDevicePixelRatio(image.width() / _PAGE_WIDTH)
            column.addWidget(QLabel(pixmap=QPixmap.fromImage(image)))
        self._preview.setWidget(pages)
        shown = f", of which the first {len(images)} are shown" if count > len(images) else ""
        self._set(handout, counted(count, "page") + shown)

    def _fail(self, error: LudologError) -> None:
        self._set(None, str(error))

    def _set(self, handout: Handout | None, status: str) -> None:
        self.handout = handout
        self.status.setText(status)
        for button in (self.save_button, self.print_button):
            button.setEnabled(handout is not None)

    def _save(self) -> None:
        kinds = {suffix: FORMATS[suffix] for suffix in HANDOUT_SUFFIXES}
        if path := choose_file_to_write(self, "Save the handout", self._suggestion, kinds):
            self.save_asked.emit(self.handout, path)
            self.accept()

    def _print(self) -> None:
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setPageLayout(default_page())
        printer.setDocName(self._suggestion.name)
        if run_dialog(QPrintDialog(printer, self)):
            self.print_asked.emit(self.handout, printer)
            self.accept()
