"""A tournament's ranking, and how each pair fared."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from statistics import mean

from ludolog.analysis.phrases import counted
from ludolog.evaluate.arena.plan import finished_results, transcripts, unfinished_counts
from ludolog.reports.report import BarChart, Block, Cell, Report, Table
from ludolog.runs.trials import Run, TrialResult

_NOTE = "A forfeited match is not scored, and whoever forfeits one ranks below all who do not."


@dataclass(frozen=True)
class _Standing:
    agent: str
    score: Fraction | None
    """The mean payoff of a round."""
    matches: int
    wins: int
    forfeits: int

    @property
    def merit(self) -> tuple[bool, bool, Fraction]:
        return not self.forfeits, self.score is not None, self.score or Fraction(0)


def tournament_report(game: str, names: Sequence[str], rounds: int, run: Run) -> Report:
    results, notes = finished_results(run)
    earned: dict[str, dict[str, list[Fraction]]] = {name: {} for name in names}
    wins: Counter[str] = Counter()
    forfeits: dict[str, list[str]] = {name: [] for name in names}
    for result in results:
        pair, totals = result.settings["names"], [Fraction(total) for total in result.data["totals"]]
        if result.data["forfeit"] is not None:
            forfeits[pair[result.data["forfeit"]]].append(result.data["reason"])
            continue
        for side in (0, 1):
            earned[pair[side]].setdefault(pair[1 - side], []).append(totals[side] / rounds)
            wins[pair[side]] += totals[side] > totals[1 - side]

    standings = []
    for name in names:
        scores = [score for against in earned[name].values() for score in against]
        standings.append(
            _Standing(name, mean(scores) if scores else None, len(scores), wins[name], len(forfeits[name]))
        )
    standings.sort(key=lambda standing: standing.merit, reverse=True)
    ranking = [
        {
            "rank": 1 + sum(other.merit > standing.merit for other in standings),
            **vars(standing),
            "score": None if standing.score is None else float(standing.score),
        }
        for standing in standings
    ]
    order = [standing.agent for standing in standings]
    header = ("Rank", "Agent", "Mean payoff a round", "Matches", "Wins", "Forfeits")
    blocks: list[Block] = [
        Table(
            "Ranking",
            header,
            [list(row.values()) for row in ranking],
            _NOTE if any(forfeits.values()) else "",
        ),
        BarChart("Mean payoff a round", order, {"Payoff": [row["score"] for row in ranking]}, percent=False),
        _head_to_head(order, earned),
        transcripts(results, lambda settings: " against ".join(settings["names"])),
    ]
    played = f"{counted(len(results), 'match', 'matches')} of {counted(rounds, 'round')}"
    summary = [f"{game}: {len(names)} agents, {played}.", *notes]
    summary += [f"{name} forfeited. {reasons[0]}" for name, reasons in forfeits.items() if reasons]
    data = {"matches": len(results), "rounds": rounds, "ranking": ranking, **unfinished_counts(run, results)}
    return Report("Tournament", summary, blocks if results else [], data, _each_trial(results))


def _head_to_head(order: Sequence[str], earned: dict[str, dict[str, list[Fraction]]]) -> Table:
    rows: list[list[Cell]] = [
        [name, *(float(mean(earned[name][other])) if other in earned[name] else None for other in order)]
        for name in order
    ]
    return Table("Mean payoff against each opponent", ("Agent", *order), rows)


def _each_trial(results: Sequence[TrialResult]) -> Table:
    rows: list[list[Cell]] = []
    for result in results:
        names, data = result.settings["names"], result.data
        forfeit = "" if data["forfeit"] is None else names[data["forfeit"]]
        rows.append([*names, result.settings["repeat"], *map(Fraction, data["totals"]), forfeit])
    return Table("Matches", ("agent_1", "agent_2", "repeat", "total_1", "total_2", "forfeit"), rows)
