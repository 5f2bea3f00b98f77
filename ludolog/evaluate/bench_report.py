"""The tables and charts of a benchmark."""

import statistics
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, combinations_with_replacement, product
from typing import Any

from ludolog.analysis.phrases import counted
from ludolog.backends.protocol import Usage
from ludolog.evaluate.bench import Bench
from ludolog.evaluate.bench_cases import failure_cases
from ludolog.evaluate.bench_conditions import bench_conditions
from ludolog.evaluate.conditions import conditions_tables, model_conditions
from ludolog.evaluate.contenders import Contender, column_title, main_method, methods_remark
from ludolog.evaluate.marking import Mark
from ludolog.reports.report import BarChart, Block, Cell, Point, Report, ScatterChart, Table
from ludolog.reports.stats import Rate, paired_difference

_FAMILIES = {
    "bs": "Battle of the sexes",
    "hd": "Hawk-dove",
    "mp": "Matching pennies",
    "pd": "Prisoner's dilemma",
    "sh": "Stag hunt",
}
_Columns = Mapping[str, Sequence[Mark]]
"""By title."""
_Fields = Mapping[str, Any]


def bench_report(bench: Bench) -> Report:
    by_contender: dict[Contender, list[Mark]] = {contender: [] for contender in bench.plan.contenders}
    for mark in bench.marks:
        by_contender[mark.contender].append(mark)
    titles = _titles(by_contender)
    columns = {titles[contender]: marks for contender, marks in by_contender.items()}
    labelled = any(mark.story.labelled for mark in bench.marks)
    tables = [
        _breakdown("Correct, by wording and numbers", columns, _wording),
        _breakdown("Correct, by family", columns, _family),
        _breakdown("Correct, by kind", columns, lambda fields: _word(fields, "kind")),
        _breakdown("Correct, by style", columns, lambda fields: _word(fields, "style")),
        _ambiguity(columns),
        _differences(columns, labelled),
        _agreement(columns),
        _confidence(columns),
        _errors(columns),
    ]
    run = bench_conditions(bench)
    models = {
        title: model_conditions(bench.backends.get(contender.model, {}), bench.applied[contender])
        for contender, title in titles.items()
    }
    blocks: list[Block] = [_levels(columns, labelled), _methods(columns), *_charts(columns, labelled)]
    blocks += [*(table for table in tables if table.rows), _effort(columns), *conditions_tables(run, models)]
    if bench.failures:
        blocks.append(failure_cases(bench))
    results = [
        {**_totals(contender, marks, labelled), "conditions": models[titles[contender]]}
        for contender, marks in by_contender.items()
    ]
    data = {"results": results, "pending": bench.run.pending, "conditions": run}
    summary = [*_summary(bench, labelled), *_cautions(columns, labelled)]
    return Report(f"Benchmark: {bench.story_set.name}", summary, blocks, data, _trials(bench.marks))


def _methods_used(marks: Iterable[Mark]) -> Counter[str]:
    return Counter(mark.method for mark in marks if mark.method)


def _without_model(marks: Iterable[Mark]) -> int:
    return sum(mark.without_model for mark in marks)


def _titles(by_contender: Mapping[Contender, Sequence[Mark]]) -> dict[Contender, str]:
    titles: dict[Contender, str] = {}
    for contender, marks in by_contender.items():
        title = column_title(contender, _methods_used(marks), _without_model(marks))
        titles[contender] = f"{title}, column {len(titles) + 1}" if title in titles.values() else title
    return titles


def _summary(bench: Bench, labelled: bool) -> list[str]:
    stories = counted(len({mark.story.id for mark in bench.marks}), "story", "stories")
    repeats = f", {bench.plan.repeats} samples of each" if bench.plan.repeats > 1 else ""
    lines = [f"{stories}{repeats}. Brackets hold 95% intervals."]
    if bench.marks and not labelled:
        lines.append("The stories have no labels, so nothing here says that a game is right.")
    if bench.run.pending:
        lines.append(f"The run is not finished: {counted(bench.run.pending, 'answer')} still to come.")
    methods: dict[str, set[str]] = {}
    for mark in bench.marks:
        methods.setdefault(mark.contender.model, set()).update(filter(None, [mark.method]))
    return [*lines, *filter(None, [methods_remark(methods)])]


def _cautions(columns: _Columns, labelled: bool) -> Iterator[str]:
    """Whatever makes a column's rate say less about its model than it seems to."""
    for title, marks in columns.items():
        if by_code := _without_model(marks):
            yield f"{title}: code, and not the model, made {by_code} of the {len(marks)} answers."
        if lost := sum(not mark.answered for mark in marks):
            judged = [mark for mark in marks if mark.story.labelled or not labelled]
            least = sum(bool(_success(mark, labelled)) for mark in judged) / max(len(judged), 1)
            yield (
                f"{title}: {lost} of {len(marks)} trials gave no answer, through a failed call or a limit on "
                f"length, and are left out. Counted as wrong, they would make its rate {least:.0%}."
            )


def _methods(columns: _Columns) -> Table:
    used = [_methods_used(marks) for marks in columns.values()]
    rows: list[list[Cell]] = [
        [f"By {method}", *(counts[method] for counts in used)] for method in sum(used, Counter[str]())
    ]
    rows.append(["Without a model", *map(_without_model, columns.values())])
    return Table("Methods that ran", ["Answers", *columns], rows)


def _rate(marks: Iterable[Mark], passes: Callable[[Mark], object]) -> Rate:
    """Samples of one story are not independent, so the interval counts stories."""
    listed = list(marks)
    return Rate(
        sum(bool(passes(mark)) for mark in listed), len(listed), len({mark.story.id for mark in listed})
    )


def _success(mark: Mark, labelled: bool) -> bool | None:
    return mark.correct if labelled else mark.playable if mark.answered else None


def _headline(marks: Iterable[Mark], labelled: bool = True) -> Rate:
    judged = (mark for mark in marks if _success(mark, labelled) is not None)
    return _rate(judged, lambda mark: _success(mark, labelled))


def _table(
    title: str, columns: _Columns, rows: Mapping[str, Callable[[Sequence[Mark]], Cell]], note: str = ""
) -> Table:
    cells = [[name, *map(cell, columns.values())] for name, cell in rows.items()]
    return Table(title, ["", *columns], cells, note)


def _levels(columns: _Columns, labelled: bool) -> Table:
    def level(
        among: Callable[[Mark], object], passes: Callable[[Mark], object]
    ) -> Callable[[Sequence[Mark]], Rate]:
        return lambda marks: _rate(filter(among, marks), passes)

    rows = {
        "Call failed, of all": level(lambda m: True, lambda m: m.failed),
        "Cut off by a limit, of all": level(lambda m: True, lambda m: m.cut_off),
        "Refused, of answers": level(lambda m: m.answered, lambda m: m.refused),
        "Extracted, of other answers": level(lambda m: m.answered and not m.refused, lambda m: m.extracted),
        "Loads, of extracted": level(lambda m: m.extracted, lambda m: m.loads),
        "Playable, of those that load": level(lambda m: m.loads, lambda m: m.playable),
    }
    if labelled:
        rows["Correct, of playable"] = level(lambda m: m.playable and m.story.labelled, lambda m: m.correct)
    rows["Correct, of all answers" if labelled else "Playable, of all answers"] = lambda ms: _headline(
        ms, labelled
    )
    return _table(
        "Levels", columns, rows, "A failed call or a limit gives no answer, and counts against no model."
    )


def _word(fields: _Fields, name: str) -> str | None:
    return None if fields.get(name) is None else str(fields[name])


def _family(fields: _Fields) -> str | None:
    name = _word(fields, "family")
    return name and _FAMILIES.get(name, name)


def _wording(fields: _Fields) -> str | None:
    if fields.get("kind") == "refuse" or not {"standard", "numeric"} & fields.keys():
        return None
    numbers = "without numbers" if fields.get("numeric") is False else "with numbers"
    if "standard" not in fields:
        return numbers.capitalize()
    return f"{'Standard' if fields['standard'] else 'Disguised'}, {numbers}"


def _breakdown(
    title: str, columns: _Columns, group_of: Callable[[_Fields], str | None], note: str = ""
) -> Table:
    groups: dict[str, dict[str, list[Mark]]] = {}
    for column, marks in columns.items():
        for mark in marks:
            if mark.story.labelled and (group := group_of(mark.story.fields)):
                groups.setdefault(group, {}).setdefault(column, []).append(mark)
    rows: list[list[Cell]] = [
        [group, *(_headline(groups[group].get(column, ())) for column in columns)] for group in sorted(groups)
    ]
    return Table(title, ["", *columns], rows if len(rows) > 1 else [], note)


def _ambiguity(columns: _Columns) -> Table:
    return _breakdown(
        "Correct, by how clear the story is",
        columns,
        lambda fields: "Ambiguous" if fields.get("status") == "ambiguous" else "Clear",
        "An ambiguous story leaves a comparison open. It counts in every other table too.",
    )


def _by_story(marks: Iterable[Mark]) -> dict[str, list[Mark]]:
    stories: dict[str, list[Mark]] = {}
    for mark in marks:
        stories.setdefault(mark.story.id, []).append(mark)
    return stories


def _differences(columns: _Columns, labelled: bool) -> Table:
    shares = {
        column: {story: _headline(found, labelled).value for story, found in _by_story(marks).items()}
        for column, marks in columns.items()
    }
    rows: list[list[Cell]] = []
    for first, second in combinations(columns, 2):
        both = ((share, shares[second].get(story)) for story, share in shares[first].items())
        pairs = [(a, b) for a, b in both if a is not None and b is not None]
        gap = paired_difference([a for a, _ in pairs], [b for _, b in pairs])
        if pairs:
            counts = [gap.total, gap.first_better, gap.second_better]
            rows.append([first, second, gap, *counts, gap.p_value])
    return Table(
        f"Paired differences in {'correct' if labelled else 'playable'} answers",
        ["First", "Second", "First less second", "Stories", "First better", "Second better", "p"],
        rows,
        "Over the stories that both answered. p is from the exact sign test.",
    )


def _agreement(columns: _Columns) -> Table:
    games = {column: _by_story(mark for mark in marks if mark.playable) for column, marks in columns.items()}
    rows: list[list[Cell]] = []
    for first, second in combinations_with_replacement(columns, 2):
        same_game = same_order = total = stories = 0
        for story, ours in games[first].items():
            pairs = list(
                combinations(ours, 2) if first == second else product(ours, games[second].get(story, ()))
            )
            same_game += sum(a.same_game == b.same_game for a, b in pairs)
            same_order += sum(a.same_order == b.same_order for a, b in pairs)
            total, stories = total + len(pairs), stories + bool(pairs)
        if total:
            other = "its other samples" if first == second else second
            rows.append([first, other, Rate(same_game, total, stories), Rate(same_order, total, stories)])
    note = "Of the pairs of playable answers to one story. Answers can agree and both be wrong."
    return Table("Agreement", ["First", "Second", "Same game", "Same ordering"], rows, note)


def _confidence(columns: _Columns) -> Table:
    def wrong(confident: bool) -> Callable[[Sequence[Mark]], Rate]:
        return lambda marks: _rate(
            (mark for mark in marks if mark.confident is confident and mark.story.labelled),
            lambda m: not m.correct,
        )

    drafted = any(m.confident is not None and m.story.labelled for marks in columns.values() for m in marks)
    rows = {"Wrong, of games with no warning": wrong(True), "Wrong, of games with a warning": wrong(False)}
    note = "For guided drafts. A warning: the method was unsure, or the story check found something."
    return _table("Wrong without warning", columns, rows if drafted else {}, note)


def _errors(columns: _Columns) -> Table:
    counts = [
        Counter(mark.error for mark in marks if mark.error and mark.answered) for marks in columns.values()
    ]
    kinds = sum(counts, Counter[str]()).most_common()
    rows: list[list[Cell]] = [[kind.capitalize(), *(found[kind] for found in counts)] for kind, _ in kinds]
    return Table("Kinds of error", ["", *columns], rows)


def _seconds(marks: Sequence[Mark]) -> list[float]:
    return sorted(mark.usage.seconds for mark in marks if not mark.failed)


def _usage(marks: Sequence[Mark]) -> Usage:
    return sum((mark.usage for mark in marks), Usage())


def _effort(columns: _Columns) -> Table:
    def attempts(marks: Sequence[Mark]) -> Cell:
        counts = [mark.attempts for mark in marks if not mark.failed]
        return statistics.fmean(counts) if counts else None

    rows: dict[str, Callable[[Sequence[Mark]], Cell]] = {
        "Attempts, mean": attempts,
        "Seconds, median": lambda ms: float(statistics.median(s)) if (s := _seconds(ms)) else None,
        "Seconds, 95th percentile": lambda ms: float(s[len(s) * 95 // 100]) if (s := _seconds(ms)) else None,
        "Prompt tokens": lambda marks: _usage(marks).prompt_tokens,
        "Reply tokens": lambda marks: _usage(marks).completion_tokens,
        "Cost in US dollars": lambda marks: _usage(marks).cost,
    }
    return _table("Effort", columns, rows, "Seconds are the model's, for all attempts at one story.")


def _charts(columns: _Columns, labelled: bool) -> Iterator[Block]:
    measure = "Correct" if labelled else "Playable"
    rates = {column: _headline(marks, labelled) for column, marks in columns.items()}
    points = [
        Point(column, statistics.median(_seconds(marks)), rates[column])
        for column, marks in columns.items()
        if rates[column].total
    ]
    if points:
        yield BarChart(f"{measure} answers", list(columns), {measure: list(rates.values())})
        yield ScatterChart(f"{measure} answers against time", "Median seconds for a story", measure, points)


def _totals(contender: Contender, marks: Sequence[Mark], labelled: bool) -> dict[str, Any]:
    used = _methods_used(marks)
    totals = {
        "model": contender.model,
        "method": main_method(contender, used),
        "methods_used": dict(used),
        "answered_without_model": _without_model(marks),
        "total": len(marks),
        "failed_calls": sum(mark.failed for mark in marks),
        "cut_off": sum(mark.cut_off for mark in marks),
        "refused": sum(mark.refused for mark in marks),
        "extracted": sum(mark.extracted for mark in marks),
        "loads": sum(mark.loads for mark in marks),
        "playable": sum(mark.playable for mark in marks),
        "correct": sum(mark.correct is True for mark in marks) if labelled else None,
        "errors": dict(Counter(mark.error for mark in marks if mark.error)),
    }
    if any(mark.confident is not None for mark in marks):
        totals["confident"] = sum(mark.confident is True for mark in marks)
        totals["confident_wrong"] = (
            sum(m.confident is True and m.correct is False for m in marks) if labelled else None
        )
    return totals


def _trials(marks: Sequence[Mark]) -> Table:
    levels = (
        "without_model",
        "failed",
        "cut_off",
        "refused",
        "extracted",
        "loads",
        "playable",
        "correct",
        "confident",
        "error",
        "attempts",
    )
    facts = ("kind", "family", "standard", "numeric", "status")
    spent = ("seconds", "prompt_tokens", "completion_tokens", "cost")
    rows = [
        (
            mark.story.id,
            *(_word(mark.story.fields, name) for name in facts),
            mark.contender.model,
            mark.method or main_method(mark.contender, {}),
            mark.repeat + 1,
            *(getattr(mark, name) for name in levels),
            *(getattr(mark.usage, name) for name in spent),
        )
        for mark in marks
    ]
    return Table("Answers", ("story", *facts, "model", "method", "sample", *levels, *spent), rows)
