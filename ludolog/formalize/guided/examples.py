"""The worked examples that a model is shown before a story."""

import tomllib
from functools import cache
from typing import Literal

from ludolog.backends.protocol import Message
from ludolog.prompts import render

Kind = Literal["simultaneous", "outcomes", "turns", "chance", "betting"]

FENCE = "```"
OPENING = f"{FENCE}python\n"


@cache
def worked_examples(kind: Kind) -> tuple[Message, ...]:
    """The task, then each story and its script."""
    sheet = tomllib.loads(render(f"guided/{kind}.toml"))
    messages = [Message("system", sheet["task"])]
    for example in sheet["example"]:
        messages += [
            Message("user", example["story"]),
            Message("assistant", OPENING + example["script"] + FENCE),
        ]
    return tuple(messages)
