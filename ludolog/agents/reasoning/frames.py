"""A frame is one sub-problem: the rows, the question and the searches that one context holds.

Frames know the shape of the game, and never which move is good.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import prod

from ludolog.agents.reasoning.problem import Objective, Problem
from ludolog.agents.reasoning.stages import Position, Row, Stages, SubgameStage
from ludolog.errors import InputError
from ludolog.game import History, Outcome

Plans = Mapping[Position, Collection[int]]
"""The actions among which each position is thought to pick evenly. One that is left out picks among all."""


@dataclass(frozen=True, eq=False)
class Setting:
    """What all the frames of one problem share."""

    problem: Problem
    stages: Stages
    way_in: History
    stage: SubgameStage
    position: Position
    announced: Plans


@dataclass(frozen=True, eq=False)
class FrameLine:
    """What `player` gets in one case, for each action of the mover."""

    label: str
    case: str
    player: int
    entries: dict[str, Row]


@dataclass(frozen=True)
class Frame:
    """The move at `position`, by a player at `level`; with `reports`, also what the stage then pays.

    A frame that only reports has no position.
    """

    setting: Setting
    stage: SubgameStage
    position: Position | None
    level: int
    reports: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return self.setting.stages.names

    @property
    def is_root(self) -> bool:
        return self.position is self.setting.position and self.level == self.setting.problem.level

    @property
    def objective(self) -> Objective:
        assert self.position and self.position.player is not None
        return self.setting.problem.objective_of(self.position.player)

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        return tuple(row for row in self.stage.rows if not self.position or self.position in dict(row.moves))

    def action(self, row: Row) -> int:
        assert self.position
        return dict(row.moves)[self.position]

    @cached_property
    def earlier(self) -> frozenset[Position]:
        return frozenset(position for row in self.rows for position, _ in row.moves[: self._depth(row)])

    @cached_property
    def labels(self) -> dict[Row, str]:
        """Each row's moves, less those that the mover knows."""
        return {row: self._spelled(row, self._known) for row in self.rows}

    @cached_property
    def cases(self) -> dict[Row, str]:
        """What must be true, besides the mover's own action, for each row to come about."""
        if not self.position:
            return self.labels
        cases = {row: self._spelled(row, {*self._known, self._depth(row)}) for row in self.rows}
        meanings = {
            (cases[row], tuple(m for m in row.moves if m[0] is not self.position)) for row in self.rows
        }
        # A case can stand for its rows only where it means the same after each of the mover's actions.
        size = len(self.position.actions)
        alike = len(meanings) == len(set(cases.values())) and len(meanings) * size == len(self.rows)
        return cases if alike else self.labels

    @cached_property
    def case_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.cases.values()))

    @property
    def shown(self) -> tuple[int, ...]:
        """Whose points the frame holds. Who seeks only their own need not be shown the others'."""
        problem = self.setting.problem
        if self._mover is None or self.reports or (problem.objective and self._mover == problem.player):
            return tuple(range(len(self.names)))
        return (self._mover,)

    @cached_property
    def lines(self) -> tuple[FrameLine, ...]:
        """A sum needs only whole lines: small models copy a line well, and look up a cell badly."""
        entries: dict[str, dict[str, Row]] = {}
        for row in self.rows:
            key = self.position.actions[self.action(row)] if self.position else "points"
            entries.setdefault(self.cases[row], {})[key] = row

        def label(case: str, name: str) -> str:
            # With the name first, a small model often copies the other player's line.
            return name if not case else f"{case} for {name}" if len(self.shown) > 1 else case

        return tuple(
            FrameLine(label(case, self.names[player]), case, player, rows)
            for player in self.shown
            for case, rows in entries.items()
        )

    @cached_property
    def seen(self) -> str:
        """The known moves that follow a hidden one, and so may give it away."""
        first = self.rows[0]
        hidden = min(set(range(len(first.moves) + 1)) - self._known)
        telling = (n for n in sorted(self._known) if n > hidden and first.moves[n][0].player != self._mover)
        return " ".join(first.words[n] for n in telling)

    @cached_property
    def others(self) -> dict[Position, Frame]:
        """The sub-problem of each other decision that this one depends on."""
        settled = set(self.rows[0].moves).intersection(*(row.moves for row in self.rows))
        met = (
            position
            for row in self.rows
            for position, action in row.moves
            if (position, action) not in settled
        )
        levels = {position: self._level_of(position) for position in met}
        return {p: Frame(self.setting, self.stage, p, level) for p, level in levels.items() if level}

    @cached_property
    def continuations(self) -> dict[Row, Frame]:
        """The sub-problem that says what each row is worth, where the game goes on."""
        return {row: self._opening(row) for row in self.rows if not isinstance(row.end, Outcome)}

    @cached_property
    def trusted(self) -> Plans:
        """At level 1 an announcement takes the place of a random move."""
        announced = self.setting.announced if self.level == 1 and self.stage is self.setting.stage else {}
        return {position: plan for position, plan in announced.items() if position.player != self._mover}

    @property
    def needs_belief(self) -> bool:
        return len(self.case_names) > 1 and bool(self.others or self.trusted)

    def likelihood(self, row: Row, plans: Plans) -> Fraction:
        """The probability of the row's other moves, if each planned move is among those of its plan."""
        shares = (
            position.odds[action]
            if position.odds
            else Fraction(1, len(plans.get(position) or position.actions))
            for position, action in row.moves
            if position is not self.position
        )
        return prod(shares, start=Fraction(1))

    @property
    def _mover(self) -> int | None:
        return self.position.player if self.position else None

    @cached_property
    def _known(self) -> frozenset[int]:
        """The depths, before the mover's own, at which all rows have the same move."""
        depths = range(min(map(self._depth, self.rows)))
        moves = [{(row.moves[n][0].player, row.words[n]) for row in self.rows} for n in depths]
        return frozenset(n for n in depths if len(moves[n]) == 1)

    def _depth(self, row: Row) -> int:
        return next((n for n, (position, _) in enumerate(row.moves) if position is self.position), 0)

    @staticmethod
    def _spelled(row: Row, without: Collection[int]) -> str:
        return " ".join(word for n, word in enumerate(row.words) if n not in without)

    def _level_of(self, position: Position) -> int:
        """0 where there is nothing to work out."""
        if position.player is None or position is self.position:
            return 0
        if not self.position:
            return _standing(self.setting.problem, position)
        if position.player == self._mover:
            return 0 if position in self.earlier else self.level
        return self.level - 1

    def _opening(self, row: Row) -> Frame:
        """Where one mover's view of a stage is also how it will be played, that mover's frame reports it."""
        problem, stage = self.setting.problem, self.setting.stages.starting_at(row.end)
        for position, _ in stage.rows[0].moves:
            leads = position.player == problem.player or (
                position.player is not None and len(stage.positions) == 1
            )
            if leads and all(position in dict(other.moves) for other in stage.rows):
                return Frame(self.setting, stage, position, _standing(problem, position), reports=True)
        return Frame(self.setting, stage, None, problem.level, reports=True)


def _standing(problem: Problem, position: Position) -> int:
    return problem.level if position.player == problem.player else problem.level - 1


def root_frame(problem: Problem) -> Frame:
    stages = Stages(problem.game)
    way_in, stage, position = stages.locate(problem.at)
    setting = Setting(problem, stages, way_in, stage, position, _announced(problem, stages, stage))
    return Frame(setting, stage, position, problem.level)


def _announced(problem: Problem, stages: Stages, stage: SubgameStage) -> Plans:
    said = problem.announcement
    if said is None:
        return {}
    root = problem.game.node_at(stages.locate(problem.at)[0])
    for row in stage.rows:
        node = root
        for position, action in row.moves:
            assert not isinstance(node, Outcome)
            if position.player == said.player != problem.player and said.action in node.actions:
                return {position: (node.actions.index(said.action),)}
            node = node.children[action]
    raise InputError(
        f"No other player has a hidden move {said.action!r} here. Announce a move that is legal."
    )
