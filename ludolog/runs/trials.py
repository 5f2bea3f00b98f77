"""What the runner is given, and what it gives back."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from ludolog import paths
from ludolog.backends.protocol import Backend, Usage
from ludolog.records import Entry, RecordError, digest, entries_at
from ludolog.tasks import CancelToken, Event, Listener

RECORD_NAME = "run.jsonl"


@dataclass(frozen=True)
class TrialContext:
    backends: tuple[Backend, ...]
    """One for each name in `Trial.backends`. Their calls are recorded, replayed and capped."""
    cancel: CancelToken
    on_event: Listener


@dataclass(frozen=True)
class Trial:
    """One independent piece of a run, such as one story put to one model."""

    settings: Mapping[str, Any]
    """JSON values: with `backends`, all that decides the result. A trial is resumed by these."""
    backends: tuple[str, ...]
    """The names of none, one or two back ends."""
    work: Callable[[TrialContext], Mapping[str, Any]]
    """Returns JSON values (fractions come back as strings). It lets errors of the back end pass."""

    @cached_property
    def key(self) -> str:
        return digest("trial", dict(self.settings), self.backends)


@dataclass(frozen=True)
class TrialResult:
    key: str
    settings: Mapping[str, Any]
    backends: tuple[str, ...]
    data: Mapping[str, Any] = field(default_factory=dict)
    """What `Trial.work` returned; empty if it failed."""
    error: str | None = None
    """Why the trial could not be finished. It says nothing about the model's answers."""
    error_kind: str | None = None
    calls: int = 0
    usage: Usage = field(default_factory=Usage)

    @property
    def failed(self) -> bool:
        return self.error is not None

    def to_entry(self) -> Entry:
        return {"type": "trial", **vars(self), "usage": asdict(self.usage)}

    @classmethod
    def from_entry(cls, entry: Entry) -> "TrialResult":
        try:
            return cls(
                entry["key"],
                dict(entry["settings"]),
                tuple(entry["backends"]),
                dict(entry["data"]),
                entry["error"],
                entry["error_kind"],
                int(entry["calls"]),
                Usage(**entry["usage"]),
            )
        except (KeyError, TypeError, ValueError) as error:
            raise RecordError("The run record holds a damaged result. Run again in a new folder.") from error


@dataclass(frozen=True)
class Limits:
    """The caps count what this start of the run spends; calls answered from the record are free."""

    concurrency: int = 4
    """Hosted calls at a time."""
    max_calls: int | None = None
    max_cost: float | None = None
    """In US dollars. Calls already under way when it is reached still finish."""


@dataclass(frozen=True)
class Run:
    record: Path
    offsets: Sequence[int]
    pending: int = 0
    """How many trials have no result yet."""
    stopped: str | None = None
    """Which cap ended the run early, as a sentence."""

    def results(self) -> Iterator[TrialResult]:
        """Each trial's result in the order of the trials, read from the record one at a time."""
        return map(TrialResult.from_entry, entries_at(self.record, self.offsets))


@dataclass(frozen=True)
class TrialEvent(Event):
    """What one trial's work reported, such as a piece of a reply."""

    trial: Trial
    event: Event


@dataclass(frozen=True)
class TrialDone(Event):
    result: TrialResult


def new_run_folder(kind: str) -> Path:
    """A folder, not yet made, for a run whose user named none."""
    return paths.data_dir() / "runs" / f"{kind}-{datetime.now():%Y%m%d-%H%M%S-%f}"


def earlier_run_folders(kind: str) -> list[Path]:
    """Those that `new_run_folder` named, the latest first."""
    return sorted((paths.data_dir() / "runs").glob(f"{kind}-*"), reverse=True)
