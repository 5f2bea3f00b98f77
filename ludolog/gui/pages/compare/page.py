"""Runs one story through several models, and groups the answers by the game that they define."""

from collections.abc import Sequence
from functools import partial
from string import ascii_uppercase

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QSpinBox, QStackedWidget, QTabWidget, QWidget

from ludolog.analysis.phrases import counted
from ludolog.errors import Cancelled, LudologError
from ludolog.evaluate.answers import Question
from ludolog.evaluate.side_by_side import (
    MAX_COLUMNS,
    Agreement,
    Answered,
    ColumnEvent,
    questions,
    run_side_by_side,
)
from ludolog.files import ProjectFile, Provenance
from ludolog.gui.code_editor.text import TextEditor
from ludolog.gui.jobs import Job
from ludolog.gui.model_picker import with_downloads_agreed
from ludolog.gui.model_picker.pool import short_name
from ludolog.gui.pages.compare.column import CompareColumn
from ludolog.gui.pages.compare.diff import DiffView
from ludolog.gui.pages.contenders import ContenderList
from ludolog.gui.pages.edit.origins import sources_of
from ludolog.gui.pages.run_bar import RunBar
from ludolog.gui.state.context import AppContext
from ludolog.gui.widgets.basic import Banner, EmptyState, button, label
from ludolog.gui.widgets.pacing import Pacer
from ludolog.gui.widgets.sidebar import lay_out_with_sidebar, scrolling, side_by_side, stacked
from ludolog.runs.trials import new_run_folder
from ludolog.tasks import CancelToken, Event, Listener, Notice, Progress


class ComparePage(QWidget):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self._job = Job(self)
        self._questions: Sequence[Question] = ()
        self._taken_story = ""
        self._agreement = Agreement((), {}, {})
        self.columns: list[CompareColumn] = []
        self._pacer = Pacer(self)
        self.run_bar = RunBar("Compare", self.start, self._job)
        lay_out_with_sidebar(self, scrolling(self._settings()), self.run_bar, self._results())

    def _settings(self) -> QWidget:
        self.take_button = button("Take from Edit", self._take_story)
        self.take_button.setAccessibleName("Take the story from the Edit page")
        self.story = TextEditor("Story to compare")
        self.story.setFrameShape(QFrame.Shape.StyledPanel)
        self.story.setPlaceholderText("Say who plays, what each can do, and what each then gets.")
        self.contenders = ContenderList(self._context.backends, ("auto", "paper"))
        self.samples = QSpinBox(minimum=1, maximum=MAX_COLUMNS)
        self.samples.setAccessibleName("Samples of each")
        heading, samples = label("Story", "heading"), label("Samples of each")
        return stacked(
            side_by_side(heading, self.take_button, stretched=heading),
            self.story,
            label("Models and methods", "heading"),
            self.contenders,
            side_by_side(samples, self.samples, stretched=samples),
            stretched=self.story,
        )

    def _results(self) -> QWidget:
        self.banner, self.summary, self.diff = Banner(), label(role="heading", wrap=True), DiffView()
        strip = QWidget()
        self._row = QHBoxLayout(strip)
        self._row.setContentsMargins(0, 8, 0, 0)
        scroll = QScrollArea()
        scroll.setAccessibleName("Answers")
        scroll.setWidgetResizable(True)
        scroll.setFrameShape(QFrame.Shape.NoFrame)
        scroll.setWidget(strip)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Games or text")
        self.tabs.addTab(scroll, "Games")
        self.tabs.addTab(self.diff, "Text diff")
        advice = (
            "Pick two or more models or methods, or several samples of one, and press Compare. "
            "Answers that define the same game are grouped, and cells that differ are highlighted."
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(EmptyState("One story, side by side", advice))
        self._pages.addWidget(stacked(self.summary, self.tabs, stretched=self.tabs))
        return stacked(self.banner, self._pages, stretched=self._pages)

    @property
    def running(self) -> bool:
        return self._job.running or self._pacer.busy

    def start(self) -> None:
        try:
            asked = questions(self.story.text(), self.contenders.contenders(), self.samples.value())
        except LudologError as error:
            self.banner.say(str(error), "warning")
            return
        models = {question.contender.model for question in asked}
        with_downloads_agreed(self, self._context.backends, models, lambda: self._run(asked))

    def _run(self, asked: Sequence[Question]) -> None:
        self._clear(asked)
        pool, solver = self._context.backends, self._context.solver

        def work(cancel: CancelToken, listener: Listener) -> None:
            run_side_by_side(
                asked,
                new_run_folder("compare"),
                lambda name: pool.open(name, cancel=cancel, on_event=listener),
                solver,
                cancel=cancel,
                on_event=listener,
            )

        self._job.start(
            work,
            on_done=lambda _: self._pacer.add(self._finish),
            on_error=lambda error: self._pacer.add(partial(self._fail, error)),
            on_event=lambda event: self._pacer.add(partial(self._handle, event)),
        )

    def shut_down(self) -> None:
        self._pacer.clear()
        self._job.shut_down()
        self.diff.shut_down()
        for column in self.columns:
            column.shut_down()

    def showEvent(self, event: QShowEvent) -> None:
        """Follow the editor's story until the user has typed one here."""
        super().showEvent(event)
        if self.story.text() == self._taken_story and not self.columns:
            self._take_story()

    def _take_story(self) -> None:
        self.story.replace_text(self._context.current_story())
        self._taken_story = self.story.text()

    def _clear(self, asked: Sequence[Question]) -> None:
        for column in self.columns:
            column.shut_down()
            self._row.removeWidget(column)
            column.hide()
            column.deleteLater()
        self._questions, self.columns, self._agreement = asked, [], Agreement((), {}, {})
        self.banner.hide()
        self.diff.set_programs(())
        self.summary.setText("Waiting for the answers…")
        self._pages.setCurrentIndex(1)
        self._pacer.clear()
        for question in asked:
            self._pacer.add(partial(self._add_column, question))
            self._pacer.add(lambda: self.columns[-1].view)
            self._pacer.add(lambda: self.columns[-1].program)

    def _add_column(self, question: Question) -> None:
        index = len(self.columns)
        sample = f", sample {question.repeat + 1}" if question.sampled else ""
        column = CompareColumn(f"{short_name(question.contender.model)}, {question.contender.method}{sample}")
        column.open_requested.connect(lambda: self._open(index))
        self.columns.append(column)
        self._row.addWidget(column, 1)

    def _handle(self, event: Event) -> None:
        if isinstance(event, ColumnEvent):
            self.columns[event.column].handle(event.event)
            if isinstance(event.event, Answered):
                self.diff.set_programs(
                    [(c.title, c.answer.program) for c in self.columns if c.answer and c.answer.program]
                )
        elif isinstance(event, Agreement):
            self._agreement = event
            for name, group in zip(ascii_uppercase, event.groups, strict=False):
                for index in group:
                    self.columns[index].set_group(
                        f"Game {name}", event.contrasts.get(index), event.disputed[index]
                    )
            self.summary.setText(_summary(event.groups, len(self._questions)))
        elif isinstance(event, Progress):
            self.run_bar.show_progress(event)
        elif isinstance(event, Notice):
            self.banner.say(event.message)

    def _finish(self, verdict: str = "Stopped") -> None:
        """Columns move into their groups only now, so that nothing jumps while it is being read."""
        for column in self.columns:
            column.end(verdict)
        for place, index in enumerate(index for group in self._agreement.groups for index in group):
            self._row.insertWidget(place, self.columns[index], 1)
        self.summary.setText(_summary(self._agreement.groups, len(self._questions)))

    def _fail(self, error: LudologError) -> None:
        if isinstance(error, Cancelled):
            self._finish()
        else:
            self._finish("Not run")
            self.banner.say(str(error), "error")

    def _open(self, index: int) -> None:
        column, question = self.columns[index], self._questions[index]
        if answer := column.answer:
            select = column.view.selected or min(self._agreement.disputed.get(index, ()), default=None)
            sources = sources_of(answer.draft, answer.game) if answer.draft and answer.game else ()
            model = short_name(question.contender.model)
            provenance = Provenance(model, answer.method, len(answer.attempts), sources=sources)
            project = ProjectFile(question.text, answer.program, column.title, provenance=provenance)
            self._context.open_in_editor(project, select)


def _summary(groups: Sequence[Sequence[int]], total: int) -> str:
    playable = sum(map(len, groups))
    if playable < 2:
        return f"{'One' if playable else 'No'} playable game from {counted(total, 'answer')}."
    if len(groups) == 1:
        who = f"All {total} answers" if playable == total else f"{playable} of the {total} answers"
        return f"{who} define the same game. They could still all be wrong."
    sizes = ", ".join(
        f"{len(group)} for game {name}" for name, group in zip(ascii_uppercase, groups, strict=False)
    )
    rest = f", {total - playable} with no game" * (playable < total)
    return f"The answers disagree: {sizes}{rest}."
