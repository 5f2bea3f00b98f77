"""A script that code and a local model write together: code the frame, and the model the blanks."""

import ast
import json
import math
import re
from collections.abc import Sequence
from dataclasses import replace

from ludolog.backends.protocol import Grammar, Message, Request
from ludolog.formalize.conversation import Conversation
from ludolog.formalize.guided.asking import NAME
from ludolog.formalize.guided.examples import OPENING, Kind, similar_example, worked_examples
from ludolog.formalize.guided.python.values import ScriptError
from ludolog.formalize.guided.scripts import letters_without_value
from ludolog.tasks import Text

TERMS = f"""
name ::= {NAME}
number ::= "-"? [0-9]{{1,12}} ("." [0-9]{{1,6}} | "/" [1-9] [0-9]{{0,3}})?
word ::= [a-zA-Z] [a-zA-Z0-9_]{{0,30}}
options ::= "[" (name (", " name){{1,11}} | number (", " number){{1,20}}) "]" | "range(" [^\\n()]{{1,40}} ")"
"""
_PARAMETER = re.compile(r"[A-Za-z]\w* = (-?[\d./]+|\[.*\]) *(#.*)?")
_MOST_PARAMETERS = 8
_MOST_LETTERS = 6
_GOES_STRAIGHT_ON = math.log(0.2)


class Skeleton:
    """Reading a token costs a small model a tenth of writing one, so code writes all that it can."""

    def __init__(self, conversation: Conversation, kind: Kind, story: str) -> None:
        self.text = ""
        self._conversation = conversation
        examples, (_, similar) = worked_examples(kind), similar_example(kind, story)
        self.follows_an_example = bool(similar)
        self._request = Request(
            (*examples, *similar, Message("user", story)), fixed_messages=len(examples), copies_prompt=True
        )

    def add(self, text: str) -> None:
        self.text += text
        self._conversation.on_event(Text(text))

    def write(
        self,
        start: str,
        rule: str = "",
        *,
        stop: tuple[str, ...] = (),
        limit: int = 90,
        expected: Sequence[str] = (),
    ) -> str:
        """Add `start`, and what the model writes after it by the GBNF `rule`. `expected` only saves time."""
        self.add(start)
        request = replace(
            self._request,
            prefill=OPENING + self.text,
            constraint=Grammar(f"root ::= {rule}{TERMS}") if rule else None,
            stop=stop,
            max_tokens=limit,
            expected=tuple(expected),
        )
        reply = self._conversation.call(request, stream=True)
        if reply.finish_reason == "length":
            raise ScriptError("runs on too long")
        self.text += reply.text
        return reply.text

    def options(self, name: str, rule: str, before: Sequence[str]) -> str:
        """One player's list. It is often the same as the last of those `before` it."""
        return self.write(f"{name}_options =", rule, expected=[f" ={listed}" for listed in before[-1:]])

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
        start = len(self.text)
        for _ in range(_MOST_PARAMETERS):
            before = self.text
            line = self.write("", stop=("\n", "def "), limit=120)
            if not _PARAMETER.fullmatch(line):  # arithmetic here runs ahead of the story, and goes wrong
                self.text = before
                break
            self.add("\n")
        return len(self.text) > start

    def give_letters_values(self) -> None:
        """Have the model set each quantity that it has used and not set, just below the players."""
        letters = letters_without_value(self.text)[:_MOST_LETTERS]
        self.text, rest = (self.text.partition("\n")[0] + "\n", self.text.partition("\n")[2])
        for letter in letters:
            self.write(f"{letter} =", r'" " number "\n"')
        self.text += rest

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
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else str(value)
