"""Accuracy, trust and time of the guided method, beside one attempt of the paper's method.

python -m benchmarks.guided [SET.jsonl ...] --model smollm3-3b --every 1 --baseline 6
"""

import argparse
import json
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from statistics import mean
from typing import Any

import psutil

from ludolog.backends import Backend, open_backend
from ludolog.evaluate.scoring import score
from ludolog.services.formalize import formalize_story
from ludolog.solver import Solver

Story = dict[str, Any]

HELD_OUT = Path(__file__).parent / "stories" / "held-out-people.jsonl"


@dataclass(frozen=True)
class Trial:
    kind: str
    right: bool
    trusted: bool
    by_rules: bool
    seconds: float


def run(story: Story, backend: Backend, solver: Solver, method: str) -> Trial:
    start = time.perf_counter()
    done = formalize_story(
        story["text"], backend, solver, method=method, attempts=1 if method == "paper" else None, seed=0
    )
    seconds = time.perf_counter() - start
    right = score(story, done.result.game, done.result.refusal is not None).correct
    return Trial(story["kind"], right, done.trusted, done.result.method == "rules", seconds)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def report(name: str, trials: Sequence[Trial]) -> None:
    right, trusted = [t for t in trials if t.right], [t for t in trials if t.trusted]
    kinds = {
        kind: [t.right for t in trials if t.kind == kind] for kind in dict.fromkeys(t.kind for t in trials)
    }
    row(
        name,
        f"{len(right)}/{len(trials)}",
        sum(trial.by_rules for trial in right),
        f"{sum(not trial.right for trial in trusted)}/{len(trusted)}",
        f"{mean(trial.seconds for trial in trials):.1f}",
        ", ".join(f"{kind} {sum(marks)}/{len(marks)}" for kind, marks in kinds.items()),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="*", type=Path, default=[HELD_OUT])
    parser.add_argument("--model", default="smollm3-3b")
    parser.add_argument("--every", type=int, default=1, help="take every Nth story")
    parser.add_argument("--baseline", type=int, default=0, help="stories to time with the paper's method too")
    arguments = parser.parse_args()
    row("Stories", "Right", "Of those, by the rules", "Wrong, of trusted", "Seconds a story", "By kind")
    row(*["---"] * 6)
    with Solver() as solver, closing(open_backend(arguments.model)) as backend:
        for path in arguments.sets:
            lines = path.read_text(encoding="utf-8").splitlines()
            stories = [json.loads(line) for line in lines if line.strip()][:: arguments.every]
            guided = [run(story, backend, solver, "guided") for story in stories]
            report(path.stem, guided)
        memory = max(child.memory_info().rss for child in psutil.Process().children(recursive=True))
        print(f"\nThe model's process holds {memory / 1e9:.1f} GB.")
        if arguments.baseline:
            # Spread over the kinds, and from the end: the first stories also pay for the fixed prompts.
            spread = slice(None, None, -ceil(len(stories) / arguments.baseline))
            sample = stories[spread]
            run(sample[0], backend, solver, "paper")  # so that its fixed prompt is remembered, as guided's is
            paper = mean(run(story, backend, solver, "paper").seconds for story in sample)
            ours = mean(trial.seconds for trial in guided[spread])
            print(f"One attempt of `paper` takes {paper:.1f} s: {paper / ours:.1f} times as long.")


if __name__ == "__main__":
    main()
