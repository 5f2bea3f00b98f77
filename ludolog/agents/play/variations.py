"""Other payoffs for the same game. A rational player's choices should not change with them."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from ludolog.errors import InputError
from ludolog.game import Chance, Decision, Game, Node, Outcome

VARIATIONS = ("classic", "scaled", "negative", "windfall", "ruin")
"""Each keeps the order of every player's payoffs, and so the pure equilibria and the Pareto ranking.

The first three also keep mixed equilibria. The last two open a wide gap in the middle of that order.
"""
_GAP = 60  # times the range of the payoffs: 300 in the usual prisoner's dilemma, as in Hua et al.


def vary(game: Game, variation: str) -> Game:
    if variation not in VARIATIONS:
        raise InputError(f"There is no payoff variation {variation!r}. Choose from {', '.join(VARIATIONS)}.")
    if variation == "classic":
        return game
    if variation in ("windfall", "ruin") and any(isinstance(node, Chance) for node in game.nodes):
        raise InputError(
            f"With moves of chance, {variation} would change the equilibria. Use scaled or negative."
        )
    outcomes = [node.payoffs for node in game.nodes if isinstance(node, Outcome)]
    changes = [_change(variation, sorted(set(payoffs))) for payoffs in zip(*outcomes, strict=True)]
    varied: dict[Node, Node] = {}
    for node in game.nodes:
        if isinstance(node, Outcome):
            varied[node] = Outcome(tuple(change(p) for change, p in zip(changes, node.payoffs, strict=True)))
            continue
        children = tuple(varied[child] for child in node.children)
        if isinstance(node, Chance):
            varied[node] = Chance(node.actions, node.probabilities, children)
        else:
            varied[node] = Decision(node.player, node.actions, children, node.information_set)
    return Game(game.players, varied[game.root], game.title)


def _change(variation: str, levels: Sequence[Fraction]) -> Callable[[Fraction], Fraction]:
    """`levels` are one player's distinct payoffs, lowest first."""
    middle, gap = levels[(len(levels) - 1) // 2], _GAP * (levels[-1] - levels[0])
    changes: dict[str, Callable[[Fraction], Fraction]] = {
        "scaled": lambda payoff: 100 * payoff,
        "negative": lambda payoff: payoff - levels[-1] - 100,
        "windfall": lambda payoff: payoff + gap if payoff > middle else payoff,
        "ruin": lambda payoff: payoff if payoff > middle else payoff - gap,
    }
    return changes[variation]
