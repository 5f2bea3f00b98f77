"""How a model writes its calls: blank by blank under a grammar if it is local, and freely if it is hosted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ludolog.agents.reasoning.calls import NUMBER, Call, find_calls
from ludolog.agents.reasoning.factored import Context, Step
from ludolog.agents.reasoning.stages import Row
from ludolog.backends.protocol import Backend, Grammar, Message, Request
from ludolog.prompts import render
from ludolog.tasks import CancelToken, Event, Listener, Text

_REPLY_TOKENS = 2048
_TOKENS_PER_ROW = 40


@dataclass
class Channel:
    """A back end, and where its calls are stopped and reported."""

    backend: Backend
    cancel: CancelToken
    on_event: Listener
    cut_off: bool = False
    """Whether the last streamed reply ran out of room."""

    def stream(self, request: Request) -> str:
        reply = self.backend.complete(request, cancel=self.cancel, on_event=self.on_event)
        self.cut_off = reply.finish_reason == "length"
        return reply.text

    def quietly(self, request: Request) -> str:
        def pass_on(event: Event) -> None:
            if not isinstance(event, Text):
                self.on_event(event)

        return self.backend.complete(request, cancel=self.cancel, on_event=pass_on).text


def list_grammar(options: Sequence[str], lead: str = "") -> Grammar:
    """Any of `options`, each at most once and in their order, and then a closing bracket."""
    return Grammar(render("reasoning/list.gbnf", options=options, lead=lead))


def number_blank(line: str, known: str) -> tuple[str, Grammar, int]:
    """The text to force, the grammar and the token limit for a number that may be any in `known`.

    Tokenizers join "=" and "-", so where there are negative numbers the model writes the "=" too. No
    token is spent on finding the end of a number that is as long as the longest.
    """
    numbers = re.findall(f"=({NUMBER})", known)
    signed = any(number.startswith("-") for number in numbers)
    grammar = Grammar(render("reasoning/number.gbnf", signed=signed))
    return line.removesuffix("=") if signed else line, grammar, max(map(len, numbers), default=1) + signed


class ModelFiller:
    """Fills each blank with a local model. The fixed text is read in one batch, which costs far less."""

    def __init__(self, channel: Channel, demonstrations: Sequence[Context]) -> None:
        self._channel = channel
        # One run of plain text: marking each context as a turn of a chat would add a tenth to the tokens.
        shown = "\n\n".join("\n".join([each.text, *map(str, each.steps)]) for each in demonstrations)
        self._opening = (Message("system", render("reasoning/factored.j2")), Message("user", shown))
        self._streamed = ""

    def some(self, context: Context, line: str, options: Sequence[str]) -> str:
        forced = line.rstrip()  # a space belongs to the token that follows it
        limit = sum(len(option.encode()) + 2 for option in options) + 1
        grammar = list_grammar(options, line[len(forced) :])
        return self._shown(line, self._fill(context, forced, grammar, limit, (")",)))

    def formula(self, context: Context, line: str) -> str:
        names = context.frame.names
        grammar = Grammar(render("reasoning/formula.gbnf", names=names))
        limit = (max(len(name.encode()) for name in names) + 6) * len(names)
        return self._shown(line, self._fill(context, line, grammar, limit, (")",)))

    def number(self, context: Context, line: str, row: Row, player: int) -> str:
        forced, grammar, limit = number_blank(
            line, " ".join([context.text, *(s.result for s in context.steps)])
        )
        written = self._fill(context, forced, grammar, limit, (",", "]"))
        return self._shown(line, written.removeprefix("=").rstrip("./"))

    def _fill(self, context: Context, line: str, grammar: Grammar, limit: int, stop: tuple[str, ...]) -> str:
        request = Request(
            self._opening,
            max_tokens=limit,
            stop=stop,
            constraint=grammar,
            prefill="\n".join([context.text, *map(str, context.steps), line]),
            fixed_messages=len(self._opening),
        )
        return self._channel.quietly(request).partition(")")[0].strip()

    def _shown(self, line: str, written: str) -> str:
        self._channel.on_event(Text(line.removeprefix(self._streamed) + written))
        self._streamed = line + written
        return written


class FreeWriter:
    """A hosted model writes whole calls, in any order, and gets each result as the next message."""

    def __init__(self, channel: Channel, demonstrations: Sequence[Context]) -> None:
        self._channel = channel
        self._opening = [Message("system", render("reasoning/factored.j2"))]
        for shown in demonstrations:
            self._opening += _dialogue(shown.text, shown.steps)

    def __call__(self, context: Context) -> list[Call]:
        messages = [*self._opening, *_dialogue(context.text, context.steps)]
        if messages[-1].role == "assistant":
            messages.append(Message("user", render("reasoning/go_on.j2")))
        limit = _REPLY_TOKENS + _TOKENS_PER_ROW * len(context.frame.rows)
        request = Request(tuple(messages), max_tokens=limit, fixed_messages=len(self._opening))
        return find_calls(after_thinking(self._channel.stream(request)))


def after_thinking(reply: str) -> str:
    """What a reply says outside its <think> block."""
    return reply.rpartition("</think>")[2].partition("<think>")[0]


def _dialogue(text: str, steps: Sequence[Step]) -> list[Message]:
    messages = [Message("user", text)]
    for step in steps:
        said = f"{messages.pop().content}\n" if messages[-1].role == "assistant" else ""
        messages.append(Message("assistant", f"{said}{step.call}"))
        if step.result:
            messages.append(Message("user", f"-> {step.result}"))
    return messages
