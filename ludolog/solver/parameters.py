"""The `parameter(Name, Value)` facts of a program: the quantities that a user may vary."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ludolog.diagnostics import Span
from ludolog.errors import InputError
from ludolog.game import exact
from ludolog.solver.terms import name_term, number_term
from ludolog.solver.tokens import Token, arguments, clauses
from ludolog.wording import listed


@dataclass(frozen=True)
class Parameter:
    """`name` is plain text, and `span` is where the value is written."""

    name: str
    value: Fraction
    span: Span


def parameters(program: str) -> tuple[Parameter, ...]:
    """Those whose value is a plain number, in the order of the text. The program need not be playable."""
    found: dict[str, Parameter] = {}
    for clause in clauses(program.replace("\ufeff", " ")) if "parameter" in program else ():
        parts = arguments(clause, 0) if clause[0].name == "parameter" else []
        if len(parts) != 2 or len(parts[0]) != 1 or len(clause) != len(parts[1]) + 6:
            continue
        (name,), written = parts
        if name.is_atom and (value := _number(written)) is not None:
            found.setdefault(name.name, Parameter(name.name, value, Span(written[0].start, written[-1].end)))
    return tuple(found.values())


def find_parameter(program: str, name: str) -> Parameter:
    """Raises `InputError`, with the names that there are, if the program has no such parameter."""
    known = {parameter.name: parameter for parameter in parameters(program)}
    if name in known:
        return known[name]
    has = f"It has {listed([f'`{other}`' for other in known])}." if known else "It has none."
    raise InputError(
        f"The game has no parameter `{name}`. {has} "
        f"To make one, add a fact such as `parameter({name_term(name)}, 1).` and call it in the rules."
    )


def with_parameters(program: str, values: Mapping[str, Fraction | int | float | str]) -> str:
    """`program` with these values in its parameter/2 facts. The rest of the text stays as it is."""
    for name, value in values.items():
        span = find_parameter(program, name).span
        program = program[: span.start] + number_term(exact(value)) + program[span.end :]
    return program


def _number(written: Sequence[Token]) -> Fraction | None:
    """Such as 3, -0.5, 1r3 or 1/3."""
    kinds = [token.kind for token in written]
    if kinds[kinds[:1] == ["symbol"] :] not in (["number"], ["number", "symbol", "number"]):
        return None
    text = "".join(token.text for token in written).replace("_", "")
    try:
        return Fraction(int(text, 0)) if set(text) & set("xob") else exact(text.replace("r", "/"))
    except (InputError, ValueError):
        return None
