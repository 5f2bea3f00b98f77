"""The three functions by which a script makes moves: `choose`, `choose_secretly` and `draw`."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial

from ludolog.formalize.guided.python.functions import Functions, whole
from ludolog.formalize.guided.python.values import (
    Formula,
    Range,
    ScriptError,
    Term,
    Traced,
    Tracer,
    Value,
    folded,
    number,
    plain,
    term,
)
from ludolog.game import show

_NOBODY = ("nobody", "no one", "none", "nature")
_ROUND_STEPS = [Fraction(digit * 10**power) for power in range(9) for digit in (1, 2, 5)]


@dataclass(frozen=True)
class Turn:
    player: int | None
    """None for chance."""
    options: tuple[Value, ...]
    variable: str
    """The script's name for what is picked."""
    secret: bool = False
    seen_by: frozenset[int] | None = None
    """Who sees a draw; None for all."""
    probabilities: tuple[Fraction, ...] = ()
    sees: tuple[int, ...] = ()
    """The places of the earlier moves that the player knows."""
    view: Hashable = None
    """Equal for turns that their player cannot tell apart."""
    range_terms: tuple[Term, ...] = ()
    """The first option, the last and the step, if the options are a range."""
    option_terms: tuple[Term, ...] = ()
    odds_terms: tuple[Term, ...] = ()
    """Empty if chance favours no option."""

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(map(action_name, self.options))


@dataclass(frozen=True)
class Step:
    turn: Turn
    index: int

    @property
    def value(self) -> Value:
        return self.turn.options[self.index]


class Reached(Exception):
    """The run has used up its steps, and stands at `turn`."""

    def __init__(self, turn: Turn) -> None:
        self.turn = turn


def action_name(value: Value) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(action_name, value))
    return show(value) if isinstance(value, Fraction) else str(value)


class Walk:
    """Answers a script's moves from `steps`."""

    def __init__(self, tracer: Tracer, steps: Sequence[Step], grid: int) -> None:
        self.players: Callable[[], tuple[str, ...]] = tuple
        self.assigning: Callable[[], str] = str
        self._tracer, self._steps, self._grid, self._taken = tracer, steps, grid, 0

    def functions(self) -> Functions:
        return {
            "choose": partial(self._choose, False),
            "choose_secretly": partial(self._choose, True),
            "draw": self._draw,
            # Models reach for the `random` module whatever they are told.
            "choice": self._draw,
            "randint": lambda low, high: self._draw(Range(low, self._tracer.calculate("+", high, 1), 1)),
            "sample": self._sample,
        }

    def _next(self) -> Value:
        step, self._taken = self._steps[self._taken], self._taken + 1
        traced = Traced(step.value, Formula("input", (self._taken - 1,)))
        self._tracer.inputs.append(traced if isinstance(step.value, Fraction | str) else step.value)
        return self._tracer.inputs[-1]

    def _choose(self, secret: bool, player: Value, options: Value) -> Value:
        if self._taken < len(self._steps):
            return self._next()
        who = self._player(player)
        listed, ends = self._listed(options)
        by_name = {action_name(self._plain(option)): option for option in listed}
        if len(set(map(folded, by_name))) < len(by_name):
            raise ScriptError("has two options whose names differ only in case")
        sees = _visible(self._steps, who, secret)
        known = tuple((self._steps[at].turn.player, action_name(self._steps[at].value)) for at in sees)
        raise Reached(
            Turn(
                who,
                tuple(map(self._plain, by_name.values())),
                self.assigning(),
                secret,
                sees=sees,
                view=(who, known, tuple(by_name)),
                range_terms=ends,
                option_terms=() if ends else tuple(map(self._term, by_name.values())),
            )
        )

    def _draw(self, options: Value, seen_by: Value = None) -> Value:
        if self._taken < len(self._steps):
            return self._next()
        tracer = self._tracer
        if isinstance(options, list | tuple) and _are_chances(options):
            options = {tracer.fixed(option): chance for option, chance in options}
        listed, ends = self._listed(options)
        weights = list(options.values()) if isinstance(options, dict) else [Fraction(1)] * len(listed)
        by_name: dict[str, tuple[Value, Value]] = {}
        for option, weight in zip(listed, weights, strict=True):
            name = action_name(self._plain(option))
            if number(plain(weight)) > 0:
                by_name[name] = option, tracer.calculate("+", weight, by_name.get(name, (0, 0))[1])
        shares = [share for _, share in by_name.values()]
        total = sum(map(plain, shares), Fraction(0))
        if not shares:
            raise ScriptError("draws from nothing")
        if total < Fraction(98, 100):  # three of 0.33 are meant as thirds
            raise ScriptError(f"has probabilities that add up to {show(total)}")
        if total != 1:
            shares = [tracer.calculate("/", tracer.fixed(share), total) for share in shares]
        odds = tuple(map(term, shares))
        watchers = [seen_by] if isinstance(plain(seen_by), str) else seen_by
        raise Reached(
            Turn(
                None,
                tuple(self._plain(option) for option, _ in by_name.values()),
                self.assigning(),
                seen_by=None if watchers is None else self._among_players(watchers),
                probabilities=tuple(map(plain, shares)),
                range_terms=ends,
                option_terms=() if ends else tuple(self._term(option) for option, _ in by_name.values()),
                odds_terms=odds if len(set(odds)) > 1 else (),
            )
        )

    def _sample(self, options: Value, count: Value) -> list[Value]:
        left, drawn = self._tracer.items(options), []
        for _ in range(whole(self._tracer, count)):
            drawn.append(self._draw(left))
            left.remove(self._tracer.fixed(drawn[-1]))
        return drawn

    def _listed(self, options: Value) -> tuple[list[Value], tuple[Term, ...]]:
        if not isinstance(options, Range):
            if not (listed := self._tracer.items(options)):
                raise ScriptError("offers no options")
            return listed, ()
        step = number(self._tracer.fixed(options.step))
        numbers = Range(options.start, options.stop, step).numbers()
        if not numbers:
            raise ScriptError("offers no options")
        if self._grid and len(numbers) > self._grid:
            factor = next(factor for factor in _ROUND_STEPS if len(numbers) - 1 <= factor * (self._grid - 1))
            numbers, step = numbers[:: int(factor)], step * factor
        last = self._tracer.calculate("-", options.stop, Fraction(1))
        regular = step > 0 and all(x.denominator == 1 for x in (numbers[0], step, plain(last)))
        if not regular:
            self._tracer.fixed((options.start, options.stop))
        return list(numbers), (term(options.start), term(last), step) if regular else ()

    def _plain(self, option: Value) -> Value:
        return plain(option) if isinstance(option, Traced) else self._tracer.fixed(option)

    def _term(self, option: Value) -> Term:
        return term(option) if isinstance(plain(option), Fraction | str) else action_name(self._plain(option))

    def _among_players(self, names: Value) -> frozenset[int]:
        wanted = [folded(self._tracer.fixed(name)) for name in self._tracer.items(names)]
        names = [folded(player) for player in self.players()]
        if strangers := [name for name in wanted if name not in (*names, *_NOBODY)]:
            raise ScriptError(f"shows a draw to {str(strangers[0])[:40]}, who is not among its players")
        return frozenset(index for index, name in enumerate(names) if name in wanted)

    def _player(self, name: Value) -> int:
        names = list(map(folded, self.players()))
        if (wanted := folded(self._tracer.fixed(name))) not in names:
            raise ScriptError(f"lets {str(wanted)[:40]} move, who is not among its players")
        return names.index(wanted)


def _are_chances(pairs: Sequence[Value]) -> bool:
    """Whether a list to draw from is of results with their probabilities."""
    chances = [plain(pair[1]) for pair in pairs if isinstance(pair, list | tuple) and len(pair) == 2]
    return len(chances) == len(pairs) and all(isinstance(x, Fraction) for x in chances) and sum(chances) == 1


def _visible(steps: Sequence[Step], player: int, secret: bool) -> tuple[int, ...]:
    """Secret moves in a row by several players are simultaneous, and are seen once all are made."""
    rounds: list[list[int]] = [[]]
    turns = [*((step.turn.player, step.turn.secret) for step in steps), (player, secret)]
    for at, (who, hidden) in enumerate(turns):
        if not hidden or any(turns[earlier][0] == who for earlier in rounds[-1]):
            rounds.append([])
        if hidden:
            rounds[-1].append(at)
    unseen = {at for moves in rounds if len(moves) == 1 or len(steps) in moves for at in moves}
    return tuple(
        at
        for at, step in enumerate(steps)
        if step.turn.player == player
        or (at not in unseen and (step.turn.seen_by is None or player in step.turn.seen_by))
    )
