"""Short questions about a story. The story comes first, so a local model reads it once for all of them."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ludolog.backends.protocol import Grammar, Message, Request
from ludolog.backends.reply_parsing import without_thoughts
from ludolog.formalize.conversation import Conversation
from ludolog.formalize.guided.python.values import ScriptError
from ludolog.prompts import render

NAME = r'"\"" [^"\n\\ ,\]] [^"\n\\]{0,44} "\""'
"""A quoted name, in GBNF."""

_NEAR_TIE = 1.0


class Questioner:
    def __init__(self, conversation: Conversation, text: str) -> None:
        self.conversation, self.text = conversation, text
        self.doubts: list[str] = []
        self._scores: dict[tuple[Request, tuple[str, ...]], list[float]] = {}

    def _request(self, question: str) -> Request:
        return Request((Message("user", f"{self.text}\n\n{question}"),))

    def scores(self, topic: str, answers: Sequence[str], lead: str = "", /, **values: object) -> list[float]:
        """The log probability of each answer after `lead`. `topic` is a file in prompts/guided/questions."""
        request = replace(self._request(render(f"guided/questions/{topic}.j2", **values)), prefill=lead)
        key = request, tuple(answers)
        if key not in self._scores:
            self._scores[key] = self.conversation.choose(*key)
        return self._scores[key]

    def odds(self, topic: str, answers: tuple[str, str] = ("No", "Yes"), **values: object) -> float:
        """The log odds of the second answer."""
        first, second = self.scores(topic, answers, **values)
        return second - first

    def pick(self, topic: str, answers: Sequence[str], *, lean: float = 0.0, **values: object) -> int:
        """`lean` is the log odds of the first answer before the model is asked."""
        first, *others = self.scores(topic, answers, **values)
        return self.best([first + lean, *others], render(f"guided/questions/{topic}.j2", **values))

    def best(self, scores: Sequence[float], question: str) -> int:
        """The likeliest answer. A near tie is noted among `doubts`."""
        highest, second = sorted(scores, reverse=True)[:2]
        if highest - second < _NEAR_TIE:
            self.doubts.append(f"The model was unsure: {question.partition('?')[0]}?")
        return list(scores).index(highest)

    def names(self, topic: str, count: int, **values: object) -> list[str]:
        question = render(f"guided/questions/{topic}.j2", count=count, **values)
        grammar = Grammar(f'root ::= " [" name (", " name){{{count - 1}}} "]"\nname ::= {NAME}')
        request = replace(
            self._request(question),
            max_tokens=30 * count,
            constraint=grammar,
            prefill=f"```python\n{topic} =",
        )
        said = without_thoughts(self.conversation.call(request).text)
        with suppress(SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
            names = [str(name) for name in ast.literal_eval(said[said.find("[") : said.find("]") + 1])]
            if len({name.casefold() for name in names}) == count == len(names):
                return names
        raise ScriptError(f"does not give {count} different names")
