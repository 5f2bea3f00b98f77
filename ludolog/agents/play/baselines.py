"""The players that need no model, and the equilibria that any play is judged against."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from ludolog.agents.play.referee import View
from ludolog.analysis import NashEquilibrium, pure_nash, solve, strategic_form
from ludolog.errors import TooLargeError
from ludolog.game import Chance, Game, History, Outcome, Payoffs, as_matrix
from ludolog.tasks import NEVER, CancelToken


@dataclass(frozen=True)
class EquilibriumOutcomes:
    """The outcomes that each kind of pure equilibrium leads to. One play cannot show a mixed strategy."""

    nash: frozenset[History]
    pareto_nash: frozenset[History]
    """Of the Nash equilibria that no other is better than for one player and as good for the rest."""
    subgame_perfect: frozenset[History]
    complete: bool
    """False where the game is too large to list every Nash equilibrium."""
    focal: NashEquilibrium | None
    """What exact players play: the subgame-perfect equilibrium that pays most in all, pure if possible."""


def equilibrium_outcomes(game: Game, *, cancel: CancelToken = NEVER) -> EquilibriumOutcomes:
    solution = solve(game, cancel=cancel)
    perfect = solution.subgame_perfect.equilibria
    try:
        nash, complete = _pure_equilibria(game, cancel), True
    except TooLargeError:
        nash, complete = _by_payoffs((*solution.nash.equilibria, *perfect)), False
    unbeaten = [payoffs for payoffs in nash if not any(_beats(other, payoffs) for other in nash)]
    return EquilibriumOutcomes(
        nash=frozenset().union(*nash.values()),
        pareto_nash=frozenset().union(*(nash[payoffs] for payoffs in unbeaten)),
        subgame_perfect=frozenset().union(*_by_payoffs(perfect).values()),
        complete=complete,
        focal=max(perfect, key=lambda found: (found.pure, sum(found.payoffs)), default=None),
    )


def _pure_equilibria(game: Game, cancel: CancelToken) -> dict[Payoffs, set[History]]:
    form = strategic_form(game, cancel=cancel)
    found: dict[Payoffs, set[History]] = {}
    for profile in pure_nash(form.matrix, cancel=cancel).profiles:
        plans = [own[index] for own, index in zip(form.strategies, profile, strict=True)]
        cancel.check()
        found.setdefault(form.matrix.payoffs[profile], set()).update(
            play.history
            for play in form.tree.plays
            if all(
                plan.get(at) == act for plan, acts in zip(plans, play.acts, strict=True) for at, act in acts
            )
        )
    return found


def _by_payoffs(equilibria: Iterable[NashEquilibrium]) -> dict[Payoffs, set[History]]:
    found: dict[Payoffs, set[History]] = {}
    for equilibrium in equilibria:
        if equilibrium.pure:
            found.setdefault(equilibrium.payoffs, set()).update(history for history, _ in equilibrium.plays)
    return found


def _beats(better: Payoffs, worse: Payoffs) -> bool:
    return better != worse and all(a >= b for a, b in zip(better, worse, strict=True))


@dataclass(frozen=True)
class ExactPlayer:
    """Plays its part of one equilibrium, whatever is said."""

    equilibrium: NashEquilibrium
    rng: random.Random

    def speak(self, view: View) -> str:
        own = self.equilibrium.choices_of(view.player)
        if not own or own[0].action is None or as_matrix(view.game) is None:
            return ""
        return f"I will play {own[0].actions[own[0].action]}."

    def move(self, view: View) -> int:
        indices = range(len(view.node.actions))
        for choice in self.equilibrium.choices_of(view.player):
            if choice.history in view.positions:
                return self.rng.choices(indices, [float(p) for p in choice.probabilities])[0]
        return self.rng.choice(indices)  # an equilibrium leaves out only choices that cannot matter


def chance_at_random(game: Game, outcomes: Iterable[History]) -> Fraction:
    """How often `RandomPlayer`s end in one of `outcomes`."""
    total = Fraction(0)
    for history in outcomes:
        node, chance = game.root, Fraction(1)
        for index in history:
            assert not isinstance(node, Outcome)
            chance *= (
                node.probabilities[index] if isinstance(node, Chance) else Fraction(1, len(node.actions))
            )
            node = node.children[index]
        total += chance
    return total


@dataclass(frozen=True)
class RandomPlayer:
    rng: random.Random

    def speak(self, view: View) -> str:
        return ""

    def move(self, view: View) -> int:
        return self.rng.randrange(len(view.node.actions))
