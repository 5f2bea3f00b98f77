"""The public way to have a model formalize a story."""

import os
from typing import Literal, Self

from ludolog.api.results import Formalization, Revision
from ludolog.api.revising import revise_program
from ludolog.api.solving import check_record, log_notices, require_text, shared_solver
from ludolog.backends import open_backend
from ludolog.errors import InputError
from ludolog.services.formalize import formalize_story


class Model:
    """A language model, named as for `--model`. A model of the library is downloaded now if it is missing.

    A local model is loaded by its first story, and stays in memory until `close`.
    """

    def __init__(self, name: str | os.PathLike[str], *, api_base: str | None = None) -> None:
        if not isinstance(name, str | os.PathLike) or not os.fspath(name).strip():
            raise InputError('Name a model, such as "gpt-4o" or one from `ludolog models list`.')
        self._backend = open_backend(os.fspath(name), api_base=api_base, on_event=log_notices)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def formalize(
        self,
        story: str,
        *,
        method: Literal["auto", "paper", "zero-shot", "repair", "guided", "rules"] = "auto",
        attempts: int | None = None,
        seed: int | None = None,
    ) -> Formalization:
        """Write a program for `story`, and check it. A poor answer is a result; a failed call raises."""
        require_text(story, "story")
        done = formalize_story(
            story,
            self._backend,
            shared_solver(),
            method=method,
            attempts=attempts,
            seed=seed,
            on_event=log_notices,
        )
        found = done.result
        return Formalization(
            program=found.program,
            check=check_record(found.program, found.check, done.diagnostics, done.story),
            refusal=found.refusal,
            unsure=done.doubts,
            method=found.method,
            attempts=len(found.attempts),
            prompt_tokens=found.usage.prompt_tokens,
            completion_tokens=found.usage.completion_tokens,
            cost=found.usage.cost,
            trusted=done.trusted,
        )

    def revise(self, program: str, words: str, *, story: str = "") -> Revision:
        """Change a playable program as `words` ask, such as "make Bo move first"."""
        return revise_program(self._backend, program, words, story)

    def close(self) -> None:
        """Free the model. A later story loads it again."""
        self._backend.close()
