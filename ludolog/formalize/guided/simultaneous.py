"""Leads a local model through a game of simultaneous moves.

It writes what the first player gets. The others' payoffs mostly follow, and code then writes them.
"""

import ast
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

from ludolog.formalize.guided.asking import Questioner
from ludolog.formalize.guided.evidence import StoryNumbers
from ludolog.formalize.guided.matching import Place, matched
from ludolog.formalize.guided.outcomes import MOST_CELLS, script_of_outcomes
from ludolog.formalize.guided.python.interpreter import Interpreter, parse
from ludolog.formalize.guided.python.values import ScriptError, Tracer, Value, number
from ludolog.formalize.guided.scripts import (
    identifiers,
    idle_quantities,
    letters_without_value,
    numbers_in,
    with_play,
)
from ludolog.formalize.guided.skeleton import Skeleton, literal

_OWN, _MIRRORED = "own", ""
_MOST_CELLS = 400
_QUESTION_WEIGHT = 0.5
"""How much a direct question counts beside the likelihood of the script's next words."""
_UNLIKELY = 6.0
_WIN_OR_LOSE = 3.0
"""Above these log odds of a zero sum, outcomes are won or lost, and need no ranking."""
_ENDS = ("\ndef ", "\n```", "\n#", "\n\n\n")
_RANGE_END = re.compile(r"(range\(-?\d+, )(\d+)( \+ 1)?\)")
_RANKS = "    # No numbers are given. Best to worst:"


def simultaneous_scripts(
    ask: Questioner, numbers: StoryNumbers, agrees: Callable[[str], bool], *, backwards: bool
) -> Iterator[str]:
    """Scripts with the same players and options, the likeliest first. Each is written on demand.

    `agrees` says whether the check against the story would tick a script.
    """
    skeleton = Skeleton(ask.conversation, "simultaneous", ask.text)
    players = skeleton.players(backwards=backwards)
    names = identifiers(players)
    lists: list[str] = []
    for name in names:
        if len(lists) > 1 and len(set(lists)) == 1 and len(names) > 3:
            lists.append(lists[0])
            skeleton.add(f"{name}_options ={lists[0]}")
        else:
            lists.append(skeleton.options(name, r'" " options "\n"', lists))
    described = not numbers.payoff_like and all('"' in listed for listed in lists)
    ranked = described and ask.odds("zero_sum") < _WIN_OR_LOSE
    skeleton.text = _RANGE_END.sub(lambda found: _as_in_the_story(found, numbers), skeleton.text)
    bare = skeleton.text
    has_parameters = not described and skeleton.parameters()
    opening = skeleton.text
    cases = _cases(names, lists)
    _write_function(skeleton, names[0], names, ranked, cases)
    if len(set(lists)) == 1:  # between unlike players, an unused quantity may well be another's
        _recall_quantity(skeleton, opening, names, cases)
    options = _options(skeleton, names)
    if len(names) == 2 and options[0] == options[1]:
        _add_losses(skeleton, names, options, described, ask)
    first = skeleton.text
    cells = math.prod(map(len, options))
    by_cell = cells <= MOST_CELLS and not described

    def completed(start: str, way: str) -> str:
        if way != _OWN:
            return with_play(start + _following(names, way))
        skeleton.text = start
        for name in names[1:]:
            if by_cell and not (has_parameters or skeleton.follows_an_example):
                _write_cells(skeleton, name, names, options)
            else:
                _write_function(skeleton, name, names, ranked, cases, own=not skeleton.follows_an_example)
        skeleton.give_letters_values()
        return with_play(skeleton.text)

    for way in [_MIRRORED] * all(listed == options[0] for listed in options) + ["-"] * (len(names) == 2):
        if agrees(completed(first, way)):
            yield completed(first, way)
            return
    by_outcome = by_cell and len(names) == 2 and all('"' in listed for listed in lists)
    follows_a_rule = skeleton.follows_an_example and first.count(" return ") < cells
    lists_payoffs = by_cell and not (_calculates(first) or follows_a_rule)
    if by_outcome and lists_payoffs:
        yield from _outcome_by_outcome(ask, players)
    way = _way_of_the_others(skeleton, names, options, numbers, ask)
    script = completed(first, way)
    if lists_payoffs and not agrees(script):
        writers = names if way == _OWN else names[:1]
        written = {
            (at, cell): payoff
            for at, name in enumerate(writers)
            for cell, payoff in _payoffs(script, name, options).items()
        }
        paid = matched(written, players, numbers, ask) if len(written) == cells * len(writers) else written
        if paid != written:
            listed = bare + "".join(_listing(at, names, paid) for at in range(len(writers)))
            yield with_play(listed) if way == _OWN else completed(listed, way)
    yield script
    if by_outcome and not lists_payoffs:
        yield from _outcome_by_outcome(ask, players)
    if way != _OWN and numbers.unused(numbers_in(first)):
        yield completed(first, _OWN)
    if by_cell and not by_outcome:
        skeleton.text = opening
        _write_cells(skeleton, names[0], names, options)
        yield completed(skeleton.text, way)


def _outcome_by_outcome(ask: Questioner, players: Sequence[str]) -> Iterator[str]:
    with suppress(ScriptError):  # the other ways are still worth trying
        yield script_of_outcomes(ask.conversation, ask.text, players)


def _following(names: Sequence[str], way: str) -> str:
    """The other players' payoffs, as they follow from the first one's."""
    functions = []
    for place, name in enumerate(names[1:], 1):
        moves = list(names)
        if way == _MIRRORED:
            moves[0], moves[place] = name, names[0]
        functions.append(f"{_header(name, names)}    return {way}{names[0]}_gets({', '.join(moves)})\n")
    return "".join(functions)


def _calculates(script: str) -> bool:
    """Whether it works its payoffs out by a rule, and does not list them."""
    functions = (node for node in parse(script).body if isinstance(node, ast.FunctionDef))
    return any(isinstance(node, ast.BinOp) for function in functions for node in ast.walk(function))


def _listing(player: int, names: Sequence[str], paid: Mapping[Place, Fraction]) -> str:
    lines = (f"{_case(names, cell)} {payoff}\n" for (owner, cell), payoff in paid.items() if owner == player)
    return _header(names[player], names) + "".join(lines)


def _case(names: Sequence[str], cell: Sequence[Value]) -> str:
    test = " and ".join(f"{who} == {literal(move)}" for who, move in zip(names, cell, strict=True))
    return f"    if {test}:\n        return"


def _cases(names: Sequence[str], lists: Sequence[str]) -> list[str]:
    """The lines that a function is likely to have where the options are a few words."""
    cells = list(islice(product(*(re.findall('"(.*?)"', listed) for listed in lists)), MOST_CELLS + 1))
    return [f"\n{_case(names, cell)} " for cell in cells if len(cells) <= MOST_CELLS]


def _way_of_the_others(
    skeleton: Skeleton,
    names: Sequence[str],
    options: Sequence[list[Value]],
    numbers: StoryNumbers,
    ask: Questioner,
) -> str:
    """`_OWN`, or what stands before the first player's payoff in another's."""
    start = f"{_header(names[1], names)}   "
    negated, mirrored, own = skeleton.scores(start, (" return -", f" return {names[0]}_gets", " if"))
    if skeleton.follows_an_example:  # then its own function may open in any way
        own = math.log(max(1 - math.exp(negated) - math.exp(mirrored), math.exp(own)))
    ways = {_OWN: own}
    paid = _payoffs(skeleton.text, names[0], options).values()
    alike = all(listed == options[0] for listed in options)
    if alike:
        ways[_MIRRORED] = mirrored + _QUESTION_WEIGHT * ask.odds("symmetric")
    if len(names) == 2:
        zero_sum = ask.odds("zero_sum")
        opposed = negated + _QUESTION_WEIGHT * zero_sum
        percentages = all(amount.unit in ("%", "percent") for amount in numbers.payoff_like)
        if all(0 < payoff < 1 for payoff in paid):
            ways["1 - "] = max(opposed, own + zero_sum)
        elif numbers.payoff_like and percentages and all(0 <= payoff <= 100 for payoff in paid):
            ways["100 - "] = max(opposed, own + zero_sum)
        else:
            # Between players with the same options, a zero sum that only one can win is hardly a game.
            ways["-"] = opposed - _UNLIKELY * (alike and min(paid, default=0) >= 0)
    return max(ways, key=ways.__getitem__)


def _as_in_the_story(found: re.Match[str], numbers: StoryNumbers) -> str:
    """Models miss the end of a `range` by one, either way. The story's own number settles it."""
    last = int(found[2]) - (not found[3])
    meant = next((end for end in (last, last - 1, last + 1) if numbers.has(Fraction(end))), last)
    return found[0] if meant == last else f"{found[1]}{meant} + 1)"


def _header(name: str, names: Sequence[str]) -> str:
    return f"def {name}_gets({', '.join(names)}):\n"


def _write_function(
    skeleton: Skeleton,
    name: str,
    names: Sequence[str],
    ranked: bool,
    cases: Sequence[str],
    *,
    own: bool = False,
) -> None:
    start = _header(name, names) + (_RANKS if ranked else "    if" if own and len(names) == 2 else "   ")
    skeleton.write(start, stop=_ENDS, limit=420, expected=cases)
    skeleton.add("\n")


def _recall_quantity(skeleton: Skeleton, opening: str, names: Sequence[str], cases: Sequence[str]) -> None:
    """A model names a cost or a value, and then forgets it. Made to begin with it, it mostly keeps it."""
    idle = idle_quantities(skeleton.text)
    quantity = next((name for name in idle_quantities(opening) if name in idle), None)
    if quantity is None or any(name in quantity for name in names[1:]):
        return
    before, skeleton.text = skeleton.text, opening
    with suppress(ScriptError):
        start = f"{_header(names[0], names)}    net_{quantity.rpartition('_')[2]} = {quantity}"
        skeleton.write(start, r'" " [^\n]{1,120} "\n"')
        skeleton.write("", stop=_ENDS, limit=420, expected=cases)
        skeleton.add("\n")
        if len(idle_quantities(skeleton.text)) < len(idle):
            return
    skeleton.text = before


def _write_cells(skeleton: Skeleton, name: str, names: Sequence[str], options: Sequence[list[Value]]) -> None:
    skeleton.add(_header(name, names))
    for cell in product(*options):
        skeleton.write(_case(names, cell), r'" " number "\n"')


def _add_losses(
    skeleton: Skeleton, names: Sequence[str], options: Sequence[list[Value]], described: bool, ask: Questioner
) -> None:
    """A model told what beats what lists the wins, and takes all else for a tie, or all for a loss."""
    paid = _payoffs(skeleton.text, names[0], options)
    won = {cell for cell, payoff in paid.items() if payoff > 0}
    otherwise = {payoff for payoff in paid.values() if payoff <= 0}
    if (
        won
        and (otherwise == {0} or (described and len(otherwise) == 1))
        and len(paid) == len(options[0]) ** 2
        and not any(cell[::-1] in won for cell in won)
        and ask.odds("zero_sum") > 0
    ):
        name = f"{names[0]}_gets"
        wins = f"{names[0]}_wins"
        both_ways = " - ".join(f"max({wins}({', '.join(order)}), 0)" for order in (names, names[::-1]))
        skeleton.text = skeleton.text.replace(f"def {name}(", f"def {wins}(")
        skeleton.add(f"{_header(names[0], names)}    return {both_ways}\n")


def _payoffs(script: str, name: str, options: Sequence[list[Value]]) -> dict[tuple[Value, ...], Fraction]:
    """What one player gets, wherever the script says."""
    module, paid = parse(script), {}
    for cell in islice(product(*options), _MOST_CELLS):
        interpreter = Interpreter(Tracer(), {})
        with suppress(ScriptError):
            interpreter.define(module)
            paid[cell] = number(interpreter.call(f"{name}_gets", *cell))
    return paid


def _options(skeleton: Skeleton, names: Sequence[str]) -> list[list[Value]]:
    """Each player's options. If they use quantities that are named further down, those are moved up."""
    lines = skeleton.text.splitlines(keepends=True)
    if letters_without_value("".join(lines[: len(names) + 1])):
        skeleton.text = "".join([lines[0], *lines[len(names) + 1 :], *lines[1 : len(names) + 1]])
    skeleton.give_letters_values()
    tracer = Tracer()
    interpreter = Interpreter(tracer, {})
    interpreter.define(parse(skeleton.text))
    return [tracer.items(interpreter.names[f"{name}_options"]) for name in names]
