"""How many strategies a model turns from English into Prolog that plays exactly as a reference does.

python -m benchmarks.strategies MODEL

The descriptions are model-written, and in no prompt. Each pair of programs meets the same opponents.
"""

import sys
from contextlib import closing

from ludolog.agents.tournament.matches import play_strategies
from ludolog.agents.tournament.strategies import SHIPPED, load_strategy, two_player_matrix
from ludolog.backends import open_backend
from ludolog.evaluate.arena.strategy_check import write_strategy
from ludolog.game import Matrix, Profile
from ludolog.services.load import load_game
from ludolog.solver import Solver

_ROUNDS = 40
# Each description, and the condition on Round and Past under which its reference defects.
_CASES = {
    "Cooperate until they defect twice in a row, and then defect for ever.": (
        "append(_, [_-defect, _-defect|_], Past)"
    ),
    "Start by defecting, then copy what the other player did last.": "( Past = [] ; Past = [_-defect|_] )",
    "Cooperate in odd rounds and defect in even ones.": "Round mod 2 =:= 0",
    "Be nice for the first ten rounds. From then on, always defect.": "Round > 10",
    "Defect if they defected in either of the last two rounds. Otherwise cooperate.": (
        "( Past = [_-defect|_] ; Past = [_, _-defect|_] )"
    ),
    "Cooperate first. Later, cooperate if we both made the same move last time, and defect if not.": (
        "Past = [Mine-Theirs|_], Mine \\== Theirs"
    ),
    "Defect whenever they have defected more often than they have cooperated, and otherwise cooperate.": (
        "aggregate_all(count, member(_-defect, Past), N), 2 * N > Round - 1"
    ),
    "Open with cooperation, then do the opposite of their previous move.": "Past = [_-cooperate|_]",
    "Cooperate in round one. In every later round, play what they played in round one.": (
        "last(Past, _-defect)"
    ),
    "Defect only while my total payoff is lower than theirs.": (
        "aggregate_all(sum(U - V), (member(M-T, Past), payoff(M, T, U, V)), Lead), Lead < 0"
    ),
}


def plays(program: str, matrix: Matrix, solver: Solver) -> list[tuple[Profile, ...]]:
    opponents = [*((name, "0") for name in SHIPPED), *(("random", str(seed)) for seed in range(1, 6))]
    return [
        play_strategies(matrix, [program, load_strategy(name)], ("", seed), _ROUNDS, solver).profiles
        for name, seed in opponents
    ]


def main(model: str) -> None:
    right = 0
    with Solver() as solver, closing(open_backend(model)) as backend:
        matrix = two_player_matrix(load_game("prisoner_dilemma", solver)[1])
        for description, condition in _CASES.items():
            reference = f"select(Round, Past, _, defect) :- {condition}.\nselect(_, _, _, cooperate).\n"
            written = write_strategy(description, matrix, backend, solver)
            same = not written.problems and plays(written.program, matrix, solver) == plays(
                reference, matrix, solver
            )
            right += same
            verdict = "right" if same else "no program" if written.problems else "wrong"
            print(f"{verdict}, attempt {written.attempts}: {description}", flush=True)
            if not same:
                print(written.program, *written.problems, sep="\n")
    print(f"{right} of {len(_CASES)} play exactly as the reference does.")


if __name__ == "__main__":
    main(sys.argv[1])
