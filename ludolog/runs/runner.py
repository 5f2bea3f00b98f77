"""Runs trials against back ends, writing everything to a run record as it happens."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from pathlib import Path

from ludolog.backends.protocol import Backend, Usage
from ludolog.backends.recording import RecordingBackend
from ludolog.errors import BackendError, Cancelled, InputError, LudologError
from ludolog.records import RecordError, RunRecord
from ludolog.runs.backends import record_backends
from ludolog.runs.budget import GIVEN_UP, CappedBackend, CapReached, RunBudget
from ludolog.runs.trials import (
    RECORD_NAME,
    Limits,
    Run,
    Trial,
    TrialContext,
    TrialDone,
    TrialEvent,
    TrialResult,
)
from ludolog.tasks import NEVER, CancelToken, Event, Listener, Notice, Progress, ignore

MAX_CONCURRENCY = 256
_POLL_SECONDS = 0.05


def run_trials(
    trials: Sequence[Trial],
    folder: Path,
    open_backend: Callable[[str], Backend],
    *,
    limits: Limits | None = None,
    keep_open: bool = False,
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> Run:
    """Run each trial that `folder`'s record holds no finished result for.

    Trials that use only hosted back ends run side by side. The others run one at a time, model by model,
    and a local model is freed before the next is loaded. A trial that fails is recorded as such, and is
    tried again by the next start. `keep_open` leaves the last back ends loaded, for a caller that pools them.

    `on_event` gets `Progress`, `Notice`, `TrialEvent` and `TrialDone`, from any thread but one at a time.
    """
    limits = limits or Limits()
    if not 1 <= limits.concurrency <= MAX_CONCURRENCY:
        raise InputError(f"The number of calls at a time must be from 1 to {MAX_CONCURRENCY}.")
    distinct = list({trial.key: trial for trial in trials}.values())
    with RunRecord(folder / RECORD_NAME) as record:
        waiting = _unfinished(distinct, record)
        if len(waiting) < len(distinct):
            done = len(distinct) - len(waiting)
            on_event(Notice(f"Resuming: {done:,} of {len(distinct):,} are in the run record already."))
        runner = _Runner(record, limits, on_event, len(distinct))
        try:
            runner.open_backends(waiting, open_backend, cancel)
            runner.run(waiting, cancel)
        finally:
            if not keep_open:
                runner.close_backends()
        offsets = [offset for trial in trials if (offset := record.offset(trial.key)) is not None]
    return Run(record.path, offsets, len(trials) - len(offsets), runner.budget.stopped)


def _unfinished(trials: Sequence[Trial], record: RunRecord) -> list[Trial]:
    """Those that failed before come last, so that they cannot use up a cap on every start."""
    untried, failed = [], []
    for trial in trials:
        entry = record.find(trial.key)
        if entry is None or entry.get("error_kind") == GIVEN_UP:
            untried.append(trial)
        elif entry.get("error") is not None:
            failed.append(trial)
    return untried + failed


@dataclass
class _Lane:
    """Trials that are worked off at one pace."""

    waiting: deque[Trial]
    size: int
    done: int = 0

    def seconds_left(self, elapsed: float) -> float:
        return elapsed / self.done * (self.size - self.done) if self.done else 0.0


class _Runner:
    def __init__(self, record: RunRecord, limits: Limits, on_event: Listener, total: int) -> None:
        self.budget = RunBudget(limits, self._emit)
        self._record = record
        self._concurrency = limits.concurrency
        self._on_event = on_event
        self._total = total
        self._mutex = threading.RLock()
        self._stop = CancelToken()
        self._backends: dict[str, Backend] = {}
        self._unopened: dict[str, LudologError] = {}
        self._lanes: list[_Lane] = []
        self._started = time.monotonic()

    def open_backends(
        self, trials: Sequence[Trial], open_backend: Callable[[str], Backend], cancel: CancelToken
    ) -> None:
        for name in dict.fromkeys(name for trial in trials for name in trial.backends):
            cancel.check()
            try:
                self._backends[name] = open_backend(name)
            except Cancelled:
                raise
            except LudologError as error:
                self._unopened[name] = error
        nothing_can_run = len(trials) == self._total and all(
            self._unopened.keys() & trial.backends for trial in trials
        )
        for name, failure in self._unopened.items():
            if nothing_can_run and not isinstance(failure, BackendError):
                raise failure
            self._emit(Notice(f"{name} cannot be used. {failure}"))
        record_backends(self._record, self._backends, cancel)

    def close_backends(self) -> None:
        for backend in self._backends.values():
            backend.close()

    def run(self, trials: Sequence[Trial], cancel: CancelToken) -> None:
        hosted: list[Trial] = []
        by_models: dict[frozenset[str], list[Trial]] = {}
        for trial in trials:
            models = self._local_models(trial)
            (hosted if trial.backends and not models else by_models.setdefault(models, [])).append(trial)
        in_turn = [trial for group in by_models.values() for trial in group]
        self._lanes = [_Lane(deque(in_turn), len(in_turn)), _Lane(deque(hosted), len(hosted))]
        self._started = time.monotonic()
        self._report_progress()
        workers = [self._lanes[0], *[self._lanes[1]] * min(self._concurrency, len(hosted))]
        with ThreadPoolExecutor(len(workers), thread_name_prefix="ludolog-trial") as pool:
            try:
                running = {pool.submit(self._work_off, lane) for lane in workers}
                while running:
                    cancel.check()
                    finished, running = wait(running, _POLL_SECONDS, FIRST_EXCEPTION)
                    for future in finished:
                        future.result()
            finally:
                self._stop.cancel()

    def _local_models(self, trial: Trial) -> frozenset[str]:
        return frozenset(n for n in trial.backends if n in self._backends and self._backends[n].local)

    def _work_off(self, lane: _Lane) -> None:
        loaded: frozenset[str] = frozenset()
        while not self._stop.cancelled and not self.budget.stopped:
            try:
                trial = lane.waiting.popleft()
            except IndexError:
                return
            needed = self._local_models(trial)
            for name in loaded - needed:
                self._backends[name].close()
            loaded = needed
            try:
                result = self._attempt(trial)
            except CapReached:
                return
            self._record.append(result.to_entry())
            with self._mutex:
                lane.done += 1
                self._emit(TrialDone(result))
                self._report_progress()

    def _attempt(self, trial: Trial) -> TrialResult:
        def forward(event: Event) -> None:
            self._emit(event if isinstance(event, Notice) else TrialEvent(trial, event))

        result = TrialResult(trial.key, trial.settings, trial.backends)
        for name in trial.backends:
            if name in self._unopened:
                return _failed(result, self._unopened[name])
        seats = tuple(
            RecordingBackend(
                CappedBackend(self._backends[name], self.budget), self._record, f"{trial.key}/{seat}"
            )
            for seat, name in enumerate(trial.backends)
        )
        try:
            result = replace(result, data=trial.work(TrialContext(seats, self._stop, forward)))
        except (Cancelled, RecordError):
            raise
        except LudologError as error:
            result = _failed(result, error)
        except Exception as error:  # or one odd story would end a long run at every start
            logging.getLogger(__name__).exception("A trial failed")
            reason = f"Something went wrong inside Ludolog ({type(error).__name__})."
            result = replace(result, error=reason, error_kind="internal")
        usage = sum((seat.usage for seat in seats), Usage())
        return replace(result, calls=sum(seat.calls for seat in seats), usage=usage)

    def _report_progress(self) -> None:
        done = self._total - sum(lane.size - lane.done for lane in self._lanes)
        left = max(lane.seconds_left(time.monotonic() - self._started) for lane in self._lanes)
        message = f"{done:,} of {self._total:,} done" + (f", {_roughly(left)} left" if left >= 1 else "")
        self._emit(Progress(message, done, self._total))

    def _emit(self, event: Event) -> None:
        with self._mutex:
            self._on_event(event)


def _failed(result: TrialResult, error: LudologError) -> TrialResult:
    return replace(result, error=str(error), error_kind=getattr(error, "kind", "failed"))


def _roughly(seconds: float) -> str:
    if seconds < 90:
        return f"about {seconds:.0f} s"
    return f"about {seconds / 60:.0f} min" if seconds < 5400 else f"about {seconds / 3600:.1f} h"
