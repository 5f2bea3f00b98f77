"""Analysis of a game in exact numbers. Each function returns its working as well as its answer.

`solve(game)` finds the equilibria and dominance, `syllabus.work_out` adds the rest of a course, and
`sweep.search` varies a parameter. The functions on a `Matrix` take `as_matrix(game)`, or
`strategic_form(game).matrix` for a tree. `read_back` and `report` put a game and its solution into English.
`compare_games` compares it with another game.
"""

from ludolog.analysis.best_responses import (
    BestReply,
    Level,
    Mix,
    PureNash,
    action_values,
    best_replies,
    best_reply,
    expected_payoffs,
    level_k,
    pure_nash,
    regret,
)
from ludolog.analysis.compare.games import Difference, GameComparison, compare_games
from ludolog.analysis.dominance import Dominance, Elimination, iterated_dominance
from ludolog.analysis.equilibrium import Equilibria, NashEquilibrium, StrategyChoice
from ludolog.analysis.families import Family, family
from ludolog.analysis.pareto import Pareto, pareto_optimal
from ludolog.analysis.readback import ReadbackLine, outcome_sentence, read_back
from ludolog.analysis.report import equilibrium_entry
from ludolog.analysis.solution import GameSolution, solve
from ludolog.analysis.strategic import StrategicForm, strategic_form
from ludolog.analysis.subgames import InductionStep, SubgamePerfect, subgame_perfect
from ludolog.analysis.threats import Threat

__all__ = [
    "BestReply",
    "Difference",
    "Dominance",
    "Elimination",
    "Equilibria",
    "Family",
    "GameComparison",
    "GameSolution",
    "InductionStep",
    "Level",
    "Mix",
    "NashEquilibrium",
    "Pareto",
    "PureNash",
    "ReadbackLine",
    "StrategicForm",
    "StrategyChoice",
    "SubgamePerfect",
    "Threat",
    "action_values",
    "best_replies",
    "best_reply",
    "compare_games",
    "equilibrium_entry",
    "expected_payoffs",
    "family",
    "iterated_dominance",
    "level_k",
    "outcome_sentence",
    "pareto_optimal",
    "pure_nash",
    "read_back",
    "regret",
    "solve",
    "strategic_form",
    "subgame_perfect",
]
