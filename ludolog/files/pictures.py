"""A game as a page of shapes, for the picture formats."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from ludolog.analysis import NashEquilibrium, subgame_perfect
from ludolog.errors import TooLargeError
from ludolog.files.table import PayoffTable
from ludolog.game import Decision, Game, History, Node, Profile, show
from ludolog.game.drawing import SMALL, Box, Emphasis, Play, Shape, TextShape, emphasis_of, line, tree_shapes
from ludolog.game.layout import FONT_SIZE, MARGIN, TreeLayout, first_levels, lay_out, leaf_counts, shortened
from ludolog.tasks import CancelToken

MAX_PICTURE_CELLS = 2_500
MAX_PICTURE_NODES = 600

_NODES_IN_A_SKETCH = 100
_COUNTING_STEPS = 2_000_000
_LINE = 22
_CELL_HEIGHT = 60
_NARROWEST_CELL = 104
_NUMBER_SCALE = 1.25


@dataclass(frozen=True)
class Picture:
    """`caption` explains the marks, one line at a time, and stands below the shapes."""

    shapes: tuple[Shape, ...]
    width: float
    height: float
    caption: tuple[str, ...]


@dataclass(frozen=True)
class DrawnTree:
    layout: TreeLayout
    emphasis: Emphasis
    counts: dict[Node, int] | None
    caption: tuple[str, ...]


def estimated_width(text: str) -> float:
    """On the wide side, since the font that a reader has is not known."""

    def ems(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF" or character in "mwMW@%…":
            return 1.05
        return 0.42 if character in " fijlrt.,:;'!|/-()" else 0.78 if character.isupper() else 0.69

    return FONT_SIZE * sum(map(ems, text))


def play_of(equilibrium: NashEquilibrium) -> Play:
    at_history = {choice.history: choice.probabilities for choice in equilibrium.choices}
    at_set: dict[tuple[int, str | None], tuple[Fraction, ...]] = {
        (choice.player, choice.information_set): choice.probabilities
        for choice in equilibrium.choices
        if choice.information_set is not None
    }

    def play(history: History, node: Decision) -> tuple[Fraction, ...] | None:
        return at_history.get(history) or at_set.get((node.player, node.information_set))

    return play


def drawn_tree(game: Game, marks: bool, cancel: CancelToken) -> DrawnTree:
    """The whole tree if it fits in a picture, or else its first levels with the rest folded."""
    layout = lay_out(game, estimated_width, first_levels(game, MAX_PICTURE_NODES))
    whole = not any(placed.folded for placed in layout.nodes.values())
    if not whole:
        layout = lay_out(game, estimated_width, first_levels(game, _NODES_IN_A_SKETCH))
    if len(layout.nodes) > MAX_PICTURE_NODES + 1:
        raise TooLargeError(f"A picture holds at most {MAX_PICTURE_NODES} nodes. Write .csv or .efg instead.")
    found = subgame_perfect(game, cancel=cancel) if marks and whole else None
    caption = [_payoff_order(game.players)]
    if layout.links:
        caption.append("Dashed lines join points that the player cannot tell apart.")
    if found and found.equilibria:
        only = found.complete and len(found.equilibria) == 1
        caption.append(f"Thick lines: the path of {'the' if only else 'one'} subgame-perfect equilibrium.")
    emphasis = emphasis_of(layout, play_of(found.equilibria[0]) if found and found.equilibria else None)
    return DrawnTree(layout, emphasis, leaf_counts(game.root, _COUNTING_STEPS), tuple(caption))


def tree_picture(tree: DrawnTree) -> Picture:
    shapes = tuple(tree_shapes(tree.layout, tree.emphasis, counts=tree.counts))
    return Picture(shapes, tree.layout.width, tree.layout.height, tree.caption)


def matrix_caption(table: PayoffTable, marks: bool) -> tuple[str, ...]:
    """Also refuses a table that is too large to look at."""
    if len(table.matrix.payoffs) > MAX_PICTURE_CELLS:
        raise TooLargeError(
            f"A picture holds at most {MAX_PICTURE_CELLS:,} cells. Write .csv or .nfg instead."
        )
    caption = [_payoff_order(table.matrix.players)]
    if table.of_plans:
        caption.append("Each row and column is a whole plan for the tree.")
    if marks:
        caption.append("Best replies are underlined.")
    return tuple(caption)


def matrix_picture(table: PayoffTable, marks: bool) -> Picture:
    """The slices of a game for three or more stand one below another."""
    caption = matrix_caption(table, marks)
    players = [shortened(name) for name in table.matrix.players]
    rule = MARGIN + estimated_width(players[0]) + 10
    left = rule + max(estimated_width(shortened(name, 60)) for name in table.rows) + 20
    numbers = max(sum(_slots(payoffs)) for payoffs in table.matrix.payoffs.values()) + 24
    cell = max(_NARROWEST_CELL, numbers, *(estimated_width(shortened(name, 60)) for name in table.columns))
    right, y = left + cell * len(table.columns), float(MARGIN)
    width = right
    shapes: list[Shape] = []
    for rest in table.slices():
        if rest:
            heading = shortened(table.slice_name(rest), 200)
            shapes.append(TextShape(MARGIN, y + _LINE / 2, heading, 2, "start", bold=True))
            y, width = y + _LINE, max(width, MARGIN + estimated_width(heading))
        if len(players) > 1:
            shapes.append(TextShape((left + right) / 2, y + 9, players[1], 1, bold=True))
            shapes.append(line((left + 3, y + _LINE), (right - 3, y + _LINE), 1, 1.5))
            for column, name in enumerate(table.columns):
                shapes.append(TextShape(left + (column + 0.5) * cell, y + 1.6 * _LINE, shortened(name, 60)))
            y += 2.2 * _LINE
        bottom = y + _CELL_HEIGHT * len(table.rows)
        shapes.append(TextShape(MARGIN, (y + bottom) / 2, players[0], 0, "start", bold=True))
        shapes.append(line((rule, y + 3), (rule, bottom - 3), 0, 1.5))
        for row, name in enumerate(table.rows):
            top = y + row * _CELL_HEIGHT
            shapes.append(TextShape(left - 8, top + _CELL_HEIGHT / 2, shortened(name, 60), anchor="end"))
            for column in range(len(table.columns)):
                profile = table.profile(row, column, rest)
                shapes.extend(_cell(table, profile, left + column * cell, top, cell, marks))
        y = bottom + MARGIN
    return Picture(tuple(shapes), width + MARGIN, y, caption)


def _slots(payoffs: tuple[Fraction, ...]) -> list[float]:
    """The room for each number and the comma after it."""
    return [_NUMBER_SCALE * estimated_width(show(value)) + 12 for value in payoffs]


def _cell(
    table: PayoffTable, profile: Profile, left: float, top: float, width: float, marks: bool
) -> Iterator[Shape]:
    corner_and_size = (left + 3, top + 3, width - 6, _CELL_HEIGHT - 6)
    if marks and profile in table.equilibria:
        yield Box(*corner_and_size, 7, "success_fill", "success", 1.5)
        yield TextShape(left + 9, top + 13, "Nash", "success", "start", bold=True, scale=SMALL)
    else:
        yield Box(*corner_and_size, 7, "alternate", "border")
    payoffs = table.matrix.payoffs[profile]
    slots, y = _slots(payoffs), top + _CELL_HEIGHT / 2
    x = left + (width - sum(slots)) / 2
    for player, (value, slot) in enumerate(zip(payoffs, slots, strict=True)):
        best = marks and profile in table.best[player]
        yield TextShape(x + slot / 2, y, show(value), player, bold=best, scale=_NUMBER_SCALE)
        if best:
            yield line((x + 6, y + 10), (x + slot - 6, y + 10), player, 1.8)
        x += slot
        if player + 1 < len(slots):
            yield TextShape(x - 3, y, ",", "muted", scale=_NUMBER_SCALE)


def _payoff_order(players: tuple[str, ...]) -> str:
    return f"Payoffs: {', '.join(map(shortened, players))}."
