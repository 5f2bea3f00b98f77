"""Picks the next token, within a grammar if there is one."""

import ctypes
import math
from collections.abc import Sequence
from typing import Any

import llama_cpp as native
import numpy as np
from numpy.typing import NDArray

from ludolog.backends.llama.context import Logits
from ludolog.backends.llama.vocabulary import Vocabulary
from ludolog.errors import BackendError

_MIN_P = 0.05
"""Tokens less likely than this share of the likeliest are never drawn, as in llama.cpp's own default."""
_CANDIDATE = np.dtype([("id", np.intc), ("logit", np.single), ("p", np.single)], align=True)


def draw(
    scores: Sequence[float] | Logits, temperature: float, random: np.random.Generator, floor: float
) -> int:
    """An index, with the odds that the log `scores` give at this temperature."""
    values = np.asarray(scores)
    if temperature <= 0:
        return int(values.argmax())
    peak = values.max()
    kept = np.flatnonzero(values >= peak + (math.log(floor) if floor else -math.inf))
    running = np.exp((values[kept] - peak).astype(np.float64) / temperature).cumsum()
    return int(kept[running.searchsorted(random.random() * running[-1])])


class Sampler:
    def __init__(
        self, vocabulary: Vocabulary, temperature: float, random: np.random.Generator, gbnf: str | None
    ) -> None:
        self._vocabulary = vocabulary
        self._temperature = temperature
        self._random = random
        self._grammar: Any = None
        if gbnf is not None:
            self._grammar = native.llama_sampler_init_grammar(vocabulary.pointer, gbnf.encode(), b"root")
            if not self._grammar or not gbnf.strip():
                raise BackendError("The grammar for the reply is not valid GBNF.", "bad-request")

    def close(self) -> None:
        if self._grammar:
            native.llama_sampler_free(self._grammar)

    def pick(self, logits: Logits) -> int:
        token = draw(logits, self._temperature, self._random, _MIN_P)
        if not self._grammar:
            return token
        # Checking one token is thousands of times cheaper than checking them all, and it mostly passes.
        if not self._allowed([token])[0]:
            allowed = self._allowed(np.arange(len(logits)))
            if not allowed.any():
                raise BackendError("The grammar for the reply allows no way to go on.", "bad-request")
            masked = np.where(allowed, logits, np.float32(-np.inf))
            token = draw(masked, self._temperature, self._random, _MIN_P)
        if not self._vocabulary.ends_reply(token):
            native.llama_sampler_accept(self._grammar, token)
        return token

    def finished(self) -> bool:
        """Whether the grammar allows nothing but the end, which the model then need not be asked for."""
        if not self._grammar or not self._allowed([self._vocabulary.eos])[0]:
            return False
        allowed = np.flatnonzero(self._allowed(np.arange(self._vocabulary.size)))
        return all(self._vocabulary.ends_reply(int(token)) for token in allowed)

    def _allowed(self, tokens: Sequence[int] | NDArray[Any]) -> NDArray[np.bool_]:
        candidates = np.zeros(len(tokens), _CANDIDATE)
        candidates["id"] = tokens
        array = native.llama_token_data_array(
            data=candidates.ctypes.data_as(native.llama_token_data_p), size=len(tokens), selected=-1
        )
        native.llama_sampler_apply(self._grammar, ctypes.byref(array))
        return np.asarray(np.isfinite(candidates["logit"]))
