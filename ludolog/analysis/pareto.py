"""Outcomes that cannot be bettered for one player without harming another."""

from dataclasses import dataclass
from operator import ge

from ludolog.analysis.algebra.rationals import integers
from ludolog.analysis.budget import StepBudget
from ludolog.errors import TooLargeError
from ludolog.game import Game, History, Node, Outcome, Payoffs
from ludolog.tasks import NEVER, CancelToken

MAX_COMPARISONS = 1_000_000
MAX_OUTCOMES_LISTED = 5_000


@dataclass(frozen=True)
class Pareto:
    """In a very large tree one outcome stands for all that end alike, and `complete` is false."""

    optimal: tuple[History, ...]
    complete: bool = True


def pareto_optimal(game: Game, *, cancel: CancelToken = NEVER) -> Pareto:
    """The Pareto-optimal leaves of the game's tree."""
    complete = game.outcome_count <= MAX_OUTCOMES_LISTED
    outcomes = dict(game.outcomes()) if complete else _one_of_each_ending(game, cancel)
    # Whole numbers in the same order are far quicker to hash and compare than fractions.
    scaled = zip(*(integers(own) for own in zip(*outcomes.values(), strict=True)), strict=True)
    places: dict[tuple[int, ...], list[History]] = {}
    for place, payoffs in zip(outcomes, scaled, strict=True):
        cancel.check()
        places.setdefault(payoffs, []).append(place)

    budget = StepBudget(MAX_COMPARISONS, cancel, "compare every outcome")
    front: list[tuple[int, ...]] = []
    try:
        for payoffs in sorted(places, reverse=True):  # whatever improves on an outcome comes before it
            rivals = front[-1:] if len(payoffs) <= 2 else front
            budget.spend(len(rivals))
            if not any(all(map(ge, rival, payoffs)) for rival in rivals):
                front.append(payoffs)
    except TooLargeError:
        complete = False
    return Pareto(tuple(sorted(place for payoffs in front for place in places[payoffs])), complete)


def _one_of_each_ending(game: Game, cancel: CancelToken) -> dict[History, Payoffs]:
    first_way: dict[Node, History] = {game.root: ()}
    endings: dict[Payoffs, History] = {}
    for node in reversed(game.nodes):
        cancel.check()
        history = first_way[node]
        if isinstance(node, Outcome):
            endings.setdefault(node.payoffs, history)
            continue
        for index, child in enumerate(node.children):
            if child not in first_way:
                first_way[child] = (*history, index)
    return {history: payoffs for payoffs, history in endings.items()}
