"""The equilibrium solvers, each against a baseline in the same run. Times are CPU times.

    python -m benchmarks.equilibria [listing] [poker] [many] [large]

With no name, all run. `many` needs pygambit.
"""

import io
import random
import time
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, count, islice, product
from pathlib import Path

import click
import highspy

from ludolog.analysis import pure_nash, solve
from ludolog.analysis.methods.zero_sum import MinimaxProgram, minimax_program
from ludolog.analysis.nash import one_equilibrium
from ludolog.analysis.sequence_form import SequenceForm, sequence_form
from ludolog.analysis.syllabus import work_out
from ludolog.analysis.unfolding import MAX_NODES_SOLVED, unfold
from ludolog.game import Chance, Decision, Game, Matrix, Node, Outcome, Payoffs, Profile, as_matrix
from ludolog.game.efg import write_efg
from ludolog.game.nfg import write_nfg
from ludolog.services.load import load_game
from ludolog.solver import Solver
from ludolog.tasks import NEVER

CASES = Path(__file__).parents[1] / "tests" / "cases" / "solving"


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The least of several runs."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def case(name: str) -> Game:
    with Solver() as solver:
        return load_game(CASES / f"{name}.pl", solver)[1]


def random_matrix(sizes: Sequence[int], seed: int, values: int) -> Matrix:
    rng, names = random.Random(seed), tuple(tuple(map(str, range(size))) for size in sizes)
    cells = {
        cell: tuple(Fraction(rng.randrange(values)) for _ in sizes) for cell in product(*map(range, sizes))
    }
    return Matrix(tuple(f"p{player}" for player in range(len(sizes))), names, cells)


def liars_dice(sides: int) -> Game:
    """One die each. The highest face is wild, and a bid is raised or called a lie."""
    bids = list(product((1, 2), range(1, sides + 1)))
    wins = [Outcome((Fraction(sign), Fraction(-sign))) for sign in (1, -1)]

    def turn(dice: tuple[int, ...], said: tuple[int, ...]) -> Node:
        player = len(said) % 2
        after = {str(bids[i]): turn(dice, (*said, i)) for i in range(said[-1] + 1 if said else 0, len(bids))}
        if said:
            number, face = bids[said[-1]]
            after["liar"] = wins[
                1 - player if sum(die in (face, sides) for die in dice) >= number else player
            ]
        return Decision(player, tuple(after), tuple(after.values()), f"{dice[player]} {said}")

    rolls = list(product(range(1, sides + 1), repeat=2))
    odds = (Fraction(1, len(rolls)),) * len(rolls)
    return Game(("a", "b"), Chance(tuple(map(str, rolls)), odds, tuple(turn(dice, ()) for dice in rolls)))


def three_player_tree(seed: int) -> Game:
    """Chance and four moves. Each player sees some of the earlier moves."""
    rng = random.Random(seed)
    movers = [None, 0, 1, 2, rng.randrange(3)]
    seen = [
        {i for i, mover in enumerate(movers) if mover == player or rng.random() < 0.3} for player in range(3)
    ]

    def node(way: tuple[int, ...]) -> Node:
        if len(way) == len(movers):
            return Outcome(tuple(Fraction(rng.randrange(100)) for _ in range(3)))
        mover, children = movers[len(way)], (node((*way, 0)), node((*way, 1)))
        if mover is None:
            return Chance(("heads", "tails"), (Fraction(1, 2),) * 2, children)
        view = "".join(str(action) if i in seen[mover] else "-" for i, action in enumerate(way))
        return Decision(mover, ("left", "right"), children, view)

    return Game(("a", "b", "c"), node(()))


def can_be_best(table: Sequence[Sequence[Fraction]], own: Sequence[int], other: Sequence[int]) -> bool:
    """Whether a mix over `other` makes every action of `own` a best reply."""
    rows = [[*(table[i][j] for j in other), Fraction(-1), Fraction(0)] for i in own]
    rows.append([*(Fraction(1) for _ in other), Fraction(0), Fraction(1)])
    for column in range(len(rows)):
        pivot = next((i for i in range(column, len(rows)) if rows[i][column]), None)
        if pivot is None:
            return False
        rows[column], rows[pivot] = rows[pivot], rows[column]
        unit = [entry / rows[column][column] for entry in rows[column]]
        rows = [[a - row[column] * b for a, b in zip(row, unit, strict=True)] for row in rows]
        rows[column] = unit
    *mix, value = (row[-1] for row in rows)
    earnings = (sum(line[j] * share for j, share in zip(other, mix, strict=True)) for line in table)
    return min(mix) > 0 and max(earnings) <= value


def count_by_supports(matrix: Matrix) -> int:
    rows, columns = (range(len(names)) for names in matrix.actions)
    first = [[matrix.payoffs[i, j][0] for j in columns] for i in rows]
    second = [[matrix.payoffs[i, j][1] for i in rows] for j in columns]
    return sum(
        can_be_best(first, own, other) and can_be_best(second, other, own)
        for size in range(1, len(rows) + 1)
        for own, other in product(combinations(rows, size), combinations(columns, size))
    )


def listing() -> None:
    """Against the textbook method in exact numbers, which is right only for games without ties."""
    matrix = random_matrix((6, 6), 0, 10**6)
    assert len(solve(matrix.to_game()).nash.equilibria) == count_by_supports(matrix)
    ours, baseline = seconds(partial(solve, matrix.to_game()), 3), seconds(partial(count_by_supports, matrix))
    print(
        f"Every equilibrium of a 6x6 game: {ours:.3f} s, {baseline / ours:.1f} times as fast as by supports"
    )


def form_of(game: Game) -> SequenceForm:
    tree = unfold(game.players, game.root, NEVER, limit=MAX_NODES_SOLVED)
    return sequence_form(tree, tree.leaf_payoffs(), NEVER)


def verified_equilibrium(form: SequenceForm) -> None:
    assert form.regret(one_equilibrium(form, NEVER)) == 0


def bare_solve(program: MinimaxProgram) -> float:
    """HiGHS alone with its default options, once the program has been handed to it."""
    highs, endless = highspy.Highs(), highspy.kHighsInf
    highs.setOptionValue("output_flag", False)
    for unknown, gain in enumerate(program.objective):
        highs.addCol(-gain, -endless if unknown in program.free else 0, endless, 0, [], [])
    for terms, bound, equal in program.constraints:
        size = max(map(abs, terms.values()))
        values = [value / size for value in terms.values()]
        highs.addRow(bound / size if equal else -endless, bound / size, len(terms), list(terms), values)
    return seconds(highs.run)


def poker() -> None:
    games = {"Leduc poker": case("leduc3"), "Kuhn poker, 30 cards": case("kuhn30")}
    games |= {f"Liar's dice, {sides} sides": liars_dice(sides) for sides in (4, 6)}
    for name, game in games.items():
        form, repeats = form_of(game), 5 if game.outcome_count < 10_000 else 1
        bare = min(bare_solve(minimax_program(form, 0, 1)) for _ in range(repeats))
        exact, whole = (
            seconds(partial(verified_equilibrium, form), repeats),
            seconds(partial(solve, game), repeats),
        )
        print(
            f"{name}: bare HiGHS {bare:.4f} s; exact and verified from the sequence form {exact / bare:.1f} "
            f"times that; all of solve {whole:.3f} s, {whole / bare:.1f} times"
        )


def with_no_pure_equilibrium(sizes: Sequence[int], values: int) -> Iterator[Game]:
    matrices = (random_matrix(sizes, seed, values) for seed in count())
    return (matrix.to_game() for matrix in matrices if not pure_nash(matrix).profiles)


def many() -> None:
    """One equilibrium of each game, against Gambit's logit tracing. Neither time includes reading a file."""
    import pygambit

    groups = {
        f"{'x'.join(map(str, sizes))}, {values} payoff values": with_no_pure_equilibrium(sizes, values)
        for sizes, values in (
            ((2, 2, 2), 100),
            ((3, 3, 3), 100),
            ((3, 3, 3), 4),
            ((2,) * 5, 10),
            ((4,) * 4, 100),
        )
    }
    groups["trees for three"] = map(three_player_tree, count())
    solve(next(with_no_pure_equilibrium((3, 3, 3), 100)))  # loads NumPy
    for name, endless in groups.items():
        games, found, tracing, whole, theirs = list(islice(endless, 15)), 0, 0.0, 0.0, 0.0
        for game in games:
            found += bool(solve(game).nash.equilibria)
            tracing += seconds(lambda: one_equilibrium(form_of(game), NEVER))  # noqa: B023
            whole += seconds(partial(solve, game))
            matrix = as_matrix(game)
            read, text = (
                (pygambit.read_nfg, write_nfg(matrix)) if matrix else (pygambit.read_efg, write_efg(game))
            )
            theirs += seconds(partial(pygambit.nash.logit_solve, read(io.StringIO(text))))
        print(
            f"{name}: {found} of {len(games)} solved; pygambit {theirs:.2f} s; "
            f"tracing {tracing / theirs:.2f} times that, and all of solve {whole / theirs:.2f} times"
        )


def large() -> None:
    """Against one pass that adds up the game's payoffs."""
    games = {name: case(name) for name in ("traveler", "public8x3", "volunteer12", "cournot200")}
    names = tuple(map(str, range(200)))
    cells: dict[Profile, Payoffs] = {
        (i, j): (Fraction(2 * i - 3 * j), Fraction(2 * j - 3 * i)) for i in range(200) for j in range(200)
    }
    games["200x200 with dominant strategies"] = Matrix(("a", "b"), (names, names), cells).to_game()
    for name, game in games.items():
        one_pass = seconds(lambda: sum(sum(paid) for _, paid in game.outcomes()))  # noqa: B023
        whole = seconds(lambda: work_out(solve(game)))  # noqa: B023
        print(f"{name}: the analysis takes {whole:.2f} s, {whole / one_pass:.0f} passes over the game")


PARTS = {part.__name__: part for part in (listing, poker, many, large)}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(PARTS)))
def main(names: tuple[str, ...]) -> None:
    for name in names or PARTS:
        PARTS[name]()


if __name__ == "__main__":
    main()
