"""What the plots of a game show, as plain numbers. `reports.plots` draws them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from ludolog.analysis.algebra.hull import convex_hull
from ludolog.analysis.best_responses import payoff_rows
from ludolog.analysis.phrases import move_phrase, whose
from ludolog.analysis.solution import GameSolution
from ludolog.game import Chance, Matrix, Outcome, Payoffs

MAX_OUTCOMES_DOTTED = 300
_LARGEST_DRAWN = Fraction(10**100)
_NUMBERED = re.compile(r"\D*?(-?\d{1,30}(?:\.\d{1,30})?|-?\d{1,30}[/r][1-9]\d{0,30})\D*")

PlotPoint = tuple[float, float]


@dataclass(frozen=True)
class PlotSeries:
    """`color` counts the colours of the players; None is neutral. A path of one point is a dot."""

    label: str
    kind: Literal["line", "area", "rings"]
    color: int | None
    paths: Sequence[Sequence[PlotPoint]]


@dataclass(frozen=True)
class Plot:
    """`marks` are values along the bottom at which an upright line is drawn."""

    title: str
    x_label: str
    y_label: str
    series: tuple[PlotSeries, ...]
    marks: tuple[float, ...] = ()


def plotted(x: Fraction, y: Fraction) -> PlotPoint:
    return float(max(min(x, _LARGEST_DRAWN), -_LARGEST_DRAWN)), float(
        max(min(y, _LARGEST_DRAWN), -_LARGEST_DRAWN)
    )


def amounts_of(actions: Sequence[str]) -> list[Fraction] | None:
    """The number that each action stands for, as with `12`, `bid(3)` or `price_5`; None if one has none."""
    matches = [_NUMBERED.fullmatch(action) for action in actions]
    amounts = [Fraction(match[1].replace("r", "/")) for match in matches if match]
    return amounts if len(set(amounts)) == len(actions) > 2 else None


def best_response_plot(solution: GameSolution) -> Plot | None:
    """For two players who choose at once, between two actions each or among numbers."""
    matrix = solution.matrix
    if not (matrix and solution.simultaneous and len(matrix.players) == 2):
        return None
    numbered = [amounts for names in matrix.actions if (amounts := amounts_of(names))]
    if len(numbered) == 2:
        paths = [_numeric_responses(matrix, player, numbered) for player in (0, 1)]
        labels = [f"{whose(name)} choice" for name in matrix.players]
    elif [len(names) for names in matrix.actions] == [2, 2]:
        numbered = [[Fraction(1), Fraction(0)]] * 2
        paths = [_mixed_responses(matrix, player) for player in (0, 1)]
        labels = [
            f"Probability that {move_phrase(name, own[0], own)}"
            for name, own in zip(matrix.players, matrix.actions, strict=True)
        ]
    else:
        return None
    paths[0] = [[(own, other) for other, own in path] for path in paths[0]]
    series = [
        PlotSeries(f"{whose(name)} best response", "area" if _is_box(own) else "line", player, own)
        for player, (name, own) in enumerate(zip(matrix.players, paths, strict=True))
    ]
    means = [
        [
            sum(
                (
                    p * amount
                    for p, amount in zip(found.choices_of(player)[0].probabilities, own, strict=True)
                ),
                Fraction(0),
            )
            for player, own in enumerate(numbered)
        ]
        for found in solution.nash.equilibria
        if found.pure or len(matrix.actions[0]) == 2
    ]
    return Plot("Best responses", labels[0], labels[1], (*series, _rings("Nash equilibrium", means)))


def _is_box(paths: Sequence[Sequence[PlotPoint]]) -> bool:
    return len(paths) == 1 and set(paths[0]) == {(0, 0), (0, 1), (1, 1), (1, 0)}


def _mixed_responses(matrix: Matrix, player: int) -> list[list[PlotPoint]]:
    """Points are the other's probability of their first action, and then the player's own."""
    first, second = payoff_rows(matrix, player)[0]
    at_one, at_zero = (a - b for a, b in zip(first, second, strict=True))
    if not at_zero and not at_one:
        return [[(0, 0), (0, 1), (1, 1), (1, 0)]]
    if at_zero * at_one > 0:
        return [[(0, float(at_zero > 0)), (1, float(at_zero > 0))]]
    tie, before = at_zero / (at_zero - at_one), float(at_zero > at_one)
    return [[(0, before), (tie, before), (tie, 1 - before), (1, 1 - before)]]


def _numeric_responses(
    matrix: Matrix, player: int, amounts: Sequence[Sequence[Fraction]]
) -> list[list[PlotPoint]]:
    columns = zip(*payoff_rows(matrix, player)[0], strict=True)
    return [
        [plotted(other, own)]
        for other, column in zip(amounts[1 - player], columns, strict=True)
        for top in [max(column)]
        for own, paid in zip(amounts[player], column, strict=True)
        if paid == top
    ]


def payoff_region_plot(solution: GameSolution, correlated: Sequence[Payoffs]) -> Plot | None:
    """For two players: all that outcomes and lotteries over them pay, with the equilibria."""
    game = solution.game
    if len(game.players) != 2:
        return None
    # With chance, a leaf alone is not something that the players can bring about.
    if solution.matrix:
        pairs = {plotted(*paid) for paid in solution.matrix.payoffs.values()}
    elif not any(isinstance(node, Chance) for node in game.nodes):
        pairs = {plotted(*node.payoffs) for node in game.nodes if isinstance(node, Outcome)}
    else:
        return None
    series = [PlotSeries("Feasible", "area", None, [convex_hull(pairs)])]
    if len(correlated) > 1:
        series.append(
            PlotSeries("Correlated equilibria", "area", 2, [[plotted(*paid) for paid in correlated]])
        )
    if len(pairs) <= MAX_OUTCOMES_DOTTED:
        series.append(PlotSeries("Pure strategies", "line", None, [[pair] for pair in sorted(pairs)]))
    series.append(_rings("Nash equilibrium", (found.payoffs for found in solution.nash.equilibria)))
    if not solution.simultaneous:
        perfect = sorted({plotted(*found.payoffs) for found in solution.subgame_perfect.equilibria})
        series.append(PlotSeries("Subgame-perfect", "line", 3, [[pair] for pair in perfect]))
    first, second = (f"{whose(name)} payoff" for name in game.players)
    return Plot("Payoff region", first, second, tuple(series))


def _rings(label: str, pairs: Iterable[Sequence[Fraction]]) -> PlotSeries:
    return PlotSeries(label, "rings", None, [[pair] for pair in sorted({plotted(*pair) for pair in pairs})])
