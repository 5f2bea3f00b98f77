"""Leads a local model through a game of simultaneous moves.

It writes what the first player gets. The others' payoffs mostly follow, and code then writes them.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from math import prod

from ludolog.formalize.conversation import Conversation
from ludolog.formalize.guided.asking import Questioner
from ludolog.formalize.guided.evidence import StoryNumbers
from ludolog.formalize.guided.python.interpreter import Interpreter, parse
from ludolog.formalize.guided.python.values import ScriptError, Tracer, UnknownName, Value, number
from ludolog.formalize.guided.scripts import identifiers, with_play
from ludolog.formalize.guided.skeleton import Skeleton, literal

_FEW_CELLS = 9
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
    conversation: Conversation, story: str, ask: Questioner, numbers: StoryNumbers, *, backwards: bool
) -> Iterator[str]:
    """Scripts that share the first player's payoffs, the likeliest first. Each is written on demand."""
    symmetric, zero_sum = ask.odds("symmetric"), ask.odds("zero_sum")
    skeleton = Skeleton(conversation, "simultaneous", story)
    names = identifiers(skeleton.players(backwards=backwards))
    lists: list[str] = []
    for name in names:
        if len(lists) > 1 and len(set(lists)) == 1 and len(names) > 3:
            skeleton.add(f"{name}_options ={lists[0]}")
        else:
            lists.append(skeleton.write(f"{name}_options =", r'" " options "\n"'))
    described = not numbers.payoff_like and all('"' in listed for listed in lists)
    ranked = described and zero_sum < _WIN_OR_LOSE
    skeleton.text = _RANGE_END.sub(lambda found: _as_in_the_story(found, numbers), skeleton.text)
    has_parameters = not described and skeleton.parameters()
    _write_function(skeleton, names[0], names, ranked)
    options = _options(skeleton, names)
    if len(names) == 2 and zero_sum > 0 and options[0] == options[1]:
        _add_losses(skeleton, names, options)
    first = skeleton.text
    opening = f"{_header(names[1], names)}   "
    negated, mirrored, own = skeleton.scores(opening, (" return -", f" return {names[0]}_gets", " if"))
    ways = {"own": own}
    if len(names) == 2:
        ways["negated"] = negated + _QUESTION_WEIGHT * zero_sum
    if all(listed == options[0] for listed in options):
        ways["mirrored"] = mirrored + _QUESTION_WEIGHT * symmetric
        # Between players with the same options, a zero sum that only one can win is hardly a game.
        if "negated" in ways and min(_first_payoffs(skeleton, names, options).values(), default=0) >= 0:
            ways["negated"] -= _UNLIKELY
    for way in sorted(ways, key=ways.__getitem__, reverse=True):
        if way != "own" and ways[way] < max(ways.values()) - _UNLIKELY:
            continue
        skeleton.text = first
        for place, name in enumerate(names[1:], 1):
            if way != "own":
                moves = list(names)
                moves[0], moves[place] = (name, names[0]) if way == "mirrored" else (names[0], name)
                call = f"{'-' * (way == 'negated')}{names[0]}_gets({', '.join(moves)})"
                skeleton.add(f"{_header(name, names)}    return {call}\n")
            elif prod(map(len, options)) <= _FEW_CELLS and not (has_parameters or described):
                _write_cells(skeleton, name, names, options)
            else:
                _write_function(skeleton, name, names, ranked, own=True)
        yield with_play(skeleton.text)


def _as_in_the_story(found: re.Match[str], numbers: StoryNumbers) -> str:
    """Models miss the end of a `range` by one, either way. The story's own number settles it."""
    last = int(found[2]) - (not found[3])
    meant = next((end for end in (last, last - 1, last + 1) if numbers.has(Fraction(end))), last)
    return found[0] if meant == last else f"{found[1]}{meant} + 1)"


def _header(name: str, names: Sequence[str]) -> str:
    return f"def {name}_gets({', '.join(names)}):\n"


def _write_function(
    skeleton: Skeleton, name: str, names: Sequence[str], ranked: bool, *, own: bool = False
) -> None:
    start = _header(name, names) + (_RANKS if ranked else "    if" if own and len(names) == 2 else "   ")
    skeleton.write(start, stop=_ENDS, limit=420)
    skeleton.add("\n")


def _write_cells(skeleton: Skeleton, name: str, names: Sequence[str], options: Sequence[list[Value]]) -> None:
    skeleton.add(_header(name, names))
    for cell in product(*options):
        test = " and ".join(f"{who} == {literal(move)}" for who, move in zip(names, cell, strict=True))
        skeleton.write(f"    if {test}:\n        return", r'" " number "\n"')


def _add_losses(skeleton: Skeleton, names: Sequence[str], options: Sequence[list[Value]]) -> None:
    """A model told what beats what tends to write the wins alone. A loss is then the other's win."""
    paid = _first_payoffs(skeleton, names, options)
    won = {cell for cell, payoff in paid.items() if payoff}
    if won and len(paid) == len(options[0]) ** 2 and not any(cell[::-1] in won for cell in won):
        name = f"{names[0]}_gets"
        wins = f"{names[0]}_wins"
        both_ways = f"{wins}({', '.join(names)}) - {wins}({', '.join(names[::-1])})"
        skeleton.text = skeleton.text.replace(f"def {name}(", f"def {wins}(")
        skeleton.add(f"{_header(names[0], names)}    return {both_ways}\n")


def _first_payoffs(
    skeleton: Skeleton, names: Sequence[str], options: Sequence[list[Value]]
) -> dict[tuple[Value, ...], Fraction]:
    """What the first player gets, wherever the script says."""
    module, paid = parse(skeleton.text), {}
    for cell in islice(product(*options), _MOST_CELLS):
        interpreter = Interpreter(Tracer(), {})
        with suppress(ScriptError):
            interpreter.define(module)
            paid[cell] = number(interpreter.call(f"{names[0]}_gets", *cell))
    return paid


def _options(skeleton: Skeleton, names: Sequence[str]) -> list[list[Value]]:
    """Each player's options. If they use quantities that are named further down, those are moved up."""
    tracer = Tracer()
    interpreter = Interpreter(tracer, {})
    try:
        interpreter.define(parse(skeleton.text))
    except UnknownName:
        lines = skeleton.text.splitlines(keepends=True)
        skeleton.text = "".join([lines[0], *lines[len(names) + 1 :], *lines[1 : len(names) + 1]])
        interpreter.define(parse(skeleton.text))
    return [tracer.items(interpreter.names[f"{name}_options"]) for name in names]
