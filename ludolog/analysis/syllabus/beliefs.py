"""Beliefs that are consistent with a profile, and under which each of its choices is a best response.

Consistent beliefs are the limit of Bayes' rule as each unplayed action is taken by a vanishing slip
(Kreps and Wilson 1982). Each slip has an order of smallness, and a weight among the slips of its order.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import NamedTuple

from ludolog.analysis.algebra.linear_program import Constraint, maximize
from ludolog.analysis.algebra.rationals import integers
from ludolog.analysis.best_responses import Mix, best_indices, even_mix
from ludolog.analysis.unfolding import Act, Behaviour, Unfolded, average, set_key
from ludolog.game import Chance, Decision, Game, History, Node, Outcome, Payoffs
from ludolog.tasks import CancelToken

_ROUNDS_OF_FILLING = 8
_ORDER_OF_A_SLIP = 10**6
"""So large that two slips are always less likely than any one."""
_BY_CHANCE: Act = (-1, 0)
"""Stands for a move that chance never makes."""

_Slips = Mapping[Act, tuple[int, Fraction]]


@dataclass(frozen=True)
class SetBelief:
    """At one information set, how likely `player` thinks each of the nodes at `histories`.

    `worths[i][action]` is what the action pays the player from node i. The set is `reached` if the
    profile comes to it, and then the beliefs follow by Bayes' rule.
    """

    player: int
    histories: tuple[History, ...]
    probabilities: Mix
    reached: bool
    worths: tuple[Payoffs, ...]

    @property
    def expected(self) -> Payoffs:
        """What each action pays on average, on these beliefs."""
        return average([pair for pair in zip(self.probabilities, self.worths, strict=True) if pair[0]])


class Assessment(NamedTuple):
    """A mix and a belief for each information set. `regret` is the most that a change at one set gains."""

    mixes: list[Mix]
    beliefs: tuple[SetBelief, ...]
    regret: Fraction


class _Arrival(NamedTuple):
    """One node of a set: the unplayed actions on the way, and the probability of all the other moves."""

    history: History
    slips: frozenset[Act]
    weight: Fraction
    worths: Payoffs


class BeliefSearch:
    """For one game with perfect recall."""

    def __init__(self, game: Game, tree: Unfolded, cancel: CancelToken) -> None:
        self._tree, self._cancel = tree, cancel
        self._nodes: list[tuple[History, Node]] = list(game.walk())

    def assessment(self, behaviour: Behaviour, tolerance: Fraction) -> Assessment | None:
        """The profile with beliefs under which no choice loses more than `tolerance`, if any are found.

        Where the profile is silent, a best response is filled in.
        """
        sets = self._tree.sets
        mixes = [mix or even_mix(len(at.node.actions), [0]) for mix, at in zip(behaviour, sets, strict=True)]
        for _ in range(_ROUNDS_OF_FILLING):
            arrivals = self._arrivals(mixes)
            found = self._believing(mixes, arrivals, {})
            better = {
                index: even_mix(len(mixes[index]), best[:1])
                for index, belief in enumerate(found.beliefs)
                if behaviour[index] is None
                and mixes[index].index(Fraction(1)) not in (best := best_indices(belief.expected))
            }
            if not better:
                break
            mixes = [better.get(index, mix) for index, mix in enumerate(mixes)]
        if found.regret > tolerance:
            found = self._believing(
                found.mixes, arrivals, self._fitting_slips(found.mixes, arrivals, tolerance)
            )
        return found if found.regret <= tolerance else None

    def _arrivals(self, mixes: Sequence[Mix]) -> list[list[_Arrival]]:
        indices = self._tree.indices

        def shares(history: History, node: Decision | Chance) -> Mix:
            return node.probabilities if isinstance(node, Chance) else mixes[indices[set_key(node, history)]]

        values: dict[History, Payoffs] = {}
        for history, node in reversed(self._nodes):
            self._cancel.check()
            if isinstance(node, Outcome):
                values[history] = node.payoffs
            else:
                values[history] = average(
                    [(p, values[*history, i]) for i, p in enumerate(shares(history, node)) if p]
                )

        arrivals: list[list[_Arrival]] = [[] for _ in mixes]
        ways: dict[History, tuple[frozenset[Act], Fraction]] = {(): (frozenset(), Fraction(1))}
        for history, node in self._nodes:
            if isinstance(node, Outcome):
                continue
            self._cancel.check()
            slips, weight = ways[history]
            index = indices[set_key(node, history)] if isinstance(node, Decision) else None
            for action, share in enumerate(shares(history, node)):
                if not isinstance(node.children[action], Outcome):
                    slip = _BY_CHANCE if index is None else (index, action)
                    ways[*history, action] = (slips, weight * share) if share else (slips | {slip}, weight)
            if index is not None and isinstance(node, Decision):
                worths = tuple(values[*history, action][node.player] for action in range(len(node.actions)))
                arrivals[index].append(_Arrival(history, slips, weight, worths))
        return arrivals

    def _believing(
        self, mixes: list[Mix], arrivals: Sequence[Sequence[_Arrival]], slips: _Slips
    ) -> Assessment:
        """A slip that `slips` leaves out is of a higher order than those in it."""
        rarest = (_ORDER_OF_A_SLIP + len(slips), Fraction(1))
        sizes = {**slips, _BY_CHANCE: (_ORDER_OF_A_SLIP**2, Fraction(1))}
        beliefs, regret, zero = [], Fraction(0), Fraction(0)
        for at, mix, own in zip(self._tree.sets, mixes, arrivals, strict=True):
            self._cancel.check()
            orders = [sum(sizes.get(slip, rarest)[0] for slip in node.slips) for node in own]
            least = min(orders)
            weights = [
                prod((sizes.get(slip, rarest)[1] for slip in node.slips), start=node.weight)
                if order == least
                else zero
                for node, order in zip(own, orders, strict=True)
            ]
            total = sum(filter(None, weights))
            shares = tuple(weight and weight / total for weight in weights)
            histories, worths = tuple(node.history for node in own), tuple(node.worths for node in own)
            beliefs.append(SetBelief(at.node.player, histories, shares, least == 0, worths))
            expected = beliefs[-1].expected
            regret = max(regret, max(expected) - _mean(mix, expected))
        return Assessment(mixes, tuple(beliefs), regret)

    def _fitting_slips(
        self, mixes: Sequence[Mix], arrivals: Sequence[Sequence[_Arrival]], tolerance: Fraction
    ) -> _Slips:
        """Sizes of slip that make best responses of the choices at sets whose nodes differ by one slip.

        There a best response is a linear condition on the weights. Each linear program makes as many of
        them positive as it can, and leaves the sets that it does not reach to slips of the next order.
        """
        conditions: list[list[dict[Act, Fraction]]] = []
        for mix, own in zip(mixes, arrivals, strict=True):
            shared = frozenset.intersection(*(node.slips for node in own))
            nearest = [node for node in own if len(node.slips - shared) == 1 and _BY_CHANCE not in node.slips]
            if not nearest or any(node.slips == shared for node in own):
                continue
            conditions.append([{} for _ in mix])
            for node in nearest:
                (slip,) = node.slips - shared
                for row, worth in zip(conditions[-1], node.worths, strict=True):
                    row[slip] = row.get(slip, 0) + node.weight * (worth - _mean(mix, node.worths) - tolerance)

        slips: dict[Act, tuple[int, Fraction]] = {}
        while conditions:
            acts = {act: i for i, act in enumerate(sorted({act for rows in conditions for act in rows[0]}))}
            size = len(acts)
            constraints = [
                Constraint(
                    dict(zip(map(acts.__getitem__, row), integers(list(row.values())), strict=True)), 0
                )
                for rows in conditions
                for row in rows
            ]
            for place in range(size):  # a second unknown is 1 if the weight can be positive
                constraints += [Constraint({size + place: 1, place: -1}, 0), Constraint({size + place: 1}, 1)]
            weights = maximize([0] * size + [1] * size, constraints, self._cancel).point
            positive = {
                act: (_ORDER_OF_A_SLIP + len(slips), weights[i]) for act, i in acts.items() if weights[i]
            }
            if not positive:
                break
            slips.update(positive)
            conditions = [rows for rows in conditions if positive.keys().isdisjoint(rows[0])]
        return slips


def _mean(mix: Mix, values: Sequence[Fraction]) -> Fraction:
    return sum((share * value for share, value in zip(mix, values, strict=True) if share), Fraction(0))
