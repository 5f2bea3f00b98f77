"""Reads what models write around their answers: thoughts, fences and prose."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_TAG_NAME = r"(?i:(?:seed:)?think(?:ing)?|thought)"
_THOUGHT_TAG = re.compile(
    # In turn: most models, Mistral's, Gemma's, gpt-oss, and gpt-oss with its special tokens dropped.
    rf"(</{_TAG_NAME}>|\[/THINK\]|<channel\|>|<\|channel\|>final[^\n]{{0,40}}?<\|message\|>|assistantfinal)"
    rf"|<{_TAG_NAME}>|\[THINK\]|<\|channel>|(?:<\|start\|>assistant)?<\|channel\|>(?:analysis|commentary)"
    r"|\Aanalysis(?=[A-Z])"
)
"""The end of a thought is group 1."""
_END_OF_TURN = re.compile(r"<\|(?:return|end)\|>\s*\Z")
_FENCE = re.compile(r"`{3,}|(?<!\S)~{3,}")
_LANGUAGE = re.compile(r"[ \t]*([\w+-]{0,20})[ \t]*(?:\n|\Z)|(prolog|json)\b[^\S\n]*", re.IGNORECASE)


@dataclass(frozen=True)
class Block:
    language: str
    text: str
    closed: bool


def without_thoughts(reply: str) -> str:
    """A thought may lack its opening tag, which the chat template wrote, or its end, if it was cut off."""
    kept: list[str] = []
    position, thinking = 0, False
    for tag in _THOUGHT_TAG.finditer(reply):
        if not thinking:
            kept = [] if tag[1] else [*kept, reply[position : tag.start()]]
        position, thinking = tag.end(), not tag[1]
    return "".join(kept) + ("" if thinking else _END_OF_TURN.sub("", reply[position:]))


def fenced_blocks(text: str) -> list[Block]:
    fences = list(_FENCE.finditer(text))
    blocks = []
    for index in range(0, len(fences), 2):
        start, closed = fences[index].end(), index + 1 < len(fences)
        end = fences[index + 1].start() if closed else len(text)
        label = _LANGUAGE.match(text, start, end)
        language = (label[1] or label[2] or "").lower() if label else ""
        blocks.append(Block(language, text[label.end() if label else start : end], closed))
    return blocks


def json_in(reply: str) -> str:
    """The part of `reply` that should be JSON. The caller validates it."""
    text = without_thoughts(reply).strip()
    if text[:1] not in ("{", "[", '"'):
        text = next((block.text.strip() for block in reversed(fenced_blocks(text))), text)
    opening = re.search(r"[{\[]", text)
    if not opening or text.startswith('"'):
        return text
    end = text.rfind("}" if opening[0] == "{" else "]")
    return text[opening.start() : end + 1] if end > opening.start() else text


def _words(text: str) -> str:
    """Numbers keep their sign and decimals, so that "-1" and "1.5" are not taken for "1"."""
    found = re.findall(r"(?:(?<!\w)-)?\d+(?:[.,/]\d+)*|[^\W\d_]+|[<>=+]", text.replace("−", "-").casefold())
    return " ".join(found)


def match_option(reply: str, options: Sequence[str]) -> str | None:
    """The one option that `reply` names, allowing for case, quotes and a few words around it."""
    text = without_thoughts(reply).strip()
    lines = [line for line in text.splitlines() if line.strip()] or [""]
    for part in (text, lines[-1], lines[-1].rpartition(":")[2], lines[0]):
        for plain in (str.strip, _words):
            same = [option for option in options if plain(option) == plain(part)]
            if same and (plain(part) or plain is str.strip):
                return same[0]
    rest, named = f" {_words(text)} ", []
    for option in sorted(options, key=lambda option: -len(_words(option))):
        if _words(option) and f" {_words(option)} " in rest:
            if re.search(rf" (not|never|n t|don t) {re.escape(_words(option))} ", rest):
                return None
            named.append(option)
            rest = rest.replace(f" {_words(option)} ", " | ")
    # A lone "a" or "i" in a sentence is a word, not an answer.
    return named[0] if len(named) == 1 and _words(named[0]) not in ("a", "i") else None
