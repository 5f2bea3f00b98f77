"""A tree as plain shapes, so that the window and every picture file draw it alike."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import inf
from typing import Literal

from ludolog.game import layout as sizes
from ludolog.game.layout import Link, Placed, TreeLayout
from ludolog.game.numbers import show
from ludolog.game.tree import Chance, Decision, History, Node, Outcome

Ink = int | Literal["text", "muted", "border", "base", "alternate", "success", "success_fill", "highlight"]
"""A colour by its use; a number is that player's colour."""
Point = tuple[float, float]
Play = Callable[[History, Decision], Sequence[Fraction] | None]
"""How likely each action of a node is in some equilibrium."""

SMALL = 0.82
# With more than this, they are drawn faint and the sets' letters do the work.
_MOST_CROSSING_LINKS = 4


@dataclass(frozen=True, slots=True)
class Box:
    """`tint` below 1 mixes the fill with the background."""

    x: float
    y: float
    width: float
    height: float
    radius: float
    fill: Ink
    line: Ink | None = None
    weight: float = 1
    tint: float = 1


@dataclass(frozen=True, slots=True)
class Curve:
    """Cubic Bézier pieces: a start, then two controls and an end for each piece."""

    points: tuple[Point, ...]
    ink: Ink
    weight: float = 1
    dashed: bool = False
    tint: float = 1


@dataclass(frozen=True, slots=True)
class TextShape:
    """`y` is the middle of the text."""

    x: float
    y: float
    text: str
    ink: Ink = "text"
    anchor: Literal["start", "middle", "end"] = "middle"
    bold: bool = False
    scale: float = 1


Shape = Box | Curve | TextShape


@dataclass(frozen=True)
class Emphasis:
    """`odds` has the chance of each move that is played, and `reached` the nodes on the path of play."""

    odds: Mapping[History, Fraction] = field(default_factory=dict)
    reached: frozenset[History] = frozenset()


def emphasis_of(layout: TreeLayout, play: Play | None) -> Emphasis:
    if play is None:
        return Emphasis()
    odds: dict[History, Fraction] = {}
    reached: set[History] = {()}
    for history, placed in layout.nodes.items():
        node = placed.node
        if isinstance(node, Outcome) or placed.folded:
            continue
        chances = node.probabilities if isinstance(node, Chance) else play(history, node) or ()
        for child, chance in zip(placed.children, chances, strict=False):
            if chance:
                odds[child.history] = chance
                if history in reached:
                    reached.add(child.history)
    return Emphasis(odds, frozenset(reached))


def line(start: Point, end: Point, ink: Ink, weight: float = 1) -> Curve:
    return Curve((start, start, end, end), ink, weight)


def tree_shapes(
    layout: TreeLayout,
    emphasis: Emphasis,
    *,
    counts: Mapping[Node, int] | None = None,
    fills: Mapping[History, Ink] | None = None,
    area: tuple[float, float, float, float] = (-inf, -inf, inf, inf),
) -> Iterator[Shape]:
    """Back to front, leaving out what lies beyond `area` (left, top, right, bottom)."""
    left, top, right, bottom = area
    top, bottom = top - sizes.ROW_HEIGHT, bottom + sizes.ROW_HEIGHT

    def crosses(first: Placed, second: Placed) -> bool:
        return min(first.y, second.y) <= bottom and max(first.y, second.y) >= top

    in_columns = [
        placed
        for placed in layout.nodes.values()
        if (placed.parent or placed).x <= right and placed.x + placed.width + sizes.FOLD_WIDTH >= left
    ]
    many = sum(not link.direct for link in layout.links) > _MOST_CROSSING_LINKS
    yield from (_link(link, many) for link in layout.links if crosses(link.first, link.second))
    for placed in sorted(in_columns, key=lambda placed: placed.history in emphasis.odds):
        if placed.parent and crosses(placed.parent, placed):
            yield _edge(placed.parent, placed, emphasis)
    for placed in in_columns:
        if not top <= placed.y <= bottom:
            continue
        if placed.parent:
            yield from _edge_labels(placed.parent, placed, emphasis)
        fill = (fills or {}).get(placed.history)
        if isinstance(placed.node, Outcome):
            yield from _leaf(
                placed, placed.node, layout.payoff_widths, placed.history in emphasis.reached, fill
            )
        else:
            yield from _mover(placed, (counts or {}).get(placed.node), fill)


def _ink(placed: Placed) -> Ink:
    return placed.node.player if isinstance(placed.node, Decision) else "muted"


def _edge(parent: Placed, child: Placed, emphasis: Emphasis) -> Curve:
    start, level, end = (parent.x + parent.width, parent.y), (child.label_x, child.y), (child.x, child.y)
    middle = child.label_x - sizes.BEND / 2
    points = (start, (middle + 3, parent.y), (middle - 3, child.y), level, level, end, end)
    if child.history in emphasis.reached:
        return Curve(points, "success", 3.4)
    if child.history in emphasis.odds and isinstance(parent.node, Decision):
        return Curve(points, "success", 1.9)
    return Curve(points, "muted", 0.8)


def _edge_labels(parent: Placed, child: Placed, emphasis: Emphasis) -> Iterator[Shape]:
    x, node = child.label_x + 3, parent.node
    by_chance = isinstance(node, Chance)
    played = child.history in emphasis.odds and not by_chance
    yield TextShape(x, child.y - 10, child.action, "text", "start", bold=played)
    odds = (
        node.probabilities[child.history[-1]]
        if isinstance(node, Chance)
        else emphasis.odds.get(child.history)
    )
    if odds is not None and (odds != 1 or by_chance):
        yield TextShape(x, child.y + 10, str(odds), "muted" if by_chance else "success", "start", scale=SMALL)


def _link(link: Link, many: bool) -> Curve:
    first, second = sorted((link.first, link.second), key=lambda placed: placed.y)
    half = sizes.NODE_HEIGHT / 2
    x1, y1, x2, y2 = first.x + first.width / 2, first.y + half, second.x + second.width / 2, second.y - half
    if (
        y2 - y1 < sizes.ROW_HEIGHT and first.x != second.x
    ):  # side by side, as when a player forgets their own move: arch over
        y1 = first.y - half
        controls = ((x1, y1 - sizes.ROW_HEIGHT), (x2, y1 - sizes.ROW_HEIGHT))
    else:
        bow = 0 if link.direct else first.width / 2 + min((y2 - y1) / 12, 30)
        controls = ((x1 - bow, y1 + (y2 - y1) / 5), (x2 - bow, y2 - (y2 - y1) / 5))
    faint = many and not link.direct
    return Curve(((x1, y1), *controls, (x2, y2)), _ink(first), 1 if faint else 1.5, True, 0.4 if faint else 1)


def _mover(placed: Placed, outcomes: int | None, fill: Ink | None) -> Iterator[Shape]:
    ink, half, right = _ink(placed), sizes.NODE_HEIGHT / 2, placed.x + placed.width
    yield Box(
        placed.x, placed.y - half, placed.width, 2 * half, half, fill or ink, ink, 1.3, 1 if fill else 0.12
    )
    yield TextShape(
        placed.x + placed.width / 2, placed.y, placed.text, ink, bold=isinstance(placed.node, Decision)
    )
    if placed.set_tag:
        width = 7 + 7 * len(placed.set_tag)
        yield Box(right - 9, placed.y - half - 8, width, 14, 7, ink)
        yield TextShape(
            right - 9 + width / 2, placed.y - half - 1.5, placed.set_tag, "base", bold=True, scale=0.75
        )
    if placed.folded:
        yield Box(right + 6, placed.y - 7, 14, 14, 3, "alternate", "muted")
        yield line((right + 9.5, placed.y), (right + 16.5, placed.y), "text", 1.2)
        yield line((right + 13, placed.y - 3.5), (right + 13, placed.y + 3.5), "text", 1.2)
        yield TextShape(right + 25, placed.y, _hidden_outcomes(outcomes), "muted", "start", scale=SMALL)


def _hidden_outcomes(count: int | None) -> str:
    if count is None or count >= 10**9:
        return "more"
    return "1 outcome" if count == 1 else f"{count:,} outcomes"


def _leaf(
    placed: Placed, node: Outcome, widths: Sequence[float], reached: bool, fill: Ink | None
) -> Iterator[Shape]:
    top = placed.y - sizes.NODE_HEIGHT / 2
    fill = fill or ("success_fill" if reached else "alternate")
    yield Box(placed.x, top, placed.width, sizes.NODE_HEIGHT, 5, fill, "success" if reached else "border")
    x = placed.x + sizes.NODE_PADDING
    for player, (value, width) in enumerate(zip(node.payoffs, widths, strict=True)):
        x += width
        yield TextShape(x, placed.y, show(value), player, "end", bold=True)
        if player + 1 < len(widths):
            yield TextShape(x + 1, placed.y, ",", "muted", "start")
        x += sizes.PAYOFF_GAP
