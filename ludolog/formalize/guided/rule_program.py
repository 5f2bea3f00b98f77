"""Writes a played script as a Prolog program whose rules and parameters are the script's own."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction

from ludolog.formalize.guided.moves import Turn, action_name
from ludolog.formalize.guided.playing import Played, Run
from ludolog.formalize.guided.python.prolog import ClauseWriter, constant, variable, wrapped
from ludolog.formalize.guided.python.values import Condition, Formula
from ludolog.game import History, as_matrix
from ludolog.prompts import render
from ludolog.solver.lines import comment_lines
from ludolog.solver.terms import NATURE, comment, distinct_terms, name_term

_FEW_OUTCOMES = 30


def has_rules(played: Played, story: str) -> bool:
    """Whether rules say more than a list of payoffs would. A short list is the easier to edit."""
    ends = [run for run in played.runs.values() if run.payoffs]
    formulas = {term for run in ends for term in run.terms if isinstance(term, Formula)}
    # A name that the model made up for one payoff is no quantity of the story's.
    labels = {name for formula in formulas for name in formula.leaves("parameter") if _is_one_name(formula)}
    labels -= set(re.findall(r"\w+", story))
    cases = {(run.conditions, run.terms) for run in ends}
    return (
        bool(played.parameters.keys() - labels)
        or not all(map(_is_one_name, formulas))
        or len(ends) > max(_FEW_OUTCOMES, 2 * len(cases))
    )


def _is_one_name(formula: Formula) -> bool:
    return formula.kind == "parameter" or (formula.kind == "negate" and _is_one_name(formula.parts[0]))


def write_rules(
    played: Played, notes: Mapping[str, str], describe: Callable[[Sequence[History]], str]
) -> str:
    """`notes` stand above the parameters, and `describe(outcomes)` above the rule that pays them."""
    players = distinct_terms(played.game.players, taken=[NATURE])
    runs = [*played.runs.values(), *played.variants]
    places = {id(run): history for history, run in played.runs.items()}
    gains = [f"U{number}" for number in range(1, len(players) + 1)]
    payoffs, last_note = [], ""
    for group in _grouped((run for run in runs if run.payoffs), lambda run: run.terms):
        writer, moves = _opened(group)
        paid = [writer.value(term, gain) for term, gain in zip(group[0].terms, gains, strict=True)]
        note = describe([places[id(run)] for run in group if id(run) in places])
        payoffs += [comment(note)] * (note not in ("", last_note))
        payoffs.append(writer.clause(f"payoff({moves}, {', '.join(paid)})"))
        last_note = note
    parameters = [
        line
        for name, value in played.parameters.items()
        for line in (comment(notes.get(name, "")), f"parameter({name_term(name)}, {constant(value)}).")
        if line
    ]
    turns = [run for run in runs if run.turn]
    fixed_options = _simultaneous_turns(played)
    sections = (
        {"options": [_options_clause(turn, players) for turn in fixed_options]}
        if fixed_options
        else _tree_clauses(turns, players)
    )
    goals = (
        wrapped(f"payoff(Moves, {', '.join('U' if other == player else '_' for other in players)}).", "    ")
        for player in players
    )
    return render(
        "guided/program.pl.j2",
        legend=comment_lines(f"payoff(moves, {', '.join(f'{p} gets' for p in players)})"),
        parameters=parameters,
        payoffs=payoffs,
        players=players,
        order=wrapped(f"players([{', '.join(players)}]).", ""),
        goals=list(zip(players, goals, strict=True)),
        **{"options": [], "turns": [], "odds": [], "looks": [], **sections},
    )


def _simultaneous_turns(played: Played) -> list[Turn]:
    """Each player's one turn, if all move at once and in the order of their names."""
    runs = [played.runs.get((0,) * depth) for depth in range(len(played.game.players))]
    turns = [run.turn for run in runs if run and run.turn]
    in_order = [turn.player for turn in turns] == list(range(len(played.game.players)))
    return turns if in_order and as_matrix(played.game) else []


def _grouped(runs: Iterable[Run], result: Callable[[Run], Hashable]) -> list[list[Run]]:
    groups: dict[Hashable, list[Run]] = {}
    for run in runs:
        groups.setdefault((len(run.steps), run.conditions, result(run)), []).append(run)
    return list(groups.values())


def _opened(group: Sequence[Run]) -> tuple[ClauseWriter, str]:
    """A clause that holds for just the runs of `group`, and its list of moves."""
    conditions = group[0].conditions
    tested = {at for formula, _ in conditions for at in formula.leaves("input")}
    equated = {f.parts[0].parts[0] for f, holds in conditions if holds and _equates_a_move(f)}
    inputs: list[str] = []
    settled = set()
    for at, step in enumerate(group[0].steps):
        alike = all(run.steps[at].value == step.value for run in group)
        is_number = isinstance(step.value, Fraction)
        if alike and (at in equated if is_number else at in tested or not isinstance(step.value, str)):
            settled.add(at)
            inputs.append(constant(step.value if is_number else action_name(step.value)))
        else:
            inputs.append(variable(step.turn.variable or "Move", inputs))
    names = (name for step in group[0].steps for name in step.turn.names)
    writer = ClauseWriter(inputs, names)
    for condition in conditions:
        if _is_open(condition, settled):
            writer.require(condition)
    return writer, f"[{', '.join(inputs)}]"


def _equates_a_move(formula: Formula) -> bool:
    left, right = formula.parts
    return formula.kind == "==" and getattr(left, "kind", "") == "input" and not isinstance(right, Formula)


def _is_open(condition: Condition, settled: set[int]) -> bool:
    return bool(condition[0].leaves("parameter") or condition[0].leaves("input") - settled)


def _options(writer: ClauseWriter, turn: Turn) -> str:
    if not turn.range_terms:
        return f"[{', '.join(writer.value(term, 'Option') for term in turn.option_terms)}]"
    low, high, step = turn.range_terms
    first, last, options = writer.value(low, "Low"), writer.value(high, "High"), writer.fresh("Options")
    if step == 1:
        writer.add(f"numlist({first}, {last}, {options})")
    else:
        each = writer.fresh("N")
        on_grid = f"({each} - {first})" if low != 0 else each
        test = f"between({first}, {last}, {each}), {on_grid} mod {writer.expression(step)} =:= 0"
        writer.add(f"findall({each}, ({test}), {options})")
    return options


def _options_clause(turn: Turn, players: Sequence[str]) -> str:
    writer = ClauseWriter([])
    return writer.clause(f"options({players[turn.player or 0]}, {_options(writer, turn)})")


def _tree_clauses(runs: Sequence[Run], players: Sequence[str]) -> dict[str, list[str]]:
    turns, odds, looks = [], [], []

    def shape(run: Run) -> Hashable:
        turn = run.turn
        return turn and (turn.player, turn.range_terms, turn.option_terms, turn.odds_terms, turn.sees)

    any_odds = any(run.turn and run.turn.odds_terms for run in runs)
    for group in _grouped(runs, shape):
        turn = group[0].turn
        assert turn
        mover = NATURE if turn.player is None else players[turn.player]
        writer, moves = _opened(group)
        turns.append(writer.clause(f"turn({moves}, {mover}, {_options(writer, turn)})"))
        for option, share in zip(turn.options, turn.odds_terms or turn.probabilities, strict=False):
            writer, moves = _opened(group)
            picked = constant(option if isinstance(option, Fraction) else action_name(option))
            odds += [writer.clause(f"odds({moves}, {picked}, {writer.value(share, 'P')})")] * any_odds
        if turn.player is not None and len(turn.sees) < len(group[0].steps):
            writer, moves = _opened(group)
            seen = ", ".join(writer.expression(Formula("input", (at,))) for at in turn.sees)
            looks.append(writer.clause(f"looks({moves}, {mover}, [{seen}])"))
    return {"turns": turns, "odds": odds, "looks": looks}
