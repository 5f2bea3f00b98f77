"""Puts a problem to a back end by one of the methods, and grades what comes back."""

from dataclasses import dataclass
from fractions import Fraction

from ludolog.agents.model_client import ModelClient
from ludolog.agents.reasoning.call_forms import CallForm, ExactFiller
from ludolog.agents.reasoning.checking import TextChecker, step_fault
from ludolog.agents.reasoning.demonstrations import demonstrations
from ludolog.agents.reasoning.exact_working import Exact
from ludolog.agents.reasoning.factored import ReasoningContext, Session, Step, Writer
from ludolog.agents.reasoning.free_text import read_answer
from ludolog.agents.reasoning.one_context import SHOWN, request_for
from ludolog.agents.reasoning.problem import Problem
from ludolog.agents.reasoning.suites import Suite, suite_like
from ludolog.agents.reasoning.writers import FreeWriter, ModelFiller
from ludolog.backends.protocol import Backend
from ludolog.errors import InputError
from ludolog.tasks import NEVER, CancelToken, Event, Listener, ignore

METHODS = ("factored", *SHOWN)
EXACT = "exact"
"""Stands where a model's name would, for the working that needs no model."""


@dataclass(frozen=True)
class TraceLine(Event):
    """A finished line of reasoning. It takes the place of the `Text` that was streamed since the last."""

    text: str
    depth: int = 0
    """How many searches deep it stands."""
    is_question: bool = False
    fault: str | None = None
    """What the exact working has instead, where the two disagree."""


@dataclass(frozen=True)
class Answer:
    move: str | None
    """None where the model gave no answer."""
    correct: bool
    best: tuple[str, ...]
    chance: Fraction
    """How often a random move is a best reply."""
    trace: tuple[TraceLine, ...]
    cut_off: bool = False

    @property
    def first_fault(self) -> TraceLine | None:
        return next((line for line in self.trace if line.fault), None)


def ask(
    problem: Problem,
    backend: Backend | None,
    method: str = "factored",
    *,
    examples: Suite | None = None,
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> Answer:
    """With no `backend`, give the exact working. `on_event` gets `Text` and `TraceLine`.

    Two-shot and compiled prompts draw their games from `examples`, or from the suite most like the problem.
    """
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose from: {', '.join(METHODS)}.")
    exact = Exact(problem, cancel)
    best = exact.answer.best
    trace: list[TraceLine] = []

    def note(event: Event) -> None:
        if isinstance(event, TraceLine):
            trace.append(event)
        on_event(event)

    if backend is None:
        move, cut_off = _factored(exact, CallForm(ExactFiller(exact)), cancel, note), False
    else:
        client = ModelClient(backend, cancel=cancel, on_event=note)
        if method == "factored":
            shown = demonstrations(other_than=problem.game)
            writer = CallForm(ModelFiller(client, shown)) if backend.local else FreeWriter(client, shown)
            move = _factored(exact, writer, cancel, note)
            if move is None and client.last_streamed and client.last_streamed.text.strip():
                note(TraceLine(client.last_streamed.text.strip()))
        else:
            move = _in_one_context(exact, client, method, examples or suite_like(problem))
        last = client.last_streamed
        cut_off = move is None and last is not None and last.finish_reason == "length"
    actions = problem.decision.actions
    return Answer(
        None if move is None else actions[move],
        move in best,
        tuple(actions[action] for action in best),
        Fraction(len(best), len(actions)),
        tuple(trace),
        cut_off,
    )


def _factored(exact: Exact, writer: Writer, cancel: CancelToken, note: Listener) -> int | None:
    def opened(context: ReasoningContext) -> None:
        note(TraceLine(context.text, context.depth, is_question=True))

    def stepped(context: ReasoningContext, step: Step) -> None:
        note(
            TraceLine(str(step), context.depth, fault=step_fault(exact.working(context.frame), context, step))
        )

    moves = Session(writer, cancel=cancel, on_open=opened, on_step=stepped).solve(exact.root).moves
    return moves[0] if moves else None


def _in_one_context(exact: Exact, client: ModelClient, method: str, examples: Suite) -> int | None:
    request = request_for(exact.root, method, examples, local=client.backend.local)
    reply = request.prefill + client.stream(request).text
    position, best = exact.root.setting.position, exact.answer.best
    move = read_answer(reply, position.actions)
    checker = TextChecker(exact)
    lines = [line for line in reply.split("\n") if line.strip()]
    stating = max((n for n, line in enumerate(lines) if "answer" in line.casefold()), default=len(lines) - 1)
    for number, line in enumerate(lines):
        wrong = number == stating and move is not None and move not in best
        client.on_event(TraceLine(line, fault=f"{position.playing(best)}." if wrong else checker.fault(line)))
    return move
