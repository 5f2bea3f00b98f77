"""How many strategies a model turns from English into Prolog that plays exactly as a reference does.

python -m benchmarks.strategies MODEL

The descriptions are model-written, and in no prompt. Each pair of programs meets the same opponents.
"""

import sys
import tomllib
from contextlib import closing
from pathlib import Path

from ludolog.agents.tournament.matches import play_strategies
from ludolog.agents.tournament.strategies import SHIPPED, load_strategy, two_player_matrix
from ludolog.backends import open_backend
from ludolog.evaluate.arena.strategy_check import write_strategy
from ludolog.game import Matrix, Profile
from ludolog.services.load import load_game
from ludolog.solver import Solver

_ROUNDS = 40
_CASES = Path(__file__).with_suffix(".toml")
"""Each description, and the condition on Round and Past under which its reference defects."""


def plays(program: str, matrix: Matrix, solver: Solver) -> list[tuple[Profile, ...]]:
    opponents = [*((name, "0") for name in SHIPPED), *(("random", str(seed)) for seed in range(1, 6))]
    return [
        play_strategies(matrix, [program, load_strategy(name)], ("", seed), _ROUNDS, solver).profiles
        for name, seed in opponents
    ]


def main(model: str) -> None:
    right, cases = 0, tomllib.loads(_CASES.read_text(encoding="utf-8"))["strategy"]
    with Solver() as solver, closing(open_backend(model)) as backend:
        matrix = two_player_matrix(load_game("prisoner_dilemma", solver)[1])
        for case in cases:
            description, condition = case["description"], case["defects"]
            reference = f"select(Round, Past, _, defect) :- ( {condition} ).\nselect(_, _, _, cooperate).\n"
            written = write_strategy(description, matrix, backend, solver)
            same = not written.problems and plays(written.program, matrix, solver) == plays(
                reference, matrix, solver
            )
            right += same
            verdict = "right" if same else "no program" if written.problems else "wrong"
            print(f"{verdict}, attempt {written.attempts}: {description}", flush=True)
            if not same:
                print(written.program, *written.problems, sep="\n")
    print(f"{right} of {len(cases)} play exactly as the reference does.")


if __name__ == "__main__":
    main(sys.argv[1])
