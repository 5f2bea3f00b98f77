"""What the three kinds of arena run have in common."""

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from ludolog.agents.model_client import ModelClient, ReplyCache
from ludolog.agents.seats import AgentSpec
from ludolog.agents.transcript import Entry
from ludolog.backends.protocol import Backend, Choices, Message, Reply, Request, Usage
from ludolog.errors import InputError, TooLargeError
from ludolog.records import read_entries
from ludolog.reports.report import Case, Cases, Listing, Report
from ludolog.runs.runner import run_trials
from ludolog.runs.trials import RECORD_NAME, Limits, Run, Trial, TrialContext, TrialResult
from ludolog.tasks import NEVER, CancelToken, Event, Listener, ignore

MAX_TRIALS = 100_000
MAX_TRANSCRIPTS = 200
"""A report shows this many; the run record holds them all."""


@dataclass(frozen=True)
class ArenaPlan:
    trials: Sequence[Trial]
    report: Callable[[Run], Report]
    caches: dict[str, ReplyCache]
    """Each model's answers, shared by the trials."""
    seats_person: bool


def run_plan(
    plan: ArenaPlan,
    folder: Path,
    open_backend: Callable[[str], Backend],
    *,
    limits: Limits | None = None,
    keep_open: bool = False,
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> Run:
    """Run or resume `plan` in `folder`. The arguments are those of `run_trials`."""
    if plan.seats_person:  # a person plays one game at a time
        limits = replace(limits or Limits(), concurrency=1)
    if any(trial.backends for trial in plan.trials) and (folder / RECORD_NAME).is_file():
        _refill(folder / RECORD_NAME, plan.caches)
    return run_trials(
        plan.trials,
        folder,
        open_backend,
        limits=limits,
        keep_open=keep_open,
        cancel=cancel,
        on_event=on_event,
    )


def _refill(record: Path, caches: dict[str, ReplyCache]) -> None:
    """A resumed run knows the choices that it has paid for, as one that was never stopped would."""
    for call in read_entries(record, "call"):
        try:
            asked, answer = call["request"], call["reply"]
            rebuilt = {
                "messages": tuple(Message(**message) for message in asked["messages"]),
                "stop": tuple(asked["stop"]),
                "constraint": Choices(tuple(asked["constraint"]["options"])),
            }
            scores = tuple(answer["scores"]) if answer["scores"] else None
            reply = Reply(answer["text"], answer["finish_reason"], Usage(), answer["model"], scores)
            if not asked["temperature"]:
                caches.setdefault(call["backend"], {})[Request(**{**asked, **rebuilt})] = reply
        except (KeyError, TypeError):
            continue  # a call that failed, was damaged, or was not a choice


@dataclass
class Seating:
    """One trial's agents, with their own dice and models. It keeps what was said as it passes it on."""

    agents: Sequence[AgentSpec]
    context: TrialContext
    seed: str
    temperature: float
    caches: dict[str, ReplyCache]
    transcript: list[Entry] = field(default_factory=list)

    def hear(self, event: Event) -> None:
        if isinstance(event, Entry):
            self.transcript.append(event)
        self.context.on_event(event)

    def seed_of(self, owner: object) -> str:
        return f"{self.seed}/{owner}"

    def dice(self, owner: object) -> random.Random:
        return random.Random(self.seed_of(owner))

    def client(self, seat: int) -> ModelClient:
        agent = self.agents[seat]
        backend = self.context.backends[sum(other.is_model for other in self.agents[:seat])]
        return ModelClient(
            backend,
            agent.personality,
            agent.stance,
            self.temperature,
            self.dice(seat),
            self.caches.setdefault(backend.name, {}),
            self.context.cancel,
            self.context.on_event,
        )

    def written(self) -> list[dict[str, Any]]:
        return [asdict(entry) for entry in self.transcript]


def model_names(agents: Sequence[AgentSpec]) -> tuple[str, ...]:
    return tuple(agent.name for agent in agents if agent.is_model)


def seats_person(agents: Sequence[AgentSpec]) -> bool:
    return any(agent.kind == "person" for agent in agents)


def people_in(trial: Trial) -> frozenset[int]:
    """The seats that persons take."""
    return frozenset(seat for seat, agent in enumerate(trial.settings["agents"]) if agent["kind"] == "person")


def numbered(labels: Sequence[str]) -> list[str]:
    """`labels`, with a number after the second and later uses of any."""
    uses: Counter[str] = Counter()
    distinct = []
    for label in labels:
        uses[label] += 1
        distinct.append(label if uses[label] == 1 else f"{label} ({uses[label]})")
    return distinct


def require_trials(count: int) -> None:
    if count < 1:
        raise InputError("There is nothing to run. Ask for at least one game or scenario.")
    if count > MAX_TRIALS:
        raise TooLargeError(
            f"That would be {count:,} trials, and the limit is {MAX_TRIALS:,}. Ask for fewer."
        )


def finished_results(run: Run) -> tuple[list[TrialResult], list[str]]:
    """The results to score, and a sentence on each kind left out. An outage is never scored as a move.

    Transcripts past `MAX_TRANSCRIPTS` are dropped, so that a large run's report stays small in cache.
    """
    results: list[TrialResult] = []
    errors = []
    for result in run.results():
        if result.error is not None:
            errors.append(result.error)
        elif len(results) < MAX_TRANSCRIPTS:
            results.append(result)
        else:
            results.append(replace(result, data={**result.data, "transcript": []}))
    notes = [f"{len(errors):,} could not be finished, and are not counted. {errors[0]}"] if errors else []
    return results, notes + ([f"{run.pending:,} have not been run yet."] if run.pending else [])


def unfinished_counts(run: Run, results: Sequence[TrialResult]) -> dict[str, int]:
    return {"failed": len(run.offsets) - len(results), "pending": run.pending}


def transcripts(results: Sequence[TrialResult], title: Callable[[Mapping[str, Any]], str]) -> Cases:
    """`title` words a trial from its settings."""
    cases = []
    for result in results[:MAX_TRANSCRIPTS]:
        entries = [Entry(**fields) for fields in result.data["transcript"]]
        listing = Listing("Transcript", "\n".join(entry.line() for entry in entries))
        cases.append(Case(f"{title(result.settings)}: {entries[-1].text}", [listing], result.key))
    cut = len(results) > MAX_TRANSCRIPTS
    return Cases("Transcripts", cases, f"The first {MAX_TRANSCRIPTS}; the run record has all." if cut else "")
