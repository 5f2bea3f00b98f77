"""Exact values that remember how they were worked out, and the branches taken on them."""

import math
import operator
import re
import reprlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

Value = Any
"""A `Fraction`, str, bool, None, list, tuple, dict, function, `Traced` or `Range`."""
Plain = Fraction | str | bool

MAX_ITEMS = 10_000
_MOST_BITS = 400
_MAX_STEPS = 50_000
_LARGEST_FORMULA = 120
_NEGATIVE = re.compile(r"(no|not|do not|don't|false)\b")


class ScriptError(Exception):
    """The script cannot be followed. The message completes "The model's script ..."."""

    line = 0


class UnknownName(ScriptError):
    def __init__(self, name: str) -> None:
        super().__init__(f"uses `{name}` without giving it a value")
        self.name = name


@dataclass(frozen=True)
class Formula:
    """`kind` is "input" (with its index), "parameter" (with its name), or an operation on `parts`."""

    kind: str
    parts: tuple[Any, ...]

    @cached_property
    def size(self) -> int:
        return 1 + sum(part.size for part in self.parts if isinstance(part, Formula))

    def leaves(self, kind: str) -> set[Any]:
        if self.kind in ("input", "parameter"):
            return {self.parts[0]} if self.kind == kind else set()
        return {leaf for part in self.parts if isinstance(part, Formula) for leaf in part.leaves(kind)}


Term = Formula | Plain
Condition = tuple[Formula, bool]


@dataclass(frozen=True)
class Traced:
    value: Plain
    formula: Formula


class Distinct(list[Value]):
    """A set, in the order in which it was written."""


@dataclass(frozen=True)
class Range:
    """`range(...)`, whose ends may be traced."""

    start: Value
    stop: Value
    step: Value

    def numbers(self) -> list[Fraction]:
        start, stop, step = (number(plain(end)) for end in (self.start, self.stop, self.step))
        count = math.ceil((stop - start) / step)
        if count > MAX_ITEMS:
            raise ScriptError(f"has a range of {count:,} numbers")
        return [start + index * step for index in range(count)]


def plain(value: Value) -> Value:
    return value.value if isinstance(value, Traced) else value


def term(value: Value) -> Term:
    found: Term = value.formula if isinstance(value, Traced) else value
    return found


def number(value: Value) -> Fraction:
    if not isinstance(value, Fraction | int):
        raise ScriptError(f"does arithmetic on {reprlib.repr(value)}")
    exact = value if isinstance(value, Fraction) else Fraction(value)
    if max(exact.numerator.bit_length(), exact.denominator.bit_length()) > _MOST_BITS:
        raise ScriptError("reaches an enormous number")
    return exact


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator != 1 or abs(exponent) > 100:
        raise ScriptError("has a power that is not exact")
    return base ** int(exponent)


def folded(value: Value) -> Value:
    """Models spell one name as "Stay Out" and as "stay_out"."""
    return value.casefold().replace("_", " ") if isinstance(value, str) else value


_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": operator.mod,
    "^": _power,
    "negate": operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
    "floor": math.floor,
    "ceiling": math.ceil,
}
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass
class Tracer:
    """Works values out, and notes each condition that the run depends on."""

    forced: Sequence[bool] = ()
    """Answers to the first conditions on parameters, to find the rules that other values would reach."""
    conditions: dict[Formula, bool] = field(default_factory=dict)
    on_parameters: list[bool] = field(default_factory=list)
    """The answer to each condition on a parameter, in order."""
    fixed_parameters: set[str] = field(default_factory=set)
    """Those that shape the script itself, such as the length of a loop, and so cannot be varied."""
    inputs: list[Value] = field(default_factory=list)
    """What the run has been given so far, by index."""
    steps: int = 0

    def truth(self, value: Value) -> bool:
        if isinstance(value, Range):
            return bool(self.items(value))
        if not isinstance(value, Traced):
            return bool(value)
        if isinstance(value.value, str):  # a model that offers "buy" and "not buy" goes on `if move:`
            return not _NEGATIVE.match(folded(self.fixed(value)))
        if not isinstance(value.value, bool):
            return not self.truth(self.compare("==", value, Fraction(0)))
        if value.formula not in self.conditions:
            holds = value.value
            if value.formula.leaves("parameter"):
                asked = len(self.on_parameters)
                holds = self.forced[asked] if asked < len(self.forced) else holds
                self.on_parameters.append(holds)
            self.conditions[value.formula] = holds
        return self.conditions[value.formula]

    def fixed(self, value: Value) -> Value:
        """The plain value, for a use that no formula can express."""
        self.spend()
        if isinstance(value, list | tuple):
            return type(value)(map(self.fixed, value))
        if not isinstance(value, Traced):
            return value
        if isinstance(value.value, bool):
            return self.truth(value)
        self.fixed_parameters |= value.formula.leaves("parameter")
        self.conditions[self.compare("==", value, value.value).formula] = True
        return value.value

    def items(self, value: Value) -> list[Value]:
        if isinstance(value, Range):
            value = Range(*self.fixed((value.start, value.stop, value.step))).numbers()
        if not isinstance(value, list | tuple | dict):
            raise ScriptError(f"takes {reprlib.repr(plain(value))} for a list")
        self.spend(len(value) // 10)
        return list(value)

    def calculate(self, operation: str, *operands: Value) -> Value:
        parts = [Fraction(self.truth(x)) if isinstance(plain(x), bool) else x for x in operands]
        result = number(_ARITHMETIC[operation](*(number(plain(part)) for part in parts)))
        if not any(isinstance(part, Traced) for part in parts):
            return result
        if sum(part.formula.size for part in parts if isinstance(part, Traced)) > _LARGEST_FORMULA:
            self._fix_inputs(parts)
            return result
        return _simplified(operation, parts) or Traced(result, Formula(operation, tuple(map(term, parts))))

    def _fix_inputs(self, parts: Sequence[Value]) -> None:
        """Give up on a formula that nobody could read: the rule then holds for just these moves."""
        for part in parts:
            if isinstance(part, Traced):
                self.fixed_parameters |= part.formula.leaves("parameter")
                for index in sorted(part.formula.leaves("input")):
                    self.fixed(self.inputs[index])

    def spend(self, steps: int = 1) -> None:
        self.steps += steps
        if self.steps > _MAX_STEPS:
            raise ScriptError("never ends")

    def compare(self, sign: str, left: Value, right: Value) -> Value:
        self.spend()
        if isinstance(left, Distinct) and isinstance(right, Distinct) and sign == "==":
            return len(left) == len(right) and all(any(self.same(x, y) for y in right) for x in left)
        if isinstance(left, list | tuple) and isinstance(right, list | tuple) and sign == "==":
            return len(left) == len(right) and all(map(self.same, left, right))
        left, right = (self.truth(x) if isinstance(plain(x), bool) else x for x in (left, right))
        one, two = plain(left), plain(right)
        if sign != "==":
            one, two = number(one), number(two)
        holds = _COMPARISONS[sign](folded(one), folded(two))
        is_text = isinstance(one, str)
        comparable = isinstance(two, str) if is_text else all(isinstance(x, Fraction) for x in (one, two))
        if not comparable or not (isinstance(left, Traced) or isinstance(right, Traced)):
            return holds
        return Traced(holds, Formula("same" if is_text else sign, (term(left), term(right))))

    def same(self, left: Value, right: Value) -> bool:
        return self.truth(self.compare("==", left, right))

    def count(self, items: Iterable[Value], wanted: Value) -> Value:
        """One formula, where a branch on each item would give a rule for every subset."""
        listed = list(items)
        if not all(isinstance(x, Traced) and x.formula.kind == "input" for x in listed) or not listed:
            return Fraction(sum(self.same(item, wanted) for item in listed))
        total = sum(folded(item.value) == folded(plain(wanted)) for item in listed)
        return Traced(Fraction(total), Formula("count", (term(wanted), *map(term, listed))))


def _simplified(operation: str, parts: Sequence[Value]) -> Value:
    """`sum` starts from 0, and `range(n + 1)` ends at n: neither should show in a rule."""
    if len(parts) != 2:
        return None
    left, right = parts
    neutral = {"+": 0, "-": 0, "*": 1, "/": 1}.get(operation)
    if right == neutral:
        return left
    if left == neutral and operation in "+*":
        return right
    if operation == "-" and isinstance(left, Traced) and left.formula.kind == "+":
        first, added = left.formula.parts
        if added == right and isinstance(first, Formula):
            return Traced(left.value - right, first)
    return None
