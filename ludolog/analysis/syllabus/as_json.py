"""The whole analysis as the JSON that `ludolog solve` prints."""

from fractions import Fraction
from typing import Any

from ludolog.analysis.solution_json import (
    dominated_json,
    equilibrium_json,
    number_text,
    path_json,
    solution_json,
)
from ludolog.analysis.syllabus import Syllabus
from ludolog.analysis.syllabus.sequential import SequentialEquilibrium
from ludolog.game import Game


def syllabus_json(syllabus: Syllabus) -> dict[str, Any]:
    solution, sequential, correlated = syllabus.solution, syllabus.sequential, syllabus.correlated
    game, matrix, weak = solution.game, solution.matrix, syllabus.weak_dominance
    result = solution_json(solution)
    coverage = result.pop("coverage")
    result |= {
        "sequential": [_sequential(game, each) for each in sequential.equilibria],
        "weakly_dominated": dominated_json(matrix, weak),
        "maximin": [str(each.value) if each else None for each in syllabus.maximin],
        "correlated": {"best_total": None},
    }
    if correlated and matrix:
        result["correlated"] = {
            "best_total": str(correlated.best_total),
            "payoffs": list(map(str, correlated.payoffs)),
            "lottery": [
                {
                    "actions": [own[a] for own, a in zip(matrix.actions, cell, strict=True)],
                    "probability": str(share),
                }
                for cell, share in correlated.lottery
            ],
            "region": [list(map(str, corner)) for corner in correlated.region] or None,
        }
    coverage["sequential"] = {"complete": sequential.complete, "note": sequential.note}
    coverage["weakly_dominated"] = {"complete": bool(weak and weak.complete)}
    if repetition := syllabus.repetition:
        result["repeated"] = [
            {
                "moves": path_json(game, each.history),
                "payoffs": list(map(str, each.payoffs)),
                "least_discount": str(each.least_discount),
            }
            for each in repetition.sustained
        ]
        coverage["repeated"] = {"complete": repetition.complete, "note": repetition.note}
    return {**result, "coverage": coverage}


def _sequential(game: Game, found: SequentialEquilibrium) -> dict[str, Any]:
    def text(share: Fraction) -> str:
        return number_text(share, found.profile.exact)

    beliefs = [
        {
            "player": game.players[belief.player],
            "after": path_json(game, history),
            "probability": text(share),
            "set": i,
        }
        for i, belief in enumerate(found.beliefs)
        for history, share in zip(belief.histories, belief.probabilities, strict=True)
    ]
    return {**equilibrium_json(game, found.profile), "beliefs": beliefs, "kind": found.kind}
