"""The page's background work: one run, from its plan to its report."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ludolog.backends.protocol import Backend
from ludolog.errors import Cancelled
from ludolog.evaluate.arena.plan import ArenaPlan, run_plan
from ludolog.records import digest, latest_offsets
from ludolog.reports.exports import write_reports
from ludolog.reports.report import Report
from ludolog.runs.trials import RECORD_NAME, Run, new_run_folder
from ludolog.tasks import CancelToken, Listener


@dataclass(frozen=True)
class Finished:
    report: Report
    folder: Path
    resumable: bool


def run_to_report(
    plan: ArenaPlan, open_backend: Callable[[str], Backend], cancel: CancelToken, on_event: Listener
) -> Finished:
    """A stop gives the report so far.

    Until a run is complete its folder is named after its trials, so that starting the same run again goes on
    from there, even after a crash. A person's games always start afresh.
    """
    folder = final = new_run_folder("arena")
    if not plan.seats_person:
        folder = final.with_name(f"arena-unfinished-{digest([trial.key for trial in plan.trials])}")
    try:
        run = run_plan(plan, folder, open_backend, keep_open=True, cancel=cancel, on_event=on_event)
    except Cancelled:
        run = _so_far(plan, folder / RECORD_NAME)
    report = plan.report(run)
    write_reports(report, folder)
    complete = not report.data["failed"] and not run.pending
    if complete:
        with suppress(OSError):  # it is as good where it is
            folder = folder.rename(final)
    return Finished(report, folder, resumable=not complete and not plan.seats_person)


def _so_far(plan: ArenaPlan, record: Path) -> Run:
    found = latest_offsets(record, "trial")
    offsets = [found[trial.key] for trial in plan.trials if trial.key in found]
    return Run(record, offsets, len(plan.trials) - len(offsets))
