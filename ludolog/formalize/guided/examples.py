"""The worked examples that a model is shown before a story."""

import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, Literal

from ludolog.backends.protocol import Message
from ludolog.formalize.guided.likeness import likeness
from ludolog.prompts import render

Kind = Literal["simultaneous", "outcomes", "turns", "chance", "betting"]

FENCE = "```"
OPENING = f"{FENCE}python\n"
LIBRARIES: tuple[Kind, ...] = ("simultaneous", "turns", "chance")
_LEAST_LIKENESS = 0.2
_LONGEST_STORY = 3_500
"""In characters. Beside a longer one, 4,096 tokens have no room for another example."""


@cache
def worked_examples(kind: Kind) -> tuple[Message, ...]:
    """The task, then each story and its script."""
    sheet = _sheet(kind)
    return Message("system", sheet["task"]), *(said for each in sheet["example"] for said in _shown(each))


@lru_cache(maxsize=8)
def similar_example(kind: Kind, story: str) -> tuple[float, tuple[Message, ...]]:
    """How like `story` the nearest well-known game is, and that game. It is 0 and none if none is near.

    A near example helps a small model, which has no time to read them all.
    """
    examples = library(kind) if len(story) <= _LONGEST_STORY else []
    scores = likeness(story, [(each["about"], each["story"]) for each in examples])
    best = max(scores, default=0)
    return (best, _shown(examples[scores.index(best)])) if best >= _LEAST_LIKENESS else (0, ())


def library(kind: Kind) -> list[Mapping[str, str]]:
    return _sheet(f"library/{kind}")["example"] if kind in LIBRARIES else []


@cache
def _sheet(name: str) -> dict[str, Any]:
    return tomllib.loads(render(f"guided/{name}.toml"))


def _shown(example: Mapping[str, str]) -> tuple[Message, ...]:
    return Message("user", example["story"]), Message("assistant", OPENING + example["script"] + FENCE)
