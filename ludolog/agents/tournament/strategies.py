"""Strategies for repeated two-player matrix games, written in Prolog and run as safely as games are.

A strategy defines `select(Round, Past, Luck, Action)`. The game is put to it from its own side, as facts.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING

from ludolog.agents.play.referee import View
from ludolog.agents.tournament.situation_form import HOW_IT_DIFFERS, adapted, is_situation_form
from ludolog.agents.transcript import Unreadable
from ludolog.errors import InputError
from ludolog.game import Game, Matrix, Profile, as_matrix
from ludolog.solver.match import LUCK_STEPS, NO_CHOICE
from ludolog.solver.terms import distinct_terms, number_term
from ludolog.tasks import NEVER, CancelToken
from ludolog.textfiles import read_text

if TYPE_CHECKING:
    from ludolog.solver import Solver

SHIPPED = (
    "tit-for-tat",
    "grim",
    "win-stay-lose-shift",
    "best-reply",
    "always-cooperate",
    "always-defect",
    "random",
)
SELECT = ("select", 4)
MAX_STRATEGY_BYTES = 2**20
_MOST_ERRORS = 5


def load_strategy(name: str) -> str:
    """The Prolog of a shipped strategy, or of the file `name`."""
    if name in SHIPPED:
        return (resources.files("ludolog.resources") / "strategies" / f"{name}.pl").read_text("utf-8")
    return read_text(Path(name), limit=MAX_STRATEGY_BYTES)


def two_player_matrix(game: Game) -> Matrix:
    matrix = as_matrix(game)
    if matrix is None or len(matrix.players) != 2:
        raise InputError(
            "Strategies play games in which two players choose once, at the same time. "
            "Choose such a game, for example prisoner_dilemma."
        )
    return matrix


def cooperative_profile(matrix: Matrix) -> Profile:
    """The outcome that pays the pair most; among equals, the fairest and then the first."""
    return max(matrix.profiles(), key=lambda at: (sum(matrix.payoffs[at]), min(matrix.payoffs[at])))


def _from_side(side: int, mine: int, theirs: int) -> Profile:
    return (theirs, mine) if side else (mine, theirs)


def punishing_action(matrix: Matrix, side: int) -> int:
    """The action that holds the other player lowest, however they reply."""
    replies = range(len(matrix.actions[1 - side]))

    def their_payoffs(mine: int) -> list[Fraction]:
        return sorted((matrix.payoff(1 - side, _from_side(side, mine, r)) for r in replies), reverse=True)

    return min(range(len(matrix.actions[side])), key=their_payoffs)


def seated(strategy: str, matrix: Matrix, side: int) -> str:
    """`strategy`, followed by the game as `side` sees it. Places in the strategy's text stay true."""
    mine, theirs = distinct_terms(matrix.actions[side]), distinct_terms(matrix.actions[1 - side])
    together = cooperative_profile(matrix)
    facts = [f"my_action({action})." for action in mine]
    facts += [f"their_action({action})." for action in theirs]
    for i, own in enumerate(mine):
        for j, other in enumerate(theirs):
            paid = matrix.payoffs[_from_side(side, i, j)]
            facts.append(f"payoff({own}, {other}, {number_term(paid[side])}, {number_term(paid[1 - side])}).")
    facts += [
        f"cooperative({mine[together[side]]}).",
        f"their_cooperative({theirs[together[1 - side]]}).",
        f"punishing({mine[punishing_action(matrix, side)]}).",
    ]
    return "\n".join([adapted(strategy), "", *facts, ""])


def strategy_errors(strategy: str, matrix: Matrix, solver: Solver, cancel: CancelToken = NEVER) -> list[str]:
    """Why `strategy` cannot be loaded, in the words that a game would get."""
    # An unfinished last clause would swallow the facts after it, so the bare text is read first.
    declared = f"{strategy}\n"
    for program in (declared, seated(strategy, matrix, 0)):
        found = [found for found in solver.vet(program, [SELECT], cancel=cancel) if found.severity == "error"]
        errors = [error.describe(program) for error in found if program != declared or error.code == "syntax"]
        if errors:
            return errors[:_MOST_ERRORS] + [HOW_IT_DIFFERS] * (
                program != declared and is_situation_form(strategy)
            )
    return []


def _select_goal(matrix: Matrix, side: int, past: Sequence[Profile], luck: Fraction) -> str:
    """A goal whose answer `Index` is the place of the chosen action among the player's own."""
    mine, theirs = distinct_terms(matrix.actions[side]), distinct_terms(matrix.actions[1 - side])
    rounds = ", ".join(f"({mine[at[side]]})-({theirs[at[1 - side]]})" for at in reversed(past))
    chosen = f"select({len(past) + 1}, [{rounds}], {number_term(luck)}, Action)"
    return f"once(({chosen}, nonvar(Action), nth0(Index, [{', '.join(mine)}], Action)))"


@dataclass(frozen=True)
class StrategyPlayer:
    """A strategy asked one move at a time, so that it can face any kind of agent."""

    strategy: str
    solver: Solver
    rng: random.Random
    cancel: CancelToken = NEVER

    def speak(self, view: View) -> str:
        return ""

    def move(self, view: View) -> int:
        matrix = two_player_matrix(view.game)
        luck = Fraction(self.rng.randrange(LUCK_STEPS), LUCK_STEPS)
        goal = _select_goal(matrix, view.player, view.past, luck)
        result = self.solver.query(seated(self.strategy, matrix, view.player), goal, cancel=self.cancel)
        if not result.answers:
            raise Unreadable(result.message or NO_CHOICE)
        return int(result.answers[0]["Index"])
