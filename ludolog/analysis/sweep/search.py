"""A parameter's thresholds: where an equilibrium appears, vanishes, or starts or stops using an action."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, pairwise

from ludolog.analysis.algebra.polynomials import Root
from ludolog.analysis.algebra.rationals import DECIMALS, simplest_between
from ludolog.analysis.equilibrium import NashEquilibrium
from ludolog.analysis.solution import solve
from ludolog.analysis.sweep.ties import find_ties
from ludolog.errors import InputError, TooLargeError
from ludolog.game import Game, Matrix, show
from ludolog.tasks import NEVER, CancelToken, Listener, Progress, ignore

STEPS = 24
MAX_GAMES = 600
MIN_GAMES = 80
MAX_OUTCOMES_PLAYED = 400_000
_PLACES = 9
_PLACES_IF_ROUNDED = 4


@dataclass(frozen=True)
class SweepSample:
    """The game at one `value`. `equilibria` are its subgame-perfect ones; `pattern` is what may change."""

    value: Fraction
    game: Game
    simultaneous: bool
    equilibria: tuple[NashEquilibrium, ...]
    other_nash: tuple[NashEquilibrium, ...]
    complete: bool
    solved_by_dominance: bool
    pattern: object


@dataclass(frozen=True)
class SweepRange:
    """The equilibria keep their pattern from `start` to `stop`. `typical` is one of the `samples` there."""

    start: Fraction
    stop: Fraction
    typical: SweepSample
    samples: tuple[SweepSample, ...]


@dataclass(frozen=True)
class SweepResult:
    """`thresholds` lie strictly between the two ends; with `whole_numbers`, each starts a range."""

    name: str
    thresholds: tuple[Root, ...]
    ranges: tuple[SweepRange, ...]
    complete: bool
    note: str
    whole_numbers: bool = False


def support_of(found: NashEquilibrium) -> frozenset[object]:
    return frozenset(
        (choice.player, choice.history, action)
        for choice in found.choices
        for action, share in zip(choice.actions, choice.probabilities, strict=True)
        if share
    )


def sweep_parameter(
    name: str,
    game_at: Callable[[Fraction], Game],
    start: Fraction,
    stop: Fraction,
    *,
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> SweepResult:
    """`game_at` raises `InputError` for a value that gives no game."""
    if start >= stop:
        raise InputError(
            f"The sweep goes from {show(start)} to {show(stop)}. Make the first value the smaller."
        )
    search = _Search(name, game_at, start, stop, cancel, on_event)
    search.at(start)
    search.at(stop)
    try:
        search.at(start + min(stop - start, Fraction(1)) / 2)
    except InputError:
        if start.denominator != 1 or stop.denominator != 1:
            raise
        return search.over_whole_numbers()
    return search.over_all_numbers()


class _Search:
    def __init__(
        self,
        name: str,
        game_at: Callable[[Fraction], Game],
        start: Fraction,
        stop: Fraction,
        cancel: CancelToken,
        on_event: Listener,
    ) -> None:
        self._name, self._game_at, self._start, self._stop = name, game_at, start, stop
        self._cancel, self._on_event = cancel, on_event
        self._samples: dict[Fraction, SweepSample] = {}
        self._grid = [start + (stop - start) * step / STEPS for step in range(STEPS + 1)]
        self._matrices: dict[Fraction, Matrix | None] = {}

    def at(self, value: Fraction) -> SweepSample:
        if value not in self._samples:
            self._cancel.check()
            done = len(self._samples)
            self._on_event(Progress(f"Varying {self._name}", done, max(2 * STEPS, done + STEPS // 2)))
            solution = solve(self._game_at(value), cancel=self._cancel)
            perfect, steps = solution.subgame_perfect.equilibria, solution.dominance

            def ends(found: NashEquilibrium) -> frozenset[object]:
                return frozenset(solution.game.moves(history) for history, _ in found.plays)

            credible = set(map(ends, perfect))
            others = {
                way: found for found in solution.nash.equilibria[::-1] if (way := ends(found)) not in credible
            }
            self._samples[value] = SweepSample(
                value=value,
                game=solution.game,
                simultaneous=solution.simultaneous,
                equilibria=perfect,
                other_nash=tuple(others.values())[::-1],
                complete=solution.complete,
                solved_by_dominance=bool(steps and steps.solution and all(1 in s.by for s in steps.steps)),
                pattern=(Counter(map(support_of, perfect)), set(others)),
            )
            if value in self._grid:
                self._matrices[value] = solution.matrix
        return self._samples[value]

    @property
    def _affordable(self) -> int:
        return max(min(MAX_OUTCOMES_PLAYED // self.at(self._stop).game.outcome_count, MAX_GAMES), MIN_GAMES)

    def over_whole_numbers(self) -> SweepResult:
        """For a program that gives no game at a fraction, such as one that counts up to the parameter."""
        if self._stop - self._start >= self._affordable:
            raise TooLargeError(
                f"The program needs {self._name} to be a whole number, and each is tried. "
                f"Choose a range of at most {self._affordable}."
            )
        samples = [self.at(Fraction(value)) for value in range(int(self._start), int(self._stop) + 1)]
        runs = [tuple(run) for _, run in groupby(samples, lambda sample: sample.pattern)]
        ranges = tuple(SweepRange(run[0].value, run[-1].value, run[len(run) // 2], run) for run in runs)
        note = f"The program needs {self._name} to be a whole number, so each one was tried."
        thresholds = tuple(Root(each.start, True) for each in ranges[1:])
        return SweepResult(self._name, thresholds, ranges, all(s.complete for s in samples), note, True)

    def over_all_numbers(self) -> SweepResult:
        games = [self.at(value).game for value in self._grid]
        rounded = any(game.rounded for game in games)
        ties = find_ties(self._grid, [self._matrices[value] for value in self._grid], self._cancel)
        tiny = min(self._stop - self._start, Fraction(1)) / Fraction(
            10 ** (_PLACES_IF_ROUNDED if rounded else _PLACES)
        )
        all_tried = 6 * len(ties.roots) <= self._affordable
        for root in ties.roots if all_tried else ():
            for value in (root.value - tiny, root.value + tiny, *[root.value] * root.exact):
                if self._start < value < self._stop:
                    self.at(value)
        brackets = self._narrowed([root.value for root in ties.roots], tiny)

        inner = [(low, high) for low, high in brackets if self._start < low and high < self._stop]
        thresholds = tuple(self._threshold(low, high, ties.roots, tiny, rounded) for low, high in inner)
        gaps = [(self._start, self._start), *brackets, (self._stop, self._stop)]
        spans = [(before[1], after[0]) for before, after in pairwise(gaps) if before[1] < after[0]]
        edges = [self._start, *(root.value for root in thresholds), self._stop]
        ranges = [self._range(*edge, *span) for edge, span in zip(pairwise(edges), spans, strict=False)]
        typical = [each.typical for each in ranges]
        for place, end in ((0, self._start), (len(ranges) + 1, self._stop)):
            if any(end in bracket for bracket in brackets):
                ranges.insert(place, SweepRange(end, end, self.at(end), (self.at(end),)))

        covered = ties.of_mixes or (ties.of_actions and all(sample.solved_by_dominance for sample in typical))
        if len(self._samples) >= self._affordable:
            note = "The equilibria change too often to place every change. Try a narrower range."
        elif not all(sample.complete for sample in typical):
            note = (
                "Not every equilibrium of the game can be listed, so these are the changes in those that are."
            )
        elif not (covered and all_tried):
            note = f"A change that is undone again within 1/{STEPS} of the range could have been missed."
        else:
            return SweepResult(self._name, thresholds, tuple(ranges), True, "Every change is listed.")
        return SweepResult(self._name, thresholds, tuple(ranges), False, note)

    def _narrowed(self, ties: Sequence[Fraction], tiny: Fraction) -> list[tuple[Fraction, Fraction]]:
        """Pairs of close values with a change between them. A tie or a simple fraction is tried first."""
        brackets: list[tuple[Fraction, Fraction]] = []
        waiting = list(pairwise(sorted(self._samples)))[::-1]
        while waiting:
            low, high = waiting.pop()
            if self.at(low).pattern == self.at(high).pattern:
                continue
            if high - low <= 2 * tiny or len(self._samples) >= self._affordable:
                joined = brackets and low - brackets[-1][1] <= 2 * tiny
                brackets.append((brackets.pop()[0] if joined else low, high))
                continue
            guesses = [tie for tie in ties if low <= tie <= high]
            simple = simplest_between(low, high)
            if not guesses and (simple in (low, high) or 8 * simple.denominator**2 * (high - low) < 1):
                guesses = [simple] if simple.denominator**2 * tiny < Fraction(1, 100) else []
            near = [guesses[len(guesses) // 2] + side * tiny for side in (-1, 1)] if guesses else []
            cuts = [cut for cut in near if low < cut < high] or [(low + high) / 2]
            waiting += list(pairwise([low, *cuts, high]))[::-1]
        return brackets

    def _threshold(
        self, low: Fraction, high: Fraction, ties: Sequence[Root], tiny: Fraction, rounded: bool
    ) -> Root:
        inside = [root for root in ties if low <= root.value <= high]
        if len(inside) == 1 and not rounded:
            return inside[0] if inside[0].exact else Root(round(inside[0].value, DECIMALS), False)
        simple, hair = simplest_between(low, high), tiny**3
        if not rounded and high - low <= 8 * tiny:
            sides = (self.at(low).pattern, self.at(high).pattern)
            if (
                self.at(simple).pattern not in sides
                or (self.at(simple - hair).pattern, self.at(simple + hair).pattern) == sides
            ):
                return Root(simple, True)
        places = next(places for places in range(400) if (high - low) * 10 ** (places + 1) > 1)
        return Root(round((low + high) / 2, places), False)

    def _range(self, start: Fraction, stop: Fraction, low: Fraction, high: Fraction) -> SweepRange:
        """The samples from `low` to `high` are those clear of the changes at either end."""
        typical = self.at(simplest_between(low + (high - low) / 4, high - (high - low) / 4))
        samples = tuple(self._samples[value] for value in sorted(self._samples) if low <= value <= high)
        return SweepRange(start, stop, typical, samples)
