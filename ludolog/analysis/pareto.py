"""Outcomes that cannot be bettered for one player without harming another."""

from collections.abc import Mapping
from dataclasses import dataclass
from operator import ge

from ludolog.analysis.budget import Budget
from ludolog.errors import TooLargeError
from ludolog.game import Game, History, Matrix, Node, Outcome, Payoffs
from ludolog.tasks import NEVER, CancelToken

MAX_COMPARISONS = 1_000_000
MAX_OUTCOMES_LISTED = 5_000

Place = tuple[int, ...]
"""A profile of a matrix, or a history of a tree."""


@dataclass(frozen=True)
class Pareto:
    """The optimal outcomes; and for each of the others, an optimal one that improves on it.

    In a very large tree one outcome stands for all that end alike, and `complete` is false.
    """

    optimal: tuple[Place, ...]
    improved_by: Mapping[Place, Place]
    complete: bool = True


def pareto_optimal(game: Game | Matrix, *, cancel: CancelToken = NEVER) -> Pareto:
    """The Pareto-optimal cells of a matrix, or leaves of a tree."""
    complete = isinstance(game, Matrix) or game.outcome_count <= MAX_OUTCOMES_LISTED
    if isinstance(game, Matrix):
        outcomes = dict(game.payoffs)
    else:
        outcomes = dict(game.outcomes()) if complete else _one_of_each_ending(game, cancel)
    places: dict[Payoffs, list[Place]] = {}
    for place, payoffs in outcomes.items():
        cancel.check()
        places.setdefault(payoffs, []).append(place)

    budget = Budget(MAX_COMPARISONS, cancel, "compare every outcome")
    front: list[Payoffs] = []
    improved_by: dict[Place, Place] = {}
    try:
        for payoffs in sorted(places, reverse=True):  # whatever improves on an outcome comes before it
            rivals = front[-1:] if len(payoffs) <= 2 else front
            budget.spend(len(rivals))
            better = next((rival for rival in rivals if all(map(ge, rival, payoffs))), None)
            if better is None:
                front.append(payoffs)
            else:
                improved_by.update(dict.fromkeys(places[payoffs], places[better][0]))
    except TooLargeError:
        complete = False
    return Pareto(
        tuple(sorted(place for payoffs in front for place in places[payoffs])), improved_by, complete
    )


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
