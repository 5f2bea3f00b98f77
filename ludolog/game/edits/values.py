"""Payoffs that remember how they are written, so that an edit which moves one takes that along."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Self

from ludolog.game.numbers import show
from ludolog.game.tree import History

Origin = tuple[History, int]
"""An outcome of the game before the edit, and a player."""


class Payoff(Fraction):
    """`formula` is in the game's parameters, such as `5 - fine`. An `unset` payoff is a placeholder."""

    __slots__ = ("formula", "origin", "unset")
    formula: str
    origin: Origin | None
    unset: bool

    def __new__(
        cls, value: Fraction | int, formula: str = "", origin: Origin | None = None, *, unset: bool = False
    ) -> Self:
        self = super().__new__(cls, value)
        self.formula, self.origin, self.unset = formula, origin, unset
        return self


UNSET = Payoff(0, unset=True)


def formula_of(value: Fraction) -> str:
    return value.formula if isinstance(value, Payoff) else ""


def origin_of(value: Fraction) -> Origin | None:
    return value.origin if isinstance(value, Payoff) else None


def is_unset(value: Fraction) -> bool:
    return isinstance(value, Payoff) and value.unset


def as_typed(value: Fraction) -> str:
    return formula_of(value) or show(value)


def untraced(value: Fraction) -> Fraction:
    """The same number or formula, for a place that its words in the story do not speak of."""
    return Payoff(value, formula_of(value))


def negated(value: Fraction) -> Fraction:
    formula = formula_of(value)
    if undone := re.fullmatch(r"-(\w+)|-\(([^()]*)\)", formula):
        return Payoff(-value, undone[1] or undone[2], origin_of(value))
    return Payoff(-value, formula and f"-{_bracketed(formula)}", origin_of(value))


def total(values: Sequence[Fraction]) -> Fraction:
    terms = [as_typed(value) for value in values if value or formula_of(value)]
    formula = " + ".join(terms).replace("+ -", "- ") if any(map(formula_of, values)) else ""
    return Payoff(sum(values, Fraction(0)), formula)


def scaled(value: Fraction, factor: Fraction) -> Fraction:
    formula = formula_of(value)
    return Payoff(value * factor, formula and f"{show(factor)} * {_bracketed(formula)}")


def _bracketed(formula: str) -> str:
    return formula if re.fullmatch(r"\w+", formula) else f"({formula})"
