"""From a story to a program, with the whole verdict on it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ludolog.backends.metering import MeteredBackend
from ludolog.formalize import FormalizeResult, formalize
from ludolog.services.check import compare_with_story, story_diagnostics
from ludolog.tasks import NEVER, CancelToken, Listener, ignore

if TYPE_CHECKING:
    from ludolog.backends.protocol import Backend, Reply
    from ludolog.diagnostics import Diagnostic
    from ludolog.solver import Solver
    from ludolog.storycheck import StoryCheck


@dataclass(frozen=True)
class FormalizedStory:
    result: FormalizeResult
    story: StoryCheck | None
    """None without a game."""
    model: str
    last_reply: Reply | None
    """None if the model was not asked."""

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """The solver's, then the story's."""
        check = self.result.check
        return (*self.result.diagnostics, *(story_diagnostics(check, self.story) if check else ()))

    @property
    def doubts(self) -> tuple[str, ...]:
        return self.result.draft.doubts if self.result.draft else ()

    @property
    def trusted(self) -> bool:
        """As the window's tick: playable, with no doubt and no warning, and borne out by the story."""
        draft = self.result.draft
        warned = any(found.severity != "note" for found in self.diagnostics)
        return bool(
            self.story
            and not warned
            and not self.doubts
            and self.story.earns_tick(bool(draft and draft.confirmed))
        )


def formalize_story(
    story: str,
    backend: Backend,
    solver: Solver,
    *,
    method: str = "auto",
    attempts: int | None = None,
    seed: int | None = None,
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> FormalizedStory:
    """A poor answer is a result like any other. A call that fails raises `BackendError`."""
    solver.start(cancel=cancel)  # before a reply is paid for
    metered = MeteredBackend(backend)
    result = formalize(
        story, metered, solver, method=method, attempts=attempts, seed=seed, cancel=cancel, on_event=on_event
    )
    compared = compare_with_story(result.check, story, cancel=cancel) if result.check else None
    return FormalizedStory(result, compared, backend.name, metered.last_reply)
