"""The built-in functions and methods that a script may call."""

import itertools
import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cmp_to_key, reduce

from ludolog.formalize.guided.python.values import (
    MAX_ITEMS,
    Distinct,
    Range,
    ScriptError,
    Tracer,
    Value,
    number,
    plain,
)
from ludolog.game import exact

Functions = dict[str, Callable[..., Value]]

_INFINITIES = {"inf": "1e40", "-inf": "-1e40"}
"""They only ever start the search for a largest or a smallest value."""


def bounded(items: Iterable[Value]) -> list[Value]:
    listed = list(itertools.islice(items, MAX_ITEMS + 1))
    if len(listed) > MAX_ITEMS:
        raise ScriptError("builds an enormous list")
    return listed


def whole(tracer: Tracer, value: Value) -> int:
    return int(number(tracer.fixed(value)))


def key_in(tracer: Tracer, table: dict[Value, Value], key: Value) -> list[Value]:
    """The table's own spelling of `key`, in a list that is empty if it has none."""
    fixed = tracer.fixed(key)
    return [fixed] if fixed in table else [own for own in table if tracer.same(own, fixed)][:1]


def built_ins(tracer: Tracer) -> Functions:
    items, calculate = tracer.items, tracer.calculate

    def in_order(values: Value, key: Value = None, reverse: Value = False) -> list[Value]:
        def order(*pair: Value) -> int:
            one, two = map(key, pair) if key else pair
            return -1 if tracer.truth(tracer.compare("<", one, two)) else 1

        return sorted(items(values), key=cmp_to_key(order), reverse=tracer.truth(reverse))

    def extreme(name: str) -> Callable[..., Value]:
        def pick(*values: Value, key: Value = None) -> Value:
            listed = items(values[0]) if len(values) == 1 else list(values)
            if key:
                return in_order(listed, key, name == "max")[0]
            return reduce(lambda one, two: calculate(name, one, two), listed)

        return pick

    def make_range(*ends: Value) -> Range:
        start, stop, *step = (Fraction(0), *ends) if len(ends) == 1 else ends
        return Range(start, stop, step[0] if step else Fraction(1))

    def distinct(values: Value = ()) -> list[Value]:
        kept = Distinct()
        for value in items(values):
            if not any(tracer.same(value, other) for other in kept):
                kept.append(value)
        return kept

    def as_number(value: Value) -> Value:
        if not isinstance(plain(value), str):
            return calculate("+", value, 0)
        text: str = tracer.fixed(value)
        return exact(_INFINITIES.get(text, text))

    def as_whole(value: Value) -> Value:
        found = as_number(value)
        return found if plain(found).denominator == 1 else Fraction(math.trunc(tracer.fixed(found)))

    def as_dict(pairs: Value = ()) -> dict[Value, Value]:
        return dict(pairs if isinstance(pairs, dict) else map(tracer.fixed, items(pairs)))

    def as_list(values: Value = ()) -> Value:
        return values if isinstance(values, Range) else items(values)

    def rounded(value: Value, digits: Value = 0) -> Fraction:
        return Fraction(round(number(tracer.fixed(value)), min(max(whole(tracer, digits), -30), 30)))

    def numbered(values: Value, start: Value = 0) -> list[Value]:
        return [(Fraction(at), value) for at, value in enumerate(items(values), whole(tracer, start))]

    def ratio(top: Value, bottom: Value = 1) -> Value:
        return calculate("/", as_number(top), bottom)

    def first(values: Value, *default: Value) -> Value:
        return [*items(values), *default][0]

    def root(value: Value) -> Fraction:
        return Fraction(f"{math.sqrt(number(tracer.fixed(value))):.6f}")

    def tuples(make: Callable[..., Iterable[Value]]) -> Callable[..., Value]:
        return lambda values, size=None: bounded(
            make(items(values), None if size is None else whole(tracer, size))
        )

    return {
        "abs": lambda value: calculate("abs", value),
        "all": lambda values: all(map(tracer.truth, items(values))),
        "any": lambda values: any(map(tracer.truth, items(values))),
        "ceil": lambda value: calculate("ceiling", value),
        "combinations": tuples(itertools.combinations),
        "dict": as_dict,
        "enumerate": numbered,
        "Fraction": ratio,
        "next": first,
        "sqrt": root,
        "float": as_number,
        "floor": lambda value: calculate("floor", value),
        "int": as_whole,
        "len": lambda values: Fraction(len(items(values))),
        "list": as_list,
        "max": extreme("max"),
        "min": extreme("min"),
        "permutations": tuples(itertools.permutations),
        "print": lambda *_: None,
        "product": lambda *lists: bounded(itertools.product(*map(items, lists))),
        "range": make_range,
        "reversed": lambda values: items(values)[::-1],
        "round": rounded,
        "set": distinct,
        "sorted": in_order,
        "str": lambda value: str(tracer.fixed(value)),
        "sum": lambda values: reduce(lambda one, two: calculate("+", one, two), items(values), Fraction(0)),
        "tuple": lambda values: tuple(items(values)),
        "zip": lambda *lists: list(zip(*map(items, lists), strict=False)),
    }


def method(tracer: Tracer, owner: Value, name: str) -> Callable[..., Value]:
    methods: Functions = {}
    if isinstance(owner, list | tuple):
        methods = _list_methods(tracer, owner)
    elif isinstance(owner, dict):
        methods = {
            "copy": owner.copy,
            "get": lambda key, default=None: next((owner[k] for k in key_in(tracer, owner, key)), default),
            "items": lambda: list(owner.items()),
            "keys": lambda: list(owner),
            "values": lambda: list(owner.values()),
        }
    elif isinstance(plain(owner), str):
        # Case never matters here, so these change nothing.
        methods = dict.fromkeys(("lower", "upper", "strip", "title", "capitalize"), lambda: owner)
        methods["split"] = lambda mark=None: tracer.fixed(owner).split(mark)
        methods["startswith"] = lambda start: tracer.fixed(owner).casefold().startswith(start.casefold())
    if name not in methods:
        raise ScriptError(f"calls `{name}`, which is not allowed")
    return methods[name]


def _list_methods(tracer: Tracer, owner: Value) -> Functions:
    def index(wanted: Value) -> Fraction:
        for place, item in enumerate(owner):
            if tracer.same(item, wanted):
                return Fraction(place)
        raise ScriptError(f"looks for {plain(wanted)!r} in a list without it")

    return {
        "append": lambda value: owner.append(value),
        "copy": lambda: list(owner),
        "count": lambda wanted: tracer.count(owner, wanted),
        "index": index,
        "extend": lambda more: owner.extend(bounded([*owner, *tracer.items(more)])[len(owner) :]),
        "sort": lambda **how: owner.__setitem__(slice(None), built_ins(tracer)["sorted"](owner, **how)),
        "pop": lambda place=-1: owner.pop(whole(tracer, place)),
        "remove": lambda wanted: owner.pop(int(index(wanted))) and None,
    }
