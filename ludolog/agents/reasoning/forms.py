"""The form of each call: fixed text, with blanks for all that carries meaning.

A local model fills the blanks under a grammar. The exact working fills the same blanks to make the
demonstrations. The fixed text depends on the shape of the game and on earlier blanks, never on a payoff.
"""

from collections.abc import Sequence
from math import gcd, lcm
from typing import Protocol

from ludolog.agents.reasoning.calls import Call, find_calls
from ludolog.agents.reasoning.exact import Exact
from ludolog.agents.reasoning.factored import Context
from ludolog.agents.reasoning.stages import Row
from ludolog.agents.reasoning.wording import formula
from ludolog.game import show


class Filler(Protocol):
    """Each method continues `line`, the call so far."""

    def some(self, context: Context, line: str, options: Sequence[str]) -> str:
        """One or more of `options`, with commas between them."""

    def formula(self, context: Context, line: str) -> str:
        """A sum of players' names."""

    def number(self, context: Context, line: str, row: Row, player: int) -> str:
        """The payoff whose key ends `line`."""


class Form:
    """A `Writer` that takes the calls in a fixed order: search, expect, value, calculate, move, report."""

    def __init__(self, filler: Filler) -> None:
        self._filler = filler

    def __call__(self, context: Context) -> list[Call]:
        if any(step.refused for step in context.steps):
            return []
        return find_calls(self._next_line(context) + ")")

    def _next_line(self, context: Context) -> str:
        frame = context.frame
        unknown = [frame.labels[row] for row in frame.continuations if row not in context.reported]
        others = [position.label for position in frame.others]
        searches = sum(step.call.tool == "search" for step in context.steps)
        if unknown and not searches:
            return self._list(context, "search(", unknown)
        if others and not context.plans and searches < 2:
            return self._list(context, "search(", others)
        if frame.needs_belief and context.expected is None:
            return self._list(
                context, f"expect({frame.seen} after " if frame.seen else "expect(", frame.case_names
            )
        if not frame.position or context.moves:
            return self._report(context)
        if context.weights is None:
            return "value(" + self._filler.formula(context, "value(")
        if context.values is None:
            return self._comparison(context, frame.position.actions, context.weights)
        return self._list(context, "move(", frame.position.actions)

    def _list(self, context: Context, line: str, options: Sequence[str]) -> str:
        return line + (options[0] if len(options) == 1 else self._filler.some(context, line, options))

    def _comparison(self, context: Context, actions: Sequence[str], weights: Sequence[int]) -> str:
        line = "calculate(argmax("
        for index, action in enumerate(actions):
            line += f"{', ' if index else ''}{action}: "
            line = self._mean(context, line, _expected_rows(context, [index]), weights)
        return line + ")"

    def _report(self, context: Context) -> str:
        line, names = "report(", context.frame.names
        rows = _expected_rows(context, context.moves)
        for player, name in enumerate(names):
            line += f"{', ' if player else ''}{name}: "
            line = self._mean(context, line, rows, [int(other == player) for other in range(len(names))])
        return line

    def _mean(self, context: Context, line: str, rows: Sequence[Row], weights: Sequence[int]) -> str:
        frame = context.frame
        players = sorted((p for p, weight in enumerate(weights) if weight), key=lambda p: weights[p] < 0)
        line += "mean(" if len(rows) > 1 else ""
        for index, (row, share) in enumerate(zip(rows, _shares(context, rows), strict=True)):
            line += ", " if index else ""
            keys = [f"{frame.labels[row]} {name}=\0" for name in frame.names]
            *before_blanks, _ = formula(weights, keys).split("\0")
            for player, text in zip(players, before_blanks, strict=True):
                line += text
                line += self._filler.number(context, line, row, player)
            line += ("" if players else "0") + (f" weight {share}" if share else "")
        return line + (")" if len(rows) > 1 else "")


def _expected_rows(context: Context, actions: Sequence[int]) -> list[Row]:
    """The rows of `actions` that the model expects; all of their rows if it expects none."""
    frame = context.frame
    rows = [row for row in frame.rows if not frame.position or frame.action(row) in actions]
    possible = [row for row in rows if frame.likelihood(row, {})] or rows
    return [row for row in possible if frame.cases[row] in (context.expected or ())] or possible


def _shares(context: Context, rows: Sequence[Row]) -> list[int]:
    """Whole weights, from the stated odds and the ties that the model found; zeros where all are equal."""
    odds = [context.frame.likelihood(row, context.plans) for row in rows]
    if len(set(odds)) == 1:
        return [0] * len(rows)
    scale = lcm(*(share.denominator for share in odds))
    whole = [int(share * scale) for share in odds]
    divisor = gcd(*whole)
    return [share // divisor for share in whole]


class ExactFiller:
    """Fills every blank from the exact working."""

    def __init__(self, exact: Exact) -> None:
        self._exact = exact

    def some(self, context: Context, line: str, options: Sequence[str]) -> str:
        working = self._exact.working(context.frame)
        if line.startswith("expect"):
            return ", ".join(working.expected_cases)
        return ", ".join([options[action] for action in working.best] if line.startswith("move") else options)

    def formula(self, context: Context, line: str) -> str:
        return formula(context.frame.objective.weights, context.frame.names)

    def number(self, context: Context, line: str, row: Row, player: int) -> str:
        return show(self._exact.working(context.frame).payoffs[row][player])
