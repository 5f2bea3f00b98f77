"""A slider for each parameter/2 fact. Moving it rewrites the fact's number, and the views follow the text."""

from fractions import Fraction
from itertools import count

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSlider, QVBoxLayout, QWidget

from ludolog.errors import InputError
from ludolog.game import exact, show
from ludolog.gui.code_editor import PrologEditor
from ludolog.gui.pages.edit.checker import Checker
from ludolog.gui.widgets.basic import ElidedLabel, label, show_error
from ludolog.gui.widgets.controls import text_field
from ludolog.gui.widgets.sidebar import scrolling
from ludolog.solver import number_term
from ludolog.solver.parameters import parameters

_STEPS = 100
_ROWS_IN_SIGHT = 3
_MAX_ROWS = 40
_FRAME_MS = 15


def slider_scale(value: Fraction) -> tuple[Fraction, Fraction, Fraction]:
    """The low end, the high end and the step. A whole number may count something, so it stays whole."""
    whole = value.denominator == 1
    least = max(2 * abs(value), 10) if whole else 1 if abs(value) < 1 else 2 * abs(value)
    high = Fraction(next(n for power in count() for k in (1, 2, 5) if (n := k * 10**power) >= least))
    low = -high if value < 0 else Fraction(0)
    return low, high, max(high // _STEPS, 1) * Fraction(1) if whole else high / _STEPS


class ParameterRow(QWidget):
    chosen = Signal()

    def __init__(self, name: str, value: Fraction) -> None:
        super().__init__()
        self.name, self.value = name, value
        self._step = Fraction(1)
        self.slider, self.field = QSlider(Qt.Orientation.Horizontal), text_field(f"Value of {name}")
        self.slider.setAccessibleName(name)
        self.field.setFixedWidth(9 * self.fontMetrics().averageCharWidth())
        self.field.setToolTip("Type any number, also one beyond the slider's ends.")
        self._low, self._high = label(role="muted"), label(role="muted")
        title = ElidedLabel(name)
        title.setFixedWidth(14 * self.fontMetrics().averageCharWidth())
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for part in (title, self._low, self.slider, self._high, self.field):
            row.addWidget(part, part is self.slider)
        self._rescale()
        self.show_value(value)
        self.slider.valueChanged.connect(self._slide)
        self.field.editingFinished.connect(self._take_typed)

    def show_value(self, value: Fraction) -> None:
        self.value, blocked = value, self.slider.blockSignals(True)
        position = value / self._step
        too_fine = self._step.denominator == 1 and value.denominator > 1
        if too_fine or not self.slider.minimum() <= position <= self.slider.maximum():
            self._rescale()
        self.slider.setValue(round(value / self._step))
        self.slider.blockSignals(blocked)
        self.field.setText(show(value))

    def _rescale(self) -> None:
        low, high, self._step = slider_scale(self.value)
        self.slider.setRange(int(low / self._step), int(high / self._step))
        self.slider.setPageStep(max(self.slider.maximum() // 10, 1))
        self._low.setText(show(low))
        self._high.setText(show(high))

    def _slide(self, position: int) -> None:
        self.show_value(position * self._step)
        self.chosen.emit()

    def _take_typed(self) -> None:
        typed = self.field.text()
        self.field.setText(show(self.value))
        try:
            value = exact(typed)
        except InputError as error:
            show_error(self, "Not changed", error)
            return
        if value != self.value:
            self.show_value(value)
            self.chosen.emit()


class ParameterSliders(QFrame):
    """During a drag, each value waits for the check of the one before, so that the views keep up.
    A whole drag is one undo step.
    """

    def __init__(self, program: PrologEditor, checker: Checker) -> None:
        super().__init__()
        self.setProperty("role", "pane-footing")
        self.rows: dict[str, ParameterRow] = {}
        self._program, self._checker = program, checker
        self._unwritten: ParameterRow | None = None
        self._text_in_drag: str | None = None
        self._next_frame = QTimer(self, singleShot=True, interval=_FRAME_MS)
        self._next_frame.timeout.connect(self._write)
        self._list = QWidget()
        self._column = QVBoxLayout(self._list)
        self._column.setContentsMargins(9, 5, 6, 4)
        self._column.setSpacing(3)
        self._area = scrolling(self._list)
        frame = QVBoxLayout(self)
        frame.setContentsMargins(0, 0, 0, 0)
        frame.addWidget(self._area)
        checker.checked.connect(self._follow_check)
        self.hide()

    def clear(self) -> None:
        """Another game gets scales of its own, even for a parameter of the same name."""
        self._keep_rows({})

    def _follow_check(self) -> None:
        if self._unwritten:
            self._next_frame.start()
            return
        values = {found.name: found.value for found in parameters(self._program.text())[:_MAX_ROWS]}
        if list(values) != list(self.rows):
            self._keep_rows(values)
        for name, value in values.items():
            if self.rows[name].value != value:
                self.rows[name].show_value(value)

    def _keep_rows(self, values: dict[str, Fraction]) -> None:
        self._unwritten = None
        for row in self.rows.values():
            row.hide()
            row.deleteLater()
        self.rows = {name: self._add_row(name, value) for name, value in values.items()}
        heights = [row.sizeHint().height() + self._column.spacing() for row in self.rows.values()]
        self._area.setFixedHeight(sum(heights[:_ROWS_IN_SIGHT]) + 7)
        self.setVisible(bool(values))

    def _add_row(self, name: str, value: Fraction) -> ParameterRow:
        row = ParameterRow(name, value)
        row.chosen.connect(lambda: self._choose(row))
        row.slider.sliderReleased.connect(self._end_drag)
        self._column.addWidget(row)
        return row

    def _choose(self, row: ParameterRow) -> None:
        self._unwritten = row
        if self._checker.check or not row.slider.isSliderDown():
            self._write()

    def _end_drag(self) -> None:
        self._write()
        self._text_in_drag = None

    def _write(self) -> None:
        row, self._unwritten, text = self._unwritten, None, self._program.text()
        for found in parameters(text) if row else ():
            if row and found.name == row.name and found.value != row.value:
                edit = found.span, number_term(row.value)
                self._program.apply_edits([edit], join=text == self._text_in_drag)
                self._text_in_drag = self._program.text() if row.slider.isSliderDown() else None
                self._checker.check_now()
