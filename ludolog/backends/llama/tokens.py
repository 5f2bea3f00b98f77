"""Lists of tokens."""

from collections.abc import Sequence

TokenPath = tuple[int, ...]


def common_length(first: Sequence[int], second: Sequence[int]) -> int:
    for index, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return index
    return min(len(first), len(second))
