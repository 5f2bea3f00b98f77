"""The sequence form of a tree with perfect recall. It is only as large as the tree, and holds integers."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import prod
from operator import add, mul

from ludolog.analysis.algebra.rationals import common_denominator
from ludolog.analysis.best_responses import Mix, even_mix
from ludolog.analysis.strategic import normalized
from ludolog.analysis.unfolding import Behaviour, Unfolded
from ludolog.game import Payoffs
from ludolog.tasks import CancelToken

NO_MOVE = -1
"""The sequence of a player who has not moved. Any other is its last action, counted over all sets."""


@dataclass(frozen=True)
class SequenceForm:
    """Information set i belongs to `owners[i]`, follows the sequence `parents[i]`, and has `actions[i]`.

    `cells` maps each player's sequence to how likely chance makes the plays that they allow, and then to
    each player's payoff weighted by that. A payoff of 1 for certain counts as `scale`, and as `unit`
    before it is weighted.
    """

    owners: tuple[int, ...]
    parents: tuple[int, ...]
    actions: tuple[range, ...]
    cells: dict[tuple[int, ...], list[int]]
    scale: int
    unit: int

    @property
    def size(self) -> int:
        return self.actions[-1].stop if self.actions else 0

    def sets_of(self, player: int) -> list[int]:
        return [index for index, owner in enumerate(self.owners) if owner == player]

    def choosers(self) -> list[int]:
        """The players who ever have more than one action."""
        return sorted({owner for owner, own in zip(self.owners, self.actions, strict=True) if len(own) > 1})

    def behaviour(self, weights: Sequence[Fraction]) -> list[Mix | None]:
        return [normalized(weights[own.start : own.stop]) for own in self.actions]

    def widest_gap(self) -> Fraction:
        """Roughly, between one player's best and worst payoffs."""
        cells = [cell for cell in self.cells.values() if cell[0]]
        amounts = [[cell[place] // cell[0] for cell in cells] for place in range(1, len(cells[0]))]
        return Fraction(max(max(own) - min(own) + 1 for own in amounts), self.unit)

    def best_alone(self) -> Behaviour:
        """The best plan where at most one player has a choice."""
        player = next(iter(self.choosers()), 0)
        gains = [0] * (self.size + 1)
        for sequences, cell in self.cells.items():
            gains[sequences[player]] += cell[player + 1]
        for index in reversed(self.sets_of(player)):
            gains[self.parents[index]] += max(gains[action] for action in self.actions[index])
        return [even_mix(len(own), [max(own, key=gains.__getitem__) - own.start]) for own in self.actions]

    def regret(self, behaviour: Behaviour) -> Fraction:
        """The most that any one player gains by another plan: zero exactly at a Nash equilibrium."""
        shares = [Fraction(0)] * self.size + [Fraction(1)]
        for parent, own, mix in zip(self.parents, self.actions, behaviour, strict=True):
            if mix and (before := shares[parent]):
                shares[own.start : own.stop] = mix if before == 1 else [before * share for share in mix]
        one = common_denominator(shares)
        weights = [share.numerator * (one // share.denominator) for share in shares]

        players = range(len(next(iter(self.cells))))
        gains = [[0] * len(weights) for _ in players]  # of each sequence, from the plays that it ends
        for sequences, cell in self.cells.items():
            factors = [weights[sequence] for sequence in sequences]
            idle = factors.count(0)
            if idle == 0:
                whole = prod(factors)
                for player, sequence in enumerate(sequences):
                    gains[player][sequence] += cell[player + 1] * (whole // factors[player])
            elif idle == 1:
                player = factors.index(0)
                gains[player][sequences[player]] += cell[player + 1] * prod(filter(None, factors))
        paid = [sum(map(mul, own, weights)) for own in gains]
        for owner, parent, own in reversed(list(zip(self.owners, self.parents, self.actions, strict=True))):
            gains[owner][parent] += max(gains[owner][own.start : own.stop])
        most = max(gains[player][NO_MOVE] * one - paid[player] for player in players)
        return Fraction(most, self.scale * one ** len(players))


def sequence_form(tree: Unfolded, payoffs: Sequence[Payoffs], cancel: CancelToken) -> SequenceForm:
    """The form of `tree` when its plays pay `payoffs`."""
    starts = [0, *accumulate(len(found.node.actions) for found in tree.sets)]
    # Plays share most of their numbers, and an object's identity is far quicker to hash than its value.
    chances = {id(play.chance): play.chance for play in tree.plays}
    vectors = {id(paid): paid for paid in payoffs}
    certain = common_denominator(chances.values())
    unit = common_denominator(value for paid in vectors.values() for value in paid)
    odds = {key: p.numerator * (certain // p.denominator) for key, p in chances.items()}
    amounts = {
        key: (1, *[value.numerator * (unit // value.denominator) for value in paid])
        for key, paid in vectors.items()
    }
    cells: dict[tuple[int, ...], list[int]] = {}
    for play, paid in zip(tree.plays, payoffs, strict=True):
        cancel.check()
        sequences = tuple([starts[own[-1][0]] + own[-1][1] if own else NO_MOVE for own in play.acts])
        weight = odds[id(play.chance)]
        cell = [weight * amount for amount in amounts[id(paid)]]
        cells[sequences] = list(map(add, cells[sequences], cell)) if sequences in cells else cell
    return SequenceForm(
        owners=tuple(found.node.player for found in tree.sets),
        parents=tuple(starts[at.after[0]] + at.after[1] if at.after else NO_MOVE for at in tree.sets),
        actions=tuple(map(range, starts, starts[1:])),
        cells=cells,
        scale=certain * unit,
        unit=unit,
    )
