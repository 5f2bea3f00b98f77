"""The form for a tournament: the game, and who enters."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QListWidget, QListWidgetItem, QSizePolicy

from ludolog.agents.seats import AgentSpec
from ludolog.agents.tournament.matches import MAX_MATCH_ROUNDS
from ludolog.agents.tournament.strategies import SHIPPED
from ludolog.errors import InputError
from ludolog.evaluate.arena.plan import ArenaPlan
from ludolog.evaluate.arena.tournaments import MatchRules, entrant_label, plan_tournament
from ludolog.gui.pages.arena.fields import AgentField, GameField, whole_number
from ludolog.gui.pages.arena.forms import ArenaForm, Planner
from ludolog.gui.pages.arena.strategy_dialog import StrategyDialog
from ludolog.gui.state.context import AppContext
from ludolog.gui.widgets.basic import button, label
from ludolog.tasks import CancelToken


class TournamentForm(ArenaForm):
    game: GameField

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.game = GameField(context, ten=False)
        self.dialog: StrategyDialog | None = None
        self._agents: list[AgentSpec] = []
        self.entrants = QListWidget()
        self.entrants.setAccessibleName("Entrants")
        self.entrants.ensurePolished()  # or its rows are measured without the theme's padding
        self.entrants.setFixedHeight(9 * (self.fontMetrics().height() + 8))
        self.entrants.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.entrants.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.other = AgentField(context, "Another agent")
        self.rounds = whole_number("Rounds", 1, MAX_MATCH_ROUNDS, MatchRules.rounds, "In each match.")
        self.repeats = whole_number("Repeats", 1, 1000, 1, "Matches of each pair in each seating.")
        self.add(self.game)
        self.rows.addRow(label("Entrants", "heading"))
        self.rows.addRow(self.entrants)
        adding = QHBoxLayout()
        self.rows.addRow(adding)
        adding.addWidget(button("Describe one…", self.describe))
        adding.addWidget(button("Add a file…", self._add_file))
        other = QHBoxLayout()
        self.rows.addRow(other)
        other.addWidget(self.other, 1)
        other.addWidget(button("Add", lambda: self.enter(self.other.agent())), 0, Qt.AlignmentFlag.AlignTop)
        self.add(self.rounds, self.repeats, self.seed)
        for name in SHIPPED:
            self.enter(AgentSpec("strategy", name))

    def enter(self, agent: AgentSpec) -> None:
        item = QListWidgetItem(entrant_label(agent))
        item.setCheckState(Qt.CheckState.Checked)
        self._agents.append(agent)
        self.entrants.addItem(item)
        self.entrants.scrollToItem(item)

    def describe(self) -> None:
        """The dialog is kept, so that closing it loses nothing that was typed."""
        if self.dialog is None:
            self.dialog = StrategyDialog(self.context, self.game, self)
            self.dialog.entered.connect(self.enter)
        self.dialog.open()

    def agents(self) -> list[AgentSpec]:
        ticked = Qt.CheckState.Checked
        return [
            agent for row, agent in enumerate(self._agents) if self.entrants.item(row).checkState() == ticked
        ]

    def planner(self) -> Planner:
        load, solver, repeats = self.game.games(), self.context.solver, self.repeats.value()
        rules = MatchRules(self.rounds.value(), seed=self.seed.value())
        agents = self.agents()

        def plan(cancel: CancelToken) -> ArenaPlan:
            if len(agents) < 2:
                raise InputError("A tournament takes at least two entrants. Tick some more.")
            ((name, game),) = load(cancel).items()
            return plan_tournament(name, game, agents, rules, solver, repeats=repeats, cancel=cancel)

        return plan

    def shut_down(self) -> None:
        super().shut_down()
        if self.dialog:
            self.dialog.shut_down()

    def _add_file(self) -> None:
        for path in QFileDialog.getOpenFileNames(self, "Add strategies", "", "Prolog (*.pl *.PL)")[0]:
            self.enter(AgentSpec("strategy", path))
