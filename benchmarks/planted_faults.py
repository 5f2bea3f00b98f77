"""Wrong games made from a story's labelled one, each by one fault."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations
from typing import Any

from ludolog.game import Chance, Decision, Game, History, Node, Outcome, Payoffs, as_matrix
from ludolog.game.nested import game_from_label, label_from_game

Row = dict[str, Any]
Cells = dict[History, Payoffs]
FAULTS_OF_A_KIND = 2

# Each changes the game, so the labelled game is wrong for the story with one of them added.
_FURTHER_RULES = (
    "They meet again every week, and discount the future by 0.9.",
    "The whole thing is played twice, and the payoffs are added up.",
    "Before anything else happens, either side may walk away, and then neither gets anything.",
    "One time in ten a choice is carried out wrongly.",
    "Each of them cares as much about the other's payoff as about their own.",
    "A spy tells one side what the other is about to do.",
    "Whoever ends up with less may appeal, and have the result overturned.",
    "All gains are taxed at half.",
)


@dataclass(frozen=True)
class Case:
    """`fault` is empty for a right game."""

    story: str
    fault: str
    game: Game


def changed(game: Game, change: Callable[[Node, History], Node]) -> Game:
    """The game with `change` applied to every node, children first."""

    def build(node: Node, history: History) -> Node:
        if not isinstance(node, Outcome):
            children = tuple(build(child, (*history, i)) for i, child in enumerate(node.children))
            node = replace(node, children=children)
        return change(node, history)

    return Game(game.players, build(game.root, ()))


def rebuilt(game: Game, cells: Cells) -> Game:
    return changed(game, lambda node, at: Outcome(cells[at]) if isinstance(node, Outcome) else node)


def _swapped(values: Sequence[Any], i: int, j: int) -> tuple[Any, ...]:
    return tuple(values[{i: j, j: i}.get(k, k)] for k in range(len(values)))


def payoff_faults(game: Game, rng: random.Random) -> dict[str, list[Cells]]:
    cells = dict(game.outcomes())
    pairs = list(combinations(range(len(game.players)), 2))
    some = rng.sample(list(cells), min(len(cells), 12))

    def one_number(change: Callable[[Fraction], Fraction]) -> list[Cells]:
        return [
            {**cells, at: (*cells[at][:i], change(paid), *cells[at][i + 1 :])}
            for at in some
            for i, paid in enumerate(cells[at])
        ]

    others = sorted({value for paid in cells.values() for value in paid})
    return {
        "two payoffs of an outcome swapped": [
            {**cells, at: _swapped(cells[at], *pair)} for at in some for pair in pairs
        ],
        "two outcomes swapped": [{**cells, g: cells[h], h: cells[g]} for g, h in combinations(some, 2)],
        "one sign flipped": one_number(lambda value: -value),
        "every sign flipped or lost": [
            {at: tuple(map(sign, paid)) for at, paid in cells.items()}
            for sign in (Fraction.__abs__, Fraction.__neg__)
        ],
        "a number changed": one_number(lambda value: value + rng.choice((-2, -1, 1, 2, 5))),
        "a number taken from elsewhere": one_number(lambda _: rng.choice(others)),
        "players' payoffs exchanged": [{at: _swapped(p, *pair) for at, p in cells.items()} for pair in pairs],
    }


def _with_sets(game: Game, name: Callable[[Decision, History], str | None]) -> Game:
    return changed(
        game, lambda n, at: replace(n, information_set=name(n, at)) if isinstance(n, Decision) else n
    )


def _partition(game: Game) -> set[frozenset[History]]:
    sets: dict[object, set[History]] = {}
    for at, node in game.walk():
        if isinstance(node, Decision):
            sets.setdefault((node.player, node.information_set or at), set()).add(at)
    return set(map(frozenset, sets.values()))


def _without(game: Game, player: int, action: str) -> Game:
    def drop(node: Node, _: History) -> Node:
        if not isinstance(node, Decision) or node.player != player or len(node.actions) < 2:
            return node
        kept = [i for i, name in enumerate(node.actions) if name != action]
        actions, children = tuple(node.actions[i] for i in kept), tuple(node.children[i] for i in kept)
        return replace(node, actions=actions, children=children)

    return changed(game, drop)


def _reweighted(game: Game, change: Callable[[tuple[Fraction, ...]], tuple[Fraction, ...]]) -> Game:
    return changed(
        game, lambda n, _: replace(n, probabilities=change(n.probabilities)) if isinstance(n, Chance) else n
    )


def structure_faults(game: Game) -> dict[str, list[Game]]:
    decisions = [node for _, node in game.walk() if isinstance(node, Decision)]
    seeing = _with_sets(game, lambda node, at: None)
    blind = _with_sets(game, lambda node, at: f"{len(at)} {node.actions}")
    moves = sorted({(node.player, action) for node in decisions for action in node.actions})
    return {
        "a hidden move seen": [seeing] if _partition(seeing) != _partition(game) else [],
        "a seen move hidden": [blind] if _partition(blind) != _partition(game) else [],
        "an action left out": [_without(game, *move) for move in moves[:6]],
        "probabilities changed": [
            _reweighted(game, lambda old: old[::-1]),
            _reweighted(game, lambda old: (old[0] / 2, old[1] + old[0] / 2, *old[2:])),
        ],
    }


def _content(game: Game) -> object:
    return (
        label_from_game(game)
        if as_matrix(game)
        else (_partition(game), label_from_game(_with_sets(game, lambda n, at: None)))
    )


def labelled_cases(row: Row) -> Iterator[Case]:
    """The labelled game first, and then the wrong ones."""
    story, game, rng = row["text"], game_from_label(row), random.Random(row["id"])
    key = "tree" if "tree" in row else "payoffs"
    rights = [game, *(game_from_label({**row, key: other}) for other in row.get("alternatives", ()))]
    right_cells, right_contents = [dict(right.outcomes()) for right in rights], [*map(_content, rights)]
    yield Case(story, "", game)
    for fault, variants in payoff_faults(game, rng).items():
        wrong = [cells for at, cells in enumerate(variants) if cells not in (*right_cells, *variants[:at])]
        for cells in rng.sample(wrong, min(FAULTS_OF_A_KIND, len(wrong))):
            yield Case(story, fault, rebuilt(game, cells))
    for fault, games in structure_faults(game).items():
        games = [other for other in games if _content(other) not in right_contents]
        for other in rng.sample(games, min(FAULTS_OF_A_KIND, len(games))):
            yield Case(story, fault, other)
    for rule in rng.sample(_FURTHER_RULES, FAULTS_OF_A_KIND):
        yield Case(f"{story}\n\n{rule}", "a further rule ignored", game)
