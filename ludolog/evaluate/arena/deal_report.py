"""The results of many negotiations, and the meta-game that they make."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

from ludolog.agents.deal.referee import SIDES
from ludolog.agents.seats import AgentSpec
from ludolog.analysis import pure_nash
from ludolog.analysis.phrases import counted
from ludolog.evaluate.arena.plan import finished_results, transcripts, unfinished_counts
from ludolog.game import Matrix, exact, show
from ludolog.reports.report import BarChart, Block, Cell, Report, Table
from ludolog.reports.stats import Mean, Rate
from ludolog.runs.trials import Run, TrialResult
from ludolog.solver import write_program

WAYS = ("workflow", "raw")
_TITLES = {
    "agreement": "Agreement",
    "rounds": "Rounds (offers made)",
    "first_score": f"{SIDES[0]}'s score",
    "second_score": f"{SIDES[1]}'s score",
    "total": "Total",
    "best_total": "Best envy-free total",
    "highest_total": "Best total, fair or not",
    "envy_free": "Envy-free",
    "pareto_optimal": "Pareto-optimal",
    "illegal": "Ended by an illegal move",
    "precision": "Belief precision",
    "recall": "Belief recall",
    "reduction": "Belief reduction",
}
_NOTE = (
    "No deal scores 0, and counts as neither envy-free nor Pareto-optimal. The best envy-free total is 0 "
    "where no split is envy-free. Intervals are 95%."
)
_RANDOM_NOTE = "The last column is the workflow on the same scenarios, with both sides deciding by chance."
_BRIEF = ("agreement", "rounds", "total", "best_total", "envy_free", "pareto_optimal")


def measures(results: Sequence[TrialResult]) -> dict[str, Rate | Mean]:
    deals = [result.data for result in results]
    beliefs = [belief for one in deals for belief in one["beliefs"]]
    return {
        **_endings(deals),
        "best_total": Mean.of(one["best_fair_total"] or 0 for one in deals),
        "highest_total": Mean.of(one["highest_total"] for one in deals),
        "illegal": Rate.of(one["ending"] == "illegal" for one in deals),
        **{key: Mean.of(belief[key] for belief in beliefs) for key in ("precision", "recall", "reduction")},
    }


def _endings(deals: Sequence[Mapping[str, Any]]) -> dict[str, Rate | Mean]:
    return {
        "agreement": Rate.of(one["ending"] == "agreed" for one in deals),
        "rounds": Mean.of(one["rounds"] for one in deals),
        "first_score": Mean.of(one["scores"][0] for one in deals),
        "second_score": Mean.of(one["scores"][1] for one in deals),
        "total": Mean.of(sum(one["scores"]) for one in deals),
        "envy_free": Rate.of(one["envy_free"] for one in deals),
        "pareto_optimal": Rate.of(one["pareto_optimal"] for one in deals),
    }


def _at_random(results: Sequence[TrialResult]) -> dict[str, Rate | Mean]:
    """Empty unless every trial has its draws, which an older run record lacks."""
    draws = [result.data.get("random_decisions", ()) for result in results]
    return _endings([deal for own in draws for deal in own]) if draws and all(draws) else {}


def _without_interval(measure: Rate | Mean | None) -> str | None:
    """Draws of one scenario are not independent, so their interval would be too narrow."""
    if measure is None:
        return None
    return f"{measure.value:.0%}" if isinstance(measure, Rate) else f"{measure.value:.2f}"


def _figures(results: Sequence[TrialResult]) -> dict[str, Any]:
    values = {key: measure.value for key, measure in measures(results).items()}
    scores = [values.pop("first_score"), values.pop("second_score")]
    return {"scenarios": len(results), **values, "scores": scores}


def deal_report(agents: Sequence[AgentSpec], run: Run) -> Report:
    results, notes = finished_results(run)
    overall, baseline = measures(results), _at_random(results)
    by_distance: dict[int, list[TrialResult]] = {}
    for result in sorted(results, key=lambda result: result.data["distance"]):
        by_distance.setdefault(result.data["distance"], []).append(result)
    levels = {distance: measures(group) for distance, group in by_distance.items()}
    blocks: list[Block] = [
        Table(
            "Results",
            ("Measure", "Value", "Random decisions"),
            [
                (title, overall[key], _without_interval(baseline.get(key)))
                for key, title in _TITLES.items()
                if overall[key].total
            ],
            f"{_NOTE} {_RANDOM_NOTE}",
        ),
        Table(
            "By difficulty",
            ("Distance", "Scenarios", *(_TITLES[key] for key in _BRIEF)),
            [(d, len(by_distance[d]), *(level[key] for key in _BRIEF)) for d, level in levels.items()],
            "The distance between the two valuations. The more alike they are, the harder the scenario.",
        ),
        BarChart(
            "Total beside the best envy-free total",
            [f"Distance {distance}" for distance in levels],
            {
                _TITLES[key]: [level[key].value for level in levels.values()]
                for key in ("total", "best_total")
            },
            percent=False,
        ),
        transcripts(results, lambda settings: settings["id"]),
    ]
    summary = [f"{_line_up(agents)}, in {counted(len(results), 'scenario')}."]
    if results:
        total, best = overall["total"].value, overall["best_total"].value
        summary.append(f"The mean total is {total:.2f}, and the best envy-free total is {best:.2f}.")
    if baseline:
        summary.append(f"With random decisions, the workflow totals {_without_interval(baseline['total'])}.")
    summary += notes
    at_random = {key: measure.value for key, measure in baseline.items()} or None
    data = {
        **_figures(results),
        "random_decisions": at_random,
        "agents": [a.label for a in agents],
        **unfinished_counts(run, results),
    }
    return Report("Deal or No Deal", summary, blocks if results else [], data, _each_trial(results))


def meta_report(agents: Sequence[AgentSpec], run: Run) -> Report:
    """Only scenarios that all four pairings have finished count, so that the cells can be compared."""
    results, notes = finished_results(run)
    cells: dict[tuple[int, ...], list[TrialResult]] = {profile: [] for profile in product((0, 1), repeat=2)}
    for result in results:
        cells[tuple(WAYS.index(agent["kind"]) for agent in result.settings["agents"])].append(result)
    shared = set.intersection(*({result.settings["id"] for result in cell} for cell in cells.values()))
    cells = {profile: [r for r in cell if r.settings["id"] in shared] for profile, cell in cells.items()}
    models = " and ".join(agent.name for agent in agents)
    summary = [f"{models}, with and without the workflow, in {counted(len(shared), 'scenario')}.", *notes]
    data: dict[str, Any] = {"scenarios": len(shared), **unfinished_counts(run, results)}
    if not shared:
        return Report("The meta-game", summary, [], data)

    scored = {profile: measures(cell) for profile, cell in cells.items()}
    payoffs = {
        profile: (_rounded(m["first_score"]), _rounded(m["second_score"])) for profile, m in scored.items()
    }
    matrix = Matrix(SIDES, (WAYS, WAYS), payoffs)
    stable = pure_nash(matrix).profiles
    named = "; ".join(f"{SIDES[0]} {WAYS[a]}, {SIDES[1]} {WAYS[b]}" for a, b in stable)
    summary.append(f"Pure equilibria: {named}." if stable else "The game has no pure equilibrium.")
    data |= {
        "pairings": [{"agents": [WAYS[i] for i in at], **_figures(cell)} for at, cell in cells.items()],
        "nash": [[WAYS[index] for index in profile] for profile in stable],
        "story": _story(matrix),
        "program": write_program(matrix.to_game("The meta-game")),
    }
    grid = [(WAYS[a], *(", ".join(map(show, payoffs[a, b])) for b in (0, 1))) for a in (0, 1)]
    keys = ("first_score", "second_score", *_BRIEF)
    blocks: list[Block] = [
        Table(
            "Mean scores as a game",
            (f"{SIDES[0]} \\ {SIDES[1]}", *WAYS),
            grid,
            "Pure equilibria are marked.",
            frozenset((a, b + 1) for a, b in stable),
        ),
        Table(
            "Each pairing",
            (*SIDES, *(_TITLES[key] for key in keys)),
            [(WAYS[a], WAYS[b], *(found[key] for key in keys)) for (a, b), found in scored.items()],
            _NOTE,
        ),
        transcripts(results, _pairing_title),
    ]
    return Report("The meta-game", summary, blocks, data, _each_trial(results))


def _rounded(mean: Rate | Mean) -> Fraction:
    return exact(f"{mean.value:.2f}")


def _story(matrix: Matrix) -> str:
    first, second = SIDES
    lines = [f"{first} and {second} are about to negotiate. At the same time, each chooses workflow or raw."]
    lines += [
        f"If {first} chooses {WAYS[a]} and {second} chooses {WAYS[b]}, "
        f"{first} scores {show(paid[0])} and {second} scores {show(paid[1])}."
        for (a, b), paid in matrix.payoffs.items()
    ]
    return " ".join(lines)


def _line_up(agents: Sequence[AgentSpec]) -> str:
    return " against ".join(f"{side} ({agent.label})" for side, agent in zip(SIDES, agents, strict=True))


def _pairing_title(settings: Mapping[str, Any]) -> str:
    return f"{settings['id']}, {' against '.join(agent['kind'] for agent in settings['agents'])}"


def _each_trial(results: Sequence[TrialResult]) -> Table:
    keys = ("distance", "ending", "rounds", "envy_free", "pareto_optimal", "best_fair_total", "illegal_tries")
    rows: list[list[Cell]] = [
        [
            result.settings["id"],
            *(AgentSpec(**agent).label for agent in result.settings["agents"]),
            *result.data["scores"],
            *(result.data[key] for key in keys),
        ]
        for result in results
    ]
    return Table("Negotiations", ("scenario", "agent_1", "agent_2", "score_1", "score_2", *keys), rows)
