"""The report of one story's answers: their verdicts, the cells in dispute, and each game and program."""

from collections.abc import Iterator
from typing import Any

from ludolog.analysis.compare.games import compare_games
from ludolog.analysis.phrases import counted
from ludolog.evaluate.agreement import Agreement
from ludolog.evaluate.answers import Question
from ludolog.evaluate.bench_cases import game_table
from ludolog.evaluate.conditions import Applied, conditions_tables, model_conditions, software_of
from ludolog.evaluate.contenders import AUTO, methods_remark
from ludolog.evaluate.side_by_side import Answered, Failed, SideBySide
from ludolog.reports.report import Block, Case, Cases, Cell, Listing, Report, Table
from ludolog.tasks import NEVER, CancelToken

_MOST_DISPUTES = 100


def answer_title(question: Question, result: Answered | Failed | None = None) -> str:
    """The model and the method that really ran."""
    answered = result if isinstance(result, Answered) else None
    method = answered.answer.method if answered else question.contender.method
    parts = [question.contender.model, *[method] * (method != AUTO)]
    parts += [f"sample {question.repeat + 1}"] * question.sampled
    if answered and method != question.contender.method:
        parts.append(f"after {question.contender.method}")
    return ", ".join(parts) + (" (without a model)" if answered and answered.kept["without_model"] else "")


def verdict_of(result: Answered | Failed | None) -> str:
    if not isinstance(result, Answered):
        return "The call failed" if result else "Stopped"
    answer = result.answer
    if game := answer.game:
        return f"Playable: {counted(len(game.players), 'player')}, {counted(game.outcome_count, 'outcome')}"
    if result.kept["refusal"] is not None:
        return "Refused the story"
    if answer.check is None:
        return "Cut off at the reply limit" if result.kept["cut_off"] else "No whole program"
    return "Loads, but is not playable" if answer.loads else "Does not load"


def comparison_remarks(comparison: SideBySide) -> list[str]:
    """What a reader must know before taking the columns for a comparison of models."""
    answers = {c: result for c, result in comparison.results.items() if isinstance(result, Answered)}
    methods: dict[str, set[str]] = {}
    for column, result in sorted(answers.items()):
        methods.setdefault(comparison.columns[column].contender.model, set()).add(result.answer.method)
    by_code = sum(result.kept["without_model"] for result in answers.values())
    unasked = (
        f"Code, and no model, made {by_code} of the {len(comparison.columns)} answers." if by_code else None
    )
    return list(filter(None, [methods_remark(methods), unasked]))


def comparison_report(comparison: SideBySide, *, cancel: CancelToken = NEVER) -> Report:
    agreement, letters = comparison.agreement, comparison.agreement.letters()
    titles = [answer_title(asked, comparison.results.get(c)) for c, asked in enumerate(comparison.columns)]
    answers = [_answer(comparison, column, letters.get(column)) for column in range(len(titles))]
    run = software_of([comparison.start])
    conditions = {title: answer["conditions"] for title, answer in zip(titles, answers, strict=True)}
    shown = ("game", "verdict", "attempts", "seconds", "prompt_tokens", "completion_tokens", "cost")
    header = (
        "Answer",
        "Game",
        "Verdict",
        "Attempts",
        "Seconds",
        "Prompt tokens",
        "Reply tokens",
        "US dollars",
    )
    rows = [[title, *map(answer.get, shown)] for title, answer in zip(titles, answers, strict=True)]
    cases = [
        Case(title, list(_parts(comparison, column)), str(column)) for column, title in enumerate(titles)
    ]
    story = Case("The story", [Listing("Text", comparison.columns[0].text)])
    disputes = _disputes(agreement, cancel)
    blocks: list[Block] = [Table("Answers", header, rows), *([disputes] if disputes.rows else [])]
    blocks += [Cases("Games and programs", [*cases, story]), *conditions_tables(run, conditions)]
    summary = [agreement.summary(len(titles)), *comparison_remarks(comparison)]
    summary += ["Most back ends agree on game A."] * (agreement.has_majority and len(agreement.groups) > 1)
    data = {"story": comparison.columns[0].text, "answers": answers, "conditions": run}
    return Report("Comparison of one story", summary, blocks, data)


def _answer(comparison: SideBySide, column: int, letter: str | None) -> dict[str, Any]:
    contender, result = comparison.columns[column].contender, comparison.results.get(column)
    applied = Applied()
    facts: dict[str, Any] = {"model": contender.model, "method": contender.method}
    if isinstance(result, Answered):
        applied.add(result.kept["applied"])
        facts |= {name: result.kept[name] for name in ("method", "attempts", "program")}
        facts |= {"answered_without_model": result.kept["without_model"], **vars(result.answer.usage)}
    conditions = model_conditions(comparison.backends.get(contender.model, {}), applied)
    return {**facts, "game": letter, "verdict": verdict_of(result), "conditions": conditions}


def _parts(comparison: SideBySide, column: int) -> Iterator[Table | Listing]:
    agreement, result = comparison.agreement, comparison.results.get(column)
    if column in agreement.games:
        yield game_table(agreement.games[column], agreement.disputed[column])
    if isinstance(result, Failed):
        yield Listing("What went wrong", result.message)
    elif result:
        if problem := result.kept["refusal"] or result.kept["problem"]:
            yield Listing("What went wrong", problem)
        if result.answer.program:
            yield Listing("Program", result.answer.program)


def _disputes(agreement: Agreement, cancel: CancelToken) -> Table:
    """A row for each place at which some game differs from game A."""
    games = [agreement.games[group[0]] for group in agreement.groups]
    rows: dict[tuple[str, str], list[Cell]] = {}
    marked = set()
    for index, game in enumerate(games[1:], 2):
        for found in compare_games(games[0], game, cancel=cancel).differences[:_MOST_DISPUTES]:
            place = found.where, found.first
            rows.setdefault(place, [*place, *[None] * (len(games) - 1)])[index] = found.second
            marked.add((list(rows).index(place), index))
    names = [f"Game {letter}" for letter in dict.fromkeys(agreement.letters().values())]
    note = "Payoffs are in the order of game A's players. A dash: no difference was found there."
    return Table("In dispute", ["Where", *names], list(rows.values()), note, frozenset(marked))
