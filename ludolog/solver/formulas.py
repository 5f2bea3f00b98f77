"""Payoffs as formulas in the parameters: `5 - fine` as it is typed, and as the goals that compute it."""

import ast
import operator
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction

from ludolog.errors import InputError
from ludolog.game import exact
from ludolog.game.edits.values import Payoff, formula_of
from ludolog.solver.terms import name_term, number_term
from ludolog.solver.tokens import is_functor, tokens

_LONGEST = 400
_HIGHEST_POWER = 16
_MOST_BITS = 4000
_SIGNS = str.maketrans("−–×·÷", "--**/")
_FUNCTIONS: dict[str, Callable[..., Fraction]] = {"min": min, "max": max, "abs": abs}
_OPERATORS: dict[type[ast.AST], Callable[..., Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


class UnknownParameterError(InputError):
    def __init__(self, name: str) -> None:
        super().__init__(f"The game has no parameter `{name}`. Add it, or type a number.")
        self.name = name


def read_formula(text: str, parameters: Mapping[str, Fraction]) -> Payoff:
    """A number, or a formula with + - * / ^, brackets, min, max and abs. It is parsed, never run."""
    values: list[Fraction] = []
    python, written, named = [], [], False
    found = list(tokens(re.sub(r"(?<![\w.])\.(?=\d)", "0.", text.translate(_SIGNS)), comments=True))
    try:
        for index, token in enumerate(found):
            if token.text in _FUNCTIONS and is_functor(found, index):
                python.append(token.text)
                written.append(token.text)
            elif token.kind in ("symbol", "mark"):
                signs = list(token.text.replace("**", "^"))
                python += [sign.replace("^", "**") for sign in signs]
                written += signs
            elif token.kind == "number":
                values.append(_number(token.text))
                python.append(f"v{len(values) - 1}")
                written.append(number_term(values[-1]))
            elif token.is_atom or token.kind == "variable":
                name, named = _parameter(token.name, parameters), True
                values.append(parameters[name])
                python.append(f"v{len(values) - 1}")
                written.append(name_term(name))
            else:
                raise ValueError
        if len(text) > _LONGEST or "#" in python:
            raise ValueError
        value = _value(ast.parse(" ".join(python), mode="eval").body, values)
    except ZeroDivisionError:
        raise InputError(f"`{text.strip()[:60]}` divides by zero. Change it.") from None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise InputError(
            f"`{text.strip()[:60]}` is not a number or a formula. Write one such as 3, 2/3 or 2 * (5 - cost)."
        ) from None
    return Payoff(value, _spaced(written) if named else "")


def split_formulas(text: str) -> list[str]:
    """The parts of `3, max(0, 5 - fine)`, which may stand in brackets."""
    text = text.strip()
    parts, depth = [""], 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        if character in ",;" and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    inner = (
        split_formulas(text[1:-1])
        if len(parts) == 1 and text[:1] + text[-1:] in ("()", "[]") and len(text) <= _LONGEST
        else []
    )
    return inner if len(inner) > 1 else parts


def formula_goals(payoffs: Sequence[Fraction]) -> tuple[list[str], list[str]]:
    """The arguments that stand for `payoffs` in the head of a clause, and the goals of its body."""
    variables: dict[str, str] = {}
    arguments, sums = [], []
    for number, payoff in enumerate(payoffs, 1):
        formula = formula_of(payoff)
        arguments.append(f"U{number}" if formula else number_term(payoff))
        found = list(tokens(formula))
        for index, token in enumerate(found):
            if token.is_atom and not is_functor(found, index):
                variables.setdefault(token.text, _variable(token.name, variables.values()))
        if formula:
            parts = [
                t.text if is_functor(found, i) and t.is_atom else variables.get(t.text, t.text)
                for i, t in enumerate(found)
            ]
            sums.append(f"U{number} is {_spaced(parts)}")
    return arguments, [*(f"parameter({name}, {variable})" for name, variable in variables.items()), *sums]


def _variable(name: str, taken: Iterable[str]) -> str:
    words = "".join(word[0].upper() + word[1:] for word in re.findall(r"[A-Za-z0-9]+", name))
    variable, used = words if re.match(r"(?!U\d)[A-Z]", words) else f"Value{words}", set(taken)
    while variable in used:
        variable += "2"
    return variable


def _parameter(name: str, parameters: Mapping[str, Fraction]) -> str:
    """Capitals make no difference where only one parameter is meant."""
    alike = [name] if name in parameters else [known for known in parameters if known.lower() == name.lower()]
    if len(alike) != 1:
        raise UnknownParameterError(name)
    return alike[0]


def _number(text: str) -> Fraction:
    try:
        return exact(text.replace("r", "/").replace("_", ""))
    except InputError:
        raise ValueError from None


def _spaced(parts: Sequence[str]) -> str:
    text, operand_due = "", True
    for part in parts:
        if part in ("+", "-", "*", "/", "^"):
            text += (" " * text.endswith(("+", "-")) + part) if operand_due else f" {part} "
        else:
            text += ", " if part == "," else part
        operand_due = part in ("+", "-", "*", "/", "^", "(", ",")
    return text


def _value(node: ast.AST, values: Sequence[Fraction]) -> Fraction:
    match node:
        case ast.Name(id=name) if name[1:].isdecimal():
            return values[int(name[1:])]
        case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(operand, values))
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            one, other = _value(left, values), _value(right, values)
            if isinstance(sign, ast.Pow) and (other.denominator != 1 or abs(other) > _HIGHEST_POWER):
                raise InputError(f"A power must be a whole number, up to {_HIGHEST_POWER}. Change it.")
            result = _OPERATORS[type(sign)](one, other)
            if max(result.numerator.bit_length(), result.denominator.bit_length()) <= _MOST_BITS:
                return result
        case ast.Call(ast.Name(id=name), given, []) if name in _FUNCTIONS and len(given) == 1 + (
            name != "abs"
        ):
            return _FUNCTIONS[name](*(_value(part, values) for part in given))
    raise ValueError
