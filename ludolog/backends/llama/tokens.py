"""Searches in lists of tokens."""

from collections.abc import Sequence

TokenPath = tuple[int, ...]

_SHORTEST_MATCH = 3
_LONGEST_DRAFT = 15


def common_length(first: Sequence[int], second: Sequence[int]) -> int:
    for index, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return index
    return min(len(first), len(second))


def look_up_draft(tokens: Sequence[int], limit: int) -> TokenPath:
    """Guess what comes next: what followed the longest earlier occurrence of the last few tokens.

    A wrong guess costs time, so a short match earns only a short draft.
    """
    best_length, best_end = _SHORTEST_MATCH - 1, 0
    tail = tokens[: -2 * _LONGEST_DRAFT - 1 : -1]
    for end in range(len(tokens) - 1, 0, -1):
        if tokens[end - 1] == tail[0]:
            length = common_length(tokens[max(end - len(tail), 0) : end][::-1], tail)
            if length > best_length:
                best_length, best_end = length, end
    if not best_end:
        return ()
    return tuple(tokens[best_end : best_end + min(max(3, best_length // 2), limit)])
