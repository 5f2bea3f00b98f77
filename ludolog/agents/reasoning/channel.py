"""Talking to a back end: sending a conversation, and finding the answer in a free reply."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ludolog.backends.protocol import Backend, Message, Request
from ludolog.backends.reply_parsing import without_thoughts
from ludolog.prompts import render
from ludolog.tasks import CancelToken, Event, Listener, Text

_ANSWER = re.compile(r"\banswer\b[*_ ]*+(?::|is\b:?)\s*+(.{0,200})", re.I)


@dataclass
class Channel:
    """A back end, and where its calls are stopped and reported."""

    backend: Backend
    cancel: CancelToken
    on_event: Listener
    cut_off: bool = False
    """Whether the last streamed reply ran out of room."""
    last_reply: str = ""

    def stream(self, request: Request) -> str:
        reply = self.backend.complete(request, cancel=self.cancel, on_event=self.on_event)
        self.cut_off, self.last_reply = reply.finish_reason == "length", reply.text
        return reply.text

    def quietly(self, request: Request) -> str:
        def pass_on(event: Event) -> None:
            if not isinstance(event, Text):
                self.on_event(event)

        return self.backend.complete(request, cancel=self.cancel, on_event=pass_on).text

    def converse(self, opening: Sequence[Message], so_far: Sequence[Message], max_tokens: int) -> str:
        """What the model says next, less its thinking."""
        nudge = [Message("user", render("reasoning/go_on.j2"))] if so_far[-1].role == "assistant" else []
        request = Request((*opening, *so_far, *nudge), max_tokens=max_tokens, fixed_messages=len(opening))
        return without_thoughts(self.stream(request))


def dialogue(question: str, lines: Iterable[tuple[str, str]]) -> list[Message]:
    """The question and the model's lines as a chat, in which each tool's result is the user's turn."""
    messages = [Message("user", question)]
    for line, result in lines:
        said = f"{messages.pop().content}\n" if messages[-1].role == "assistant" else ""
        messages.append(Message("assistant", said + line))
        if result:
            messages.append(Message("user", f"-> {result}"))
    return messages


def read_answer(reply: str, actions: Sequence[str]) -> int | None:
    """The action after the last "Answer:", or the one that is the whole reply. Naming two is no answer."""
    reply = without_thoughts(reply)
    stated = _ANSWER.findall(reply)
    text = re.split(r"[.;(]|\b(?:because|since)\b", stated[-1])[0] if stated else reply[:200]
    words = " ".join(re.findall(r"[^\W_]+", text.casefold()))
    spelled = [" ".join(re.findall(r"[^\W_]+", action.casefold())) for action in actions]
    named = [index for index, action in enumerate(spelled) if action == words]
    if stated and not named:
        named = [index for index, action in enumerate(spelled) if f" {action} " in f" {words} "]
        named = [n for n in named if not any(m != n and spelled[n] in spelled[m] for m in named)]
    return named[0] if len(named) == 1 else None
