"""A script that code and a local model write together: code the frame, and the model the blanks."""

import ast
import math
from collections.abc import Sequence
from dataclasses import replace

from ludolog.backends.protocol import Grammar, Message, Request
from ludolog.formalize.conversation import Conversation
from ludolog.formalize.guided.asking import NAME
from ludolog.formalize.guided.examples import OPENING, Kind, worked_examples
from ludolog.formalize.guided.python.values import ScriptError
from ludolog.tasks import Text

TERMS = f"""
name ::= {NAME}
number ::= "-"? [0-9]{{1,12}} ("." [0-9]{{1,6}} | "/" [1-9] [0-9]{{0,3}})?
word ::= [a-zA-Z] [a-zA-Z0-9_]{{0,30}}
options ::= "[" (name (", " name){{1,11}} | number (", " number){{1,20}}) "]" | "range(" [^\\n()]{{1,40}} ")"
"""
_GOES_STRAIGHT_ON = math.log(0.2)


class Skeleton:
    """Reading a token costs a small model a tenth of writing one, so code writes all that it can."""

    def __init__(self, conversation: Conversation, kind: Kind, story: str) -> None:
        self.text = ""
        self._conversation = conversation
        examples = worked_examples(kind)
        self._request = Request(
            (*examples, Message("user", story)), fixed_messages=len(examples), copies_prompt=True
        )

    def add(self, text: str) -> None:
        self.text += text
        self._conversation.on_event(Text(text))

    def write(self, start: str, rule: str = "", *, stop: tuple[str, ...] = (), limit: int = 90) -> str:
        """Add `start`, and what the model writes after it by the GBNF `rule`."""
        self.add(start)
        request = replace(
            self._request,
            prefill=OPENING + self.text,
            constraint=Grammar(f"root ::= {rule}{TERMS}") if rule else None,
            stop=stop,
            max_tokens=limit,
        )
        reply = self._conversation.call(request, stream=True)
        if reply.finish_reason == "length":
            raise ScriptError("runs on too long")
        self.text += reply.text
        return reply.text

    def scores(self, start: str, options: Sequence[str]) -> list[float]:
        """How likely each option is after `start`. Neither is added."""
        request = replace(self._request, prefill=OPENING + self.text + start)
        return self._conversation.choose(request, tuple(options))

    def pick(self, start: str, options: Sequence[str]) -> int:
        scores = self.scores(start, options)
        return scores.index(max(scores))

    def parameters(self) -> bool:
        """Let the model name the story's quantities, until it begins a function. True if it names any.

        It reads listed payoffs better where it writes them in place, so it must clearly want to name them.
        """
        if self.scores("", ("def", "#"))[0] > _GOES_STRAIGHT_ON:
            return False
        lines = r'(word " = " [^\n]{0,90} [^\n{(\[,] "\n"){0,8} "def " word'
        return bool(self.write("", lines, stop=("def ",), limit=240))

    def players(self, *, backwards: bool = False) -> list[str]:
        said = self.write("players =", r'" [" name (", " name){1,7} "]\n"')
        names = list(
            {name.casefold(): name.strip() for name in reversed(ast.literal_eval(said.strip()))}.values()
        )
        if len(names) < 2:
            raise ScriptError("names only one player")
        names = names if backwards else names[::-1]
        self.text = f"players = {quoted(names)}\n"
        return names


def quoted(names: Sequence[object]) -> str:
    """A list as the examples write one."""
    return f"[{', '.join(map(literal, names))}]"


def literal(value: object) -> str:
    return f'"{value}"' if isinstance(value, str) else str(value)
