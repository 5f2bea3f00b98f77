"""The conditions of a benchmark, with the commands that repeat it."""

import hashlib
import json
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from ludolog.evaluate.bench import Bench
from ludolog.evaluate.conditions import software_of


def bench_conditions(bench: Bench) -> dict[str, Any]:
    """The set's hash covers ids, texts and labels, and does not depend on how its file is laid out."""
    checksum = hashlib.sha256()
    for story in bench.story_set.stories:
        row = {**story.fields, "id": story.id, "text": story.text}
        checksum.update(json.dumps(row, sort_keys=True, default=str).encode() + b"\n")
    return {
        **software_of(bench.starts),
        "set_sha256": checksum.hexdigest(),
        "commands": list(_commands(bench)),
    }


def _commands(bench: Bench) -> Iterator[str]:
    """One for each group of models that have their methods and settings in common."""
    plan = bench.plan
    groups: dict[tuple[str, ...], list[str]] = {}
    for model in dict.fromkeys(contender.model for contender in plan.contenders):
        methods = dict.fromkeys(who.method for who in plan.contenders if who.model == model)
        options = [word for method in methods for word in ("--method", method)]
        groups.setdefault((*options, *_backend_options(bench.backends.get(model, {}))), []).append(model)
    repeats = plan.repeats if plan.repeats > 1 else None
    numbers = {"attempts": plan.attempts, "limit": plan.limit, "repeats": repeats, "seed": plan.seed}
    for shared, models in groups.items():
        named = [word for model in models for word in ("--model", model)]
        yield shlex.join(["ludolog", "bench", bench.story_set.source, *named, *shared, *_flags(numbers)])


def _backend_options(backend: Mapping[str, Any]) -> list[str]:
    sampling = dict(backend.get("sampling", {}))
    thinking = {True: ["--thinking"], False: ["--no-thinking"], None: []}[sampling.pop("thinking", None)]
    return [*_flags({"api_base": backend.get("address"), **sampling}), *thinking]


def _flags(values: Mapping[str, object]) -> list[str]:
    given = (
        (f"--{name.replace('_', '-')}", str(value)) for name, value in values.items() if value is not None
    )
    return [word for flag in given for word in flag]
