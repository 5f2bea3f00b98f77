"""A game as CSV, with one row for each outcome."""

from collections.abc import Iterator
from fractions import Fraction

from ludolog.errors import TooLargeError
from ludolog.files.escaping import csv_text, for_spreadsheets
from ludolog.game import Chance, Game, History, Matrix, Node, Outcome
from ludolog.tasks import CancelToken

MAX_ROWS = 1_000_000


def matrix_csv(matrix: Matrix) -> str:
    header = [f"{name} {column}" for column in ("action", "payoff") for name in matrix.players]
    rows = (
        [*(names[i] for names, i in zip(matrix.actions, profile, strict=True)), *matrix.payoffs[profile]]
        for profile in matrix.profiles()
    )
    return for_spreadsheets(csv_text([header, *rows]))


def tree_csv(game: Game, cancel: CancelToken) -> str:
    if game.outcome_count > MAX_ROWS:
        raise TooLargeError(
            f"The game has {game.outcome_count:,} outcomes, and a CSV file is limited to {MAX_ROWS:,} rows. "
            "Share the .pl program instead."
        )
    return for_spreadsheets(csv_text(_tree_rows(game, cancel)))


def _tree_rows(game: Game, cancel: CancelToken) -> Iterator[list[object]]:
    depths: dict[Node, int] = {}
    for node in game.nodes:
        depths[node] = 0 if isinstance(node, Outcome) else 1 + max(depths[child] for child in node.children)
    longest = depths[game.root]
    has_chance = any(isinstance(node, Chance) for node in game.nodes)
    moves = [f"{column} {number}" for number in range(1, longest + 1) for column in ("player", "action")]
    yield [*moves, *["chance"] * has_chance, *(f"{name} payoff" for name in game.players)]
    for history, payoffs in game.outcomes():
        cancel.check()
        cells, odds = _moves_and_odds(game, history)
        yield [*cells, *[""] * (2 * longest - len(cells)), *[odds] * has_chance, *payoffs]


def _moves_and_odds(game: Game, history: History) -> tuple[list[str], Fraction]:
    node, cells, odds = game.root, [], Fraction(1)
    for index in history:
        assert not isinstance(node, Outcome)
        if isinstance(node, Chance):
            odds *= node.probabilities[index]
        cells += ["chance" if isinstance(node, Chance) else game.players[node.player], node.actions[index]]
        node = node.children[index]
    return cells, odds
