"""Keeps in a run's record what each back end's name stands for, so that no run mixes two meanings."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ludolog.backends.description import describe_backend
from ludolog.backends.protocol import Backend
from ludolog.errors import Cancelled, LudologError
from ludolog.records import RecordError, RunRecord, digest, read_entries
from ludolog.tasks import CancelToken

_MUST_STAY = {"model": "another model", "sha256": "another file", "sampling": "other sampling settings"}
"""A server may move to another address."""


def record_backends(record: RunRecord, backends: Mapping[str, Backend], cancel: CancelToken) -> None:
    for name, backend in backends.items():
        try:
            facts = describe_backend(backend, cancel)
        except Cancelled:
            raise
        except LudologError:  # its first call will fail, and say why
            continue
        key = digest("backend", name)
        earlier = (record.find(key) or {}).get("facts")
        for fact, change in _MUST_STAY.items():
            if earlier and earlier.get(fact) != facts.get(fact) and _has_answered(record, name):
                raise RecordError(
                    f"{record.path} has answers of {name} with {change}: {earlier.get(fact) or 'none'}. "
                    "Go back to that, or choose another folder."
                )
        if facts != earlier:
            record.append({"type": "backend", "key": key, "name": name, "facts": facts})


def recorded_backends(record: Path) -> dict[str, Mapping[str, Any]]:
    return {entry.get("name", ""): entry.get("facts", {}) for entry in read_entries(record, "backend")}


def _has_answered(record: RunRecord, name: str) -> bool:
    return any(call.get("backend") == name and "reply" in call for call in read_entries(record.path, "call"))
