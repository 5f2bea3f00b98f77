"""Accuracy and time of the guided method, by model, beside one attempt of the paper's method.

python -m benchmarks.guided [SET.jsonl ...] --models smollm2-1.7b none --baseline 3

The model `none` has no opinion on any question, which shows how much the code does alone. A story that
the method hands on to `repair` counts as wrong, and `repair` is not run.
"""

import argparse
import json
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ludolog.backends import Backend, Choices, Reply, Request, Usage, open_backend
from ludolog.evaluate.scoring import score
from ludolog.formalize import formalize
from ludolog.formalize.guided import formalize_guided
from ludolog.solver import Solver
from ludolog.storycheck import check_story
from ludolog.tasks import NEVER, CancelToken, Listener, ignore

Story = dict[str, Any]

HELD_OUT = sorted((Path(__file__).parent / "stories").glob("held-out-*.jsonl"))


class NoOpinion:
    name = "none"
    local = True

    def complete(
        self, request: Request, *, cancel: CancelToken = NEVER, on_event: Listener = ignore
    ) -> Reply:
        assert isinstance(request.constraint, Choices)
        options = request.constraint.options
        return Reply(options[0], "stop", Usage(), self.name, scores=(0.0,) * len(options))

    def close(self) -> None:
        pass


@dataclass(frozen=True)
class Trial:
    right: bool
    unflagged: bool
    """It gave a game, with no doubt and no warning from the check against the story."""
    handed_on: bool
    asked: bool
    seconds: float


def run(story: Story, backend: Backend, solver: Solver) -> Trial:
    start = time.perf_counter()
    result = formalize_guided(story["text"], backend, solver, seed=0)
    seconds = time.perf_counter() - start
    if result is None:
        return Trial(right=False, unflagged=False, handed_on=True, asked=True, seconds=seconds)
    right = score(story, result.game, result.refusal is not None).correct
    unflagged = bool(result.game and result.draft and not result.draft.unsure)
    if unflagged and result.game:
        unflagged = not check_story(story["text"], result.game).findings
    return Trial(right, unflagged, False, bool(result.attempts[0].messages), seconds)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def report(model: str, part: str, trials: Sequence[Trial]) -> None:
    right, unflagged = sum(trial.right for trial in trials), [trial for trial in trials if trial.unflagged]
    row(
        f"guided, {model}",
        part,
        f"{right}/{len(trials)} ({right / len(trials):.0%})",
        f"{sum(not trial.right for trial in unflagged)}/{len(unflagged)}",
        sum(trial.handed_on for trial in trials),
        sum(trial.asked for trial in trials),
        f"{sum(trial.seconds for trial in trials) / len(trials):.1f}",
    )


def parts(path: Path) -> Iterator[tuple[str, list[Story]]]:
    """A set of 2x2 games is split into its stories with numbers and those without."""
    stories = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    mixed = any(story["kind"] not in ("2x2", "ordinal") for story in stories)
    groups = defaultdict(list)
    for story in stories:
        groups["" if mixed else ", numbers" if story["numeric"] else ", no numbers"].append(story)
    return ((path.stem + suffix, group) for suffix, group in sorted(groups.items(), reverse=True))


def baseline(stories: Sequence[Story], backend: Backend, solver: Solver) -> None:
    """The prompt's fixed part is kept from story to story, as it is for the guided method."""
    right, start = 0, time.perf_counter()
    for story in stories:
        result = formalize(story["text"], backend, solver, method="paper", attempts=1, seed=0)
        right += score(story, result.game).correct
    seconds = (time.perf_counter() - start) / len(stories)
    row(
        f"paper, {backend.name}",
        "a sample",
        f"{right}/{len(stories)}",
        "",
        "",
        len(stories),
        f"{seconds:.1f}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="*", type=Path, default=HELD_OUT)
    parser.add_argument("--models", nargs="+", default=["smollm2-1.7b"])
    parser.add_argument("--baseline", type=int, default=0, help="stories for the paper's method, first model")
    arguments = parser.parse_args()
    groups = [part for path in arguments.sets for part in parts(path)]
    row(
        "Method, model",
        "Stories",
        "Right",
        "Wrong, of unflagged",
        "Handed on",
        "Model asked",
        "Seconds a story",
    )
    row(*["---"] * 7)
    with Solver() as solver:
        for name in arguments.models:
            backend = NoOpinion() if name == "none" else open_backend(name)
            try:
                for part, stories in groups:
                    report(name, part, [run(story, backend, solver) for story in stories])
                if arguments.baseline and name == arguments.models[0]:
                    stories = groups[0][1]
                    baseline(
                        stories[:: max(1, len(stories) // arguments.baseline)][: arguments.baseline],
                        backend,
                        solver,
                    )
            finally:
                backend.close()


if __name__ == "__main__":
    main()
