"""How often play was an equilibrium, and where it ended."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from ludolog.agents.play.baselines import EquilibriumOutcomes, chance_at_random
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
    "A Pareto-optimal equilibrium is one that no other equilibrium improves on. Intervals are 95%. "
    "The last column is the exact rate of Nash play if every decision in every seat is random."
)
_REPEATED = (
    "The equilibria are those of one round. Rounds depend on each other, so the intervals are too narrow."
)
_MOST_OUTCOMES_DRAWN = 30


@dataclass(frozen=True)
class GameVariant:
    """One game under one variation of its payoffs."""

    name: str
    variation: str
    game: Game
    equilibria: EquilibriumOutcomes

    @property
    def title(self) -> str:
        return self.name if self.variation == "classic" else f"{self.name} ({self.variation})"


def play_report(
    variants: Sequence[GameVariant], agents: Sequence[AgentSpec], talk: int, repeated: bool, run: Run
) -> Report:
    trials, notes = finished_results(run)
    results = [play for trial in trials for play in _rounds(trial)] if repeated else trials
    by_variant: dict[str, list[TrialResult]] = {}
    for result in results:
        by_variant.setdefault(result.settings["board"], []).append(result)
    played = [(variant, by_variant[variant.title]) for variant in variants if variant.title in by_variant]
    rates = [_rates(variant, plays) for variant, plays in played]
    overall = {
        kind: Rate(sum(found[kind].successes for found in rates), sum(found[kind].total for found in rates))
        for kind in _KINDS
    }
    rows: list[list[Cell]] = [
        [
            variant.title,
            *found.values(),
            _payoff_text(variant, plays),
            _illegal(plays),
            _percent(_at_random([(variant, plays)])),
        ]
        for (variant, plays), found in zip(played, rates, strict=True)
    ]
    if len(rows) > 1:
        rows.append(["All", *overall.values(), None, _illegal(results), _percent(_at_random(played))])
    blocks: list[Block] = [
        Table(
            "Equilibrium play",
            ("Game", *_KINDS.values(), "Mean payoffs", "Illegal", "Random decisions"),
            rows,
            _NOTE,
        )
    ]
    if len(played) > 1:
        series = {_KINDS[kind]: [found[kind] for found in rates] for kind in ("nash", "pareto_nash")}
        blocks.append(BarChart("Equilibrium play", [variant.title for variant, _ in played], series))
    blocks += [_joint_actions(variant, plays) for variant, plays in played]
    blocks.append(transcripts(results, lambda settings: f"{settings['board']}, play {settings['trial']}"))
    notes += [
        f"{variant.title} is too large to list every equilibrium, so its rates may be too low."
        for variant in variants
        if not variant.equilibria.complete
    ]
    line_up = " against ".join(agent.label for agent in agents) + ("" if agents[1:] else " in every seat")
    rounds = f"{counted(talk, 'round')} of talk" if talk else "no talk"
    kind = "repeated play" if repeated else "independent play"
    summary = [f"{counted(len(results), kind)} of {line_up}, with {rounds}."]
    if repeated:
        notes.insert(0, _REPEATED)
    if overall["nash"].total:
        summary.append(
            f"A Nash equilibrium was reached in {overall['nash']}. "
            f"Random decisions reach one in {_percent(_at_random(played))}."
        )
    summary += notes
    data = {
        "agents": [agent.label for agent in agents],
        "plays": len(results),
        "repeated": repeated,
        **{kind: rate.value for kind, rate in overall.items()},
        "nash_at_random": _at_random(played),
        "results": [_figures(variant, plays) for variant, plays in played],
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


def _rates(variant: GameVariant, plays: Sequence[TrialResult]) -> dict[str, Rate]:
    ends, rates = _ends(plays), {}
    for kind in _KINDS:
        outcomes: frozenset[History] = getattr(variant.equilibria, kind)
        rates[kind] = Rate(sum(ends[history] for history in outcomes), len(plays) if outcomes else 0)
    return rates


def _at_random(played: Sequence[tuple[GameVariant, Sequence[TrialResult]]]) -> float | None:
    """Over the same plays as the rate of Nash play: those of games that have a pure equilibrium."""
    counted_plays = [(variant, len(plays)) for variant, plays in played if variant.equilibria.nash]
    expected = sum(count * chance_at_random(each.game, each.equilibria.nash) for each, count in counted_plays)
    return float(expected / sum(count for _, count in counted_plays)) if counted_plays else None


def _percent(share: float | None) -> str | None:
    return None if share is None else f"{share:.0%}"


def _mean_payoffs(variant: GameVariant, plays: Sequence[TrialResult]) -> list[float | None]:
    paid = [play.data["payoffs"] for play in plays if play.data["payoffs"] is not None]
    return [
        Mean.of(Fraction(each[player]) for each in paid).value for player in range(len(variant.game.players))
    ]


def _payoff_text(variant: GameVariant, plays: Sequence[TrialResult]) -> str:
    return ", ".join("–" if mean is None else f"{mean:.2f}" for mean in _mean_payoffs(variant, plays))


def _figures(variant: GameVariant, plays: Sequence[TrialResult]) -> dict[str, Any]:
    rates = _rates(variant, plays)
    return {
        "game": variant.name,
        "variation": variant.variation,
        "plays": len(plays),
        **{kind: rate.value for kind, rate in rates.items()},
        "nash_at_random": _at_random([(variant, plays)]),
        "intervals": {kind: rate.interval if rate.total else None for kind, rate in rates.items()},
        "illegal": _illegal(plays),
        "payoffs": _mean_payoffs(variant, plays),
        "outcomes": [
            {"actions": [move.action for move in variant.game.moves(history)], "count": count}
            for history, count in sorted(_ends(plays).items())
        ],
    }


def _joint_actions(variant: GameVariant, plays: Sequence[TrialResult]) -> HeatMap:
    game, ends, title = variant.game, _ends(plays), f"{variant.title}: joint actions"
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


def _each_trial(played: Sequence[tuple[GameVariant, Sequence[TrialResult]]]) -> Table:
    rows: list[list[Cell]] = []
    for variant, plays in played:
        for play in plays:
            history, paid = tuple(play.data["history"]), play.data["payoffs"]
            moves = describe_moves(variant.game, variant.game.moves(history))
            marks = [history in getattr(variant.equilibria, kind) for kind in _KINDS]
            payoffs = None if paid is None else "; ".join(paid)
            trial = play.settings["trial"]
            rows.append(
                [variant.name, variant.variation, trial, moves, payoffs, *marks, play.data["illegal_tries"]]
            )
    return Table("Plays", ("game", "variation", "trial", "moves", "payoffs", *_KINDS, "illegal_tries"), rows)
