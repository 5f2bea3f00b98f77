"""Finds where a model's reasoning parts from the exact working. Each check gives the fault, or None."""

import re
from collections.abc import Mapping
from fractions import Fraction

from ludolog.agents.reasoning.calls import NUMBER, read_line
from ludolog.agents.reasoning.exact_working import Exact, Working
from ludolog.agents.reasoning.factored import ReasoningContext, Step
from ludolog.agents.reasoning.problem_text import formula, payoff_list
from ludolog.errors import InputError
from ludolog.game import exact, show

_CONCLUSION = re.compile(r"So (\w+ plays [\w, ]+)\.")
_WORTH = re.compile(rf"(\w+):.* worth ({NUMBER})\.")
_KEY_CHARACTERS = 2_500


def step_fault(working: Working, context: ReasoningContext, step: Step) -> str | None:
    """Check a call of factored reasoning, just after it has run."""
    frame, tool = working.frame, step.call.tool
    if step.refused:
        return "This call cannot be run."
    if tool in ("calculate", "report") and (fault := _miscopied(working, step.call.arguments)):
        return fault
    if tool == "expect" and context.expected != frozenset(working.expected_cases):
        return f"What can happen is: {', '.join(working.expected_cases)}."
    if tool == "report" and context.paid != working.paid:
        return f"This pays {payoff_list(frame.names, working.paid)}."
    if not frame.position:
        return None
    if tool == "value" and context.weights != frame.objective.weights:
        return f"What counts is {formula(frame.objective.weights, frame.names)}."
    if tool == "calculate":
        for action, worth in zip(frame.position.actions, working.values, strict=True):
            if (context.values or {}).get(action, worth) != worth:
                return f"{action} is worth {show(worth)}."
    # The asked player needs only one best move; a tie left out anywhere else changes what follows.
    chosen = {*context.moves[:1], *working.best} if frame.is_root else set(context.moves)
    if tool == "move" and chosen != set(working.best):
        return f"{frame.position.playing(working.best)}."
    return None


def _miscopied(working: Working, arguments: str) -> str | None:
    lines = {line.label: line for line in working.frame.lines}
    for copy in re.findall(r"\[[^][]*\]", arguments):
        label, amounts = read_line(copy)
        for key, row in lines[label].entries.items() if label in lines else ():
            right = working.payoffs[row][lines[label].player]
            if amounts.get(key, right) != right:
                return f"In the line “{label}”, {key} is {show(right)}, not {show(amounts[key])}."
    return None


class TextChecker:
    """Checks the lines of a free reply that are in the demonstrations' notation. Other prose passes."""

    def __init__(self, solved: Exact) -> None:
        stages = solved.root.setting.stages
        self._payoffs = {
            " ".join((*stages.words(history), name)): value
            for history, paid in stages.game.outcomes()
            for name, value in zip(stages.names, paid, strict=True)
        }
        self._conclusions: dict[str, list[str]] = {}
        self._worth: dict[str, set[Fraction]] = {}
        for working in solved.in_order():
            if position := working.frame.position:
                self._conclusions.setdefault(position.name, []).append(position.playing(working.best))
                for action, worth in zip(position.actions, working.values, strict=True):
                    self._worth.setdefault(action, set()).add(worth)

    def fault(self, line: str) -> str | None:
        if fault := _misread(line, self._payoffs):
            return fault
        worth = _WORTH.fullmatch(line.strip())
        if worth and worth[1] in self._worth and _number(worth[2]) not in self._worth[worth[1]]:
            return f"{worth[1]} is worth {' or '.join(map(show, sorted(self._worth[worth[1]])))}."
        said = _CONCLUSION.fullmatch(line.strip())
        right = self._conclusions.get(said[1].split()[0], []) if said else []
        return f"{right[-1]}." if said and right and said[1] not in right else None


def _misread(text: str, payoffs: Mapping[str, Fraction]) -> str | None:
    """The first "moves Player=number" in `text` whose number is not the game's."""
    for claim in re.finditer(rf"= ?({NUMBER})", text):
        before = text[max(0, claim.start() - _KEY_CHARACTERS) : claim.start()]
        words = re.split(r"[^\w ]", before)[-1].split()
        key = next((key for n in range(len(words)) if (key := " ".join(words[n:])) in payoffs), None)
        if key and _number(claim[1]) != payoffs[key]:
            return f"{key} is {show(payoffs[key])}, not {claim[1][:20]}."
    return None


def _number(text: str) -> Fraction | None:
    try:
        return exact(text)
    except InputError:
        return None
