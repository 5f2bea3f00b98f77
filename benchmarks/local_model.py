"""What the llama.cpp worker's shortcuts save, each against the plain way in the same run; then its speed by
threads and by the tokens in a batch, and its memory. Name two models to compare their quantizations.

python -m benchmarks.local_model [MODEL...]      (default: smollm2-135m)
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from unittest import mock

import psutil

from ludolog.backends import Choices, Message, Request, open_backend
from ludolog.backends.hardware import default_threads
from ludolog.backends.llama.backend import LlamaBackend
from ludolog.formalize.messages import opening_messages
from ludolog.settings import LocalOptions

STORY = (
    "Two bakers each open early or open late. If both open early, each earns 3. If both open late, each "
    "earns 4. If one opens early and the other late, the early one earns 6 and the late one 1."
)
QUESTIONS = ("What does the early baker earn?", "What does the late baker earn?")
BATCHES = (8, 32, 128, 256)
OPTIONS = Choices((" a lot of money", " a little money", " nothing at all", " the same as the other"))


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def report(name: str, plain: float, quick: float, note: str = "") -> None:
    print(f"{name:34}{plain:9.2f} s{quick:9.2f} s{plain / quick:8.1f}x  {note}", flush=True)


def compare(name: str, model: LlamaBackend, plain: Sequence[Request], quick: Request) -> None:
    report(
        name, seconds(lambda: [model.complete(one) for one in plain]), seconds(lambda: model.complete(quick))
    )


def saved_opening(model: LlamaBackend, request: Request) -> None:
    times = []
    for _ in range(2):
        model.close()
        model.load()
        times.append(seconds(lambda: model.complete(replace(request, max_tokens=1))))
    report("First token, opening on disk", times[0], times[1])


def prompt_lookup(model: LlamaBackend, request: Request) -> None:
    request = replace(request, max_tokens=200, prefill="```prolog\n")
    plain, quick = model.complete(request), model.complete(replace(request, copies_prompt=True))
    report(
        "100 tokens, prompt lookup",
        100 / (plain.tokens_per_second or 1),
        100 / (quick.tokens_per_second or 1),
        f"{plain.tokens_per_second:.1f} to {quick.tokens_per_second:.1f} tokens/s",
    )


def short_questions(model: LlamaBackend) -> None:
    first, second = (
        Request((Message("user", f"{STORY}\n{question}"),), prefill="That baker earns", constraint=OPTIONS)
        for question in QUESTIONS
    )
    compare("A follow-up question", model, [first], second)
    singly = [replace(second, constraint=Choices((option,))) for option in OPTIONS.options]
    compare("Four options in one pass", model, singly, second)


def reading_speed(model: LlamaBackend, words: int) -> float:
    """Tokens a second, for about this many new ones after a prompt that the model has read."""
    speeds = []
    for word in ("early ", "late ", "open "):
        reply = model.complete(Request((Message("user", STORY),), prefill=word * words, max_tokens=1))
        speeds.append(model.evaluated_tokens / reply.usage.seconds)
    return max(speeds[1:])


def tuning(name: str, path: Path) -> None:
    usual = default_threads()
    print(f"{'Tokens a second':17}{'writing':>9}" + "".join(f"{f'batch of {n}':>14}" for n in BATCHES))
    for threads in sorted({max(usual // 2, 1), usual, 2 * usual}):
        with closing(LlamaBackend(name, path, LocalOptions(threads=threads))) as model:
            reply = model.complete(Request((Message("user", f"Retell this: {STORY}"),), max_tokens=24))
            reading = "".join(f"{reading_speed(model, size):14.1f}" for size in BATCHES)
        label = f"{threads} threads" + (" (usual)" if threads == usual else "")
        print(f"{label:17}{reply.tokens_per_second or 0:9.1f}{reading}", flush=True)


def measure(name: str) -> None:
    found = open_backend(name)
    if not isinstance(found, LlamaBackend):
        sys.exit(f"{name} is not a local model.")
    messages = opening_messages(STORY, "paper")
    paper = Request(messages, fixed_messages=len(messages) - 1)
    print(f"{name:34}{'plain':>11}{'Ludolog':>11}{'ratio':>9}")
    # A new home has no saved opening to begin with.
    with tempfile.TemporaryDirectory() as home, mock.patch.dict(os.environ, LUDOLOG_HOME=home):
        with closing(LlamaBackend(name, found.path)) as model:
            saved_opening(model, paper)
            prompt_lookup(model, paper)
            short_questions(model)
            print(f"The model's process holds {psutil.Process(model.pid).memory_info().rss / 1e9:.2f} GB")
        tuning(name, found.path)


if __name__ == "__main__":
    for wanted in sys.argv[1:] or ["smollm2-135m"]:
        measure(wanted)
