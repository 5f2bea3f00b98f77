"""Writes traced formulas and conditions as Prolog goals."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from ludolog.formalize.guided.python.values import Condition, Formula, Term, folded
from ludolog.solver.terms import name_term

WIDTH = 64
"""The columns that the editor shows in the smallest window."""

_INFIX = {"+": ("+", 1), "-": ("-", 1), "*": ("*", 2), "/": ("rdiv", 2), "%": ("mod", 2), "^": ("^", 3)}
_TESTS = {
    "same": ("==", "\\=="),
    "==": ("=:=", "=\\="),
    "<": ("<", ">="),
    "<=": ("=<", ">"),
    ">": (">", "=<"),
    ">=": (">=", "<"),
}


def variable(name: str, taken: Iterable[str]) -> str:
    """A Prolog variable after `name`, which none of `taken` is."""
    base = "".join(word.capitalize() for word in re.findall("[A-Za-z0-9]+", name))
    base = base if base[:1].isalpha() else f"X{base}"
    used = set(taken)
    return next(new for new in (base, *(f"{base}_{n}" for n in range(2, len(used) + 3))) if new not in used)


def constant(value: Fraction | str | bool) -> str:
    """Never a decimal, with which Prolog would go on in floating point."""
    return name_term(value) if isinstance(value, str) else str(Fraction(value)).replace("/", "r")


class ClauseWriter:
    """One clause. `inputs` has the Prolog term of each input, and `spellings` the names that they can be."""

    def __init__(self, inputs: Sequence[str], spellings: Iterable[str] = ()) -> None:
        self._inputs = inputs
        self._spellings = {folded(name): name for name in spellings}
        self._taken = list(inputs)
        self._known: dict[Formula, str] = {}
        self._parameters: list[str] = []
        self._goals: list[str] = []

    def fresh(self, name: str) -> str:
        self._taken.append(variable(name, self._taken))
        return self._taken[-1]

    def add(self, goal: str) -> None:
        self._goals.append(goal)

    def require(self, condition: Condition) -> None:
        formula, holds = condition
        left, right = map(self.expression, formula.parts)
        self.add(f"{left} {_TESTS[formula.kind][not holds]} {right}")

    def value(self, term: Term, name: str) -> str:
        """A term that has the value, which is worked out first if need be."""
        if isinstance(term, Formula) and term.kind not in ("input", "parameter", "count"):
            if term not in self._known:
                worked = self.expression(term)
                self._known[term] = self.fresh(name)
                self.add(f"{self._known[term]} is {worked}")
            return self._known[term]
        return self.expression(term)

    def expression(self, term: Term, binding: int = 0) -> str:
        if not isinstance(term, Formula):
            text = constant(self._spellings.get(folded(term), term))
            return f"({text})" if binding and text.startswith("-") else text
        if term in self._known:
            return self._known[term]
        if term.kind == "input":
            return self._inputs[int(term.parts[0])]
        if term.kind == "parameter":
            self._known[term] = self.fresh(term.parts[0])
            self._parameters.append(f"parameter({name_term(term.parts[0])}, {self._known[term]})")
            return self._known[term]
        if term.kind == "count":
            wanted, *items = map(self.expression, term.parts)
            self._known[term] = self.fresh("Count")
            self.add(f"aggregate_all(count, member({wanted}, [{', '.join(items)}]), {self._known[term]})")
            return self._known[term]
        if term.kind == "negate":
            text = f"-{self.expression(term.parts[0], 4)}"
            return f"({text})" if binding else text
        if term.kind not in _INFIX:
            return f"{term.kind}({', '.join(map(self.expression, term.parts))})"
        sign, strength = _INFIX[term.kind]
        left = self.expression(term.parts[0], strength + (sign == "^"))
        text = f"{left} {sign} {self.expression(term.parts[1], strength + 1)}"
        return f"({text})" if strength < binding else text

    def clause(self, head: str) -> str:
        goals = [*self._parameters, *self._goals]
        outside_quotes = re.sub(_QUOTED, "", " ".join([head, *goals]))
        lone = {name: "_" for name in self._taken if len(re.findall(_word(name), outside_quotes)) == 1}
        head, *goals = (_renamed(part, lone) for part in (head, *goals))
        if not goals:
            return wrapped(f"{head}.", "")
        if len(line := f"{head} :- {', '.join(goals)}.") <= WIDTH:
            return line
        body = (wrapped(goal + ("," if at < len(goals) else "."), "    ") for at, goal in enumerate(goals, 1))
        return "\n".join([wrapped(f"{head} :-", ""), *body])


_QUOTED = r"'(?:[^'\\]|\\x[0-9a-f]+\\|\\.)*'"


def _word(name: str) -> str:
    return rf"\b{re.escape(name)}\b" if name[:1].isupper() else "(?!)"


def _renamed(text: str, names: Mapping[str, str]) -> str:
    return re.sub(rf"{_QUOTED}|\b[A-Z]\w*", lambda found: names.get(found[0], found[0]), text)


def wrapped(text: str, indent: str) -> str:
    """Broken at spaces outside quotes, to fit the editor."""
    lines = [indent]
    for piece in re.findall(rf"(?:{_QUOTED}|\S)+", text):
        if lines[-1].strip() and len(lines[-1]) + len(piece) >= WIDTH:
            lines.append(indent + " " * 8)
        lines[-1] += f" {piece}" if lines[-1].strip() else piece
    return "\n".join(lines)
