"""What a course asks beyond Nash and subgame perfection. It needs HiGHS, so `solve` leaves it out."""

from dataclasses import dataclass

from ludolog.analysis.dominance import Dominance, iterated_dominance
from ludolog.analysis.solution import GameSolution
from ludolog.analysis.syllabus.correlated import Correlated, correlated_equilibria
from ludolog.analysis.syllabus.maximin import Maximin, maximin_values
from ludolog.analysis.syllabus.repeated import Repetition, grim_trigger
from ludolog.analysis.syllabus.sequential import SequentialEquilibria, sequential_equilibria
from ludolog.tasks import NEVER, CancelToken


@dataclass(frozen=True)
class Syllabus:
    """A part is None where the game is too large for it, and `repetition` also unless it was asked for."""

    solution: GameSolution
    sequential: SequentialEquilibria
    weak_dominance: Dominance | None
    maximin: tuple[Maximin | None, ...]
    correlated: Correlated | None
    repetition: Repetition | None


def work_out(solution: GameSolution, *, repeated: bool = False, cancel: CancelToken = NEVER) -> Syllabus:
    matrix = solution.matrix if solution.dominance else None
    return Syllabus(
        solution=solution,
        sequential=sequential_equilibria(solution, cancel),
        weak_dominance=iterated_dominance(matrix, weak=True, cancel=cancel) if matrix else None,
        maximin=maximin_values(solution, cancel),
        correlated=correlated_equilibria(solution, cancel),
        repetition=grim_trigger(solution, cancel) if repeated else None,
    )
