"""A solution as the JSON that `ludolog solve` prints. Exact numbers are strings, such as "3/2"."""

from collections.abc import Sequence
from decimal import ROUND_UP, Context
from fractions import Fraction
from typing import Any

from ludolog.analysis.algebra.rationals import DECIMALS, PAYOFF_DECIMALS
from ludolog.analysis.dominance import Dominance
from ludolog.analysis.equilibrium import NashEquilibrium
from ludolog.analysis.solution import GameSolution
from ludolog.game import Game, History, Matrix, Outcome, show


def solution_json(solution: GameSolution) -> dict[str, Any]:
    game = solution.game
    parts = {"nash": solution.nash, "subgame_perfect": solution.subgame_perfect}
    return {
        "players": list(game.players),
        "outcomes": game.outcome_count,
        "complete": solution.complete,
        "rounded": game.rounded,
        **{key: [equilibrium_json(game, found) for found in part.equilibria] for key, part in parts.items()},
        "threats": [
            {
                "player": game.players[threat.player],
                "after": path_json(game, threat.history),
                "action": threat.action,
            }
            for threat in solution.threats
        ],
        "dominated": dominated_json(solution.matrix, solution.dominance),
        "pareto": [_outcome(game, history) for history in solution.pareto.optimal],
        "family": solution.family.name if solution.family else None,
        "coverage": {
            **{key: {"complete": part.complete, "note": part.note} for key, part in parts.items()},
            "dominated": {"complete": bool(solution.dominance and solution.dominance.complete)},
            "pareto": {"complete": solution.pareto.complete},
        },
    }


def number_text(value: Fraction, exact: bool = True, places: int = DECIMALS) -> str:
    """A fraction such as "3/2", or a decimal where the number stands for an irrational one."""
    return str(value) if exact else show(round(value, places))


def path_json(game: Game, history: History) -> list[str]:
    return [move.action for move in game.moves(history)]


def _mix(actions: Sequence[str], shares: Sequence[Fraction], exact: bool = True) -> dict[str, str]:
    totals: dict[str, Fraction] = {}
    for action, share in zip(actions, shares, strict=True):
        if share:  # a Gambit file may give two actions one name
            totals[action] = totals.get(action, Fraction(0)) + share
    return {action: number_text(share, exact) for action, share in totals.items()}


def equilibrium_json(game: Game, equilibrium: NashEquilibrium) -> dict[str, Any]:
    exact = equilibrium.exact
    choices = [
        {
            "player": game.players[choice.player],
            "after": path_json(game, choice.history),
            "play": _mix(choice.actions, choice.probabilities, exact),
        }
        for choice in equilibrium.choices
    ]
    regret = Context(prec=2, rounding=ROUND_UP).divide(*equilibrium.regret.as_integer_ratio())
    return {
        "payoffs": [number_text(paid, exact, PAYOFF_DECIMALS) for paid in equilibrium.payoffs],
        "pure": equilibrium.pure,
        "exact": exact,
        **({} if exact else {"regret": f"{regret:f}"}),
        "choices": choices,
    }


def _outcome(game: Game, history: History) -> dict[str, Any]:
    end = game.node_at(history)
    assert isinstance(end, Outcome)
    return {"moves": path_json(game, history), "payoffs": list(map(str, end.payoffs))}


def dominated_json(matrix: Matrix | None, dominance: Dominance | None) -> list[dict[str, Any]]:
    if not (dominance and matrix):
        return []
    return [
        {
            "round": step.round,
            "player": matrix.players[step.player],
            "action": matrix.actions[step.player][step.action],
            "by": _mix(matrix.actions[step.player], step.by),
        }
        for step in dominance.steps
    ]
