"""A sweep in the game's own words, as plots, and as JSON."""

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from operator import mul
from typing import Any

from ludolog.analysis.choice_phrases import MAX_DETAILS, about, readable
from ludolog.analysis.equilibrium import NashEquilibrium
from ludolog.analysis.phrases import (
    action_name,
    counted,
    does,
    history_phrase,
    listed,
    move_phrase,
    payoff_phrase,
    player_name,
    sentence,
)
from ludolog.analysis.plots import Plot, PlotPoint, PlotSeries, amounts_of, plotted
from ludolog.analysis.report import Section, SectionEntry, equilibrium_entry
from ludolog.analysis.solution_json import equilibrium_json, number_text
from ludolog.analysis.sweep.search import SweepRange, SweepResult, SweepSample, support_of
from ludolog.game import show

_MAX_SERIES = 6
_MAX_TOLD = 3

_Measure = Callable[[SweepSample, NashEquilibrium], dict[str, Fraction]]


def sweep_sections(found: SweepResult) -> tuple[Section, ...]:
    name = action_name(found.name)
    shown = {value: show(value) if exact else about(value) for value, exact in found.thresholds}
    if shown:
        summary = f"The equilibria change where {name} is {listed(list(shown.values()))}."
    else:
        first, last = show(found.ranges[0].start), show(found.ranges[-1].stop)
        summary = f"The equilibria use the same actions for every {name} between {first} and {last}."
    entries = []
    for each in found.ranges:
        start, stop = (shown.get(end) or show(end) for end in (each.start, each.stop))
        span = f"From {start} to {stop}" if found.whole_numbers else f"Between {start} and {stop}"
        text = f"{span if each.start < each.stop else f'At {start}'}: {_pattern(each.typical)}."
        entries.append(SectionEntry(text, tuple(_example(name, each))[:MAX_DETAILS]))
    note = f"{summary} {found.note}"
    return (Section(f"As {name} varies", note, tuple(entries), None, found.complete, sweep_plots(found)),)


def _pattern(sample: SweepSample) -> str:
    told = list(dict.fromkeys(_played(sample, each) for each in sample.equilibria))
    if len(told) > _MAX_TOLD:
        pure = sum(each.pure for each in sample.equilibria)
        return f"{len(sample.equilibria):,} equilibria, of which {counted(pure, 'is', 'are')} pure"
    return "; or ".join(told) or "no equilibrium was found"


def _played(sample: SweepSample, found: NashEquilibrium) -> str:
    game = sample.game
    if not sample.simultaneous:
        ways = [history_phrase(game, history) or "nobody moves" for history, _ in found.plays[:_MAX_TOLD]]
        if len(found.plays) > _MAX_TOLD:
            return f"play ends in one of {len(found.plays)} ways"
        return ways[0] if len(ways) == 1 else ", ".join(f"sometimes {way}" for way in ways)
    phrases = []
    for choice in found.choices:
        used = [name for name, share in zip(choice.actions, choice.probabilities, strict=True) if share]
        player = game.players[choice.player]
        among = listed(list(map(action_name, used))) if len(used) <= _MAX_TOLD else f"{len(used)} actions"
        phrases.append(
            move_phrase(player, used[0], choice.actions)
            if len(used) == 1
            else f"{does(player, 'mix')} {among}"
        )
    return listed(phrases) if found.pure else ", and ".join(phrases)


def _example(name: str, found: SweepRange) -> Iterator[str]:
    sample = found.typical
    distinct = list({each.plays: each for each in reversed(sample.equilibria)}.values())[::-1]
    # The last is the most mixed, and so the least like the first ones.
    for each in distinct[:-1][: _MAX_TOLD - 1] + distinct[-1:]:
        entry = equilibrium_entry(sample.game, each, sample.simultaneous)
        paid = payoff_phrase(sample.game.players, each.payoffs, readable)
        if len(each.plays) > 1:
            paid = f"on average {paid}"
        elif len(distinct) > 1:
            paid = f"{_played(sample, each)}: {paid}"
        yield " ".join([f"With {name} at {show(sample.value)}, {paid}.", *entry.details[: 2 * _MAX_TOLD]])
    for each in sample.other_nash[:_MAX_TOLD]:
        yield sentence(f"a Nash equilibrium that is not subgame-perfect: {_played(sample, each)}")


def sweep_plots(found: SweepResult) -> tuple[Plot, ...]:
    """What is played and what it pays. Where there are several equilibria, each has its own line."""
    sample = found.ranges[0].typical
    if not sample.simultaneous:
        what = ("Probability of each outcome", _outcomes)
    elif all(amounts_of(choice.actions) for each in sample.equilibria for choice in each.choices):
        what = ("Average choice", _average_choices)
    else:
        what = ("Probability of each action", _actions)
    plots = (_plot(found, title, measure) for title, measure in (what, ("Expected payoff", _payoffs)))
    return tuple(plot for plot in plots if plot.series)


def _plot(found: SweepResult, title: str, measure: _Measure) -> Plot:
    lines: dict[str, dict[object, list[PlotPoint]]] = {}
    for number, each in enumerate(found.ranges):
        for sample in each.samples:
            alike: Counter[object] = Counter()
            for equilibrium in sample.equilibria[:MAX_DETAILS]:
                support = support_of(equilibrium)
                alike[support] += 1
                for label, amount in measure(sample, equilibrium).items():
                    path = lines.setdefault(label, {}).setdefault((number, support, alike[support]), [])
                    path.append(plotted(sample.value, amount))
    used = [(label, list(paths.values())) for label, paths in lines.items()]
    if len(used) > _MAX_SERIES:
        used = [(label, paths) for label, paths in used if any(y for path in paths for _, y in path)]
    series = tuple(
        PlotSeries(label, "line", color, paths) for color, (label, paths) in enumerate(used[:_MAX_SERIES])
    )
    marks = tuple(plotted(root.value, root.value)[0] for root in found.thresholds)
    return Plot(f"{title} in equilibrium", action_name(found.name), title, series, marks)


def _payoffs(sample: SweepSample, found: NashEquilibrium) -> dict[str, Fraction]:
    return dict(zip(map(player_name, sample.game.players), found.payoffs, strict=True))


def _actions(sample: SweepSample, found: NashEquilibrium) -> dict[str, Fraction]:
    """Of two actions, the first says it all."""
    return {
        move_phrase(sample.game.players[choice.player], action, choice.actions): share
        for choice in found.choices
        for action, share in list(zip(choice.actions, choice.probabilities, strict=True))[
            : 1 if len(choice.actions) == 2 else None
        ]
    }


def _average_choices(sample: SweepSample, found: NashEquilibrium) -> dict[str, Fraction]:
    return {
        player_name(sample.game.players[choice.player]): sum(
            map(mul, choice.probabilities, amounts), Fraction(0)
        )
        for choice in found.choices
        if (amounts := amounts_of(choice.actions))
    }


def _outcomes(sample: SweepSample, found: NashEquilibrium) -> dict[str, Fraction]:
    return {history_phrase(sample.game, history): share for history, share in found.plays[:_MAX_SERIES]}


def sweep_json(found: SweepResult) -> dict[str, Any]:
    texts = {value: number_text(value, exact) for value, exact in found.thresholds}
    return {
        "parameter": found.name,
        "thresholds": list(texts.values()),
        "inexact": [texts[value] for value, exact in found.thresholds if not exact],
        "ranges": [
            {
                "from": texts.get(each.start, str(each.start)),
                "to": texts.get(each.stop, str(each.stop)),
                "at": str(each.typical.value),
                "equilibria": [equilibrium_json(each.typical.game, one) for one in each.typical.equilibria],
            }
            for each in found.ranges
        ],
        "complete": found.complete,
        "note": found.note,
    }
