"""Strategic reasoning with compiled prompts: a reconstruction of Gandhi, Sadigh and Goodman 2023.

    answer = ask(Problem(game), backend)        # the first mover's move, by factored reasoning
    answer.move, answer.correct, answer.first_fault

`decisions(game, player)` lists the other places to ask about. `broker` and `negotiator` play Deal or No Deal.
"""

from ludolog.agents.reasoning.asking import EXACT, METHODS, Answer, TraceLine, ask
from ludolog.agents.reasoning.compiler import Demonstration, Parts, compile_demonstration
from ludolog.agents.reasoning.problem import Announcement, Objective, Problem, decisions
from ludolog.agents.reasoning.suites import SUITES, Suite, suite

__all__ = [
    "EXACT",
    "METHODS",
    "SUITES",
    "Announcement",
    "Answer",
    "Demonstration",
    "Objective",
    "Parts",
    "Problem",
    "Suite",
    "TraceLine",
    "ask",
    "compile_demonstration",
    "decisions",
    "suite",
]
