"""Tournament matches: one solver request a match against one a move, and growth with the rounds."""

import random
import time
from collections.abc import Callable

from ludolog.agents.tournament.matches import play_match, play_strategies
from ludolog.agents.tournament.strategies import StrategyPlayer, load_strategy, two_player_matrix
from ludolog.files import load_example
from ludolog.solver import Solver

_SEEDS = ("first", "second")


def _best_of_three(work: Callable[[], object]) -> float:
    timings = []
    for _ in range(3):
        started = time.perf_counter()
        work()
        timings.append(time.perf_counter() - started)
    return min(timings)


def main() -> None:
    programs = [load_strategy("tit-for-tat"), load_strategy("random")]
    with Solver() as solver:
        game = solver.check(load_example("prisoner_dilemma").program).game
        assert game is not None
        matrix = two_player_matrix(game)

        def whole(rounds: int) -> float:
            return _best_of_three(lambda: play_strategies(matrix, programs, _SEEDS, rounds, solver))

        players = [StrategyPlayer(program, solver, random.Random(0)) for program in programs]
        by_move = _best_of_three(lambda: play_match(matrix, players, 100))
        usual, long, longest = whole(100), whole(1_000), whole(10_000)
    print(f"100 rounds, a request a move (baseline): {by_move * 1000:.0f} ms")
    print(f"100 rounds, one request: {usual * 1000:.0f} ms, {by_move / usual:.0f} times as fast")
    print(f"10,000 rounds take {longest / long:.1f} times as long as 1,000")


if __name__ == "__main__":
    main()
