"""How long it takes to list every extreme equilibrium of a two-player game.

    python -m benchmarks.equilibria [GAME.nfg]

The baseline is the textbook method, in exact numbers too: solve for every pair of equal supports. It is
right only for games without ties. With no file, the game is a seeded random one of 6 by 6.
"""

import random
import time
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path

import click

from ludolog.analysis import solve, strategic_form
from ludolog.files.opening import read_gambit
from ludolog.game import Game, Matrix
from ludolog.textfiles import read_text


def random_game(size: int) -> Game:
    rng, names = random.Random(0), tuple(map(str, range(size)))
    cells = {
        cell: (Fraction(rng.randrange(10**6)), Fraction(rng.randrange(10**6)))
        for cell in product(range(size), repeat=2)
    }
    return Matrix(("row", "column"), (names, names), cells).to_game()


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


@click.command()
@click.argument("path", required=False, type=click.Path(exists=True, path_type=Path))
def main(path: Path | None) -> None:
    game = read_gambit(path, read_text(path))[0] if path else random_game(6)
    if len(game.players) != 2:
        raise click.UsageError("Give a game for two players.")
    start = time.perf_counter()
    nash = solve(game).nash
    ours = time.perf_counter() - start
    baseline_count = count_by_supports(strategic_form(game).matrix)
    baseline = time.perf_counter() - start - ours
    print(f"solve: {len(nash.equilibria)} equilibria in {ours:.3f} s (complete: {nash.complete})")
    print(f"support enumeration: {baseline_count} equilibria in {baseline:.3f} s")
    print(f"ratio: {baseline / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
