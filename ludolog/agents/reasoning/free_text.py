"""For a model that writes freely: its lines as a chat, and the answer in its reply."""

import re
from collections.abc import Iterable, Sequence

from ludolog.backends.protocol import Message
from ludolog.backends.reply_parsing import match_option, without_thoughts

_WORD = re.compile(r"[^\W_]+")
_ANSWER = re.compile(r"\banswer\b[*_ ]*+(?::|is\b:?)\s*+(.{0,200})", re.I)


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
    action = match_option(text, actions)
    if action is None or (not stated and len(_WORD.findall(text)) > len(_WORD.findall(action))):
        return None
    return actions.index(action)
