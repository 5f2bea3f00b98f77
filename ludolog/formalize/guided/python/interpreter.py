"""Follows a script's statements. It reaches nothing outside the functions that it is given."""

import ast
import reprlib
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction

from ludolog.errors import InputError
from ludolog.formalize.guided.python.functions import bounded, built_ins, key_in, method, whole
from ludolog.formalize.guided.python.values import (
    MAX_ITEMS,
    Range,
    ScriptError,
    Traced,
    Tracer,
    UnknownName,
    Value,
    number,
    plain,
)

Scope = ChainMap[str, Value]

MAX_LENGTH = 20_000
_OUTER = "outer "
"""Marks a name that a function has declared `global` or `nonlocal`."""
_MODULES = ("random", "math", "itertools", "fractions", "np", "numpy")
_OPERATIONS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Mod: "%", ast.Pow: "^"}
_SIGNS = {ast.Eq: "==", ast.Is: "==", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_OPPOSITES: dict[type, ast.cmpop] = {ast.NotEq: ast.Eq(), ast.IsNot: ast.Eq(), ast.NotIn: ast.In()}
_MISUSE = (ArithmeticError, AttributeError, LookupError, InputError, RecursionError, TypeError, ValueError)


def parse(script: str) -> ast.Module:
    try:
        if len(script) > MAX_LENGTH:
            raise ValueError("it is too long")
        return ast.parse(script)
    except (SyntaxError, ValueError, MemoryError, RecursionError) as error:
        failure = ScriptError(f"is not Python ({getattr(error, 'msg', error)})")
        failure.line = getattr(error, "lineno", 0) or 0
        raise failure from error


class _Jump(Exception):
    def __init__(self, statement: ast.stmt, value: Value = None) -> None:
        self.statement, self.value = statement, value


class Interpreter:
    def __init__(
        self, tracer: Tracer, given: Mapping[str, Value], inputs: Mapping[ast.AST, Traced] | None = None
    ) -> None:
        """`given` are names beside the built-in ones. An expression among `inputs` has that value."""
        self.names: Scope = ChainMap({}, dict(given), built_ins(tracer))
        self.assigning = ""
        """The name that the expression now being worked out will get."""
        self._tracer, self._inputs = tracer, inputs or {}

    def define(self, module: ast.Module) -> None:
        """Follow the script's top level, but for a trial run of its own `play`."""
        for statement in module.body:
            names = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
            if isinstance(statement, ast.FunctionDef) or not names & {"play", "print", "__name__"}:
                with suppress(_Jump):
                    self._run([statement], self.names)

    def call(self, name: str, *arguments: Value) -> Value:
        if not callable(self.names.maps[0].get(name)):
            raise ScriptError(f"has no function `{name}`")
        try:
            return self.names[name](*arguments)
        except _MISUSE as error:
            raise ScriptError(f"fails ({error})") from error

    def _run(self, statements: Sequence[ast.stmt], scope: Scope) -> None:
        for statement in statements:
            try:
                try:
                    self._statement(statement, scope)
                except _MISUSE as error:
                    raise ScriptError(f"fails ({type(error).__name__}: {str(error)[:60]})") from error
            except ScriptError as error:
                error.line = error.line or statement.lineno
                raise

    def _statement(self, node: ast.stmt, scope: Scope) -> None:
        self._tracer.spend()
        match node:
            case ast.If(test, body, otherwise):
                self._run(body if self._holds(test, scope) else otherwise, scope)
            case ast.Return(value):
                raise _Jump(node, self._value(value, scope) if value else None)
            case ast.Assign(targets, value):
                self.assigning = targets[0].id if isinstance(targets[0], ast.Name) else ""
                found, self.assigning = self._value(value, scope), ""
                for target in targets:
                    self._assign(target, found, scope)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, self._value(value, scope), scope)
            case ast.AugAssign(target, op, value):
                operands = self._value(target, scope), self._value(value, scope)
                self._assign(target, self._operate(op, *operands), scope)
            case ast.For(target, values, body, []):
                self._loop(self._rounds(target, self._value(values, scope), scope), body, scope)
            case ast.While(test, body, []):
                self._loop(iter(lambda: self._holds(test, scope), False), body, scope)
            case ast.FunctionDef(name, arguments, body):
                scope[name] = self._function(arguments, body, scope)
            case ast.Expr(value):
                self._value(value, scope)
            case ast.Break() | ast.Continue():
                raise _Jump(node)
            case ast.Global(names) | ast.Nonlocal(names):
                scope.update({f"{_OUTER}{name}": True for name in names})
            case ast.Raise():
                raise _Jump(ast.Return(None))
            case ast.Pass() | ast.Import() | ast.ImportFrom() | ast.Assert():
                pass
            case _:
                raise ScriptError(f"has `{ast.unparse(node)[:40]}`, which is not allowed")

    def _rounds(self, target: ast.expr, values: Value, scope: Scope) -> Iterator[None]:
        for value in self._tracer.items(values):
            self._assign(target, value, scope)
            yield

    def _loop(self, rounds: Iterator[object], body: Sequence[ast.stmt], scope: Scope) -> None:
        for _ in rounds:
            try:
                self._run(body, scope)
            except _Jump as jump:
                if isinstance(jump.statement, ast.Return):
                    raise
                if isinstance(jump.statement, ast.Break):
                    return

    def _function(self, signature: ast.arguments, body: list[ast.stmt], outer: Scope) -> Callable[..., Value]:
        names = [argument.arg for argument in signature.args]
        defaults = [self._value(default, outer) for default in signature.defaults]

        def function(*arguments: Value, **named: Value) -> Value:
            bound = dict(zip(names[::-1], defaults[::-1], strict=False))
            bound |= dict(zip(names[: len(arguments)], arguments, strict=True)) | named
            try:
                self._run(body, outer.new_child(bound))
            except _Jump as jump:
                return jump.value
            return None

        return function

    def _assign(self, target: ast.expr, value: Value, scope: Scope) -> None:
        match target:
            case ast.Name(name):
                outer = scope.maps[1:] if f"{_OUTER}{name}" in scope.maps[0] else []
                next((names for names in outer if name in names), scope)[name] = value
            case ast.Tuple(parts) | ast.List(parts):
                for part, item in zip(parts, self._tracer.items(value), strict=True):
                    self._assign(part, item, scope)
            case ast.Subscript(owner, place):
                held, key = self._value(owner, scope), self._value(place, scope)
                if isinstance(held, dict):
                    held[(key_in(self._tracer, held, key) or [self._tracer.fixed(key)])[0]] = value
                else:
                    held[whole(self._tracer, key)] = value
            case _:
                raise ScriptError(f"assigns to `{ast.unparse(target)[:40]}`")

    def _holds(self, test: ast.expr, scope: Scope) -> bool:
        return self._tracer.truth(self._value(test, scope))

    def _value(self, node: ast.expr, scope: Scope) -> Value:
        self._tracer.spend()
        tracer = self._tracer
        if node in self._inputs:
            return self._inputs[node]
        match node:
            case ast.Name(name):
                if name not in scope:
                    raise UnknownName(name)
                return scope[name]
            case ast.Constant(bool() | str() | None as constant):
                return constant
            case ast.Constant(int() | float() as constant):
                return number(Fraction(repr(constant)))
            case ast.Compare(left, ops, others):
                sides = [self._value(side, scope) for side in (left, *others)]
                return all(self._compare(op, *sides[at : at + 2]) for at, op in enumerate(ops))
            case ast.BoolOp(op, operands):
                for operand in operands[:-1]:
                    if tracer.truth(found := self._value(operand, scope)) == isinstance(op, ast.Or):
                        return found
                return self._value(operands[-1], scope)
            case ast.BinOp(left, op, right):
                return self._operate(op, self._value(left, scope), self._value(right, scope))
            case ast.UnaryOp(ast.Not(), operand):
                return not self._holds(operand, scope)
            case ast.UnaryOp(ast.USub(), operand):
                return tracer.calculate("negate", self._value(operand, scope))
            case ast.UnaryOp(ast.UAdd(), operand):
                return self._value(operand, scope)
            case ast.IfExp(test, body, otherwise):
                return self._value(body if self._holds(test, scope) else otherwise, scope)
            case ast.List(parts):
                return self._values(parts, scope)
            case ast.Set(parts):
                return self.names.maps[-1]["set"](self._values(parts, scope))
            case ast.Tuple(parts):
                return tuple(self._values(parts, scope))
            case ast.SetComp(part, loops):
                return self.names.maps[-1]["set"](self._value(ast.ListComp(part, loops), scope))
            case ast.Dict(keys, values) if all(keys):
                pairs = ((key, value) for key, value in zip(keys, values, strict=True) if key)
                return {tracer.fixed(self._value(k, scope)): self._value(v, scope) for k, v in pairs}
            case ast.ListComp(part, loops) | ast.GeneratorExp(part, loops):
                return [self._value(part, inner) for inner in self._scopes(loops, scope)]
            case ast.DictComp(key, value, loops):
                scopes = self._scopes(loops, scope)
                return {tracer.fixed(self._value(key, s)): self._value(value, s) for s in scopes}
            case ast.Subscript(owner, place):
                return self._item(self._value(owner, scope), place, scope)
            case ast.Call(function, arguments, named):
                return self._callee(function, scope)(
                    *self._values(arguments, scope),
                    **{str(entry.arg): self._value(entry.value, scope) for entry in named},
                )
            case ast.Attribute():
                return self._callee(node, scope)
            case ast.Lambda(arguments, body):
                return self._function(arguments, [ast.copy_location(ast.Return(body), node)], scope)
            case ast.JoinedStr(parts):
                return "".join(str(tracer.fixed(self._value(part, scope)))[:200] for part in parts)
            case ast.FormattedValue(value):
                return self._value(value, scope)
        raise ScriptError(f"has `{ast.unparse(node)[:40]}`, which is not allowed")

    def _values(self, nodes: Sequence[ast.expr], scope: Scope) -> list[Value]:
        found: list[Value] = []
        for node in nodes:
            spread = isinstance(node, ast.Starred) and node.value
            found += self._tracer.items(self._value(spread, scope)) if spread else [self._value(node, scope)]
        return bounded(found)

    def _callee(self, node: ast.expr, scope: Scope) -> Value:
        match node:
            case ast.Attribute(ast.Name(module), name) if module in _MODULES and module not in scope:
                offered = ChainMap(*self.names.maps[1:])
                if name not in offered:
                    raise ScriptError(f"calls `{module}.{name}`, which is not allowed")
                return offered[name]
            case ast.Attribute(owner, name):
                return method(self._tracer, self._value(owner, scope), name)
        return self._value(node, scope)

    def _scopes(self, loops: Sequence[ast.comprehension], scope: Scope) -> Iterator[Scope]:
        if not loops:
            yield scope
            return
        for value in self._tracer.items(self._value(loops[0].iter, scope)):
            inner = scope.new_child()
            self._assign(loops[0].target, value, inner)
            if all(self._holds(test, inner) for test in loops[0].ifs):
                yield from self._scopes(loops[1:], inner)

    def _item(self, held: Value, place: ast.expr, scope: Scope) -> Value:
        tracer = self._tracer
        if isinstance(place, ast.Slice):
            parts = (place.lower, place.upper, place.step)
            ends = [whole(tracer, self._value(end, scope)) if end else None for end in parts]
            return tracer.items(held)[ends[0] : ends[1] : ends[2]]
        key = self._value(place, scope)
        if not isinstance(held, dict):
            return tracer.items(held)[whole(tracer, key)]
        if not (own := key_in(tracer, held, key)):
            raise ScriptError(f"looks up {reprlib.repr(tracer.fixed(key))} in a table without it")
        return held[own[0]]

    def _compare(self, op: ast.cmpop, left: Value, right: Value) -> bool:
        tracer = self._tracer
        if type(op) in _OPPOSITES:
            return not self._compare(_OPPOSITES[type(op)], left, right)
        if not isinstance(op, ast.In):
            return tracer.truth(tracer.compare(_SIGNS[type(op)], left, right))
        if isinstance(plain(right), str):
            return bool(tracer.fixed(left).casefold() in tracer.fixed(right).casefold())
        return any(tracer.same(left, item) for item in tracer.items(right))

    def _operate(self, op: ast.operator, left: Value, right: Value) -> Value:
        tracer = self._tracer
        if isinstance(left, list | tuple | Range):
            if isinstance(op, ast.Add):
                return bounded([*tracer.items(left), *tracer.items(right)])
            if isinstance(op, ast.Mult):
                times = range(min(whole(tracer, right), MAX_ITEMS + 1))
                return bounded(item for _ in times for item in tracer.items(left))
        if isinstance(op, ast.Add) and isinstance(plain(left), str):
            return (tracer.fixed(left) + tracer.fixed(right))[:200]
        if isinstance(op, ast.FloorDiv):
            return tracer.calculate("floor", tracer.calculate("/", left, right))
        if type(op) not in _OPERATIONS:
            raise ScriptError(f"uses the operator {type(op).__name__}, which is not allowed")
        return tracer.calculate(_OPERATIONS[type(op)], left, right)
