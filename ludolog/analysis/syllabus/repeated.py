"""The game repeated for ever, with each round worth a fixed share of the last: the discount factor.

Under grim trigger the players keep to one outcome until someone strays, and then for ever play the
equilibrium of one round that is worst for whoever did. That threat is credible (Friedman 1971).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from ludolog.analysis.algebra.rationals import PAYOFF_DECIMALS
from ludolog.analysis.best_responses import best_replies
from ludolog.analysis.equilibrium import Equilibria
from ludolog.analysis.solution import GameSolution
from ludolog.analysis.subgames import subgame_perfect
from ludolog.analysis.unfolding import set_key, subgame_roots
from ludolog.game import (
    Chance,
    Decision,
    Game,
    History,
    Matrix,
    Node,
    Payoffs,
    history_of,
    with_action,
)
from ludolog.tasks import CancelToken

MAX_OUTCOMES_IN_TREE = 1_000

_METHOD = (
    "Each round is worth the discount factor times the one before. Under grim trigger, the players keep to "
    "an outcome until someone strays, and then for ever play the equilibrium that is worst for that player."
)


@dataclass(frozen=True)
class Sustained:
    """An outcome that grim trigger keeps up. By straying, each player could get their `temptation` once."""

    history: History
    payoffs: Payoffs
    temptations: Payoffs
    least_discount: Fraction


@dataclass(frozen=True)
class Repetition:
    """`punishments` is what each player gets in every round after straying. The best total comes first."""

    sustained: tuple[Sustained, ...]
    punishments: Payoffs
    complete: bool
    note: str


class _HiddenMove(Exception):
    """A player could stray without the others seeing it by the end of the stage."""


def least_discount(paid: Fraction, temptation: Fraction, punishment: Fraction) -> Fraction:
    """The d at which `paid` for ever is as good as `temptation` once and then `punishment` for ever."""
    return (temptation - paid) / (temptation - punishment) if temptation > paid else Fraction(0)


def grim_trigger(solution: GameSolution, cancel: CancelToken) -> Repetition:
    game, perfect = solution.game, solution.subgame_perfect
    try:
        if solution.simultaneous and solution.matrix:
            outcomes = list(_in_matrix(game, solution.matrix, cancel))
        elif game.outcome_count <= MAX_OUTCOMES_IN_TREE:
            outcomes = list(_in_tree(game, cancel))
        else:
            outcomes = []
    except _HiddenMove:
        note = "Grim trigger is worked out only for games without chance, in which all moves come to be seen."
        return Repetition((), (), False, note)
    if not outcomes or not perfect.equilibria:
        return Repetition((), (), False, "The game is too large to work out its repetition.")

    punishments, sustained = _worst(perfect), []
    for history, payoffs, temptations in outcomes:
        cancel.check()
        stakes = list(zip(payoffs, temptations, punishments, strict=True))
        if all(
            paid > punishment or temptation == paid == punishment for paid, temptation, punishment in stakes
        ):
            least = max(least_discount(*stake) for stake in stakes)
            sustained.append(Sustained(history, payoffs, temptations, least))
    sustained.sort(key=lambda found: (-sum(found.payoffs), found.least_discount))
    note = (
        _METHOD if perfect.complete else f"{_METHOD} An equilibrium that is not listed might punish harder."
    )
    return Repetition(tuple(sustained), punishments, perfect.complete, note)


def _worst(found: Equilibria) -> Payoffs:
    """Rounding is taken off an irrational equilibrium's payoffs where they are simple, such as 8."""
    paid = [
        each.payoffs if each.exact else [round(p, PAYOFF_DECIMALS) for p in each.payoffs]
        for each in found.equilibria
    ]
    return tuple(map(min, zip(*paid, strict=True)))


def _in_matrix(game: Game, matrix: Matrix, cancel: CancelToken) -> Iterator[tuple[History, Payoffs, Payoffs]]:
    best = [
        {reply.against: reply.payoffs[reply.best[0]] for reply in best_replies(matrix, player, cancel=cancel)}
        for player in range(len(matrix.players))
    ]
    for profile, payoffs in matrix.payoffs.items():
        cancel.check()
        temptations = tuple(own[with_action(profile, player, 0)] for player, own in enumerate(best))
        yield history_of(game, profile), payoffs, temptations


def _in_tree(game: Game, cancel: CancelToken) -> Iterator[tuple[History, Payoffs, Payoffs]]:
    """After someone strays, the rest of that round is played in the equilibrium that is worst for them."""
    if any(isinstance(node, Chance) for node in game.nodes):
        raise _HiddenMove
    roots = subgame_roots(game, cancel)

    @cache
    def worst_from(node: Node) -> Payoffs:
        found = subgame_perfect(Game(game.players, node), roots=roots, cancel=cancel)
        if not found.equilibria:
            raise _HiddenMove
        return _worst(found)

    for history, payoffs in game.outcomes():
        cancel.check()
        way = [
            node
            for depth in range(len(history))
            if isinstance(node := game.node_at(history[:depth]), Decision)
        ]
        agreed = {set_key(node, history[:depth]): history[depth] for depth, node in enumerate(way)}
        temptations = list(payoffs)
        for node, kept in zip(way, history, strict=True):
            for after in (*node.children[:kept], *node.children[kept + 1 :]):
                while isinstance(after, Decision) and after not in roots:  # the rest of the stage
                    if after.information_set is None or set_key(after, ()) not in agreed:
                        raise _HiddenMove
                    after = after.children[agreed[set_key(after, ())]]
                temptations[node.player] = max(temptations[node.player], worst_from(after)[node.player])
        yield history, payoffs, tuple(temptations)
