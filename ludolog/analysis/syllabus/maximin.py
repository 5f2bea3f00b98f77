"""The most that each player can be sure of on average, whatever the others do."""

from dataclasses import dataclass
from fractions import Fraction

from ludolog.analysis.algebra.linear_program import Constraint, maximize
from ludolog.analysis.best_responses import Mix, even_mix, payoff_rows
from ludolog.analysis.methods.zero_sum import is_strictly_competitive, minimax
from ludolog.analysis.sequence_form import sequence_form
from ludolog.analysis.solution import GameSolution
from ludolog.analysis.unfolding import has_hidden_moves
from ludolog.errors import TooLargeError
from ludolog.game import Chance, Game, Matrix, Node, Outcome
from ludolog.tasks import CancelToken

MAX_ENTRIES = 250_000


@dataclass(frozen=True)
class Maximin:
    """Where the game has a matrix, `mix` secures `value`, and each action alone secures its `worst`."""

    value: Fraction
    mix: Mix = ()
    worst: tuple[Fraction, ...] = ()


def maximin_values(solution: GameSolution, cancel: CancelToken) -> tuple[Maximin | None, ...]:
    """One for each player; None where the game is too large."""
    game, tree, players = solution.game, solution.tree, range(len(solution.game.players))
    try:
        if solution.matrix and solution.dominance:
            return tuple(_in_matrix(solution.matrix, player, cancel) for player in players)
        if not has_hidden_moves(game):
            return tuple(Maximin(_by_induction(game, player, cancel)) for player in players)
        if tree and not tree.forgetful and len(players) == 2:
            form = sequence_form(tree, tree.leaf_payoffs(), cancel)
            exact = [found for found in solution.nash.equilibria if found.exact]
            if exact and is_strictly_competitive(form, 0, 1):
                return tuple(map(Maximin, exact[0].payoffs))
            return tuple(Maximin(minimax(form, player, 1 - player, cancel).value) for player in players)
    except TooLargeError:
        pass
    return (None,) * len(players)


def _in_matrix(matrix: Matrix, player: int, cancel: CancelToken) -> Maximin | None:
    rows, scale = payoff_rows(matrix, player)
    worst = tuple(Fraction(min(row), scale) for row in rows)
    columns = sorted(set(zip(*rows, strict=True)))
    if max(worst) * scale == min(map(max, columns)):  # the others can hold the player to it
        return Maximin(max(worst), even_mix(len(rows), [worst.index(max(worst))]), worst)
    if len(rows) * len(columns) > MAX_ENTRIES:
        return None
    # The last unknown is the value above the least payoff, as a share of the range of payoffs.
    least, size = min(map(min, rows)), len(rows)
    span = max(map(max, rows)) - least
    constraints = [
        Constraint({**{i: least - paid for i, paid in enumerate(own)}, size: span}, 0) for own in columns
    ]
    constraints.append(Constraint(dict.fromkeys(range(size), 1), 1, equal=True))
    *mix, share = maximize([0] * size + [1], constraints, cancel).point
    return Maximin((least + share * span) / scale, tuple(mix), worst)


def _by_induction(game: Game, player: int, cancel: CancelToken) -> Fraction:
    values: dict[Node, Fraction] = {}
    for node in game.nodes:
        cancel.check()
        if isinstance(node, Outcome):
            values[node] = node.payoffs[player]
        elif isinstance(node, Chance):
            weighted = (p * values[child] for p, child in zip(node.probabilities, node.children, strict=True))
            values[node] = sum(weighted, Fraction(0))
        else:
            values[node] = (max if node.player == player else min)(values[child] for child in node.children)
    return values[game.root]
