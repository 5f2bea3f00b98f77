"""Lays the facts over the outcomes, and measures how well they fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ludolog.english import Amount
from ludolog.errors import TooLargeError
from ludolog.formalize.rules.cast import Cast, Pattern
from ludolog.formalize.rules.facts import Fact
from ludolog.game import History

MOST_OUTCOMES = 400


@dataclass(frozen=True)
class Shape:
    """The tree without its payoffs: the decision at each inner node, and the choices made at each leaf."""

    inner: Mapping[History, int]
    leaves: Mapping[History, Pattern]
    sequential: bool


@dataclass(frozen=True)
class Reading:
    cast: Cast
    shape: Shape
    payoffs: Mapping[tuple[History, int], Fact]
    clashes: int = 0
    """Payoffs for which two statements of equal standing disagree."""
    unused: tuple[Amount, ...] = ()
    """Numbers that look like payoffs and found no place."""
    guesses: int = 0

    @property
    def gaps(self) -> list[tuple[History, int]]:
        players = range(len(self.cast.players))
        return [(leaf, p) for leaf in self.shape.leaves for p in players if (leaf, p) not in self.payoffs]

    @property
    def coverage(self) -> float:
        return len(self.payoffs) / (len(self.shape.leaves) * len(self.cast.players))

    @property
    def is_consistent(self) -> bool:
        """Every number has its place, and none contradicts another. Some payoffs may still be missing."""
        return self.coverage >= 0.5 and not self.clashes and not self.unused

    @property
    def is_whole(self) -> bool:
        return self.is_consistent and not self.gaps

    @property
    def lacks_one_outcome(self) -> bool:
        return self.is_consistent and 0 < len(self.gaps) <= len(self.cast.players)

    @property
    def fit(self) -> float:
        placed = len({fact.amount or fact.span for fact in self.payoffs.values()})
        clashing = self.clashes / max(1, len(self.payoffs))
        unplaced = len(self.unused) / max(1, placed + len(self.unused))
        return self.coverage - clashing - 1.5 * unplaced - 0.03 * self.guesses + self.cast.plausibility


def _ends_here(taken: Pattern, last: tuple[int, int], facts: Sequence[Fact]) -> bool:
    decided = {decision for decision, _ in taken}
    about = [fact.pattern for fact in facts if last in fact.pattern]
    goes_on = any({c for c in p if c[0] in decided} <= taken and not p <= taken for p in about)
    return any(pattern <= taken for pattern in about) and not goes_on


def _next_decision(
    cast: Cast, order: Sequence[int], taken: Pattern, last: tuple[int, int] | None
) -> int | None:
    later = order[order.index(last[0]) + 1 :] if last else order
    possible = [d for d in later if cast.decisions[d].after <= taken]
    return next((d for d in possible if last in cast.decisions[d].after), next(iter(possible), None))


def shape_of(cast: Cast, facts: Sequence[Fact], *, sequential: bool, first: int | None = None) -> Shape:
    in_any_order = first is not None and len(cast.decisions) == len(cast.players)
    in_any_order = in_any_order and not any(decision.after for decision in cast.decisions)
    order = sorted(
        range(len(cast.decisions)),
        key=lambda d: (
            cast.decisions[d].player if not sequential else in_any_order and cast.decisions[d].player != first
        ),
    )
    inner: dict[History, int] = {}
    leaves: dict[History, Pattern] = {}

    def grow(history: History, taken: Pattern, last: tuple[int, int] | None) -> None:
        if not sequential:
            decision = order[len(history)] if len(history) < len(order) else None
        else:
            decision = (
                None if last and _ends_here(taken, last, facts) else _next_decision(cast, order, taken, last)
            )
        if decision is None:
            leaves[history] = taken
            if len(leaves) > MOST_OUTCOMES:
                raise TooLargeError(f"The story would have over {MOST_OUTCOMES} outcomes.")
            return
        inner[history] = decision
        for option in range(len(cast.decisions[decision].options)):
            grow((*history, option), taken | {(decision, option)}, (decision, option))

    grow((), frozenset(), None)
    return Shape(inner, leaves, sequential)


def lay_out(cast: Cast, shape: Shape, facts: Sequence[Fact]) -> Reading:
    payoffs, clashes = {}, 0
    for leaf, taken in shape.leaves.items():
        applying = [fact for fact in facts if fact.pattern <= taken]
        for player in range(len(cast.players)):
            mine = [fact for fact in applying if fact.player == player]
            if mine:
                best = payoffs[leaf, player] = max(mine, key=lambda fact: fact.precedence)
                clashes += any(f.precedence == best.precedence and f.value != best.value for f in mine)
    return Reading(cast, shape, payoffs, clashes)
