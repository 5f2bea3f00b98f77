"""The reduced strategic form of a tree: a matrix whose actions are whole plans."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod

from ludolog.analysis.best_responses import Mix
from ludolog.analysis.budget import StepBudget
from ludolog.analysis.unfolding import Act, Behaviour, Unfolded, average, unfold
from ludolog.errors import TooLargeError
from ludolog.game import Game, Matrix, Payoffs, Profile, as_matrix
from ludolog.tasks import NEVER, CancelToken

MAX_CELLS = 20_000
MAX_STEPS = 400_000

Strategy = Mapping[int, int]
"""The action taken at each information set that the player's own moves leave within reach."""


@dataclass(frozen=True)
class StrategicForm:
    """Action i of a player in `matrix` is the plan `strategies[player][i]` over the sets of `tree`."""

    matrix: Matrix
    strategies: tuple[tuple[Strategy, ...], ...]
    tree: Unfolded

    def behaviour(self, mixes: Sequence[Mix]) -> Behaviour:
        """The moves at each information set that amount to these mixes of plans (Kuhn's theorem)."""
        weights = [[Fraction(0)] * len(found.node.actions) for found in self.tree.sets]
        for strategies, mix in zip(self.strategies, mixes, strict=True):
            for strategy, share in zip(strategies, mix, strict=True):
                for index, action in strategy.items() if share else ():
                    weights[index][action] += share
        return [normalized(own) for own in weights]


def normalized(weights: Sequence[Fraction]) -> Mix | None:
    total = sum(filter(None, weights))
    if total == 1:
        return tuple(weights)
    return tuple(weight and weight / total for weight in weights) if total else None


def strategic_form(game: Game, *, cancel: CancelToken = NEVER) -> StrategicForm:
    """Any game as a matrix of expected payoffs. A tree raises `TooLargeError` past `MAX_CELLS` cells."""
    if matrix := as_matrix(game):
        tree = unfold(game.players, game.root, cancel, limit=2 * len(game.players) * game.outcome_count)
        plans = tuple(_strategies(tree, player, cancel) for player in range(len(game.players)))
        return StrategicForm(matrix, plans, tree)
    tree = unfold(game.players, game.root, cancel)
    return form_of(tree, tree.leaf_payoffs(), cancel)


def form_if_small(tree: Unfolded, payoffs: Sequence[Payoffs], cancel: CancelToken) -> StrategicForm | None:
    try:
        return form_of(tree, payoffs, cancel)
    except TooLargeError:
        return None


def form_of(tree: Unfolded, payoffs: Sequence[Payoffs], cancel: CancelToken) -> StrategicForm:
    """The strategic form of `tree` when its plays pay `payoffs`."""
    players = range(len(tree.players))
    if prod(_count(tree, player) for player in players) > max(MAX_CELLS, len(tree.plays)):
        raise TooLargeError(
            f"The game is too large to write as a matrix: it has more than {MAX_CELLS:,} combinations "
            "of plans. Keep it as a tree."
        )
    strategies = tuple(_strategies(tree, player, cancel) for player in players)
    budget = StepBudget(max(MAX_STEPS, 2 * len(tree.plays)), cancel, "write as a matrix")

    @cache
    def plans_with(player: int, acts: tuple[Act, ...]) -> list[int]:
        budget.spend(len(strategies[player]) // 4)
        return [i for i, plan in enumerate(strategies[player]) if all(plan.get(at) == a for at, a in acts)]

    reached: dict[Profile, list[tuple[Fraction, Payoffs]]] = {}
    for play, paid in zip(tree.plays, payoffs, strict=True):
        allowing = [plans_with(player, acts) for player, acts in enumerate(play.acts)]
        budget.spend(prod(map(len, allowing)))
        for profile in product(*allowing):
            reached.setdefault(profile, []).append((play.chance, paid))
    cells = {}
    for profile in sorted(reached):
        cancel.check()
        cells[profile] = average(reached[profile])
    names = tuple(_names(tree, own) for own in strategies)
    return StrategicForm(Matrix(tree.players, names, cells), strategies, tree)


def _count(tree: Unfolded, player: int) -> int:
    own = tree.sets_of(player)
    if player in tree.forgetful:
        return prod(len(tree.sets[index].node.actions) for index in own)
    plans_after: dict[object, int] = {}
    for index in reversed(own):
        found = tree.sets[index]
        here = sum(plans_after.get((index, action), 1) for action in range(len(found.node.actions)))
        plans_after[found.after] = plans_after.get(found.after, 1) * here
    return plans_after.get(None, 1)


def _strategies(tree: Unfolded, player: int, cancel: CancelToken) -> tuple[Strategy, ...]:
    plans: list[dict[int, int]] = [{}]
    for index in tree.sets_of(player):
        cancel.check()
        found = tree.sets[index]
        after = None if player in tree.forgetful else found.after
        longer: list[dict[int, int]] = []
        for plan in plans:
            if after is None or plan.get(after[0]) == after[1]:
                longer.extend({**plan, index: action} for action in range(len(found.node.actions)))
            else:
                longer.append(plan)
        plans = longer
    return tuple(plans)


def _names(tree: Unfolded, strategies: Sequence[Strategy]) -> tuple[str, ...]:
    names = [
        "/".join(tree.sets[index].node.actions[action] for index, action in plan.items()) or "no move"
        for plan in strategies
    ]
    uses = Counter(names)
    return tuple(name if uses[name] == 1 else f"{name} ({i + 1})" for i, name in enumerate(names))
