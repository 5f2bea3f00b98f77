"""The forms for playing a game and for negotiating."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFileDialog, QFormLayout, QLabel, QWidget

from ludolog.agents.deal.belief import Learning
from ludolog.agents.deal.referee import DEFAULT_ROUNDS, MAX_ROUNDS, SIDES
from ludolog.agents.play.referee import MAX_TALK
from ludolog.agents.play.variations import VARIATIONS
from ludolog.agents.seats import AgentSpec
from ludolog.agents.tournament.strategies import SHIPPED
from ludolog.analysis.phrases import player_name
from ludolog.evaluate.arena.deals import DealRules, choose_scenarios, plan_deals, plan_meta_game
from ludolog.evaluate.arena.plan import MAX_TRIALS, ArenaPlan
from ludolog.evaluate.arena.plays import PlayRules, plan_plays
from ludolog.gui.pages.arena.fields import AgentField, GameField, decimal, whole_number
from ludolog.gui.state.context import AppContext
from ludolog.gui.widgets.basic import label, tooltip
from ludolog.gui.widgets.controls import DropDown
from ludolog.tasks import CancelToken

Planner = Callable[[CancelToken], ArenaPlan]
"""Made on the window's thread from what a form holds, and called on a job's."""

_MOST_SEATS = 6
_LONGEST_NAME = 12
_INDEPENDENT = "The plays are independent: nobody remembers the last one, so nobody can retaliate."
_REPEATED = "Each play is one round, and the players see all the rounds before it."
_VARIATIONS_IN_WORDS = {
    "classic": "The game's own payoffs.",
    "scaled": "Every payoff times 100. The equilibria stay the same.",
    "negative": "Every payoff lowered, so that each player's best is −100. The equilibria stay the same.",
    "windfall": "Each player's better outcomes pay far more, to tempt them. Pure equilibria stay the same.",
    "ruin": "Each player's worse outcomes cost far more, to scare them. Pure equilibria stay the same.",
}
_ALL_VARIATIONS = "Each of them in turn. A rational player acts alike in all."
_LAMBDA = "Lambda: how much a side learns of the other's values from each move. At 0 it learns nothing."
_GAMMA = "Gamma: how likely a side is thought to refuse a fair offer because a better fair one exists."


class ArenaForm(QWidget):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.context = context
        self.game: GameField | None = None
        self.seed = whole_number("Seed", 0, 999_999, 0, "The same seed gives the same random choices.")
        self.rows = QFormLayout(self)
        self.rows.setContentsMargins(0, 10, 8, 4)
        self.rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.rows.setLabelAlignment(Qt.AlignmentFlag.AlignLeft)

    def agents(self) -> list[AgentSpec]:
        raise NotImplementedError

    def planner(self) -> Planner:
        raise NotImplementedError

    def add(self, *fields: QWidget) -> None:
        """Each field is captioned with its accessible name."""
        for field in fields:
            self.rows.addRow(field.accessibleName(), field)

    def add_note(self, text: str = "") -> QLabel:
        """A line that explains the field above it."""
        note = label(text, "muted", wrap=True)
        self.rows.addRow(note)
        return note

    def shut_down(self) -> None:
        if self.game:
            self.game.shut_down()


class PlayForm(ArenaForm):
    game: GameField

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.game = GameField(context, ten=True)
        self.seats: list[AgentField] = []
        self._names: list[QLabel] = []
        self._seats_shown = 0
        self.talk = whole_number("Talk", 0, MAX_TALK, 0, "Rounds of talk before the first move.")
        self.talk.setSuffix(" rounds")
        self.first = DropDown("Speaks first")
        self.variation = DropDown("Payoffs")
        for name in VARIATIONS:
            self.variation.add_explained(name.capitalize(), (name,), _VARIATIONS_IN_WORDS[name])
        self.variation.add_explained("All variations", VARIATIONS, _ALL_VARIATIONS)
        self.repeated = QCheckBox("Repeated game")
        self.trials = whole_number("Plays", 1, MAX_TRIALS, 10)
        self.temperature = decimal("Temperature", 2, PlayRules.temperature, "Of a model's talk and moves.")
        self.add(self.game)
        self.add(self.trials)
        self.rows.addRow(self.repeated)
        self.repetition_note = self.add_note()
        self.add(self.variation)
        self.variation_note = self.add_note()
        self.add(self.talk, self.first, self.temperature, self.seed)
        self.repeated.toggled.connect(self._explain)
        self.variation.currentIndexChanged.connect(self._explain)
        self._explain()
        self.game.changed.connect(self._name_seats)
        self._name_seats()

    def agents(self) -> list[AgentSpec]:
        return [seat.agent() for seat in self.seats[: self._seats_shown]]

    def planner(self) -> Planner:
        load, solver, agents = self.game.games(), self.context.solver, self.agents()
        rules = PlayRules(
            self.talk.value(), self.first.currentIndex(), self.temperature.value(), self.seed.value()
        )
        trials, variations = self.trials.value(), tuple(self.variation.currentData())
        plan = partial(plan_plays, trials=trials, variations=variations, repeated=self.repeated.isChecked())
        return lambda cancel: plan(load(cancel), agents, rules, solver, cancel=cancel)

    def _explain(self) -> None:
        self.repetition_note.setText(_REPEATED if self.repeated.isChecked() else _INDEPENDENT)
        first, *others = self.variation.currentData()
        self.variation_note.setText(_ALL_VARIATIONS if others else _VARIATIONS_IN_WORDS[first])

    def _follow_seat(self, name: str) -> None:
        if name in SHIPPED and name != "random":  # a strategy is a plan for a repeated game
            self.repeated.setChecked(True)

    def _add_seat(self, number: int) -> None:
        seat, name = AgentField(self.context, f"Agent {number}", strategies=True), label()
        seat.picker.picked.connect(self._follow_seat)
        self.seats.append(seat)
        self._names.append(name)
        self.rows.insertRow(number, name, seat)

    def _name_seats(self) -> None:
        players = [player_name(name) for name in (self.game.preview.players if self.game.preview else "12")]
        names = players if len(players) <= _MOST_SEATS else ["Everyone"]
        self._seats_shown = len(names)
        for number in range(len(self.seats) + 1, len(names) + 1):
            self._add_seat(number)
        for index, seat in enumerate(self.seats):
            self.rows.setRowVisible(seat, index < len(names))
        for caption, name in zip(self._names, names, strict=False):
            caption.setText(name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…")
        first = self.first.currentIndex()
        self.first.clear()
        self.first.addItems(players)
        self.first.setCurrentIndex(first if 0 <= first < len(players) else 0)


class DealForm(ArenaForm):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.source = DropDown("Scenarios", [("Generated", None), ("From a file…", "")])
        self.source.activated.connect(self._source_picked)
        self.count = whole_number("At most", 1, MAX_TRIALS, 10, "How many scenarios to negotiate.")
        self.fair_only = QCheckBox("Only those with an envy-free split")
        self.fair_only.setToolTip(
            tooltip("A split in which neither side would rather have the other's share.")
        )
        self.fair_only.setChecked(True)
        self.seats = [AgentField(context, side) for side in SIDES]
        self.rounds = whole_number("Most offers", 1, MAX_ROUNDS, DEFAULT_ROUNDS)
        self.first = DropDown("Offers first", [(side, index) for index, side in enumerate(SIDES)])
        self.weight = decimal("Lambda", 1, 1)
        self.gamma = decimal("Gamma", 1, 1)
        self.temperature = decimal("Temperature", 2, DealRules.temperature, "Of a model's talk and moves.")
        self.chat = QCheckBox("Models add a sentence to each move")
        self.meta_game = QCheckBox("Meta-game: workflow against raw")
        self.meta_game.setToolTip(
            tooltip("Play both models with and without the workflow, and solve that game.")
        )
        self.add(self.source, self.count)
        self.rows.addRow(self.fair_only)
        for side, seat in zip(SIDES, self.seats, strict=True):
            self.rows.addRow(side, seat)
        self.rows.addRow(self.meta_game)
        self.rows.addRow(self.chat)
        self.add(self.rounds, self.first, self.weight)
        self.add_note(_LAMBDA)
        self.add(self.gamma)
        self.add_note(_GAMMA)
        self.add(self.temperature, self.seed)

    def use_file(self, path: str) -> None:
        self.source.insertItem(1, Path(path).name, path)
        self.source.setCurrentIndex(1)

    def agents(self) -> list[AgentSpec]:
        return [seat.agent() for seat in self.seats]

    def planner(self) -> Planner:
        path, count, fair_only = (
            self.source.currentData() or None,
            self.count.value(),
            self.fair_only.isChecked(),
        )
        agents = self.agents()
        rules = DealRules(
            self.rounds.value(),
            self.first.currentIndex(),
            Learning(self.weight.value(), self.gamma.value()),
            self.chat.isChecked(),
            self.temperature.value(),
            self.seed.value(),
        )
        plan = plan_meta_game if self.meta_game.isChecked() else plan_deals
        return lambda _: plan(
            choose_scenarios(path, count=count, fair_only=fair_only, seed=rules.seed), agents, rules
        )

    def _source_picked(self, index: int) -> None:
        if self.source.itemData(index) == "":
            self.source.setCurrentIndex(0)
            path, _ = QFileDialog.getOpenFileName(self, "Open scenarios", "", "Text (*.txt);;All files (*)")
            if path:
                self.use_file(path)
