"""The expressions of a strategy's Python function, as the goals of one Prolog clause."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from ludolog.formalize.strategy.values import (
    FunctionError,
    Kind,
    PrologValue,
    Scope,
    Substitution,
    list_kind,
    number_text,
    unsupported,
)
from ludolog.game import exact

_HISTORIES: dict[str, Kind] = {
    "my_moves": "actions",
    "their_moves": "actions",
    "my_payoffs": "numbers",
    "their_payoffs": "numbers",
}
_ARITHMETIC = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "rdiv",
    ast.Mod: "mod",
    ast.FloorDiv: "div",
}
_ORDER = {ast.Lt: "<", ast.LtE: "=<", ast.Gt: ">", ast.GtE: ">="}
_OPPOSITES: dict[type, ast.cmpop] = {ast.NotEq: ast.Eq(), ast.IsNot: ast.Eq(), ast.NotIn: ast.In()}
_MAX_STEPS = 2_000
_NEXT_DRAW = 997
"""A round has one number for luck. A further draw takes its later digits."""
_WIDTH = 76


class ClauseBuilder:
    """`draws` numbers the calls of `random` and `choice`, and is shared by the clauses of one function."""

    def __init__(self, actions: Mapping[str, str], draws: dict[ast.Call, int]) -> None:
        self._draws = draws
        self.helpers: set[str] = set()
        self._actions = actions
        self._goals: list[str] = []
        self._histories: dict[str, str] = {}
        self._names: Counter[str] = Counter()
        self._steps = 0

    def clause(self, conditions: Sequence[tuple[ast.expr, Scope]], result: tuple[ast.expr, Scope]) -> str:
        for test, scope in conditions:
            self._require(test, scope)
        action = self._value(*result)
        if action.kind != "action":
            raise FunctionError(f"`{ast.unparse(result[0])[:60]}` is returned, and is not an action.")
        goals = [*(f"{name}(Past, {variable})" for name, variable in self._histories.items()), *self._goals]
        used = set(re.findall(r"\w+", " ".join(goals)))
        head = ", ".join(
            [*(name if name in used else "_" for name in ("Round", "Past", "Luck")), action.text]
        )
        line = f"select({head}){' :- ' * bool(goals)}{', '.join(goals)}."
        return (
            line
            if len(line) <= _WIDTH or not goals
            else f"select({head}) :-\n    " + ",\n    ".join(goals) + "."
        )

    def _new(self, name: str, kind: Kind, goal: Callable[[str], str] | None = None) -> PrologValue:
        self._names[name] += 1
        variable = name if self._names[name] == 1 else f"{name}{self._names[name]}"
        if goal:
            self._goals.append(goal(variable))
        return PrologValue(variable, kind)

    @contextmanager
    def _apart(self) -> Iterator[list[str]]:
        """Gathers goals for the inside of a negation, a branch or a findall."""
        outer, self._goals = self._goals, []
        yield self._goals
        self._goals = outer

    def _goal(self, node: ast.expr, scope: Scope) -> str:
        with self._apart() as goals:
            self._require(node, scope)
        return _joined(goals)

    def _require(self, node: ast.expr, scope: Scope) -> None:
        match node:
            case ast.Name(name) if isinstance(assigned := scope.get(name), Substitution):
                self._step()
                self._require(assigned.value, assigned.scope)
            case ast.BoolOp(ast.And(), parts):
                for part in parts:
                    self._require(part, scope)
            case ast.BoolOp(ast.Or(), parts):
                self._goals.append(f"once(( {' ; '.join([self._goal(part, scope) for part in parts])} ))")
            case ast.UnaryOp(ast.Not(), part):
                self._goals.append(f"\\+ ({self._goal(part, scope)})")
            case ast.Compare(first, operators, others):
                for left, operator, right in zip([first, *others], operators, others, strict=False):
                    self._compare(self._value(left, scope), operator, self._value(right, scope))
            case ast.Call(
                ast.Name("any" | "all" as name), [ast.GeneratorExp(test, [loop]) | ast.ListComp(test, [loop])]
            ):
                each, inner = self._each(loop, scope)
                holds = self._goal(test, inner)
                self._goals.append(
                    f"once(({each}, {holds}))" if name == "any" else f"forall(({each}), ({holds}))"
                )
            case _:
                found = self._value(node, scope)
                nothing = "=\\= 0" if found.kind == "number" else "\\== []"
                self._goals.append(f"{found.text} {nothing}")

    def _compare(self, left: PrologValue, operator: ast.cmpop, right: PrologValue) -> None:
        if type(operator) in _OPPOSITES:
            with self._apart() as goals:
                self._compare(left, _OPPOSITES[type(operator)], right)
            self._goals.append(f"\\+ {goals[0]}" if len(goals) == 1 else f"\\+ ({_joined(goals)})")
        elif isinstance(operator, ast.In):
            self._goals.append(f"memberchk({self._term(left)}, {right.as_list().text})")
        elif type(operator) in _ORDER:
            self._goals.append(f"{number_text(left)} {_ORDER[type(operator)]} {number_text(right)}")
        else:
            self._goals.append(
                f"{left.text} {'=:=' if left.kind == right.kind == 'number' else '=='} {right.text}"
            )

    def _term(self, value: PrologValue) -> str:
        """The value itself, where a sum would not be worked out."""
        if value.kind != "number" or re.fullmatch(r"-?\w+", value.text):
            return value.text
        return self._new("N", "number", lambda n: f"{n} is {value.text}").text

    def _step(self) -> None:
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise FunctionError("It is too involved. Write it more simply.")

    def _value(self, node: ast.expr, scope: Scope) -> PrologValue:
        self._step()
        match node:
            case ast.Name(name):
                return self._named(name, scope)
            case ast.Constant(None):
                return PrologValue("[]", "action")
            case ast.Constant(str() as name):
                return PrologValue(self._action(name), "action")
            case ast.Constant(int() | float() as number) if abs(number) < 10**30:
                return PrologValue(str(exact(+number)).replace("/", "r"), "number")
            case ast.UnaryOp(ast.USub(), part):
                text = number_text(self._value(part, scope))
                return PrologValue(f"-{text}" if text[0].isdigit() else f"(0 - {text})", "number")
            case ast.List(parts) | ast.Tuple(parts) | ast.Set(parts):
                items = [self._value(part, scope) for part in parts]
                return PrologValue(
                    f"[{', '.join([self._term(item) for item in items])}]", list_kind(items[:1])
                )
            case ast.BinOp(ast.List(parts), ast.Mult(), ast.Constant(int() as times)) if (
                times * len(parts) <= 100
            ):
                return self._value(ast.List(parts * times), scope)
            case ast.BinOp(left, operator, right) if type(operator) in _ARITHMETIC:
                first, second = (number_text(self._value(side, scope)) for side in (left, right))
                return PrologValue(f"({first} {_ARITHMETIC[type(operator)]} {second})", "number")
            case ast.Subscript(owner, place):
                return self._part(owner, place, scope)
            case ast.IfExp(test, body, otherwise):
                return self._either(test, body, otherwise, scope)
            case ast.ListComp(item, [loop]) | ast.GeneratorExp(item, [loop]):
                each, inner = self._each(loop, scope)
                with self._apart() as goals:
                    found = self._value(item, inner)
                    term = self._term(found)
                inside = _joined([each, *goals])
                return self._new(
                    "List", list_kind([found]), lambda made: f"findall({term}, ({inside}), {made})"
                )
            case (
                ast.Compare()
                | ast.BoolOp()
                | ast.UnaryOp(ast.Not())
                | ast.Call(ast.Name("any" | "all"), [ast.GeneratorExp(_, [_]) | ast.ListComp(_, [_])])
            ):
                return self._either(node, ast.Constant(1), ast.Constant(0), scope)
            case ast.Call():
                return self._call(node, scope)
        raise unsupported(node)

    def _named(self, name: str, scope: Scope) -> PrologValue:
        if known := scope.get(name):
            return known if isinstance(known, PrologValue) else self._value(known.value, known.scope)
        if name == "round_number":
            return PrologValue("Round", "number")
        if name not in _HISTORIES:
            raise FunctionError(f"It uses `{name}` without giving it a value.")
        self.helpers.add(name)
        return PrologValue(self._histories.setdefault(name, name.title().replace("_", "")), _HISTORIES[name])

    def _action(self, name: str) -> str:
        def plain(text: str) -> str:
            return " ".join(text.casefold().replace("_", " ").split())

        alike = (term for own, term in self._actions.items() if plain(own) == plain(name))
        if term := self._actions.get(name) or next(alike, None):
            return term
        raise FunctionError(f"{name[:40]!r} is not an action. Use {', '.join(map(repr, self._actions))}.")

    def _part(self, owner: ast.expr, place: ast.expr, scope: Scope) -> PrologValue:
        match owner, place:
            case ast.Name(name), _ if isinstance(table := scope.get(name), Substitution) and isinstance(
                table.value, ast.Dict
            ):
                return self._look_up(table.value, table.scope, self._value(place, scope))
            case ast.Dict() as written, _:
                return self._look_up(written, scope, self._value(place, scope))
            case ast.Name("my_moves" | "their_moves" as name), ast.UnaryOp(
                ast.USub(), ast.Constant(int() as back)
            ) if name not in scope and back:
                variable, pair = ("Mine", "{}-_") if name == "my_moves" else ("Theirs", "_-{}")
                return self._new(variable, "action", lambda move: f"nth1({back}, Past, {pair.format(move)})")
        whole = self._value(owner, scope).as_list()
        if not isinstance(place, ast.Slice):
            self.helpers.add("item")
            index = number_text(self._value(place, scope))
            return self._new("Item", whole.item_kind, lambda item: f"item({index}, {whole.text}, {item})")
        if place.step:
            raise unsupported(ast.Subscript(owner, place))
        self.helpers.add("slice")
        start = number_text(self._value(place.lower, scope)) if place.lower else "0"
        end = number_text(self._value(place.upper, scope)) if place.upper else "end"
        return self._new("Part", whole.kind, lambda part: f"slice({start}, {end}, {whole.text}, {part})")

    def _look_up(self, table: ast.Dict, scope: Scope, key: PrologValue) -> PrologValue:
        keys = [self._term(self._value(each, scope)) for each in table.keys if each]
        values = [self._value(each, scope) for each in table.values]
        if not keys or len(keys) != len(values):
            raise unsupported(table)
        pairs = ", ".join([f"{own} - {self._term(value)}" for own, value in zip(keys, values, strict=True)])
        wanted = self._term(key)
        return self._new("Found", values[0].kind, lambda found: f"memberchk({wanted} - {found}, [{pairs}])")

    def _either(self, test: ast.expr, body: ast.expr, otherwise: ast.expr, scope: Scope) -> PrologValue:
        holds, variable, branches, kinds = self._goal(test, scope), self._new("Value", "action").text, [], []
        for branch in (body, otherwise):
            with self._apart() as goals:
                found = self._value(branch, scope)
                goals.append(f"{variable} = {self._term(found)}")
            branches.append(_joined(goals))
            kinds += [found.kind] if found.text != "[]" else []
        self._goals.append(f"( {holds} -> {branches[0]} ; {branches[1]} )")
        return PrologValue(variable, kinds[0] if kinds else "action")

    def _each(self, loop: ast.comprehension, scope: Scope) -> tuple[str, Scope]:
        """A goal that gives each item in turn, and the scope that names the item."""
        names, lists = [loop.target], [loop.iter]
        match loop.target, loop.iter:
            case ast.Tuple(parts), ast.Call(ast.Name("zip"), zipped) if len(parts) == len(zipped):
                names, lists = parts, zipped
        inner, index = dict(scope), self._new("I", "number").text if names[1:] else ""
        sources = [self._value(each, scope) for each in lists]
        with self._apart() as goals:
            for name, source in zip(names, sources, strict=True):
                inner[ast.unparse(name)] = item = self._new("Each", source.item_kind)
                goals.append(
                    f"nth0({index}, {source.text}, {item.text})"
                    if index
                    else f"member({item.text}, {source.text})"
                )
            for test in loop.ifs:
                self._require(test, inner)
        return _joined(goals), inner

    def _call(self, node: ast.Call, scope: Scope) -> PrologValue:
        name = ast.unparse(node.func).removeprefix("random.")
        match node:
            case ast.Call(ast.Attribute(owner, "count"), [wanted], []):
                whole, term = self._value(owner, scope).as_list(), self._term(self._value(wanted, scope))
                return self._new(
                    "Count", "number", lambda n: f"aggregate_all(count, member({term}, {whole.text}), {n})"
                )
            case ast.Call(_, [options], [ast.keyword("key", key)]) if name in ("max", "min"):
                return self._extreme(name, options, key, scope)
            case ast.Call(_, [], []) if name == "random":
                return PrologValue(self._draw(node), "number")
            case ast.Call(_, [_] | [_, _] as ends, []) if name == "range":
                low, high = (number_text(self._value(end, scope)) for end in [ast.Constant(0), *ends][-2:])
                first, last = (self._term(PrologValue(end, "number")) for end in (low, f"({high} - 1)"))
                each = self._new("N", "number").text
                return self._new(
                    "Range",
                    "numbers",
                    lambda made: f"findall({each}, between({first}, {last}, {each}), {made})",
                )
            case ast.Call(_, [_, _, *_] as parts, []) if name in ("max", "min"):
                return self._of_one(name, self._value(ast.List(parts), scope), node)
            case ast.Call(_, [argument], []):
                return self._of_one(name, self._value(argument, scope), node)
        raise unsupported(node)

    def _of_one(self, name: str, given: PrologValue, node: ast.Call) -> PrologValue:
        if name == "abs":
            return PrologValue(f"abs({number_text(given)})", "number")
        if name in ("sum", "max", "min") and given.item_kind == "number":
            return self._new(name.title(), "number", lambda found: f"{name}_list({given.text}, {found})")
        if name == "set":
            return self._new("Set", given.kind, lambda found: f"list_to_set({given.as_list().text}, {found})")
        if name in ("len", "choice"):
            length = self._new("Length", "number", lambda found: f"length({given.as_list().text}, {found})")
            if name == "len":
                return length
            index = self._term(PrologValue(f"floor({self._draw(node)} * {length.text})", "number"))
            return self._new("Drawn", given.item_kind, lambda found: f"nth0({index}, {given.text}, {found})")
        raise unsupported(node)

    def _draw(self, call: ast.Call) -> str:
        number = self._draws.setdefault(call, len(self._draws))
        scaled = f"Luck * {_NEXT_DRAW**number}"
        return f"({scaled} - floor({scaled}))" if number else "Luck"

    def _extreme(self, name: str, options: ast.expr, key: ast.expr, scope: Scope) -> PrologValue:
        """The first of the options that `key` rates highest or lowest."""
        whole = self._value(options, scope)
        item = self._new("Each", whole.item_kind)
        if isinstance(key, ast.Lambda) and len(key.args.args) == 1:
            argument, rating = key.args.args[0].arg, key.body
        else:
            argument, rating = "_option", ast.Call(key, [ast.Name("_option")], [])
        with self._apart() as goals:
            rated = self._term(self._value(rating, {**scope, argument: item}))
        each = _joined([f"member({item.text}, {whole.text})", *goals])
        return self._new(
            "Best",
            item.kind,
            lambda best: f"aggregate_all({name}({rated}, {item.text}), ({each}), {name}(_, {best}))",
        )


def _joined(goals: Sequence[str]) -> str:
    return ", ".join(goals) or "true"
