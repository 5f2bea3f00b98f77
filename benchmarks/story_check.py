"""How many wrong games the check against the story flags, and how many right ones.

    python -m benchmarks.story_check [SET.jsonl...] [--replies REPLIES.jsonl]

Each numeric story's labelled game is checked as it is, and with one fault put in; then again with its
players and actions renamed p1, p2 and C, D. The baseline only compares the sets of numbers.
"""

import json
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations, product
from math import factorial, prod
from pathlib import Path
from typing import Any

import click

from ludolog.cli.output import print_table
from ludolog.english import amounts
from ludolog.game import Decision, Game, History, Node, Outcome, Payoffs, as_matrix
from ludolog.game.nested import game_from_label
from ludolog.storycheck import check_story

Row = dict[str, Any]
Cells = dict[History, Payoffs]
FAULTS_OF_A_KIND = 2
MAX_LISTINGS = 600
ROOT = Path(__file__).parents[1]


@dataclass(frozen=True)
class Case:
    """`fault` is empty for a right game."""

    row: Row
    names: str
    fault: str
    game: Game


def rebuilt(game: Game, cells: Cells, *, anonymous: bool = False) -> Game:
    letters: dict[str, str] = {}

    def build(node: Node, history: History) -> Node:
        if not isinstance(node, Decision):
            return Outcome(cells[history])
        actions = node.actions
        if anonymous:
            actions = tuple(letters.setdefault(a, chr(ord("C") + len(letters))) for a in actions)
        children = tuple(build(child, (*history, i)) for i, child in enumerate(node.children))
        return Decision(node.player, actions, children, node.information_set)

    players = tuple(f"p{i + 1}" for i in range(len(game.players))) if anonymous else game.players
    return Game(players, build(game.root, ()))


def _swapped(values: Sequence[Any], i: int, j: int) -> tuple[Any, ...]:
    return tuple(values[{i: j, j: i}.get(k, k)] for k in range(len(values)))


def faults(game: Game, rng: random.Random) -> dict[str, list[Cells]]:
    cells = dict(game.outcomes())
    pairs = list(combinations(range(len(game.players)), 2))
    matrix = as_matrix(game)

    def changed(change: Callable[[Any], Any]) -> list[Cells]:
        return [
            {**cells, at: (*paid[:i], change(paid[i]), *paid[i + 1 :])}
            for at, paid in cells.items()
            for i in range(len(paid))
        ]

    def exchanged(player: int, a: int, b: int) -> Cells:
        return {
            h: cells[*h[:player], {a: b, b: a}.get(h[player], h[player]), *h[player + 1 :]] for h in cells
        }

    if matrix:
        mirrored = [(h, _swapped(h, 0, 1)) for h in cells if h[0] < h[1] and _swapped(h, 0, 1) in cells]
        sizes = [len(own) for own in matrix.actions]
        actions = [exchanged(p, a, b) for p, n in enumerate(sizes) for a, b in combinations(range(n), 2)]
        if len(set(matrix.actions)) == 1:  # or the two names are exchanged for everyone
            actions += [{h: cells[tuple({0: 1, 1: 0}.get(a, a) for a in h)] for h in cells}]
    else:
        mirrored = [(g, h) for g, h in combinations(cells, 2) if g[:-1] != h[:-1]]
        siblings = [(g, h) for g, h in combinations(cells, 2) if g[:-1] == h[:-1]]
        actions = [{**cells, g: cells[h], h: cells[g]} for g, h in siblings]
    return {
        "two payoffs of a cell swapped": [
            {**cells, h: _swapped(cells[h], *pair)} for h in cells for pair in pairs
        ],
        "off-diagonal cells swapped": [{**cells, g: cells[h], h: cells[g]} for g, h in mirrored],
        "sign flipped": [*changed(lambda v: -v), {h: tuple(map(abs, paid)) for h, paid in cells.items()}],
        "a number changed": changed(lambda value: value + rng.choice((-2, -1, 1, 2, 5))),
        "actions exchanged": actions,
        "players exchanged": [{h: _swapped(paid, *pair) for h, paid in cells.items()} for pair in pairs],
    }


def _shape(game: Game) -> object:
    """Equal for games that differ only in their names and in the order of players and actions."""

    def tree(node: Node, order: Sequence[int]) -> tuple[Any, ...]:
        if isinstance(node, Outcome):
            return (-1, *(node.payoffs[player] for player in order))
        assert isinstance(node, Decision)
        return (order.index(node.player), *sorted(tree(child, order) for child in node.children))

    matrix, orders = as_matrix(game), list(permutations(range(len(game.players))))
    if matrix is None:
        return min(tree(game.root, order) for order in orders)
    if prod(factorial(len(own)) for own in matrix.actions) > MAX_LISTINGS:  # a coarser likeness will do
        return sorted(sorted(paid) for paid in matrix.payoffs.values())
    return min(
        [
            tuple(matrix.payoffs[tuple(profile[order.index(p)] for p in range(len(order)))][p] for p in order)
            for profile in product(*(listing[p] for p in order))
        ]
        for order in orders
        for listing in product(*(permutations(range(len(own))) for own in matrix.actions))
    )


def labelled_cases(row: Row) -> Iterator[Case]:
    game, rng = game_from_label(row), random.Random(row["id"])
    key = "tree" if "tree" in row else "payoffs"
    rights = [game, *(game_from_label({**row, key: other}) for other in row.get("alternatives", ()))]
    right_cells, right_shapes = [dict(g.outcomes()) for g in rights], [_shape(g) for g in rights]
    for right, cells in zip(rights, right_cells, strict=True):
        yield Case(row, "story's names", "", right)
        yield Case(row, "p1, p2, C, D", "", rebuilt(right, cells, anonymous=True))
    for fault, variants in faults(game, rng).items():
        wrong = [cells for cells in variants if cells not in right_cells]
        for cells in rng.sample(wrong, min(FAULTS_OF_A_KIND, len(wrong))):
            yield Case(row, "story's names", fault, rebuilt(game, cells))
            if _shape(rebuilt(game, cells)) not in right_shapes:  # else, unnamed, it is the right game
                yield Case(row, "p1, p2, C, D", fault, rebuilt(game, cells, anonymous=True))


def reply_cases(path: Path, rows: Sequence[Row]) -> Iterator[Case]:
    """A model's own programs. One that is not playable never reaches the story check."""
    from ludolog.formalize.extract import extract
    from ludolog.solver import Solver

    stories = {row["id"]: row for row in rows}
    with Solver() as solver:
        for reply in read_rows(path):
            game = solver.check(extract(reply["reply"]).program).game if reply["id"] in stories else None
            if game:
                yield Case(stories[reply["id"]], "model's replies", "" if reply["correct"] else "any", game)


def read_rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]


def numbers_differ(story: str, game: Game) -> bool:
    """The baseline: the game pays a number that the story lacks."""
    stated = {abs(amount.value) * scale for amount in amounts(story) for scale in (1, amount.scale)} | {0}
    return any(abs(paid) not in stated for _, payoffs in game.outcomes() for paid in payoffs)


@click.command()
@click.argument("sets", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--replies", type=click.Path(exists=True, path_type=Path), help="A model's replies, with `correct`."
)
def main(sets: tuple[Path, ...], replies: Path | None) -> None:
    """With no SETS, use the held-out stories."""
    paths = sets or sorted((ROOT / "benchmarks/stories").glob("held-out-*.jsonl"))
    parts = {
        path.stem: [row for row in read_rows(path) if row.get("numeric") and row.get("kind") != "refuse"]
        for path in paths
    }
    total: Counter[tuple[str, ...]] = Counter()
    flagged: Counter[tuple[str, ...]] = Counter()
    for part, rows in parts.items():
        cases = [case for row in rows for case in labelled_cases(row)]
        for case in [*cases, *(reply_cases(replies, rows) if replies else ())]:
            kind = "wrong" if case.fault else "right"
            warned = bool(check_story(case.row["text"], case.game).findings)
            tallies: dict[tuple[str, ...], bool] = {
                (part, case.names, kind): warned,
                ("all", case.names, kind): warned,
                ("baseline", case.names, kind): numbers_differ(case.row["text"], case.game),
                (case.fault, case.names): warned,
            }
            total.update(tallies.keys())
            flagged.update(key for key, hit in tallies.items() if hit)

    def rate(*key: str) -> str:
        return f"{flagged[key]}/{total[key]} ({flagged[key] / total[key]:.1%})" if total[key] else "-"

    namings = list({key[1]: None for key in total})
    print_table(
        ("Stories", "Names", "Wrong games flagged", "Right games flagged"),
        [
            (part, names, rate(part, names, "wrong"), rate(part, names, "right"))
            for names in namings
            for part in (*parts, "all", "baseline")
            if total[part, names, "right"] or total[part, names, "wrong"]
        ],
        f"{sum(map(len, parts.values()))} numeric stories",
    )
    kinds = sorted({key[0] for key in total if len(key) == 2} - {"", "any"})
    print_table(("Fault", *namings[:2]), [(k, *(rate(k, names) for names in namings[:2])) for k in kinds])


if __name__ == "__main__":
    main()
