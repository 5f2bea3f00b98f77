"""What `play`, `negotiate` and `tournament` have in common."""

import queue
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ludolog.agents.person import YourTurn
from ludolog.agents.seats import PERSONALITIES, SPELLINGS, STANCES, AgentSpec, parse_agent
from ludolog.agents.transcript import Entry
from ludolog.backends import Backend, open_backend
from ludolog.cli.human_player import take_turn
from ludolog.cli.output import json_option, progress_listener, say
from ludolog.cli.runs import Command, run_options
from ludolog.errors import InputError
from ludolog.evaluate.arena.plan import ArenaPlan, people_in, run_plan
from ludolog.runs.trials import Limits, Run, TrialEvent
from ludolog.tasks import CancelToken, Event, Notice

if TYPE_CHECKING:
    from ludolog.solver import Solver

_POLL_SECONDS = 0.1
_OPTIONS = (
    click.option("--agent", multiple=True, metavar="AGENT", help=f"Once for each seat: {SPELLINGS}."),
    click.option(
        "--personality",
        multiple=True,
        type=click.Choice((*PERSONALITIES, "none")),
        help="A model's personality: once for all, or once for each agent.",
    ),
    click.option(
        "--stance",
        multiple=True,
        type=click.Choice((*STANCES, "none")),
        help="Urge a model to doubt or ignore what is said: once for all, or once for each agent.",
    ),
    click.option("--seed", type=int, default=0, show_default=True, help="Decides every random choice."),
    click.option("--api-base", metavar="URL", help="The address of an OpenAI-compatible server."),
    click.option("--watch", is_flag=True, help="Print the transcript as it happens, on standard error."),
    run_options,
    json_option,
)


def arena_options(command: Command) -> Command:
    """Adds the parameters of `ArenaOptions`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def temperature_option(default: float) -> Callable[[Command], Command]:
    return click.option(
        "--temperature",
        type=click.FloatRange(0, 2),
        default=default,
        show_default=True,
        help="Of a model's talk and moves.",
    )


@dataclass(frozen=True)
class ArenaOptions:
    agent: Sequence[str]
    personality: Sequence[str]
    stance: Sequence[str]
    seed: int
    api_base: str | None
    watch: bool
    out: Path | None
    concurrency: int
    max_calls: int | None
    max_cost: float | None
    as_json: bool

    def agents(self) -> list[AgentSpec]:
        agents = [parse_agent(text) for text in self.agent]
        personalities = _for_each(self.personality, len(agents), "--personality")
        stances = _for_each(self.stance, len(agents), "--stance")
        return [
            replace(agent, personality=personality, stance=stance) if agent.is_model else agent
            for agent, personality, stance in zip(agents, personalities, stances, strict=True)
        ]


def _for_each(given: Sequence[str], count: int, flag: str) -> list[str]:
    if len(given) not in (0, 1, count):
        raise InputError(
            f"{flag} is given {len(given)} times for {count} agents. Give it once, or once for each."
        )
    values = ["" if value == "none" else value for value in given] or [""]
    return values * count if len(values) == 1 else values


@contextmanager
def started_solver() -> Iterator["Solver"]:
    """The progress of fetching SWI-Prolog ends before the run's own begins, or a person is asked to move."""
    from ludolog.solver import Solver

    with ExitStack() as stack:
        with progress_listener() as listener:
            solver = stack.enter_context(Solver(on_event=listener))
            solver.start()
        yield solver


def run_at_terminal(plan: ArenaPlan, folder: Path, options: ArenaOptions) -> Run:
    """Run `plan` on another thread, so that this one can ask a person and hear Ctrl-C meanwhile."""
    live = options.watch or plan.seats_person
    limits = Limits(1 if live else options.concurrency, options.max_calls, options.max_cost)
    turns: queue.Queue[YourTurn[Any]] = queue.Queue()
    cancel = CancelToken()
    with nullcontext(_say_notice) if live else progress_listener() as listener:

        def hear(event: Event) -> None:
            if not isinstance(event, TrialEvent):
                listener(event)
            elif isinstance(event.event, YourTurn):
                turns.put(event.event)
            elif live and isinstance(event.event, Entry) and event.event.visible_to(people_in(event.trial)):
                say(event.event.line())

        def open_named(name: str) -> Backend:
            return open_backend(name, api_base=options.api_base, cancel=cancel, on_event=listener)

        with ThreadPoolExecutor(1) as pool:
            try:
                running = pool.submit(
                    run_plan, plan, folder, open_named, limits=limits, cancel=cancel, on_event=hear
                )
                return _attend(running, turns)
            except KeyboardInterrupt:
                say(f'What was finished is kept. Run again with --out "{folder}" to go on.')
                raise
            finally:
                cancel.cancel()


def _attend(running: Future[Run], turns: "queue.Queue[YourTurn[Any]]") -> Run:
    while not running.done():
        try:
            turn = turns.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            continue
        take_turn(turn)
    return running.result()


def _say_notice(event: Event) -> None:
    if isinstance(event, Notice):
        say(event.message)
