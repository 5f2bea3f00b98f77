"""How a model writes its calls: blank by blank under a grammar if it is local, and freely if it is hosted."""

import re
from collections.abc import Sequence

from ludolog.agents.model_client import ModelClient
from ludolog.agents.reasoning.calls import NUMBER, Call, find_calls
from ludolog.agents.reasoning.factored import ReasoningContext
from ludolog.agents.reasoning.free_text import dialogue, read_answer
from ludolog.agents.reasoning.stages import Row
from ludolog.backends.protocol import Grammar, Message, Request
from ludolog.prompts import render
from ludolog.tasks import Text

_REPLY_TOKENS = 2048
_TOKENS_PER_ROW = 40


def list_grammar(options: Sequence[str], lead: str = "") -> Grammar:
    """Any of `options`, each at most once and in their order, and then a closing bracket."""
    return Grammar(render("reasoning/list.gbnf", options=options, lead=lead))


def number_blank(text: str, known: str) -> tuple[str, Grammar, int]:
    """The text to force, the grammar and the token limit for a number that may be any in `known`.

    Tokenizers join "=" and "-", so where there are negative numbers the model writes the "=" too. No
    token is spent on finding the end of a number that is as long as the longest.
    """
    numbers = re.findall(f"=({NUMBER})", known)
    signed = any(number.startswith("-") for number in numbers)
    grammar = Grammar(render("reasoning/number.gbnf", signed=signed))
    return text.removesuffix("=") if signed else text, grammar, max(map(len, numbers), default=1) + signed


class ModelFiller:
    """Fills each blank with a local model. The fixed text is read in one batch, which costs far less."""

    def __init__(self, client: ModelClient, demonstrations: Sequence[ReasoningContext]) -> None:
        self._client = client
        # One run of plain text: marking each context as a turn of a chat would add a tenth to the tokens.
        shown = "\n\n".join("\n".join([each.text, *map(str, each.steps)]) for each in demonstrations)
        self._opening = (Message("system", render("reasoning/factored.j2")), Message("user", shown))
        self._streamed = ""

    def some(self, context: ReasoningContext, text: str, options: Sequence[str]) -> str:
        limit = sum(len(option.encode()) + 2 for option in options) + 1
        return self._words(context, text, list_grammar(options, text[-1]), limit)

    def formula(self, context: ReasoningContext, text: str) -> str:
        names = context.frame.names
        grammar = Grammar(render("reasoning/formula.gbnf", names=names, lead=text[-1]))
        limit = (max(len(name.encode()) for name in names) + 6) * len(names)
        return self._words(context, text, grammar, limit)

    def number(self, context: ReasoningContext, text: str, row: Row, player: int) -> str:
        forced, grammar, limit = number_blank(
            text, " ".join([context.text, *(s.result for s in context.steps)])
        )
        written = self._fill(context, forced, grammar, limit, (",", "]"))
        return self._shown(text, written.removeprefix("=").rstrip("./"))

    def _words(self, context: ReasoningContext, text: str, grammar: Grammar, limit: int) -> str:
        """The model writes the space or bracket that ends `text`: tokenizers join it to the next word."""
        written = self._fill(context, text[:-1], grammar, limit + 1, (")",))
        return self._shown(text, written.removeprefix(text[-1]))

    def _fill(
        self, context: ReasoningContext, text: str, grammar: Grammar, limit: int, stop: tuple[str, ...]
    ) -> str:
        request = Request(
            self._opening,
            max_tokens=limit,
            stop=stop,
            constraint=grammar,
            prefill="\n".join([context.text, *map(str, context.steps), text]),
            fixed_messages=len(self._opening),
        )
        return self._client.quietly(request).partition(")")[0].strip()

    def _shown(self, text: str, written: str) -> str:
        self._client.on_event(Text(text.removeprefix(self._streamed) + written))
        self._streamed = text + written
        return written


class FreeWriter:
    """A hosted model writes whole calls, in any order, and gets each result as the next message."""

    def __init__(self, client: ModelClient, demonstrations: Sequence[ReasoningContext]) -> None:
        self._client = client
        self._opening = [Message("system", render("reasoning/factored.j2"))]
        for shown in demonstrations:
            self._opening += _as_chat(shown)

    def __call__(self, context: ReasoningContext) -> list[Call]:
        limit = _REPLY_TOKENS + _TOKENS_PER_ROW * len(context.frame.rows)
        reply = self._client.converse(self._opening, _as_chat(context), limit)
        actions = context.frame.position.actions if context.frame.position else ()
        if (calls := find_calls(reply)) or (stated := read_answer(reply, actions)) is None:
            return calls
        return [Call("move", actions[stated])]


def _as_chat(context: ReasoningContext) -> list[Message]:
    return dialogue(context.text, ((str(step.call), step.result) for step in context.steps))
