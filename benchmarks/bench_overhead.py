"""What `ludolog bench` adds to litellm's own time, its memory over a long run, and concurrency's gain."""

import argparse
import importlib
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from ludolog.backends import open_backend
from ludolog.evaluate.bench import BenchPlan, run_bench
from ludolog.evaluate.bench_report import bench_report
from ludolog.evaluate.contenders import Contender
from ludolog.files.story_sets.sets import StorySet, load_story_set
from ludolog.game.nested import game_from_label
from ludolog.reports.exports import write_reports
from ludolog.runs.trials import Limits
from ludolog.solver import Solver, write_program
from ludolog.tasks import Event, Listener, Progress, ignore

MODEL = "openai/loopback"
_BASELINE_CALLS = 100
_SLOW_SECONDS = 2.0
_STORIES = load_story_set("families").stories
_PROGRAMS = [write_program(game_from_label(story.fields)) for story in _STORIES]


class Cost(NamedTuple):
    """Milliseconds for one story."""

    wall: float
    processor: float


def _reply(body: Any) -> str:
    """The right program, made unique so that no cache can help."""
    number = int(body["messages"][-1]["content"].rsplit("Case ", 1)[1].split(".")[0])
    return f"```prolog\n% {number}\n{_PROGRAMS[number % len(_PROGRAMS)]}\n```"


def _clocks() -> tuple[float, float]:
    """The time, and the processor time with the solver's, which a busy machine inflates far less."""
    children = psutil.Process().children(recursive=True)
    return time.perf_counter(), time.process_time() + sum(sum(child.cpu_times()[:2]) for child in children)


def _each_since(start: tuple[float, float], count: int) -> Cost:
    wall, processor = (1000 * (now - then) / count for now, then in zip(_clocks(), start, strict=True))
    return Cost(wall, processor)


def _bench(count: int, url: str, solver: Solver, concurrency: int, on_event: Listener = ignore) -> Cost:
    """All of a run: prompts, calls, checks, the record, scoring and the four reports."""
    originals = (_STORIES[number % len(_STORIES)] for number in range(count))
    stories = [replace(story, id=str(n), text=f"{story.text} Case {n}.") for n, story in enumerate(originals)]
    with tempfile.TemporaryDirectory() as folder:
        started = _clocks()
        bench = run_bench(
            StorySet("copies", "copies", stories),
            BenchPlan([Contender(MODEL, "repair")]),
            Path(folder),
            lambda name: open_backend(name, api_base=url),
            solver,
            limits=Limits(concurrency),
            on_event=on_event,
        )
        write_reports(bench_report(bench), Path(folder))
        cost = _each_since(started, count)
    if not all(mark.correct for mark in bench.marks):
        raise SystemExit("Some answers were not scored as correct, so the time means nothing.")
    return cost


def _litellm_alone(body: Any, url: str) -> Cost:
    """The same streamed call with no Ludolog around it."""
    litellm = importlib.import_module("litellm")  # after Ludolog's adapter, which keeps it off the network
    options = {"stream": True, "stream_options": {"include_usage": True}, "api_key": "none", "api_base": url}
    started = _clocks()
    for _ in range(_BASELINE_CALLS):
        list(litellm.completion(MODEL, body["messages"], **options))
    return _each_since(started, _BASELINE_CALLS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stories", type=int, default=1000)
    count = parser.parse_args().stories
    loopback = importlib.import_module("tests.loopback").Loopback
    megabytes: dict[int, float] = {}

    with Solver() as solver, loopback(_reply) as server:

        def watch_memory(event: Event) -> None:
            server.requests.clear()  # the server's own log is no part of the run
            if isinstance(event, Progress) and event.done in (count // 5, count):
                megabytes.setdefault(event.done, psutil.Process().memory_info().rss / 2**20)

        _bench(5, server.url, solver, 1)
        bare = _litellm_alone(server.requests[0], server.url)
        whole = _bench(count, server.url, solver, 1, watch_memory)
        for clock, alone, ours in zip(Cost._fields, bare, whole, strict=True):
            print(
                f"{clock} time a story: {ours:.1f} ms, {ours / alone:.2f} times litellm's {alone:.1f} ms; "
                f"{ours - alone:.1f} ms more"
            )
        print("memory: " + ", ".join(f"{size:.0f} MB after {done:,}" for done, size in megabytes.items()))

        server.delay = _SLOW_SECONDS
        gain = _bench(4, server.url, solver, 1).wall / _bench(16, server.url, solver, 8).wall
        print(f"8 calls at a time: {gain:.1f} times as fast as one")


if __name__ == "__main__":
    main()
