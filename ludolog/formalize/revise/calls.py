"""Reads the calls in a model's reply. They are parsed as Python, and never run as it."""

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from fractions import Fraction

from ludolog.backends.reply_parsing import without_thoughts
from ludolog.errors import InputError
from ludolog.game import exact

Value = str | Fraction | tuple["Value", ...]
"""A list is a tuple, and a dict a tuple of pairs, since a player may be named twice in one."""

MAX_CALLS = 100
_LONGEST_CALL = 2_000
_QUOTES = str.maketrans("“”−", '""-')


@dataclass(frozen=True)
class EditCall:
    name: str
    arguments: tuple[Value, ...]


def read_calls(reply: str, names: Collection[str]) -> list[EditCall]:
    """Prose and code fences around them do no harm. If there is a fence, only the last one is read."""
    text = without_thoughts(reply).translate(_QUOTES)
    text = (re.findall(r"```[^\n`]*\n(.*?)```", text, re.DOTALL) or [text])[-1]
    calls = list(_calls_in(text, names))
    if not calls:
        raise InputError("The reply names none of the edits.")
    if len(calls) > MAX_CALLS:
        raise InputError(f"The reply has more than {MAX_CALLS} edits.")
    return calls


def _calls_in(text: str, names: Collection[str]) -> Iterator[EditCall]:
    opening, position = re.compile(rf"\b({'|'.join(names)})\("), 0
    while start := opening.search(text, position):
        for end in re.finditer(r"\)", text[start.end() : start.end() + _LONGEST_CALL]):
            position = start.end() + end.end()
            if node := _parsed(text[start.start() : position]):
                yield EditCall(
                    start[1], tuple(map(_value, [*node.args, *(named.value for named in node.keywords)]))
                )
                break
        else:
            raise InputError(f"The call of {start[1]} is not finished.")


def _parsed(text: str) -> ast.Call | None:
    try:
        node = ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return node if isinstance(node, ast.Call) else None


def _value(node: ast.expr | None) -> Value:
    match node:
        case ast.Constant(value=str(text)) | ast.Name(id=text):
            return text
        case ast.Constant(value=int(number) | float(number)):
            return exact(number)
        case ast.List(items) | ast.Tuple(items):
            return tuple(map(_value, items))
        case ast.Dict(keys, values):
            return tuple((_value(key), _value(value)) for key, value in zip(keys, values, strict=True))
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand) if isinstance(
            size := _value(operand), Fraction
        ):
            return -size if isinstance(sign, ast.USub) else size
        case ast.BinOp(left, ast.Div(), right):
            above, below = _value(left), _value(right)
            if isinstance(above, Fraction) and isinstance(below, Fraction) and below:
                return above / below
    raise InputError("An argument must be a name in quotes, a number, a list or a dict.")
