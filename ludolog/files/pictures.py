"""A game as a page of shapes, for the picture formats."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from ludolog.analysis import NashEquilibrium, subgame_perfect
from ludolog.analysis.phrases import action_name, player_name
from ludolog.errors import TooLargeError
from ludolog.files.table import PayoffTable, payoff_table
from ludolog.game import Decision, Game, History, Matrix, Node, Profile, show
from ludolog.game.drawing import (
    SMALL,
    Box,
    Curve,
    Emphasis,
    Play,
    Shape,
    TextShape,
    emphasis_of,
    line,
    tree_shapes,
)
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


@dataclass(frozen=True)
class DrawnMatrix:
    """`table` has the names as they are shown, and only the marks that are to be drawn."""

    table: PayoffTable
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


def drawn_tree(game: Game, marks: bool, chosen: NashEquilibrium | None, cancel: CancelToken) -> DrawnTree:
    """The whole tree if it fits in a picture, or else its first levels with the rest folded."""
    named = Game(tuple(map(player_name, game.players)), game.root)
    layout = lay_out(named, estimated_width, first_levels(game, MAX_PICTURE_NODES), action_name)
    whole = not any(placed.folded for placed in layout.nodes.values())
    if not whole:
        layout = lay_out(named, estimated_width, first_levels(game, _NODES_IN_A_SKETCH), action_name)
    if len(layout.nodes) > MAX_PICTURE_NODES + 1:
        raise TooLargeError(f"A picture holds at most {MAX_PICTURE_NODES} nodes. Write .csv or .efg instead.")
    caption = [_payoff_order(named.players)]
    if layout.links:
        caption.append("Dashed lines join an information set: points that the player cannot tell apart.")
    if marks and chosen:
        caption.append(f"Thick lines: the path of an equilibrium that pays {_paid(chosen)}.")
    elif marks and whole and (found := subgame_perfect(game, cancel=cancel)).equilibria:
        chosen, only = found.equilibria[0], found.complete and len(found.equilibria) == 1
        caption.append(f"Thick lines: the path of {'the' if only else 'one'} subgame-perfect equilibrium.")
    emphasis = emphasis_of(layout, play_of(chosen) if marks and chosen else None)
    return DrawnTree(layout, emphasis, leaf_counts(game.root, _COUNTING_STEPS), tuple(caption))


def tree_picture(tree: DrawnTree) -> Picture:
    shapes = tuple(tree_shapes(tree.layout, tree.emphasis, counts=tree.counts))
    return Picture(shapes, tree.layout.width, tree.layout.height, tree.caption)


def drawn_matrix(game: Game, marks: bool, chosen: NashEquilibrium | None, cancel: CancelToken) -> DrawnMatrix:
    """A chosen equilibrium is the only one marked. If it is mixed, each action has its probability."""
    table = payoff_table(game, cancel=cancel)
    if len(table.matrix.payoffs) > MAX_PICTURE_CELLS:
        raise TooLargeError(
            f"A picture holds at most {MAX_PICTURE_CELLS:,} cells. Write .csv or .nfg instead."
        )
    players = tuple(map(player_name, game.players))
    actions = [tuple(map(action_name, own)) for own in table.matrix.actions]
    caption = [_payoff_order(players)]
    if table.of_plans:
        caption.append("Each row and column is a whole plan for the tree.")
    if marks:
        caption.append("Best responses are underlined.")
    else:
        table = replace(table, best=(frozenset(),) * len(players), equilibria=frozenset())
    if marks and chosen and chosen.pure:
        played = {history for history, _ in chosen.plays}
        if cells := frozenset(cell for cell in table.equilibria if table.histories.get(cell) in played):
            table = replace(table, equilibria=cells)
    elif marks and chosen and not table.of_plans:
        table = replace(table, equilibria=frozenset())
        for choice in chosen.choices:
            shares = zip(actions[choice.player], choice.probabilities, strict=True)
            actions[choice.player] = tuple(f"{name} ({_brief(share)})" for name, share in shares)
        caption.append(f"In brackets: the probabilities in an equilibrium that pays {_paid(chosen)}.")
    matrix = Matrix(players, tuple(actions), table.matrix.payoffs)
    return DrawnMatrix(replace(table, matrix=matrix), tuple(caption))


def matrix_picture(drawn: DrawnMatrix) -> Picture:
    """The slices of a game for three or more stand one below another."""
    table = drawn.table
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
                shapes.extend(_cell(table, profile, left + column * cell, top, cell))
        y = bottom + MARGIN
    return Picture(tuple(shapes), width + MARGIN, y, drawn.caption)


def strips(picture: Picture, height: float, tallest: float) -> list[tuple[float, float]]:
    """The top and bottom of each page's part of a picture `height` high, cut through no box or word."""
    taken = [
        (shape.y, shape.y + shape.height) if isinstance(shape, Box) else (shape.y - 8, shape.y + 8)
        for shape in picture.shapes
        if not isinstance(shape, Curve)
    ]
    parts, top = [], 0.0
    while height - top > tallest:
        lowest = min(top + tallest, picture.height - _CELL_HEIGHT)  # the caption stays with the last row
        cuts = (lowest - up for up in range(0, 4 * _CELL_HEIGHT, 2))
        cut = next((y for y in cuts if y > top and not any(a <= y <= b for a, b in taken)), top + tallest)
        parts.append((top, cut))
        top = cut
    return [*parts, (top, height)]


def _paid(equilibrium: NashEquilibrium) -> str:
    return f"({', '.join(map(_brief, equilibrium.payoffs))})"


def _brief(value: Fraction) -> str:
    return str(value) if value.denominator < 1000 else f"≈{float(value):.4g}"


def _slots(payoffs: tuple[Fraction, ...]) -> list[float]:
    """The room for each number and the comma after it."""
    return [_NUMBER_SCALE * estimated_width(show(value)) + 12 for value in payoffs]


def _cell(table: PayoffTable, profile: Profile, left: float, top: float, width: float) -> Iterator[Shape]:
    corner_and_size = (left + 3, top + 3, width - 6, _CELL_HEIGHT - 6)
    if profile in table.equilibria:
        yield Box(*corner_and_size, 7, "success_fill", "success", 1.5)
        yield TextShape(left + 9, top + 13, "Nash", "success", "start", bold=True, scale=SMALL)
    else:
        yield Box(*corner_and_size, 7, "alternate", "border")
    payoffs = table.matrix.payoffs[profile]
    slots, y = _slots(payoffs), top + _CELL_HEIGHT / 2
    x = left + (width - sum(slots)) / 2
    for player, (value, slot) in enumerate(zip(payoffs, slots, strict=True)):
        best = profile in table.best[player]
        yield TextShape(x + slot / 2, y, show(value), player, bold=best, scale=_NUMBER_SCALE)
        if best:
            yield line((x + 6, y + 10), (x + slot - 6, y + 10), player, 1.8)
        x += slot
        if player + 1 < len(slots):
            yield TextShape(x - 3, y, ",", "muted", scale=_NUMBER_SCALE)


def _payoff_order(players: tuple[str, ...]) -> str:
    return f"Payoffs: {', '.join(map(shortened, players))}."
