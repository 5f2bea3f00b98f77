"""The methods in which the model writes the program: ask, check, say what was wrong, ask again."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ludolog.backends.protocol import Backend, Message, Reply, Request
from ludolog.backends.reply_parsing import without_thoughts
from ludolog.diagnostics import Diagnostic, Span
from ludolog.errors import BackendError
from ludolog.formalize.extract import extract
from ludolog.formalize.messages import feedback_messages, opening_messages
from ludolog.formalize.result import Attempt, AttemptFinished, AttemptStarted, FormalizeResult
from ludolog.tasks import CancelToken, Listener, Notice

if TYPE_CHECKING:
    from ludolog.solver import ProgramCheck, Solver

DEFAULT_ATTEMPTS = 5

_REFUSAL = re.compile(r"^[\s*`#>]{0,9}(NO GAME|MISSING)\b[\s*`]{0,9}:[\s*]{0,9}(.*)", re.MULTILINE)
_REFUSALS = {"NO GAME": "The text describes no game.", "MISSING": "The story leaves out a payoff."}


@dataclass(frozen=True)
class _Sampling:
    temperature: float
    max_tokens: int


def _sampling(method: str, local: bool, earlier: Sequence[Attempt]) -> _Sampling:
    if method != "repair":
        return _Sampling(1.0, 1024)
    # A retry at temperature 0 tends to repeat the mistake, and one that was cut off needs more room.
    cut_short = sum(attempt.reply.finish_reason == "length" for attempt in earlier)
    return _Sampling(
        0.5 if earlier else 0.0, (1024 if local else 4096) * 2 ** min(cut_short, 1 if local else 2)
    )


def write_and_check(
    story: str,
    backend: Backend,
    solver: Solver,
    method: str,
    limit: int | None,
    seed: int | None,
    cancel: CancelToken,
    on_event: Listener,
    earlier: Sequence[Attempt] = (),
) -> FormalizeResult:
    """`earlier` attempts count towards `limit`, and the last of them is fed back."""
    limit = limit or DEFAULT_ATTEMPTS
    opening = opening_messages(story, method)
    attempts = list(earlier)
    for number in range(len(attempts) + 1, limit + 1):
        messages = opening + (feedback_messages(attempts[-1], method) if attempts else ())
        sampling = _sampling(method, backend.local, attempts)
        request = Request(
            messages,
            sampling.temperature,
            sampling.max_tokens,
            seed=None if seed is None else seed + number - 1,
            fixed_messages=len(opening) - 1,
            copies_prompt=True,
        )
        on_event(AttemptStarted(number, limit, messages))
        try:
            reply = backend.complete(request, cancel=cancel, on_event=on_event)
        except BackendError as error:
            if error.kind not in ("context", "limit") or not attempts:
                raise
            on_event(Notice(f"There is no room for attempt {number}. {error}"))
            break
        attempt = _judge(number, messages, reply, method, solver, cancel)
        playable = attempt.check is not None and attempt.check.playable
        refusal = refusal_in(reply) if method == "repair" and not playable else None
        if refusal:
            attempt = Attempt(number, messages, reply, "", None)
        attempts.append(attempt)
        on_event(AttemptFinished(attempt))
        if refusal:
            return FormalizeResult("", None, method, tuple(attempts), refusal=refusal)
        if attempt.accepted:
            return FormalizeResult(attempt.program, attempt.check, method, tuple(attempts))
    best = max(attempts, key=_merit)
    return FormalizeResult(best.program, best.check, method, tuple(attempts))


def refusal_in(reply: Reply) -> str | None:
    found = _REFUSAL.search(without_thoughts(reply.text))
    return f"{_REFUSALS[found[1]]} {found[2][:500].strip(' *`')}".strip() if found else None


def _judge(
    number: int, messages: tuple[Message, ...], reply: Reply, method: str, solver: Solver, cancel: CancelToken
) -> Attempt:
    found = extract(reply.text)
    check = solver.check(found.program, cancel=cancel) if found.program else None
    only_thought = reply.text.strip() and not without_thoughts(reply.text).strip()
    if only_thought or (reply.finish_reason == "length" and not found.closed):
        if check and check.playable:
            return Attempt(
                number,
                messages,
                reply,
                found.program,
                check,
                (cut_off(found.program, True), *check.diagnostics),
            )
        return Attempt(number, messages, reply, found.program, None, (cut_off(found.program, False),))
    if check is None:
        nothing = Diagnostic(
            "error",
            "no-program",
            Span(0, 0),
            "The reply holds no Prolog program.",
            "Try again, or another model.",
        )
        return Attempt(number, messages, reply, "", None, (nothing,))
    return Attempt(number, messages, reply, found.program, check, check.diagnostics, _meets(method, check))


def _meets(method: str, check: ProgramCheck) -> bool:
    if method == "repair":
        return check.playable
    return all(found.severity == "note" for found in check.load_diagnostics)


def cut_off(program: str, playable: bool) -> Diagnostic:
    end = len(program.rstrip())
    return Diagnostic(
        "warning" if playable else "error",
        "cut-off",
        Span(end, end),
        f"The reply was cut off before the program {'ended' if program else 'began'}.",
        "The repair method allows longer replies, and the guided method needs only short ones.",
    )


def _merit(attempt: Attempt) -> tuple[bool, bool, bool, bool, int, int]:
    check = attempt.check
    return (
        check is not None and check.playable,
        check is not None and check.loads,
        check is not None,
        bool(attempt.program),
        -sum(found.severity == "error" for found in attempt.diagnostics),
        attempt.number,
    )
