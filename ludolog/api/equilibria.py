"""A game's solution as public records."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from ludolog.api.results import Choice, Equilibrium, Solution

if TYPE_CHECKING:
    from ludolog.analysis import GameSolution, NashEquilibrium, StrategyChoice
    from ludolog.game import Game


def public_solution(found: GameSolution) -> Solution:
    game = found.game
    return Solution(
        players=game.players,
        nash=tuple(_equilibrium(game, each) for each in found.nash.equilibria),
        subgame_perfect=tuple(_equilibrium(game, each) for each in found.subgame_perfect.equilibria),
        complete=found.complete,
        note=" ".join(dict.fromkeys([found.nash.note, found.subgame_perfect.note])),
        family=found.family.name if found.family else None,
    )


def _equilibrium(game: Game, found: NashEquilibrium) -> Equilibrium:
    choices = tuple(_choice(game, choice) for choice in found.choices)
    return Equilibrium(payoffs=tuple(found.payoffs), pure=found.pure, choices=choices)


def _choice(game: Game, choice: StrategyChoice) -> Choice:
    play: dict[str, Fraction] = {}
    for action, share in zip(choice.actions, choice.probabilities, strict=True):
        if share:  # a Gambit file may give two actions one name
            play[action] = play.get(action, Fraction(0)) + share
    after = tuple(move.action for move in game.moves(choice.history))
    return Choice(player=game.players[choice.player], after=after, play=play)
