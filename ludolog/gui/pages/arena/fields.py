"""The inputs that the three forms share."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QHBoxLayout,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from ludolog.agents.seats import PERSONALITIES, STANCES, AgentSpec, parse_agent
from ludolog.agents.tournament.strategies import SHIPPED
from ludolog.errors import LudologError
from ludolog.files import WORKFLOW_GAMES, list_examples, load_example
from ludolog.game import Game
from ludolog.gui.jobs import Job
from ludolog.gui.model_picker import BackendPicker
from ludolog.gui.state.context import AppContext
from ludolog.gui.widgets.basic import tooltip
from ludolog.gui.widgets.controls import DropDown
from ludolog.tasks import CancelToken

_NOT_MODELS = (("exact", "Exact player"), ("random", "Random player"), ("me", "Me"))
_STRATEGIES = tuple((name, f"Strategy: {name}") for name in SHIPPED if name != "random")
_OPEN, _TEN = ":open", ":ten"


def whole_number(name: str, least: int, most: int, value: int, tip: str = "") -> QSpinBox:
    box = QSpinBox()
    box.setAccessibleName(name)
    box.setToolTip(tooltip(tip))
    box.setRange(least, most)
    box.setValue(value)
    return box


def decimal(name: str, most: float, value: float, tip: str = "") -> QDoubleSpinBox:
    box = QDoubleSpinBox()
    box.setAccessibleName(name)
    box.setToolTip(tooltip(tip))
    box.setRange(0, most)
    box.setSingleStep(0.1)
    box.setValue(value)
    return box


class AgentField(QWidget):
    """Who takes one seat. A model's own settings appear when a model is picked."""

    def __init__(self, context: AppContext, name: str, *, strategies: bool = False) -> None:
        super().__init__()
        self.picker = BackendPicker(
            context.backends, extras=_NOT_MODELS + (_STRATEGIES if strategies else ())
        )
        self.picker.setAccessibleName(name)
        self.picker.setMinimumContentsLength(8)
        self.workflow = QCheckBox("Use the workflow")
        self.workflow.setToolTip(
            tooltip("The model works the game out step by step before it moves. Without this it plays raw.")
        )
        self.workflow.setChecked(True)
        self.personality = DropDown(
            "Personality", [("Personality", ""), *((p.capitalize(), p) for p in PERSONALITIES)]
        )
        self.stance = DropDown("Stance", [("Stance", ""), *((s.capitalize(), s) for s in STANCES)])
        self.stance.setToolTip(tooltip("Urge the model to doubt what is said, or to decide independently."))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addWidget(self.picker)
        column.addWidget(self.workflow)
        manner = QHBoxLayout()
        column.addLayout(manner)
        manner.addWidget(self.personality)
        manner.addWidget(self.stance)
        self.setFocusProxy(self.picker)
        self.picker.picked.connect(self._show_model_settings)
        self.picker.set_model_name("exact")

    def agent(self) -> AgentSpec:
        agent = parse_agent(self.picker.model_name())
        if not agent.is_model:
            return agent
        return replace(
            agent,
            kind=agent.kind if self.workflow.isChecked() else "raw",
            personality=self.personality.currentData(),
            stance=self.stance.currentData(),
        )

    def _show_model_settings(self, name: str) -> None:
        is_model = name not in dict(_NOT_MODELS + _STRATEGIES)
        for widget in (self.workflow, self.personality, self.stance):
            widget.setVisible(is_model)


class GameField(DropDown):
    """Picks the editor's game, an example, or the paper's ten. `changed` fires once `preview` is known."""

    changed = Signal()

    def __init__(self, context: AppContext, *, ten: bool) -> None:
        super().__init__("Game", letters=8)
        self._context = context
        self._job = Job(self)
        self.preview: Game | None = context.current_game()
        self.addItem("The game in the editor", _OPEN)
        if ten:
            self.addItem("The ten games of Hua et al.", _TEN)
        for example in list_examples():
            self.addItem(example.title, example.name)
        self.currentIndexChanged.connect(self._look)
        context.game_changed.connect(self._editor_changed)
        self._name_open_game()

    def games(self) -> Callable[[CancelToken], dict[str, Game]]:
        """A function for a job's thread, which gives the games as they are chosen now."""
        chosen, solver = self.currentData(), self._context.solver
        open_game, title = self._context.current_game(), self._context.current_title() or "The open game"
        titles = {example.name: example.title for example in list_examples()}

        def load(cancel: CancelToken) -> dict[str, Game]:
            found = {title: open_game} if chosen == _OPEN else {}
            for name in {_OPEN: (), _TEN: WORKFLOW_GAMES}.get(chosen, (chosen,)):
                found[titles[name]] = solver.check(load_example(name).program, cancel=cancel).game
            if None in found.values():
                raise LudologError(
                    "That program is not playable. Mend it on the Edit page, or choose an example."
                )
            return {name: game for name, game in found.items() if game}

        return load

    def shut_down(self) -> None:
        self._job.shut_down()

    def _name_open_game(self) -> None:
        title = self._context.current_title()
        self.setItemText(0, f"In the editor: {title}" if title else "The game in the editor")

    def _editor_changed(self) -> None:
        self._name_open_game()
        if self.currentData() == _OPEN:
            self._show(self._context.current_game())

    def _look(self) -> None:
        load = self.games()
        self._job.start(
            lambda cancel, _: next(iter(load(cancel).values())),
            on_done=self._show,
            on_error=lambda _: self._show(None),
        )

    def _show(self, game: Game | None) -> None:
        self.preview = game
        self.changed.emit()
