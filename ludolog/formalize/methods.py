"""Picks the method, and runs it."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ludolog.backends.metering import MeteredBackend
from ludolog.backends.protocol import Backend
from ludolog.errors import InputError
from ludolog.files.stories import validate_story
from ludolog.formalize.result import FormalizeResult
from ludolog.tasks import NEVER, CancelToken, Listener, ignore

if TYPE_CHECKING:
    from ludolog.solver import Solver

METHODS = {
    "auto": "Guided for a local model, repair for a hosted one",
    "paper": "The published method: one example, and load errors fed back",
    "zero-shot": "The published method without its example",
    "repair": "Several examples, and what playing the game out found is fed back",
    "guided": "The model answers short questions about the story, and Ludolog writes the program",
}
"""Each method's name, and a line about it."""
MAX_ATTEMPTS = 50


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
    if method == "auto":
        method = "guided" if backend.local else "repair"
    metered = MeteredBackend(backend)
    result: FormalizeResult | None = None
    if method == "guided":
        from ludolog.formalize.guided import formalize_guided
        from ludolog.formalize.guided.method import is_small

        result = formalize_guided(story, metered, solver, seed=seed, cancel=cancel, on_event=on_event)
        method = "repair"
        if attempts is None and is_small(backend):  # its further attempts take minutes and seldom help
            attempts = 1
    if result is None:
        result = write_and_check(story, metered, solver, method, attempts, seed, cancel, on_event)
    return replace(result, usage=metered.usage)
