"""Searches in lists of tokens."""

from collections.abc import Sequence

TokenPath = tuple[int, ...]

_SHORT_DRAFT = 2
_LONG_DRAFT = 15
_LONGEST_MATCH = 24
_SHORT_MATCH = 4
_LONG_MATCH = 8


def common_length(first: Sequence[int], second: Sequence[int]) -> int:
    for index, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return index
    return min(len(first), len(second))


def look_up_draft(tokens: Sequence[int], limit: int) -> TokenPath:
    """Guess what comes next: what followed the longest earlier occurrence of the last few tokens.

    A CPU takes nearly as long over six tokens as over sixteen, so a draft is either short or long.
    It takes twice as long over three as over one, so a guess from a short match costs more than it saves.
    """
    best_length, best_end = 0, 0
    tail = tokens[: -_LONGEST_MATCH - 1 : -1]
    for end in range(len(tokens) - 1, 0, -1):
        if tokens[end - 1] == tail[0]:
            length = common_length(tokens[max(end - len(tail), 0) : end][::-1], tail)
            if length > best_length:
                best_length, best_end = length, end
    length = _LONG_DRAFT if best_length >= _LONG_MATCH else _SHORT_DRAFT if best_length >= _SHORT_MATCH else 0
    return tuple(tokens[best_end : best_end + min(length, limit)])
