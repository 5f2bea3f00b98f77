"""Checks a strategy as a game is checked: it must load and play, and what it really does is read back."""

from collections.abc import Sequence
from dataclasses import dataclass

from ludolog.agents.tournament.matches import play_strategies
from ludolog.agents.tournament.strategies import load_strategy, strategy_errors
from ludolog.backends.protocol import Backend
from ludolog.formalize.strategy import WrittenStrategy, formalize_strategy
from ludolog.game import Matrix
from ludolog.solver import Solver
from ludolog.solver.terms import comment
from ludolog.tasks import NEVER, CancelToken, Listener, ignore

_PARTNERS = ("always-cooperate", "always-defect", "random")
_ROUNDS = 60
_ROUNDS_READ_BACK = 8


@dataclass(frozen=True)
class StrategyCheck:
    """With no problems, it loads and plays. `sample_play` shows whether it is the strategy meant."""

    problems: tuple[str, ...]
    sample_play: tuple[str, ...] = ()


def check_strategy(
    program: str, matrix: Matrix, solver: Solver, cancel: CancelToken = NEVER
) -> StrategyCheck:
    """Load `program`, and play it in both seats against three simple partners."""
    if errors := strategy_errors(program, matrix, solver, cancel):
        return StrategyCheck(tuple(errors))
    sample_play = []
    for side in (0, 1):
        for partner in _PARTNERS:
            pair = [program, load_strategy(partner)][:: -1 if side else 1]
            match = play_strategies(matrix, pair, ("0", "1"), _ROUNDS, solver, cancel=cancel)
            if match.forfeit is not None:
                place = f"In round {len(match.profiles) + 1} as {matrix.players[side]} against {partner}"
                return StrategyCheck((f"{place}: {match.reason}",))
            if side == 0:
                own, theirs = (match.describe(matrix, each, _ROUNDS_READ_BACK) for each in (0, 1))
                sample_play.append(f"Against {theirs}, it plays {own}.")
    return StrategyCheck((), tuple(sample_play))


def write_strategy(
    description: str,
    matrix: Matrix,
    backend: Backend,
    solver: Solver,
    *,
    seed: int = 0,
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> WrittenStrategy:
    """The program begins with the description, as a comment."""

    def check(program: str) -> Sequence[str]:
        return check_strategy(program, matrix, solver, cancel).problems

    written = formalize_strategy(
        description, matrix.actions, backend, check, seed=seed, cancel=cancel, on_event=on_event
    )
    if written.problems:  # their line numbers must stay true
        return written
    return WrittenStrategy(f"{comment(description.strip())}\n{written.program}", (), written.attempts)
