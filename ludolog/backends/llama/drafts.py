"""Guesses the next tokens of a reply from those before it, so that one pass can verify many."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from ludolog.backends.llama.tokens import TokenPath

_BATCH_SIZES, _BATCH_COSTS = (1, 2, 4, 8, 16, 32, 512), (1, 1.85, 3, 4.3, 5, 8, 96)
"""What a pass costs a CPU, beside one over a single token: a short draft saves almost nothing."""
_LONGEST_DRAFT = 31
_LONGEST_MATCH = 24
_HOPELESS = 0.1
# These were fitted by replaying recorded replies against the costs above.
_TOKEN_COST = 0.8
_DOUBT = 0.5
_EXPECTED_LEAD, _EXPECTED_VOTES = 4, 4
_GAP = -1


class Drafter:
    """Each earlier place that ends as the text now does votes for what followed it, a longer match more.

    The `expected` passages vote too, each until it has been written.
    """

    def __init__(self, prompt: Sequence[int], expected: Sequence[Sequence[int]] = ()) -> None:
        passages = [token for passage in expected for token in (*passage, _GAP)]
        self._tokens = np.array([*passages, *prompt], dtype=np.int64)
        self._starts = list(accumulate((len(passage) + 1 for passage in expected), initial=0))
        self._matched = np.zeros(len(self._tokens), dtype=np.int64)
        """For each place, how many of the tokens before it are the same as the text's last ones."""
        for token in prompt[-_LONGEST_MATCH:]:
            self._matched = self._after(self._matched, token)

    def add(self, token: int) -> None:
        self._tokens = np.append(self._tokens, token)
        self._matched = self._after(np.append(self._matched, 0), token)
        for start, following in pairwise(self._starts):
            if self._matched[following - 1] >= following - 1 - start:
                self._tokens[start:following] = _GAP

    def draft(self, unread: int, limit: int) -> TokenPath:
        """The guess that should save most time, in a pass that has `unread` tokens to evaluate anyway."""
        tokens: list[int] = []
        chances, matched = [1.0], self._matched
        while len(tokens) < min(limit, _LONGEST_DRAFT) and chances[-1] > _HOPELESS:
            token, chance = self._guess(matched)
            tokens.append(token)
            chances.append(chances[-1] * chance)
            matched = self._after(matched, token)
        costs = np.interp(unread + np.arange(len(chances)), _BATCH_SIZES, _BATCH_COSTS)
        return tuple(tokens[: int(np.argmax(_TOKEN_COST * np.cumsum(chances) - costs))])

    def _after(self, matched: NDArray[np.int64], token: int) -> NDArray[np.int64]:
        return np.append(0, np.where(self._tokens == token, matched + 1, 0)[:-1])

    def _guess(self, matched: NDArray[np.int64]) -> tuple[int, float]:
        """The next token, and the chance that it is right."""
        places = np.flatnonzero((matched > 0) & (self._tokens != _GAP))
        if not len(places):
            return 0, 0.0
        expected = places < self._starts[-1]
        lengths = np.minimum(matched[places], _LONGEST_MATCH) + _EXPECTED_LEAD * expected
        tokens, voted_for = np.unique(self._tokens[places], return_inverse=True)
        votes = np.bincount(voted_for, lengths**2 * np.where(expected, _EXPECTED_VOTES, 1))
        best = votes.argmax()
        longest = lengths[voted_for == best].max()
        return int(tokens[best]), float(votes[best] / votes.sum() * longest / (longest + _DOUBT))
