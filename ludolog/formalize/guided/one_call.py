"""Asks a back end that cannot be led line by line for the whole script."""

import re
import textwrap
from dataclasses import dataclass, field

from ludolog.backends.protocol import Message, Reply, Request
from ludolog.backends.reply_parsing import without_thoughts
from ludolog.formalize.conversation import Conversation
from ludolog.formalize.guided.examples import Kind, worked_examples
from ludolog.prompts import render

_BLOCK = re.compile(r"```[ \t]*(?:python3?|py)?[ \t]*\n(.*?)(?:```|\Z)", re.DOTALL | re.IGNORECASE)
_SHOWN: dict[Kind, tuple[int, ...]] = {"simultaneous": (0, 2, 3), "turns": (4,), "chance": (0, 4)}
"""As many examples as leave room for a story and its script in 4,096 tokens."""
_REPLY_TOKENS = 1200


def _opening() -> tuple[Message, ...]:
    messages = [Message("system", render("guided/one_call.j2"))]
    for kind, shown in _SHOWN.items():
        examples = worked_examples(kind)[1:]
        messages += [message for at in shown for message in examples[2 * at : 2 * at + 2]]
    return tuple(messages)


def script_in(reply: str) -> str:
    answer = without_thoughts(reply).replace("\r\n", "\n")
    blocks = [block for block in _BLOCK.findall(answer) if "players" in block]
    return textwrap.dedent(max(reversed(blocks), key=lambda block: "def " in block, default=answer))


@dataclass
class ScriptWriter:
    conversation: Conversation
    story: str
    temperature: float = 0.0
    _mending: tuple[Message, ...] = field(default=(), init=False)

    def write(self) -> Reply:
        opening = _opening()
        messages = (*opening, Message("user", self.story), *self._mending)
        request = Request(messages, self.temperature, _REPLY_TOKENS, fixed_messages=len(opening))
        return self.conversation.call(request, stream=True)

    def object_to(self, script: str, faults: list[str]) -> None:
        """The next script is asked for with these."""
        self._mending = (
            Message("assistant", f"```python\n{script.strip()}\n```"),
            Message("user", render("guided/mend.j2", faults=faults[:6])),
        )
