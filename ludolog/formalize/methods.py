"""Picks the method, and runs it."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ludolog.backends import is_self_hosted
from ludolog.backends.metering import MeteredBackend
from ludolog.backends.protocol import Backend
from ludolog.errors import InputError
from ludolog.files.stories import validate_story
from ludolog.formalize.conversation import Conversation
from ludolog.formalize.result import AttemptStarted, FormalizeResult
from ludolog.tasks import NEVER, CancelToken, Listener, ignore

if TYPE_CHECKING:
    from ludolog.solver import Solver

METHODS = {
    "auto": "Guided for a local model or your own server, repair for a hosted model",
    "paper": "The published method: one example, and load errors fed back",
    "zero-shot": "The published method without its example",
    "repair": "Several examples, and what playing the game out found is fed back",
    "guided": "The model reads the story into a short script, and Ludolog checks it and writes the program",
    "rules": "Ludolog's own reader of plain if-clauses; the model only settles a word here and there",
}
"""Each method's name, and a line about it."""
MAX_ATTEMPTS = 50


def resolve_method(method: str, backend: Backend) -> str:
    """What `auto` means for this back end."""
    if method != "auto":
        return method
    return "guided" if backend.local or is_self_hosted(backend) else "repair"


def formalize(
    story: str,
    backend: Backend,
    solver: Solver,
    *,
    method: str = "auto",
    attempts: int | None = None,
    seed: int | None = None,
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> FormalizeResult:
    """A poor answer is a result like any other. A call that fails raises `BackendError`."""
    from ludolog.formalize.loop import write_and_check

    validate_story(story)
    if method not in METHODS:
        raise InputError(f"There is no method called {method!r}. Choose one of {', '.join(METHODS)}.")
    if attempts is not None and not 1 <= attempts <= MAX_ATTEMPTS:
        raise InputError(f"The number of attempts must be from 1 to {MAX_ATTEMPTS}.")
    method = resolve_method(method, backend)
    metered = MeteredBackend(backend)
    if method not in ("guided", "rules"):
        result = write_and_check(story, metered, solver, method, attempts, seed, cancel, on_event)
        return replace(result, usage=metered.usage)
    conversation = Conversation(metered, seed, cancel, on_event)
    on_event(AttemptStarted(1, 1, ()))
    if method == "rules":
        from ludolog.formalize.rules.method import formalize_by_rules

        return replace(formalize_by_rules(story, conversation, solver), usage=metered.usage)
    from ludolog.formalize.guided.method import formalize_guided

    result = formalize_guided(story, conversation, solver, attempts)
    if result.program and not result.playable and result.draft is None and attempts != 1:
        # The model wrote Prolog of its own accord, so it is told what is wrong with that.
        result = write_and_check(
            story, metered, solver, "repair", attempts, seed, cancel, on_event, result.attempts
        )
    return replace(result, usage=metered.usage)
