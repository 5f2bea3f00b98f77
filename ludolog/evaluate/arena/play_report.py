"""How often play was an equilibrium, and where it ended."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from ludolog.agents.play.exact import Standard
from ludolog.agents.play.referee import describe_moves
from ludolog.agents.seats import AgentSpec
from ludolog.analysis.phrases import counted
from ludolog.evaluate.arena.plan import finished_results, transcripts, unfinished_counts
from ludolog.game import Game, History, as_matrix, history_of
from ludolog.reports.report import BarChart, Block, Cell, HeatMap, Report, Table
from ludolog.reports.stats import Mean, Rate
from ludolog.runs.trials import Run, TrialResult

_KINDS = {"nash": "Nash", "pareto_nash": "Pareto-optimal Nash", "subgame_perfect": "Subgame-perfect"}
_NOTE = (
    "A play counts if a pure equilibrium of that kind leads to its outcome; a game with none shows a dash. "
    "A Pareto-optimal equilibrium is one that no other equilibrium improves on. Intervals are 95%."
)
_REPEATED = (
    "The equilibria are those of one round. Rounds depend on each other, so the intervals are too narrow."
)
_MOST_OUTCOMES_DRAWN = 30


@dataclass(frozen=True)
class Board:
    """One game under one variation of its payoffs."""

    name: str
    variation: str
    game: Game
    standard: Standard

    @property
    def title(self) -> str:
        return self.name if self.variation == "classic" else f"{self.name} ({self.variation})"


def play_report(
    boards: Sequence[Board], agents: Sequence[AgentSpec], talk: int, repeated: bool, run: Run
) -> Report:
    trials, notes = finished_results(run)
    results = [play for trial in trials for play in _rounds(trial)] if repeated else trials
    by_board: dict[str, list[TrialResult]] = {}
    for result in results:
        by_board.setdefault(result.settings["board"], []).append(result)
    played = [(board, by_board[board.title]) for board in boards if board.title in by_board]
    rates = [_rates(board, plays) for board, plays in played]
    overall = {
        kind: Rate(sum(found[kind].successes for found in rates), sum(found[kind].total for found in rates))
        for kind in _KINDS
    }
    rows: list[list[Cell]] = [
        [board.title, *found.values(), _payoff_text(board, plays), _illegal(plays)]
        for (board, plays), found in zip(played, rates, strict=True)
    ]
    if len(rows) > 1:
        rows.append(["All", *overall.values(), None, _illegal(results)])
    blocks: list[Block] = [
        Table("Equilibrium play", ("Game", *_KINDS.values(), "Mean payoffs", "Illegal"), rows, _NOTE)
    ]
    if len(played) > 1:
        series = {_KINDS[kind]: [found[kind] for found in rates] for kind in ("nash", "pareto_nash")}
        blocks.append(BarChart("Equilibrium play", [board.title for board, _ in played], series))
    blocks += [_joint_actions(board, plays) for board, plays in played]
    blocks.append(transcripts(results, lambda settings: f"{settings['board']}, play {settings['trial']}"))
    notes += [
        f"{board.title} is too large to list every equilibrium, so its rates may be too low."
        for board in boards
        if not board.standard.complete
    ]
    line_up = " against ".join(agent.label for agent in agents) + ("" if agents[1:] else " in every seat")
    rounds = f"{counted(talk, 'round')} of talk" if talk else "no talk"
    kind = "repeated play" if repeated else "independent play"
    summary = [f"{counted(len(results), kind)} of {line_up}, with {rounds}."]
    if repeated:
        notes.insert(0, _REPEATED)
    if overall["nash"].total:
        summary.append(f"A Nash equilibrium was reached in {overall['nash']}.")
    summary += notes
    data = {
        "agents": [agent.label for agent in agents],
        "plays": len(results),
        "repeated": repeated,
        **{kind: rate.value for kind, rate in overall.items()},
        "results": [_figures(board, plays) for board, plays in played],
        **unfinished_counts(run, trials),
    }
    return Report("Play", summary, blocks if results else [], data, _each_trial(played))


def _rounds(trial: TrialResult) -> list[TrialResult]:
    return [
        replace(trial, settings={**trial.settings, "trial": number}, data=play)
        for number, play in enumerate(trial.data["rounds"], 1)
    ]


def _ends(plays: Sequence[TrialResult]) -> Counter[History]:
    return Counter(tuple(play.data["history"]) for play in plays if play.data["payoffs"] is not None)


def _illegal(plays: Sequence[TrialResult]) -> int:
    return sum(play.data["payoffs"] is None for play in plays)


def _rates(board: Board, plays: Sequence[TrialResult]) -> dict[str, Rate]:
    ends, rates = _ends(plays), {}
    for kind in _KINDS:
        outcomes: frozenset[History] = getattr(board.standard, kind)
        rates[kind] = Rate(sum(ends[history] for history in outcomes), len(plays) if outcomes else 0)
    return rates


def _mean_payoffs(board: Board, plays: Sequence[TrialResult]) -> list[float | None]:
    paid = [play.data["payoffs"] for play in plays if play.data["payoffs"] is not None]
    return [
        Mean.of(Fraction(each[player]) for each in paid).value for player in range(len(board.game.players))
    ]


def _payoff_text(board: Board, plays: Sequence[TrialResult]) -> str:
    return ", ".join("–" if mean is None else f"{mean:.2f}" for mean in _mean_payoffs(board, plays))


def _figures(board: Board, plays: Sequence[TrialResult]) -> dict[str, Any]:
    rates = _rates(board, plays)
    return {
        "game": board.name,
        "variation": board.variation,
        "plays": len(plays),
        **{kind: rate.value for kind, rate in rates.items()},
        "intervals": {kind: rate.interval if rate.total else None for kind, rate in rates.items()},
        "illegal": _illegal(plays),
        "payoffs": _mean_payoffs(board, plays),
        "outcomes": [
            {"actions": [move.action for move in board.game.moves(history)], "count": count}
            for history, count in sorted(_ends(plays).items())
        ],
    }


def _joint_actions(board: Board, plays: Sequence[TrialResult]) -> HeatMap:
    game, ends, title = board.game, _ends(plays), f"{board.title}: joint actions"
    matrix = as_matrix(game)
    if matrix and len(matrix.players) == 2:
        rows, columns = matrix.actions
        shares = [
            [ends[history_of(game, (row, column))] / len(plays) for column in range(len(columns))]
            for row in range(len(rows))
        ]
        return HeatMap(title, rows, columns, shares, *matrix.players, percent=True)
    small = game.outcome_count <= _MOST_OUTCOMES_DRAWN
    drawn = [history for history, _ in (game.outcomes() if small else ends.most_common(_MOST_OUTCOMES_DRAWN))]
    labels = [", ".join(move.action for move in game.moves(history)) for history in drawn]
    return HeatMap(
        title, labels, ["of plays"], [[ends[history] / len(plays)] for history in drawn], percent=True
    )


def _each_trial(played: Sequence[tuple[Board, Sequence[TrialResult]]]) -> Table:
    rows: list[list[Cell]] = []
    for board, plays in played:
        for play in plays:
            history, paid = tuple(play.data["history"]), play.data["payoffs"]
            moves = describe_moves(board.game, board.game.moves(history))
            marks = [history in getattr(board.standard, kind) for kind in _KINDS]
            payoffs = None if paid is None else "; ".join(paid)
            trial = play.settings["trial"]
            rows.append(
                [board.name, board.variation, trial, moves, payoffs, *marks, play.data["illegal_tries"]]
            )
    return Table("Plays", ("game", "variation", "trial", "moves", "payoffs", *_KINDS, "illegal_tries"), rows)
