"""The guided method from end to end: read the story into a draft, write its program, and check that."""

from dataclasses import replace

from ludolog.backends.protocol import Backend, Reply
from ludolog.formalize.guided.at_once import read_at_once
from ludolog.formalize.guided.conversation import Conversation
from ludolog.formalize.guided.draft import Draft, Undrafted
from ludolog.formalize.guided.stepwise import read_stepwise
from ludolog.formalize.guided.writing import emit, missing_payoffs
from ludolog.formalize.result import Attempt, AttemptFinished, AttemptStarted, FormalizeResult
from ludolog.solver import Solver
from ludolog.tasks import NEVER, CancelToken, Listener, Notice, Text, ignore

SMALL_MODEL_PARAMETERS = 3_000_000_000


def is_small(backend: Backend) -> bool:
    return backend.local and (getattr(backend, "parameters", None) or 0) < SMALL_MODEL_PARAMETERS


def formalize_guided(
    story: str,
    backend: Backend,
    solver: Solver,
    *,
    seed: int | None = None,
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> FormalizeResult | None:
    """Return None, after a notice, if the game is outside the guided forms."""
    conversation = Conversation(backend, seed, cancel, on_event)
    draft = (read_stepwise if is_small(backend) else read_at_once)(story, conversation)
    if draft is Undrafted.OUTSIDE_THE_FORMS:
        on_event(Notice(draft.value))
        return None
    if isinstance(draft, Undrafted):
        result = FormalizeResult("", None, "guided", refusal=draft.value)
    elif draft.missing:
        result = FormalizeResult("", None, "guided", refusal=missing_payoffs(draft), draft=draft)
    else:
        result = _checked(draft, solver, cancel)
    return _with_attempt(result, conversation)


def _checked(draft: Draft, solver: Solver, cancel: CancelToken) -> FormalizeResult:
    program = emit(draft)
    return FormalizeResult(program, solver.check(program, cancel=cancel), "guided", draft=draft)


def _with_attempt(result: FormalizeResult, conversation: Conversation) -> FormalizeResult:
    """All the questions and answers count as one attempt."""
    last = conversation.last_reply or Reply("", "stop", conversation.usage, conversation.backend.name)
    reply = replace(
        last, text=result.refusal or result.program, usage=conversation.usage, finish_reason="stop"
    )
    messages = tuple(conversation.messages)
    attempt = Attempt(1, messages, reply, result.program, result.check, result.diagnostics, result.playable)
    for event in (AttemptStarted(1, 1, messages), Text(result.program), AttemptFinished(attempt)):
        conversation.on_event(event)
    return replace(result, attempts=(attempt,), usage=conversation.usage)
