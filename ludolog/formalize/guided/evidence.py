"""Ties a played script to the story: which numbers are whose, and which sentence pays which outcome."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property, lru_cache

from ludolog.diagnostics import Span
from ludolog.english import Amount, amounts, in_one_unit, sentences, stem, words
from ludolog.formalize.guided.playing import Played, Run
from ludolog.formalize.guided.python.values import Formula, Term

_ARITHMETIC = {Fraction(0), Fraction(1), Fraction(2), Fraction(1, 2), Fraction(3), Fraction(100)}
"""Numbers that a script needs for "nothing", "half", "double", "triple" and percentages."""


def _readings(amount: Amount) -> set[Fraction]:
    value = abs(amount.value)
    return {value, value * amount.scale, value / 100, value * 100, value / 1000, value * 1000}


@lru_cache(maxsize=1024)
def _stems(text: str) -> set[str]:
    return {stem(word.text) for word in words(text)}


class StoryNumbers:
    def __init__(self, story: str) -> None:
        self.story = story
        self.amounts = amounts(story)
        pairs = list(zip(self.amounts, in_one_unit(self.amounts), strict=True))
        self.in_larger_units = {abs(old.value) for old, new in pairs if old == new and old.unit and old.value}
        changed = {abs(old.value): abs(new.value) for old, new in pairs if old != new}
        self.converted = {old: new for old, new in changed.items() if old not in self.in_larger_units}
        """Each number in the smaller of two units, and what it is in the larger."""
        self.known = {value for amount in self.amounts for value in _readings(amount)} | {*changed.values()}

    @cached_property
    def payoff_like(self) -> list[Amount]:
        """Without dates and labels, and without the "two" of "two firms"."""
        return [a for a in self.amounts if a.value and not a.incidental and not (a.spelled and a.value <= 3)]

    def unused(self, used: set[Fraction]) -> list[Amount]:
        """The first mention of each number that is none of `used`, nor what a probability leaves over."""
        used = used | {1 - value for value in used if 0 < value < 1}
        used |= {old for old, new in self.converted.items() if new in used}
        left = [amount for amount in self.payoff_like if not _readings(amount) & used]
        return list({amount.value: amount for amount in reversed(left)}.values())[::-1]

    def has(self, value: Fraction) -> bool:
        value = abs(value)
        return value in self.known or (0 < value < 1 and 1 - value in self.known)

    def as_written(self, value: Fraction) -> Fraction | None:
        """The story's number for this size: 55 for 0.55, if it has "55%"."""
        sizes = [abs(amount.value) for amount in self.payoff_like if abs(value) in _readings(amount)]
        return abs(value) if not value or abs(value) in sizes else next(iter(sizes), None)

    def invented(self, values: Iterable[Fraction]) -> list[Fraction]:
        return sorted({abs(value) for value in values if not self.has(value)} - _ARITHMETIC)

    def sentence_with(self, value: Fraction) -> Span | None:
        found = sorted((a for a in self.amounts if abs(value) in _readings(a)), key=lambda a: a.incidental)
        return found[0].sentence if found else None

    @cached_property
    def _sentences(self) -> list[tuple[Span, set[Fraction], set[str]]]:
        return [
            (
                span,
                {abs(a.value) * scale for a in self.amounts if a.sentence == span for scale in (1, a.scale)},
                _stems(span.of(self.story)),
            )
            for span in sentences(self.story)
        ]

    def source(self, played: Played, run: Run, player: int) -> Span | None:
        """The sentence that shares most with an outcome: the player's numbers, the others', and the moves."""
        own = constants(run.terms[player], played)
        others = {value for term in (*run.terms, *dict(run.conditions)) for value in constants(term, played)}
        moves = [(step.turn.player, _stems(step.turn.names[step.index])) for step in run.steps]

        def shared(sentence: tuple[Span, set[Fraction], set[str]]) -> float:
            _, numbers, stems = sentence
            # A table's line names only the first player's move, and other lines may hold the same numbers.
            named = [(1 if who == 0 else 0.9) * len(name & stems) / len(name) for who, name in moves if name]
            return 3 * len(own & numbers) + len(others & numbers) + sum(named) / (len(named) or 1)

        best = max(self._sentences, key=shared, default=None)
        return best[0] if best and shared(best) else None


def constants(term: Term, played: Played) -> set[Fraction]:
    """The numbers in a formula, without their signs."""
    if not isinstance(term, Formula):
        return {abs(term)} if isinstance(term, Fraction) else set()
    if term.kind in ("input", "parameter"):
        return {abs(played.parameters[name]) for name in term.leaves("parameter") & played.parameters.keys()}
    return {value for part in term.parts for value in constants(part, played)}
