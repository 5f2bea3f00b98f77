"""Writes a reply token by token."""

import codecs
from collections.abc import Iterator, Sequence

from ludolog.backends.llama.context import LlamaContext
from ludolog.backends.llama.drafts import Drafter
from ludolog.backends.llama.sampling import Sampler
from ludolog.backends.llama.tokens import TokenPath
from ludolog.tasks import Listener, Text


def generate(
    context: LlamaContext, sampler: Sampler, prompt: Sequence[int], limit: int, drafter: Drafter | None
) -> Iterator[int]:
    """Yield at most `limit` tokens.

    With a `drafter`, a guess at the next few is evaluated along with each one. Every token is still drawn
    from the model's own logits: the guess only saves passes, for as long as the draws agree with it.
    """
    tokens, end = list(prompt), len(prompt) + limit
    while len(tokens) < end:
        draft: TokenPath = ()
        if drafter:
            unread = len(tokens) - context.reusable(tokens[:-1])
            draft = drafter.draft(unread, end - len(tokens) - 1)
        logits = context.predict(tokens, [draft])
        for agreed in range(len(draft) + 1):
            token = sampler.pick(logits[draft[:agreed]])
            tokens.append(token)
            yield token
            if drafter:
                drafter.add(token)
            if draft[agreed : agreed + 1] != (token,):
                break


class ReplyText:
    """Streams a reply as it grows, holding back what may turn out to be a stop string."""

    def __init__(self, stops: Sequence[str], tell: Listener) -> None:
        self.text = ""
        self.stopped = False
        self._stops = [stop for stop in stops if stop]
        self._tell = tell
        self._sent = 0
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def add(self, piece: bytes) -> None:
        self.text += self._decoder.decode(piece)
        found = [at for stop in self._stops if (at := self.text.find(stop, self._sent)) >= 0]
        if found:
            self.text, self.stopped = self.text[: min(found)], True
        starts = (stop[:length] for stop in self._stops for length in range(1, len(stop)))
        held = max((len(start) for start in starts if self.text.endswith(start)), default=0)
        self._send(len(self.text) - held)

    def flush(self) -> None:
        self._send(len(self.text))

    def _send(self, end: int) -> None:
        if end > self._sent:
            self._tell(Text(self.text[self._sent : end]))
            self._sent = end
