"""The form of each call: fixed text, with blanks for all that carries meaning.

A local model fills the blanks under a grammar. The exact working fills the same blanks to make the
demonstrations. The fixed text depends on the shape of the game and on earlier blanks, never on a payoff.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, lcm
from typing import Protocol

from ludolog.agents.reasoning.calls import Call, find_calls
from ludolog.agents.reasoning.exact_working import Exact
from ludolog.agents.reasoning.factored import ReasoningContext
from ludolog.agents.reasoning.frames import Frame, FrameLine
from ludolog.agents.reasoning.problem_text import formula
from ludolog.agents.reasoning.stages import Row
from ludolog.game import show


class Filler(Protocol):
    """Each method continues `text`, the call so far."""

    def some(self, context: ReasoningContext, text: str, options: Sequence[str]) -> str:
        """One or more of `options`, with commas between them."""

    def formula(self, context: ReasoningContext, text: str) -> str:
        """A sum of players' names."""

    def number(self, context: ReasoningContext, text: str, row: Row, player: int) -> str:
        """The payoff whose key ends `text`."""


class CallForm:
    """A `Writer` that takes the calls in a fixed order: search, expect, value, calculate, move, report."""

    def __init__(self, filler: Filler) -> None:
        self._filler = filler

    def __call__(self, context: ReasoningContext) -> list[Call]:
        if any(step.refused for step in context.steps):
            return []
        return find_calls(self._next_call(context) + ")")

    def _next_call(self, context: ReasoningContext) -> str:
        frame = context.frame
        unknown = [frame.labels[row] for row in frame.continuations if row not in context.reported]
        others = [position.label for position in frame.others]
        searches = sum(step.call.tool == "search" for step in context.steps)
        # The search is exhaustive: a sub-problem that is left out could only be guessed at.
        if unknown and not searches:
            return "search(" + ", ".join(unknown)
        if others and not context.plans and searches < 2:
            return "search(" + ", ".join(others)
        if frame.needs_belief and context.expected is None:
            return self._list(
                context, f"expect({frame.seen} after " if frame.seen else "expect(", frame.case_names
            )
        if not frame.position or context.moves:
            return self._report(context)
        if context.weights is None and len(frame.shown) > 1:
            return "value(" + self._filler.formula(context, "value(")
        if context.values is None:
            weights = context.weights or _only(frame.shown[0], frame)
            return self._mean(context, "calculate(argmax(", weights) + ")"
        return self._list(context, "move(", frame.position.actions)

    def _list(self, context: ReasoningContext, text: str, options: Sequence[str]) -> str:
        return text + (options[0] if len(options) == 1 else self._filler.some(context, text, options))

    def _report(self, context: ReasoningContext) -> str:
        text = "report("
        for player in context.frame.shown:
            text = self._mean(context, text + (", " if player else ""), _only(player, context.frame))
        return text

    def _mean(self, context: ReasoningContext, text: str, weights: Sequence[int]) -> str:
        frame, shares = context.frame, _expected_cases(context)
        lines = {(line.case, line.player): line for line in frame.lines}
        players = sorted((p for p, weight in enumerate(weights) if weight), key=lambda p: weights[p] < 0)
        signs = formula(weights, ["\0"] * len(weights)).split("\0")
        text += "mean(" if len(shares) > 1 else ""
        for index, (case, share) in enumerate(shares.items()):
            text += ", " if index else ""
            for player, sign in zip(players, signs, strict=False):
                text = self._copy(context, text + sign, lines[case, player])
            text += f" weight {share}" if len(set(shares.values())) > 1 else ""
        return text + (")" if len(shares) > 1 else "")

    def _copy(self, context: ReasoningContext, text: str, line: FrameLine) -> str:
        text += f"[{line.label}: "
        for index, (key, row) in enumerate(line.entries.items()):
            text += f"{', ' if index else ''}{key}="
            text += self._filler.number(context, text, row, line.player)
        return text + "]"


def _only(player: int, frame: Frame) -> list[int]:
    return [int(other == player) for other in range(len(frame.names))]


def _expected_cases(context: ReasoningContext) -> dict[str, int]:
    """The cases that the model expects, with whole weights from the stated odds and the ties it found."""
    frame = context.frame
    odds = {frame.cases[row]: frame.likelihood(row, context.plans) for row in frame.rows}
    named = {
        case: share for case, share in odds.items() if context.expected is None or case in context.expected
    }
    possible = {case: share for case, share in named.items() if share} or dict.fromkeys(named, Fraction(1))
    unit = Fraction(
        gcd(*(s.numerator for s in possible.values())), lcm(*(s.denominator for s in possible.values()))
    )
    return {case: int(share / unit) for case, share in possible.items()}


class ExactFiller:
    """Fills every blank from the exact working."""

    def __init__(self, exact: Exact) -> None:
        self._exact = exact

    def some(self, context: ReasoningContext, text: str, options: Sequence[str]) -> str:
        working = self._exact.working(context.frame)
        if text.startswith("expect"):
            return ", ".join(working.expected_cases)
        return ", ".join(options[action] for action in working.best)

    def formula(self, context: ReasoningContext, text: str) -> str:
        return formula(context.frame.objective.weights, context.frame.names)

    def number(self, context: ReasoningContext, text: str, row: Row, player: int) -> str:
        return show(self._exact.working(context.frame).payoffs[row][player])
