"""The controls that say what is asked."""

from collections.abc import Sequence

from PySide6.QtWidgets import QHBoxLayout, QSpinBox, QWidget

from ludolog.agents.reasoning import Objective, Problem, decisions
from ludolog.agents.reasoning.problem import MAX_LEVEL
from ludolog.analysis.phrases import action_name, player_name
from ludolog.game import Decision, Game, History
from ludolog.gui.widgets.basic import label, tooltip
from ludolog.gui.widgets.controls import DropDown

_METHODS = {
    "factored": ("Factored", "Worked examples, a fresh context for each sub-problem, and a calculator."),
    "compiled": ("Compiled", "Worked examples, with the whole game in one context."),
    "no-search": ("Compiled, no search", "The examples leave out the other players' decisions."),
    "no-values": ("Compiled, no values", "The examples leave out what outcomes are worth."),
    "no-beliefs": ("Compiled, no beliefs", "The examples leave out which hidden moves can happen."),
    "chain-of-thought": ("Chain of thought", "No examples; the model is told to think step by step."),
    "two-shot": ("Two-shot", "Two examples with their answers."),
    "zero-shot": ("Zero-shot", "The question alone."),
}
_LEVELS = (
    "Where moves are hidden, level 1 takes them as random, and each level replies best to the one below."
)
_MAX_WAYS = 3


class QuestionBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.player, self.decision = DropDown("Player", letters=9), DropDown("Decision", letters=14)
        self.objective, self.method = DropDown("Objective", letters=13), DropDown("Method", letters=15)
        self.level = QSpinBox(minimum=2, maximum=MAX_LEVEL)
        self.level.setToolTip(tooltip(_LEVELS))
        self.level.setAccessibleName("Level of reasoning")
        for method, (name, meaning) in _METHODS.items():
            self.method.add_explained(name, method, meaning)
        self._game: Game | None = None
        self._places: list[History] = []
        self._objectives: list[Objective | None] = []
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        controls = {"As": self.player, "": self.decision, "seeking": self.objective}
        for text, control in {**controls, "at level": self.level, "by": self.method}.items():
            if text:
                layout.addWidget(label(text, "muted"))
            layout.addWidget(control)
        self.player.currentIndexChanged.connect(self._fill_for_player)

    def set_game(self, game: Game) -> None:
        """Choices that the new game also has are kept."""
        self._game = game
        movers = sorted({node.player for node in game.nodes if isinstance(node, Decision)})
        self.player.refill([player_name(game.players[player]) for player in movers])
        for row, player in enumerate(movers):
            self.player.setItemData(row, player)
        self._fill_for_player()

    def problem(self) -> Problem:
        assert self._game
        place, objective = (
            self._places[self.decision.currentIndex()],
            self._objectives[self.objective.currentIndex()],
        )
        return Problem(self._game, place, objective, self.level.value())

    def _fill_for_player(self) -> None:
        game, player = self._game, self.player.currentData()
        if game is None or player is None:
            return
        found = decisions(game, player)
        self._places = [histories[0] for histories in found]
        self.decision.refill([_described(game, histories) for histories in found])
        self.decision.setVisible(len(found) > 1)
        size = len(game.players)
        others = [other for other in range(size) if other != player]
        objectives: list[tuple[str, Objective | None]] = [("own payoff", None)]
        objectives += [
            (f"{player_name(game.players[o])}'s payoff", Objective.payoff_of(o, size)) for o in others
        ]
        objectives += [("joint welfare", Objective.welfare(size))] if others else []
        for other in others:
            weights = tuple((each == player) - (each == other) for each in range(size))
            objectives.append((f"lead over {player_name(game.players[other])}", Objective(weights, "lead")))
        self._objectives = [objective for _, objective in objectives]
        self.objective.refill([name for name, _ in objectives])


def _described(game: Game, histories: Sequence[History]) -> str:
    ways = [
        ", ".join(action_name(move.action) for move in game.moves(history))
        for history in histories[:_MAX_WAYS]
    ]
    more = " or …" if len(histories) > _MAX_WAYS else ""
    return f"after {' or '.join(ways)}{more}" if histories[0] else "at the start"
