"""What the names and expressions of a strategy's function stand for in Prolog."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

Kind = Literal["number", "action", "numbers", "actions"]


class FunctionError(Exception):
    """Why the function cannot be translated, in words that go back to the model."""


@dataclass(frozen=True)
class PrologValue:
    """`text` is a term. That of a number may be a sum that is still to be worked out."""

    text: str
    kind: Kind

    def as_list(self) -> "PrologValue":
        if self.kind not in ("numbers", "actions"):
            raise FunctionError(f"It takes a single {self.kind} for a list.")
        return self

    @property
    def item_kind(self) -> Kind:
        return "number" if self.as_list().kind == "numbers" else "action"


@dataclass(frozen=True)
class Substitution:
    """What a name was assigned. It is translated where the name is used."""

    value: ast.expr
    scope: "Scope"


Scope = Mapping[str, Substitution | PrologValue]


def unsupported(node: ast.AST) -> FunctionError:
    return FunctionError(f"`{ast.unparse(node).splitlines()[0][:60]}` is not allowed. Write it more simply.")


def number_text(value: PrologValue) -> str:
    if value.kind != "number":
        raise FunctionError(f"It does arithmetic on {'an action' if value.kind == 'action' else 'a list'}.")
    return value.text


def list_kind(items: Sequence[PrologValue]) -> Kind:
    return "numbers" if items and items[0].kind == "number" else "actions"
