"""Whether reading, writing and drawing a game grow in step with its size.

Each row is the time for a game ten times as large, over the time for the usual size in the same run.
For the views, which draw only what is on show, it also gives the longest wait of the window's thread.
"""

import os
import random
import time
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import product

from ludolog.game import Decision, Game, Matrix, Node, Outcome
from ludolog.game.efg import read_efg, write_efg
from ludolog.game.nfg import read_nfg, write_nfg

_REPEATS = 3
_DIGITS = tuple("0123456789")


def _payoffs(chance: random.Random) -> tuple[Fraction, ...]:
    return Fraction(chance.randrange(100)), Fraction(chance.randrange(100), 4)


def _tree(levels: int) -> Game:
    chance = random.Random(0)

    def node(depth: int) -> Node:
        if depth == levels:
            return Outcome(_payoffs(chance))
        return Decision(depth % 2, _DIGITS, tuple(node(depth + 1) for _ in _DIGITS))

    return Game(("Ann", "Bo"), node(0))


def _matrix(rows: int, columns: int) -> Matrix:
    chance = random.Random(0)
    actions = tuple(tuple(f"a{number}" for number in range(count)) for count in (rows, columns))
    return Matrix(
        ("Ann", "Bo"), actions, {cell: _payoffs(chance) for cell in product(range(rows), range(columns))}
    )


def _seconds(work: Callable[[], object]) -> float:
    """Of this thread's own time, which other programs on the machine do not stretch."""
    times = []
    for _ in range(_REPEATS):
        start = time.thread_time()
        work()
        times.append(time.thread_time() - start)
    return min(times)


def _report(name: str, usual: float, larger: float) -> None:
    print(f"{name:<44} {usual * 1000:7.1f} ms {larger * 1000:7.1f} ms   ratio {larger / usual:4.1f}")


def _formats() -> None:
    trees, matrices = (_tree(3), _tree(4)), (_matrix(20, 50), _matrix(100, 100))
    _report("write .efg, 1,000 and 10,000 outcomes", *(_seconds(partial(write_efg, g)) for g in trees))
    _report("read .efg", *(_seconds(partial(read_efg, write_efg(g))) for g in trees))
    _report("write .nfg, 1,000 and 10,000 cells", *(_seconds(partial(write_nfg, m)) for m in matrices))
    _report("read .nfg", *(_seconds(partial(read_nfg, write_nfg(m))) for m in matrices))


def _views() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtWidgets import QApplication

    from ludolog.gui import theme
    from ludolog.gui.views import GameView

    app = QApplication([])
    theme.apply("light")
    view = GameView()
    view.resize(640, 560)
    view.show()

    def longest_wait(game: Game) -> float:
        start = time.thread_time()
        view.set_game(game)
        waits = [time.thread_time() - start]
        for _ in range(50):
            start = time.thread_time()
            app.processEvents()
            waits.append(time.thread_time() - start)
            time.sleep(0.02)
        return max(waits)

    def waits(*games: Game) -> list[float]:
        return [min(longest_wait(game) for _ in range(_REPEATS)) for game in games]

    _report("longest wait, tree of 1,000 and 10,000", *waits(_tree(3), _tree(4)))
    _report(
        "longest wait, matrix of 600 and 6,000", *waits(_matrix(20, 30).to_game(), _matrix(60, 100).to_game())
    )
    view.shut_down()


if __name__ == "__main__":
    _formats()
    _views()
