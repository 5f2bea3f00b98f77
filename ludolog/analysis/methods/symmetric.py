"""Equilibria of a symmetric game in which everyone plays the same mix. There is always one (Nash 1951)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from math import comb, factorial, prod

from ludolog.analysis.algebra.polynomials import added, multiplied, real_roots, value_at
from ludolog.analysis.algebra.rationals import DECIMALS, integers
from ludolog.analysis.best_responses import Mix, even_mix
from ludolog.analysis.budget import StepBudget
from ludolog.errors import TooLargeError
from ludolog.game import Matrix, Profile
from ludolog.tasks import CancelToken

MAX_ACTIONS_PAIRED = 12
MAX_STEPS = 20_000_000
_ZERO, _ONE = Fraction(0), Fraction(1)


@dataclass(frozen=True)
class SymmetricGame:
    """`payoffs[action, others]` pays whoever takes `action` while the rest take `others`, in sorted order.

    `places[player][action]` is the index of that action among the player's own.
    """

    payoffs: dict[tuple[int, Profile], Fraction]
    places: Sequence[Sequence[int]]

    def profile(self, mix: Mix) -> tuple[Mix, ...]:
        return tuple(tuple(share for _, share in sorted(zip(own, mix, strict=True))) for own in self.places)


def as_symmetric(matrix: Matrix, cancel: CancelToken) -> SymmetricGame | None:
    """The game if its players are interchangeable, with actions matched by name or else by place."""
    first = matrix.actions[0]
    if any(len(names) != len(first) for names in matrix.actions):
        return None
    matchings: list[Sequence[Sequence[int]]] = [[range(len(first))] * len(matrix.players)]
    if len(set(first)) == len(first) and all(set(names) == set(first) for names in matrix.actions):
        matchings.insert(0, [[names.index(name) for name in first] for names in matrix.actions])
    return next(filter(None, (_matched(matrix, places, cancel) for places in matchings)), None)


def _matched(matrix: Matrix, places: Sequence[Sequence[int]], cancel: CancelToken) -> SymmetricGame | None:
    common = [{place: action for action, place in enumerate(own)} for own in places]
    paid: dict[tuple[int, Profile], Fraction] = {}
    for profile, payoffs in matrix.payoffs.items():
        cancel.check()
        actions = [own[place] for own, place in zip(common, profile, strict=True)]
        everyone = tuple(sorted(actions))
        for action, payoff in zip(actions, payoffs, strict=True):
            at = everyone.index(action)
            if paid.setdefault((action, everyone[:at] + everyone[at + 1 :]), payoff) != payoff:
                return None
    return SymmetricGame(paid, places)


def symmetric_equilibria(game: SymmetricGame, cancel: CancelToken) -> list[Mix]:
    """The pure ones, each isolated one on two actions, and one more if a search finds it.

    Irrational ones are rounded.
    """
    size, others = len(game.places[0]), len(game.places) - 1
    found = [
        even_mix(size, [action])
        for action in range(size)
        for paid in [[game.payoffs[own, (action,) * others] for own in range(size)]]
        if paid[action] == max(paid)
    ]
    for pair in combinations(range(size if size <= MAX_ACTIONS_PAIRED else 0), 2):
        cancel.check()
        found += _on_pair(game, *pair)
    if size > 2:
        found += [mix for mix in _searched(game, not found, cancel) if not any(_near(mix, m) for m in found)]
    return found


def _near(first: Mix, second: Mix) -> bool:
    return all(abs(a - b) < Fraction(1, 10**9) for a, b in zip(first, second, strict=True))


def _on_pair(game: SymmetricGame, first: int, second: int) -> list[Mix]:
    """Each action's worth is a polynomial in the probability of `second`."""
    size, others = len(game.places[0]), len(game.places) - 1
    odds = [
        multiplied([Fraction(comb(others, k))], *[[_ZERO, _ONE]] * k, *[[_ONE, -_ONE]] * (others - k))
        for k in range(others + 1)
    ]

    def gain(action: int) -> list[Fraction]:
        crowds = ((first,) * (others - k) + (second,) * k for k in range(others + 1))
        gaps = (game.payoffs[action, crowd] - game.payoffs[first, crowd] for crowd in crowds)
        return added(*(multiplied(chance, [gap]) for chance, gap in zip(odds, gaps, strict=True)))

    mixes = []
    for share, exact in real_roots(gain(second), _ZERO, _ONE):
        slack = 0 if exact else Fraction(1, 10**DECIMALS)
        if all(value_at(gain(action), share) <= slack for action in range(size) if action != second):
            kept = share if exact else round(share, DECIMALS)
            mixes.append(tuple({first: 1 - kept, second: kept}.get(action, _ZERO) for action in range(size)))
    return mixes


def _searched(game: SymmetricGame, needed: bool, cancel: CancelToken) -> list[Mix]:
    """One that mixes every action if Newton's method finds it; failing that, a traced one if `needed`."""
    import numpy as np

    from ludolog.analysis.methods.agent_form import AgentForm, AgentPlay
    from ludolog.analysis.methods.logit import logit_candidates
    from ludolog.analysis.methods.polishing import polished

    size, amounts = len(game.places[0]), integers(list(game.payoffs.values()))
    least, plays = min(amounts), []
    for (action, others), amount in zip(game.payoffs, amounts, strict=True):
        orders = factorial(len(others)) // prod(map(factorial, Counter(others).values()))
        plays.append(AgentPlay((action, *others), orders, (orders * (amount - least),)))
    form, budget = AgentForm([size], plays), StepBudget(MAX_STEPS, cancel, "search for a symmetric mix")
    try:
        mixed = polished(form, np.zeros(size), np.ones(size, dtype=bool), Fraction(1, 100), budget)
        return mixed or (next(logit_candidates(form, budget), []) if needed else [])
    except TooLargeError:
        return []
