"""Factored reasoning: runs the calls that a writer makes, each sub-problem in a fresh context.

The tools work on the text of the calls alone: this module imports no solver, and computes with no payoff
but those that the model wrote.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from ludolog.agents.reasoning import calls
from ludolog.agents.reasoning.calls import Call, CallError
from ludolog.agents.reasoning.frames import Frame
from ludolog.agents.reasoning.problem_text import frame_text, line_text
from ludolog.agents.reasoning.stages import Position, Row
from ludolog.game import Payoffs, show
from ludolog.tasks import NEVER, CancelToken

MAX_CONTEXTS = 4_000
MAX_CALLS = 12
"""In one context, besides one for each sub-problem that it can search."""


@dataclass(frozen=True)
class Step:
    call: Call
    result: str = ""
    refused: bool = False

    def __str__(self) -> str:
        return f"{self.call} -> {self.result}" if self.result else str(self.call)


@dataclass
class ReasoningContext:
    """One frame as a model sees it, and what the model's calls have said so far."""

    frame: Frame
    text: str
    depth: int
    reported: dict[Row, Payoffs]
    steps: list[Step] = field(default_factory=list)
    plans: dict[Position, tuple[int, ...]] = field(default_factory=dict)
    expected: frozenset[str] | None = None
    weights: tuple[int, ...] | None = None
    values: dict[str, Fraction] | None = None
    moves: tuple[int, ...] = ()
    paid: Payoffs | None = None

    @property
    def finished(self) -> bool:
        return bool(self.moves or not self.frame.position) and bool(self.paid or not self.frame.reports)


Writer = Callable[[ReasoningContext], Sequence[Call]]
"""Gives the next calls of a context; none where the model has nothing more to say."""


class Session:
    """One problem being worked through. A sub-problem that is met again is not put to the model again."""

    def __init__(
        self,
        write: Writer,
        *,
        cancel: CancelToken = NEVER,
        on_open: Callable[[ReasoningContext], object] = lambda _: None,
        on_step: Callable[[ReasoningContext, Step], object] = lambda *_: None,
    ) -> None:
        self.contexts: dict[Frame, ReasoningContext] = {}
        self._write = write
        self._cancel = cancel
        self._on_open = on_open
        self._on_step = on_step

    def solve(self, frame: Frame, depth: int = 0) -> ReasoningContext:
        if frame in self.contexts:
            return self.contexts[frame]
        if len(self.contexts) >= MAX_CONTEXTS:
            raise CallError("no searches are left")
        solved = {row: self.contexts.get(sub) for row, sub in frame.continuations.items()}
        reported = {row: sub.paid for row, sub in solved.items() if sub and sub.paid}
        context = self.contexts[frame] = ReasoningContext(frame, frame_text(frame, reported), depth, reported)
        self._on_open(context)
        waiting: list[Call] = []
        for _ in range(MAX_CALLS + len(frame.others) + len(frame.continuations)):
            self._cancel.check()
            if context.finished or not (waiting := waiting or list(self._write(context))):
                break
            call = waiting.pop(0)
            try:
                step = Step(call, self._run(context, call))
            except CallError as error:
                step, waiting = Step(call, f"error: {error}", refused=True), []
            context.steps.append(step)
            self._on_step(context, step)
        return context

    def _run(self, context: ReasoningContext, call: Call) -> str:
        frame, words = context.frame, calls.split(call.arguments)
        if call.tool == "search":
            return self._search(context, words)
        if call.tool == "calculate":
            return _calculate(context, call.arguments)
        if call.tool == "expect":
            named = [word.removeprefix(f"{frame.seen} after ") for word in words]
            context.expected = frozenset(frame.case_names[n] for n in calls.pick(named, frame.case_names))
        elif call.tool == "value":
            context.weights = calls.read_formula(call.arguments, frame.names)
        elif call.tool == "move":
            context.moves = calls.pick(words, frame.position.actions if frame.position else ())
        else:
            context.paid = _report(context, words)
        return ""

    def _search(self, context: ReasoningContext, words: Sequence[str]) -> str:
        frame = context.frame
        targets: list[Row | Position] = [*frame.continuations, *frame.others]
        labels = [frame.labels[target] if isinstance(target, Row) else target.label for target in targets]
        results, filled = [], set()
        for index in calls.pick(words, labels):
            target = targets[index]
            subproblem = frame.continuations[target] if isinstance(target, Row) else frame.others[target]
            solved = self.solve(subproblem, context.depth + 1)
            if isinstance(target, Row) and solved.paid:
                context.reported[target] = solved.paid
                filled.add(target)
            elif isinstance(target, Position) and solved.moves:
                context.plans[target] = solved.moves
                results.append(target.playing(solved.moves))
            else:
                results.append(f"{labels[index]}: no answer")
        lines = [
            line_text(line, context.reported) for line in frame.lines if filled & {*line.entries.values()}
        ]
        return "; ".join([*lines, *results])


def _calculate(context: ReasoningContext, arguments: str) -> str:
    compared = calls.inside("argmax", arguments)
    if compared is None:
        amounts = calls.evaluate(arguments)
        return ", ".join(f"{name}={show(amount)}".lstrip("=") for name, amount in amounts.items())
    values = calls.evaluate(compared if "[" in compared else f"[{compared.replace(':', '=')}]")
    if "" in values:
        raise CallError("argmax compares named numbers, such as [case: move=1, move=2]")
    context.values = values
    top = max(values.values())
    return ", ".join(name for name, value in values.items() if value == top)


def _report(context: ReasoningContext, sums: Sequence[str]) -> Payoffs:
    """Each player's mean over the moves that the model has chosen."""
    frame = context.frame
    if len(sums) != len(frame.names) or (frame.position and not context.moves):
        raise CallError(f"after the move, report one line or mean for each of: {', '.join(frame.names)}")
    chosen = [frame.position.actions[move] for move in context.moves] if frame.position else []
    paid = []
    for amounts in map(calls.evaluate, sums):
        counted = [amounts[name] for name in chosen if name in amounts] or list(amounts.values())
        paid.append(sum(counted, Fraction(0)) / len(counted))
    return tuple(paid)
