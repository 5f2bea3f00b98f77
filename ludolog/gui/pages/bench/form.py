"""The settings of a benchmark."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QFileDialog,
    QFormLayout,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from ludolog.evaluate.bench import BenchPlan
from ludolog.files.story_sets.sets import MAX_STORIES, SHIPPED_SETS
from ludolog.gui.model_picker import BackendPool
from ludolog.gui.pages.contenders import ContenderList
from ludolog.gui.widgets.basic import button, label, tooltip
from ludolog.gui.widgets.controls import DropDown
from ludolog.gui.widgets.sidebar import side_by_side
from ludolog.runs.runner import MAX_CONCURRENCY
from ludolog.runs.trials import Limits

_SET_FILES = "Story sets (*.jsonl *.JSONL *.json *.csv *.CSV *.tsv);;All files (*)"


class BenchForm(QWidget):
    def __init__(self, pool: BackendPool) -> None:
        super().__init__()
        self.sets, self._about = DropDown("Set of stories"), label(role="muted", wrap=True)
        self._about.setMinimumWidth(1)  # a long path must not widen the form
        self.sets.currentIndexChanged.connect(self._describe_set)
        for name in SHIPPED_SETS:
            self.sets.addItem(name, name)
        browse = side_by_side(
            button("Open a file…", self._choose_file), button("Open a folder…", self._choose_folder)
        )
        self.contenders = ContenderList(pool)
        self.limit = QSpinBox(minimum=0, maximum=MAX_STORIES)
        self.repeats = QSpinBox(minimum=1, maximum=1000)
        self.seed = QSpinBox(minimum=-1, maximum=2**30, value=-1)
        self.concurrency = QSpinBox(minimum=1, maximum=MAX_CONCURRENCY, value=Limits.concurrency)
        self.max_calls = QSpinBox(minimum=0, maximum=10**8, singleStep=50)
        self.max_cost = QDoubleSpinBox(minimum=0, maximum=10**6, prefix="$")
        for box, lowest in (
            (self.limit, "All"),
            (self.seed, "None"),
            (self.max_calls, "No cap"),
            (self.max_cost, "No cap"),
        ):
            box.setSpecialValueText(lowest)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (label("Stories", "heading"), self.sets, self._about, browse):
            layout.addWidget(widget)
        for part in (("Models and methods", self.contenders), ("Size and limits", self._numbers())):
            layout.addSpacing(8)
            layout.addWidget(label(part[0], "heading"))
            layout.addWidget(part[1])
        layout.addStretch()

    def _numbers(self) -> QWidget:
        box = QWidget()
        form = QFormLayout(box)
        form.setContentsMargins(0, 0, 0, 0)
        form.setLabelAlignment(Qt.AlignmentFlag.AlignLeft)
        for name, field, about in (
            ("Stories to use", self.limit, "Spread evenly over the set."),
            ("Samples of each", self.repeats, "Each sample has its own seed."),
            ("Seed", self.seed, "The first sample's. The others count up from it."),
            ("Hosted calls at a time", self.concurrency, "Local models always run one at a time."),
            ("Cap on calls", self.max_calls, "The run stops there, and can be resumed."),
            ("Cap on cost", self.max_cost, "It holds only for models whose price is known."),
        ):
            field.setAccessibleName(name)
            field.setToolTip(tooltip(about))
            form.addRow(name, field)
        return box

    def source(self) -> str:
        return str(self.sets.currentData())

    def set_source(self, source: str) -> None:
        if self.sets.findData(source) < 0:
            self.sets.addItem(Path(source).name, source)
        self.sets.setCurrentIndex(self.sets.findData(source))

    def plan(self) -> BenchPlan:
        seed = None if self.seed.value() < 0 else self.seed.value()
        return BenchPlan(
            self.contenders.contenders(), self.repeats.value(), seed, limit=self.limit.value() or None
        )

    def set_plan(self, plan: BenchPlan) -> None:
        self.contenders.set_contenders(plan.contenders)
        self.repeats.setValue(plan.repeats)
        self.seed.setValue(-1 if plan.seed is None else plan.seed)
        self.limit.setValue(plan.limit or 0)

    def limits(self) -> Limits:
        return Limits(self.concurrency.value(), self.max_calls.value() or None, self.max_cost.value() or None)

    def _describe_set(self) -> None:
        self._about.setText(SHIPPED_SETS.get(self.source(), self.source()))

    def _choose_file(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "Open a set of stories", "", _SET_FILES)[0]:
            self.set_source(name)

    def _choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "Open a folder of stories"):
            self.set_source(name)
