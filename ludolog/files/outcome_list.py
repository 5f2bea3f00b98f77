"""A game as CSV, with one row for each outcome."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache

from ludolog.errors import TooLargeError
from ludolog.files.escaping import csv_text, for_spreadsheets
from ludolog.game import Chance, Decision, Game, Matrix, Node, Outcome
from ludolog.tasks import CancelToken

MAX_ROWS = 1_000_000
MAX_CELLS = 50_000_000

_LINE_END = "\r\n"


def matrix_csv(matrix: Matrix) -> str:
    header = [f"{name} {column}" for column in ("action", "payoff") for name in matrix.players]
    rows = (
        [*(names[i] for names, i in zip(matrix.actions, profile, strict=True)), *matrix.payoffs[profile]]
        for profile in matrix.profiles()
    )
    return for_spreadsheets(csv_text([header, *rows]))


def tree_csv(game: Game, cancel: CancelToken) -> str:
    depths: dict[Node, int] = {}
    for node in game.nodes:
        depths[node] = 0 if isinstance(node, Outcome) else 1 + max(depths[child] for child in node.children)
    longest = depths[game.root]
    has_chance = any(isinstance(node, Chance) for node in game.nodes)
    moves = [f"{column} {number}" for number in range(1, longest + 1) for column in ("player", "action")]
    header = [*moves, *["chance"] * has_chance, *(f"{name} payoff" for name in game.players)]
    if game.outcome_count > MAX_ROWS or game.outcome_count * len(header) > MAX_CELLS:
        raise TooLargeError(
            f"The game needs {game.outcome_count:,} rows of {len(header):,} cells, and a CSV file is limited "
            f"to {MAX_ROWS:,} rows and {MAX_CELLS:,} cells. Share the .pl program instead."
        )
    return for_spreadsheets(csv_text([header]) + "".join(_tree_lines(game, longest, has_chance, cancel)))


def _tree_lines(game: Game, longest: int, has_chance: bool, cancel: CancelToken) -> Iterator[str]:
    """Rows share their first moves and often their subtrees, so each node's cells are written only once."""

    @cache
    def moves(node: Decision | Chance) -> list[str]:
        mover = "chance" if isinstance(node, Chance) else game.players[node.player]
        return [_cells(mover, action) + "," for action in node.actions]

    @cache
    def payoffs(node: Outcome) -> str:
        return _cells(*node.payoffs)

    stack: list[tuple[Node, str, int, Fraction]] = [(game.root, "", 0, Fraction(1))]
    while stack:
        node, start, depth, odds = stack.pop()
        if isinstance(node, Outcome):
            cancel.check()
            chance = _cells(odds) + "," if has_chance else ""
            yield f"{start}{',,' * (longest - depth)}{chance}{payoffs(node)}{_LINE_END}"
            continue
        for index, move in reversed(list(enumerate(moves(node)))):
            reach = odds * node.probabilities[index] if isinstance(node, Chance) else odds
            stack.append((node.children[index], start + move, depth + 1, reach))


def _cells(*values: object) -> str:
    return csv_text([values]).removesuffix(_LINE_END)
