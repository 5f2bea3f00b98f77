"""Evaluates the payoff formulas that a model writes. They are parsed as Python, and never run as it."""

import ast
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from ludolog.errors import InputError
from ludolog.game import exact

Value = Fraction | str

_LONGEST = 2000
_MOST_BITS = 400
_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_FUNCTIONS: dict[str, Callable[..., Fraction]] = {"min": min, "max": max, "abs": abs}


def _as_value(text: str) -> Value:
    try:
        return exact(text.strip("$£€ "))
    except InputError:
        return text.casefold()


def _number(value: object) -> Fraction:
    number = Fraction(value) if isinstance(value, Fraction | int) else None
    if number is None or max(number.numerator.bit_length(), number.denominator.bit_length()) > _MOST_BITS:
        raise ValueError("it does not give a number of ordinary size")
    return number


def _evaluate(node: ast.AST, actions: Sequence[Value]) -> Value:
    def value(child: ast.AST) -> Value:
        return _evaluate(child, actions)

    match node:
        case ast.Constant(value=str(text)):
            return _as_value(text)
        case ast.Constant(value=int(number) | float(number)):
            return _number(exact(number))
        case ast.Name(id=name) if (
            name[:1] == "a" and name[1:].isdecimal() and 0 < int(name[1:]) <= len(actions)
        ):
            return actions[int(name[1:]) - 1]
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            one, two = _number(value(left)), _number(value(right))
            if isinstance(op, ast.Pow) and abs(two) > 16:
                raise ValueError("its power is too high")
            return _number(_OPERATORS[type(op)](one, two))
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return _number(_OPERATORS[type(op)](value(operand)))
        case ast.Compare(left, ops, others) if all(type(op) in _OPERATORS for op in ops):
            sides = [value(side) for side in (left, *others)]
            return Fraction(all(_OPERATORS[type(op)](*sides[at : at + 2]) for at, op in enumerate(ops)))
        case ast.BoolOp(op, operands):
            return Fraction((all if isinstance(op, ast.And) else any)(value(operand) for operand in operands))
        case ast.IfExp(test, body, otherwise):
            return value(body if value(test) else otherwise)
        case ast.Call(ast.Name(id="count"), [action], []):
            return Fraction(actions.count(value(action)))
        case ast.Call(ast.Name(id=name), arguments, []) if name in _FUNCTIONS:
            return _FUNCTIONS[name](*(_number(value(argument)) for argument in arguments))
    raise ValueError(f"`{ast.unparse(node)[:40]}` is not allowed in it")


def payoff(formula: str, actions: Sequence[str]) -> Fraction:
    """The formula's value when the players take `actions`."""
    try:
        if len(formula) > _LONGEST:
            raise ValueError("it is too long")
        return _number(
            _evaluate(ast.parse(formula.strip(), mode="eval").body, [_as_value(a) for a in actions])
        )
    except (ArithmeticError, MemoryError, RecursionError, SyntaxError, TypeError, ValueError) as error:
        raise InputError(f"The formula `{formula[:80]}` cannot be worked out: {error}.") from error
