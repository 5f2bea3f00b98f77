"""The report of a reasoning run. A failed call is counted apart, and is in no rate."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from ludolog.agents.reasoning import EXACT
from ludolog.evaluate.reasoning import BROKER, NEGOTIATOR
from ludolog.reports.report import BarChart, Block, Case, Cases, Cell, Listing, Measure, Report, Table
from ludolog.reports.stats import Mean, Rate, paired_difference
from ludolog.runs.trials import TrialResult

_BASELINE = "two-shot"
_RANDOM = "Random decisions"
_MAX_CASES = 200


@dataclass
class _Group:
    """The trials of one suite, put to one model by one method."""

    suite: str
    model: str
    method: str
    finished: list[TrialResult] = field(default_factory=list)
    failed: int = 0

    @property
    def agent(self) -> str:
        return EXACT if self.model == EXACT else f"{self.model}, {self.method}"

    @property
    def rate(self) -> Rate:
        return Rate.of(result.data["correct"] for result in self.finished)

    @property
    def unanswered(self) -> int:
        return sum(not result.data["answered"] for result in self.finished)

    def mean(self, key: str, goal: str | None = None) -> Mean:
        data = (result.data for result in self.finished)
        return Mean.of(row[key] for row in data if key in row and goal in (None, row.get("goal")))


def reasoning_report(results: Iterable[TrialResult]) -> Report:
    trials = list(results)
    groups = _grouped(trials)
    games = [group for group in groups if group.suite not in (BROKER, NEGOTIATOR)]
    tables = [_accuracy(games), _against_baseline(games), _broker(groups), _negotiator(groups)]
    blocks: list[Block] = [table for table in tables if table.rows]
    if games:
        blocks.append(_chart(games))
    blocks += [cases for cases in [_mistakes(trials)] if cases.cases]
    failed = sum(group.failed for group in groups)
    summary = [f"{len(trials) - failed:,} answered or graded, on seed {_seeds(trials)}. Intervals are 95%."]
    if failed:
        summary.append(f"{failed:,} more could not be finished, and are in no rate.")
    return Report(
        "Strategic reasoning", summary, blocks, {"results": list(map(_as_json, groups))}, _each(trials)
    )


def _seeds(trials: Sequence[TrialResult]) -> str:
    return ", ".join(dict.fromkeys(str(trial.settings["seed"]) for trial in trials)) or "none"


def _grouped(trials: Sequence[TrialResult]) -> list[_Group]:
    groups: dict[tuple[str, str, str], _Group] = {}
    for trial in trials:
        key = trial.settings["suite"], trial.settings["model"], trial.settings["method"]
        group = groups.setdefault(key, _Group(*key))
        if trial.failed:
            group.failed += 1
        else:
            group.finished.append(trial)
    suites = list(dict.fromkeys(group.suite for group in groups.values()))
    return sorted(groups.values(), key=lambda group: suites.index(group.suite))


def _as_json(group: _Group) -> dict[str, Any]:
    extras = {BROKER: ("gap", "chance_gap"), NEGOTIATOR: ("reward", "partner_reward", "chance_reward")}.get(
        group.suite, ()
    )
    return {
        "suite": group.suite,
        "model": group.model,
        "method": group.method,
        "total": len(group.finished) + group.failed,
        "correct": group.rate.successes,
        "no_answer": group.unanswered,
        "failed_calls": group.failed,
        **{key: group.mean(key).value for key in ("chance", *extras)},
    }


def _percent(mean: Mean) -> str | None:
    return None if mean.value is None else f"{mean.value:.0%}"


def _accuracy(groups: Sequence[_Group]) -> Table:
    return Table(
        "Best responses",
        ("Suite", "Model", "Method", "Correct", _RANDOM, "No answer", "Failed calls"),
        [
            (g.suite, g.model, g.method, g.rate, _percent(g.mean("chance")), g.unanswered, g.failed)
            for g in groups
        ],
        "Any of several best responses is correct. No answer counts as wrong.",
    )


def _against_baseline(groups: Sequence[_Group]) -> Table:
    marks: dict[tuple[str, str], dict[tuple[str, int, int], bool]] = {}
    for group in groups:
        for result in group.finished:
            item = group.suite, result.settings["seed"], result.settings["item"]
            marks.setdefault((group.model, group.method), {})[item] = result.data["correct"]
    rows: list[Sequence[Cell]] = []
    for (model, method), own in marks.items():
        baseline = marks.get((model, _BASELINE), {})
        if method != _BASELINE and (items := [item for item in own if item in baseline]):
            difference = paired_difference([own[item] for item in items], [baseline[item] for item in items])
            rows.append((model, method, len(items), difference, difference.p_value))
    return Table("Against two-shot, game by game", ("Model", "Method", "Games", "Difference", "p"), rows)


def _broker(groups: Sequence[_Group]) -> Table:
    return Table(
        "Broker: points from the fairest split",
        ("Model", "Method", "Equality", "Rawlsian", _RANDOM, "Optimal", "No answer", "Failed calls"),
        [
            (
                *(g.model, g.method, g.mean("gap", "equality"), g.mean("gap", "rawlsian")),
                *(g.mean("chance_gap").value, g.rate, g.unanswered, g.failed),
            )
            for g in groups
            if g.suite == BROKER
        ],
        "No answer counts as the least fair split.",
    )


def _negotiator(groups: Sequence[_Group]) -> Table:
    return Table(
        "Negotiator: points out of 10",
        ("Model", "Method", "Own", _RANDOM, "Partner's", "Agreed", "No answer", "Failed calls"),
        [
            (
                *(g.model, g.method, g.mean("reward"), g.mean("chance_reward").value),
                *(g.mean("partner_reward"), g.rate, g.unanswered, g.failed),
            )
            for g in groups
            if g.suite == NEGOTIATOR
        ],
        "No deal gives both sides 0.",
    )


def _chart(groups: Sequence[_Group]) -> BarChart:
    suites = list(dict.fromkeys(group.suite for group in groups))
    series: dict[str, list[Measure]] = {}
    for group in groups:
        series.setdefault(group.agent, [None] * len(suites))[suites.index(group.suite)] = group.rate
    chances = [[r.data["chance"] for g in groups if g.suite == name for r in g.finished] for name in suites]
    series[_RANDOM.lower()] = [fmean(own) if own else None for own in chances]
    return BarChart("Best responses by suite", suites, series)


def _mistakes(trials: Sequence[TrialResult]) -> Cases:
    wrong = [trial for trial in trials if not trial.failed and not trial.data["correct"]]
    cases = [
        Case(
            "{suite} {item}, {model}, {method}: ".format(**trial.settings) + trial.data["outcome"],
            [
                Listing(key.capitalize(), trial.data[key])
                for key in ("problem", "transcript")
                if key in trial.data
            ],
        )
        for trial in wrong[:_MAX_CASES]
    ]
    note = (
        f"The first {_MAX_CASES} of {len(wrong):,}. The run record has them all."
        if wrong[_MAX_CASES:]
        else ""
    )
    return Cases("What went wrong", cases, note)


def _each(trials: Sequence[TrialResult]) -> Table:
    settings, data = ("suite", "item", "seed", "model", "method"), ("correct", "chance", "outcome", "fault")
    rows = [
        (*(t.settings[key] for key in settings), *(t.data.get(key) for key in data), t.calls, t.error)
        for t in trials
    ]
    return Table("Trials", (*settings, *data, "calls", "error"), rows)
