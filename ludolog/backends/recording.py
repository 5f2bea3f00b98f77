"""A back end that writes each call to a run record, and answers from the record where it can."""

from collections import Counter
from dataclasses import asdict, replace
from datetime import UTC, datetime
from typing import Any

from ludolog.backends.protocol import Backend, Reply, Request, Usage
from ludolog.errors import BackendError
from ludolog.records import Entry, RunRecord, digest
from ludolog.tasks import NEVER, CancelToken, Listener, Text, ignore


class RecordingBackend:
    """Wraps `backend` for one trial, on one thread.

    A call is known by its trial, its request, and how often the trial has sent that request already, so
    that repeated samples stay apart. A finished call is never sent again; a failed one is. For a plain
    history, where asking again must ask again, pass `replay=False`.
    """

    def __init__(self, backend: Backend, record: RunRecord, trial: str = "", *, replay: bool = True) -> None:
        self.wrapped = backend
        self._record = record
        self._trial = trial
        self._replay = replay
        self._answered: Counter[str] = Counter()
        self.usage = Usage()
        """The sum over every answered call, replayed ones included."""

    @property
    def name(self) -> str:
        return self.wrapped.name

    @property
    def local(self) -> bool:
        return self.wrapped.local

    @property
    def parameters(self) -> int | None:
        return getattr(self.wrapped, "parameters", None)

    @property
    def calls(self) -> int:
        return self._answered.total()

    def complete(
        self, request: Request, *, cancel: CancelToken = NEVER, on_event: Listener = ignore
    ) -> Reply:
        cancel.check()
        asked = _request_fields(request)
        fingerprint = digest(asked)
        key = digest(self._trial, self.name, fingerprint, self._answered[fingerprint])
        reply = _reply_in(self._record.find(key)) if self._replay else None
        if reply:
            on_event(Text(reply.text))
        else:
            entry = {
                "type": "call",
                "trial": self._trial,
                "backend": self.name,
                "time": datetime.now(UTC).isoformat(timespec="seconds"),
                "request": asked,
            }
            try:
                reply = self.wrapped.complete(request, cancel=cancel, on_event=on_event)
            except BackendError as error:
                self._record.append({**entry, "error": str(error), "error_kind": error.kind})
                raise
            self._record.append({**entry, "key": key, "reply": asdict(reply)})
        self._answered[fingerprint] += 1
        self.usage += reply.usage
        return reply

    def close(self) -> None:
        self.wrapped.close()


def _request_fields(request: Request) -> dict[str, Any]:
    fields = asdict(request)
    del fields["expected"]  # it has no bearing on the reply, and must have none on finding it again
    if request.constraint:
        fields["constraint"]["kind"] = type(request.constraint).__name__
    return fields


def _reply_in(entry: Entry | None) -> Reply | None:
    """None where there is no entry, or a damaged one: the call is then made again."""
    if entry is None:
        return None
    try:
        fields = entry["reply"]
        scores = None if fields.get("scores") is None else tuple(fields["scores"])
        reply = Reply(**{**fields, "usage": Usage(**fields["usage"]), "scores": scores})
        return replace(reply, adjustments=tuple(reply.adjustments))
    except (KeyError, TypeError, AttributeError):
        return None
