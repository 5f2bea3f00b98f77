"""The solver's speed: a warm check, tic-tac-toe, growth with the size of a game, and classroom games."""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import count, product
from pathlib import Path

import psutil

from ludolog.analysis import solve
from ludolog.files import load_example
from ludolog.game import Decision, Game, Matrix, Node, Outcome
from ludolog.solver import Solver, standalone, write_program
from ludolog.solver.runtime import ensure_swipl

CASES = Path(__file__).parents[1] / "tests" / "cases" / "solving"
LIST_PLAYS = "aggregate_all(count, game(s0, _), N), print(N)"
LIST_PAYOFFS = "forall((game(s0, F), finally(goal(P, U), F)), print(P-U))"


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def stock_prolog(program: str, goal: str, repeats: int = 1) -> float:
    """The time that a new swipl takes to consult the program beside the paper's solver and run `goal`."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "game.pl"
        path.write_text(standalone(program), "utf-8")
        command = [str(ensure_swipl()), "-q", "-f", "none", "-g", goal, "-t", "halt", str(path)]
        return seconds(lambda: subprocess.run(command, check=True, capture_output=True), repeats)


def played(solver: Solver, program: str) -> Game:
    check = solver.check(program)
    if check.game is None:
        raise SystemExit(check.errors[0].message)
    return check.game


def warm_check(solver: Solver) -> None:
    program = write_program(matrix_game(2, 2))

    def cold() -> None:
        with Solver(engine="swipl") as fresh:
            played(fresh, program)

    edits = count()
    warm = seconds(lambda: played(solver, program.replace("1, 1).", f"{next(edits)}, 1).")), 200)
    anew = seconds(lambda: played(solver, f"{program}\nextra :- {next(edits)} > 0."), 200)
    print(f"Warm check of a 2x2 game: {warm * 1000:.1f} ms; {anew * 1000:.1f} ms if a rule has changed")
    for name, baseline in (
        ("starting swipl for the same check", seconds(cold, 7)),
        (
            "starting swipl only to consult the game and print its payoffs",
            stock_prolog(program, LIST_PAYOFFS, 7),
        ),
    ):
        print(f"  {baseline / warm:.1f} times faster than {name} ({baseline * 1000:.0f} ms)")


def tic_tac_toe(solver: Solver) -> None:
    program = load_example("tic_tac_toe").program
    ours = seconds(lambda: solve(played(solver, program)), 3)
    memory = sum(psutil.Process(pid).memory_info().rss for pid in (None, solver.pid)) / 2**20
    print(f"Tic-tac-toe, checked and solved: {ours:.2f} s; both processes then hold {memory:.0f} MB")
    baseline = stock_prolog(program, LIST_PLAYS)
    print(f"  {baseline / ours:.1f} times faster than listing its plays with holds/2 ({baseline:.1f} s)")


def classroom_games() -> None:
    """Each in a new process, so that its memory is its own."""
    for name in ("public8x3", "volunteer12", "cournot200", "repeated4"):
        program = (CASES / f"{name}.pl").read_text("utf-8")
        with Solver() as solver:
            solver.start()
            started = time.perf_counter()
            game = played(solver, program)
            checking = time.perf_counter() - started
            memory = sum(psutil.Process(pid).memory_info().rss for pid in (None, solver.pid)) / 2**20
        print(
            f"{name}, {game.outcome_count:,} outcomes: checked in {checking:.2f} s, "
            f"when both processes hold {memory:.0f} MB; solved in {seconds(partial(solve, game)):.2f} s"
        )


def matrix_game(rows: int, columns: int) -> Game:
    actions = tuple(tuple(f"a{index}" for index in range(size)) for size in (rows, columns))
    payoffs = {cell: tuple(map(Fraction, cell)) for cell in product(*(range(len(own)) for own in actions))}
    return Matrix(("ann", "bo"), actions, payoffs).to_game()


def tree_game(depth: int) -> Game:
    def node(left: int, mover: int) -> Node:
        if not left:
            return Outcome((Fraction(1), Fraction(2)))
        actions = tuple(f"a{index}" for index in range(10))
        return Decision(mover, actions, tuple(node(left - 1, 1 - mover) for _ in actions))

    return Game(("ann", "bo"), node(depth, 0))


def growth(solver: Solver) -> None:
    for kind, games in (
        ("Matrix", [matrix_game(10, 10), matrix_game(25, 40), matrix_game(100, 100)]),
        ("Tree", [tree_game(depth) for depth in (2, 3, 4)]),
    ):
        before = 0.0
        for game in games:
            program = write_program(game)
            took = seconds(partial(played, solver, program))
            ratio = f", {took / before:.1f} times the time for a tenth of the size" if before else ""
            print(f"{kind} of {game.outcome_count:,} outcomes: {took * 1000:.0f} ms{ratio}")
            before = took


def main() -> None:
    with Solver() as solver:
        print(solver.start())
        warm_check(solver)
        tic_tac_toe(solver)
        growth(solver)
    classroom_games()


if __name__ == "__main__":
    main()
