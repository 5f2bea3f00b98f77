"""The form that sweeps one of a program's parameters over a range, in the background."""

from fractions import Fraction

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFrame, QHBoxLayout, QVBoxLayout

from ludolog.analysis.report import Section
from ludolog.errors import Cancelled, InputError, LudologError
from ludolog.game import exact, show
from ludolog.gui.jobs import Job
from ludolog.gui.widgets.basic import button, label, set_role
from ludolog.gui.widgets.controls import text_field
from ludolog.solver.parameters import parameters, with_parameters
from ludolog.tasks import CancelToken, Event, Listener, Progress


class SweepForm(QFrame):
    """It is hidden while the program has no parameter."""

    changed = Signal()
    """`sections` has a new result, or has lost one that no longer fits the program."""

    def __init__(self) -> None:
        super().__init__()
        self.sections: tuple[Section, ...] = ()
        self._program = ""
        self._values: dict[str, Fraction] = {}
        self._job = Job(self)
        self.setProperty("role", "pane-footing")
        self.name = QComboBox()
        self.name.setAccessibleName("Parameter to vary")
        self.name.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.name.setMinimumContentsLength(4)
        self.start, self.stop = text_field("Least value"), text_field("Greatest value")
        self.button = button("Sweep", self._press)
        self.button.setToolTip("Find the values at which the equilibria change, and plot them.")
        self.status = label(role="muted", wrap=True)
        self.status.hide()
        row = QHBoxLayout()
        for part in (
            label("Vary"),
            self.name,
            label("from"),
            self.start,
            label("to"),
            self.stop,
            self.button,
        ):
            row.addWidget(part, part is self.name)
        column = QVBoxLayout(self)
        column.setContentsMargins(9, 5, 9, 5)
        column.addLayout(row)
        column.addWidget(self.status)
        for field in (self.start, self.stop):
            field.setFixedWidth(8 * self.fontMetrics().averageCharWidth())
            field.returnPressed.connect(self._sweep)
        self.name.currentTextChanged.connect(self._choose)
        self._job.running_changed.connect(self._show_running)
        self.hide()

    def set_program(self, program: str) -> None:
        """A result stays while only the swept parameter's own value changes, as under its slider."""
        before, self._program = self._question(), program
        self._values = {found.name: found.value for found in parameters(program)}
        if list(self._values) != [self.name.itemText(index) for index in range(self.name.count())]:
            self.name.clear()
            self.name.addItems(list(self._values))
        elif self._question() != before:
            self._forget()
        self.setVisible(bool(self._values))

    def shut_down(self) -> None:
        self._job.shut_down()

    def _question(self) -> str:
        name = self.name.currentText()
        return with_parameters(self._program, {name: 0}) if name in self._values else ""

    def _choose(self, name: str) -> None:
        self._forget()
        value = self._values.get(name, Fraction(0))
        reach = Fraction(1) if 0 < abs(value) < 1 else max(4 * abs(value), Fraction(10))
        self.start.setText(show(-reach) if value < 0 else "0")
        self.stop.setText(show(reach))

    def _forget(self) -> None:
        self._job.abandon()
        self._say("")
        if self.sections:
            self.sections = ()
            self.changed.emit()

    def _press(self) -> None:
        if self._job.running:
            self._job.cancel()
        else:
            self._sweep()

    def _sweep(self) -> None:
        program, name = self._program, self.name.currentText()
        try:
            start, stop = exact(self.start.text()), exact(self.stop.text())
        except InputError as error:
            self._fail(error)
            return
        self._say(f"Varying {name}…")
        self._job.start(
            lambda cancel, listener: _swept(program, name, start, stop, cancel, listener),
            on_done=self._show,
            on_error=self._fail,
            on_event=self._show_progress,
        )

    def _show_running(self, running: bool) -> None:
        self.button.setText("Stop" if running else "Sweep")

    def _show_progress(self, event: Event) -> None:
        if isinstance(event, Progress):
            self._say(f"{event.message}: {event.done} values tried")

    def _show(self, sections: tuple[Section, ...]) -> None:
        self._say("")
        self.sections = sections
        self.changed.emit()

    def _fail(self, error: LudologError) -> None:
        self._say(str(error), "muted" if isinstance(error, Cancelled) else "error")

    def _say(self, text: str, role: str = "muted") -> None:
        self.status.setText(text)
        set_role(self.status, role)
        self.status.setVisible(bool(text))


def _swept(
    program: str, name: str, start: Fraction, stop: Fraction, cancel: CancelToken, listener: Listener
) -> tuple[Section, ...]:
    from ludolog.analysis.sweep.report import sweep_sections
    from ludolog.services.sweep import sweep_program
    from ludolog.solver import Solver

    with Solver() as solver:  # of its own, so that the editor's checks do not queue behind it
        return sweep_sections(
            sweep_program(program, name, start, stop, solver, cancel=cancel, on_event=listener)
        )
