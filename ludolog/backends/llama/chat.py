"""Turns messages into a prompt with the model's own chat template."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NoReturn

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from ludolog.errors import BackendError

Turn = Mapping[str, str]

CHATML = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n"
    "{% endfor %}<|im_start|>assistant\n\n"
)
THINK = "<think>"
_BOUNDARY, _ANSWER, _SYSTEM = "\ufdd1", "\ufdd2", "\ufdd3"  # noncharacters: no text holds one


def _refuse(message: str) -> NoReturn:
    raise jinja2.TemplateError(message)


class ChatTemplate:
    """A template comes with a downloaded file, so it runs in Jinja's sandbox."""

    def __init__(self, source: str, *, bos: str, eos: str, escape: Callable[[str], str]) -> None:
        """`escape` keeps the text of a special token inside a message from becoming that token."""
        environment = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        environment.filters["tojson"] = lambda value, **_: json.dumps(value, ensure_ascii=False)
        # Training templates mark the assistant's text with a tag that only Transformers knows.
        for tag, neutral in (("endgeneration", "endif"), ("generation", "if true")):
            for opening in ("{% ", "{%- "):
                source = source.replace(f"{opening}{tag} ", f"{opening}{neutral} ")
        try:
            self._template = environment.from_string(
                source, {"bos_token": bos, "eos_token": eos, "raise_exception": _refuse}
            )
        except jinja2.TemplateError as error:
            raise _unusable(error) from error
        self._escape = escape

    def prompt(self, messages: Sequence[Turn], *, think: bool = False) -> str:
        """The text that the reply continues. Unless `think`, a thinking model goes straight to its answer."""
        turns: list[Turn] = [{**turn, "content": self._escape(turn["content"])} for turn in messages]
        try:
            try:
                text = self._render(turns, think)
                if self._drops_system(turns):
                    raise jinja2.TemplateError
            except jinja2.TemplateError:  # some templates refuse a system message, or two turns of one side
                turns = _alternating(turns)
                text = self._render(turns, think)
        except Exception as error:
            raise _unusable(error) from error
        if think:
            return text
        return text.rstrip() + "\n\n</think>\n\n" if opens_thought(text) else self._up_to_answer(turns, text)

    def opening(self, messages: Sequence[Turn], count: int, *, think: bool = False) -> str:
        """The start of the prompt, which depends on the first `count` messages alone."""
        marked = [
            {**turn, "content": _BOUNDARY} if index == count else turn for index, turn in enumerate(messages)
        ]
        return self.prompt(marked, think=think).partition(_BOUNDARY)[0]

    def _drops_system(self, turns: Sequence[Turn]) -> bool:
        """Phi-3's template leaves a system message out, and says nothing."""
        marked = [{**turn, "content": _SYSTEM} if turn["role"] == "system" else turn for turn in turns]
        return marked != list(turns) and _SYSTEM not in self._render(marked, False)

    def _up_to_answer(self, turns: Sequence[Turn], prompt: str) -> str:
        """Some templates leave the model to open a channel, and show the answer's only in a finished turn."""
        with suppress(Exception):
            answered = self._render([*turns, {"role": "assistant", "content": _ANSWER}], False, asking=False)
            before, found, _ = answered.partition(_ANSWER)
            if found and before.startswith(prompt) and before[len(prompt) :].strip():
                return before
        return prompt

    def _render(self, turns: Sequence[Turn], think: bool, *, asking: bool = True) -> str:
        return self._template.render(
            messages=turns,
            add_generation_prompt=asking,
            enable_thinking=think,
            strftime_now=lambda _: "",  # today's date would outdate the saved prompt states every night
        )


def opens_thought(prompt: str) -> bool:
    return prompt.rstrip().endswith(THINK)


def _alternating(turns: Sequence[Turn]) -> list[Turn]:
    merged: list[Turn] = []
    for turn in turns:
        role = "assistant" if turn["role"] == "assistant" else "user"
        earlier = merged.pop()["content"] + "\n\n" if merged and merged[-1]["role"] == role else ""
        merged.append({"role": role, "content": earlier + turn["content"]})
    return merged


def _unusable(error: Exception) -> BackendError:
    return BackendError(
        f"This model's chat template cannot be used ({error}). Try another copy of the model.", "bad-file"
    )
