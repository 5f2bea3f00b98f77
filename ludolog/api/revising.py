"""The public way to have a model change a game."""

from ludolog.api.results import Revision
from ludolog.api.solving import check_record, log_notices, require_text, shared_solver
from ludolog.backends.protocol import Backend
from ludolog.formalize.revise import revise


def revise_program(backend: Backend, program: str, words: str, story: str) -> Revision:
    for text, name in ((program, "program"), (words, "words"), (story, "story")):
        require_text(text, name)
    solver = shared_solver()
    before = solver.check(program)
    found = revise(before, words, backend, solver, story=story, on_event=log_notices)
    after = found.patch.check if found.patch else before
    return Revision(
        program=after.program,
        check=check_record(after.program, after, after.diagnostics, None),
        edits=found.steps,
        rewritten=found.patch.dropped if found.patch else (),
        refusal=found.refusal or None,
    )
