"""A solution as the JSON that `ludolog solve` prints. Exact numbers are strings, such as "3/2"."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from ludolog.analysis.equilibrium import NashEquilibrium
from ludolog.analysis.solution import GameSolution
from ludolog.game import Game, History, Outcome


def solution_json(solution: GameSolution) -> dict[str, Any]:
    game = solution.game
    parts = {"nash": solution.nash, "subgame_perfect": solution.subgame_perfect}
    return {
        "players": list(game.players),
        "outcomes": game.outcome_count,
        "complete": solution.complete,
        **{key: [_equilibrium(game, found) for found in part.equilibria] for key, part in parts.items()},
        "threats": [
            {
                "player": game.players[threat.player],
                "after": _path(game, threat.history),
                "action": threat.action,
            }
            for threat in solution.threats
        ],
        "dominated": _dominated(solution),
        "pareto": [_outcome(game, history) for history in solution.pareto.optimal],
        "family": solution.family.name if solution.family else None,
        "coverage": {
            **{key: {"complete": part.complete, "note": part.note} for key, part in parts.items()},
            "dominated": {"complete": bool(solution.dominance and solution.dominance.complete)},
            "pareto": {"complete": solution.pareto.complete},
        },
    }


def _numbers(values: Iterable[Fraction]) -> list[str]:
    return [str(value) for value in values]


def _path(game: Game, history: History) -> list[str]:
    return [move.action for move in game.moves(history)]


def _mix(actions: Sequence[str], shares: Sequence[Fraction]) -> dict[str, str]:
    totals: dict[str, Fraction] = {}
    for action, share in zip(actions, shares, strict=True):
        if share:  # a Gambit file may give two actions one name
            totals[action] = totals.get(action, Fraction(0)) + share
    return {action: str(share) for action, share in totals.items()}


def _equilibrium(game: Game, equilibrium: NashEquilibrium) -> dict[str, Any]:
    choices = [
        {
            "player": game.players[choice.player],
            "after": _path(game, choice.history),
            "play": _mix(choice.actions, choice.probabilities),
        }
        for choice in equilibrium.choices
    ]
    return {"payoffs": _numbers(equilibrium.payoffs), "pure": equilibrium.pure, "choices": choices}


def _outcome(game: Game, history: History) -> dict[str, Any]:
    end = game.node_at(history)
    assert isinstance(end, Outcome)
    return {"moves": _path(game, history), "payoffs": _numbers(end.payoffs)}


def _dominated(solution: GameSolution) -> list[dict[str, Any]]:
    if not (solution.dominance and solution.matrix):
        return []
    actions = solution.matrix.actions
    return [
        {
            "round": step.round,
            "player": solution.game.players[step.player],
            "action": actions[step.player][step.action],
            "by": _mix(actions[step.player], step.by),
        }
        for step in solution.dominance.steps
    ]
