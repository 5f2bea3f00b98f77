"""The convex hull of points in the plane."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

P = TypeVar("P", bound=tuple[Any, ...])


def convex_hull(points: Iterable[P]) -> list[P]:
    """Its corners, anticlockwise from the left."""
    ordered = sorted(set(points))
    return ordered if len(ordered) <= 2 else _turning_left(ordered)[:-1] + _turning_left(ordered[::-1])[:-1]


def _turning_left(points: Sequence[P]) -> list[P]:
    chain: list[P] = []
    for point in points:
        while len(chain) > 1:
            (ax, ay), (bx, by) = chain[-2:]
            if (bx - ax) * (point[1] - ay) > (by - ay) * (point[0] - ax):
                break
            chain.pop()
        chain.append(point)
    return chain
