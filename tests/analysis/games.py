"""Games that the analysis tests share, and a slow, plain judge of equilibria."""

import importlib
import io
import random
import sys
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import count, product
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st

from ludolog.game import Chance, Decision, Game, Matrix, Outcome, as_matrix, exact
from ludolog.game.efg import write_efg
from ludolog.game.nfg import write_nfg
from ludolog.services.load import load_game

few = settings(max_examples=25, derandomize=True, deadline=None)


def end(*payoffs):
    return Outcome(tuple(map(exact, payoffs)))


def move(player, information_set=None, **children):
    return Decision(player, tuple(children), tuple(children.values()), information_set)


def entry_game(fight=-1):
    return Game(
        ("entrant", "incumbent"),
        move(0, stay_out=end(0, 2), enter=move(1, fight=end(-1, fight), share=end(1, 1))),
    )


def kuhn_poker():
    def betting(first, second):
        def showdown(stake):
            return end(stake, -stake) if "JQK".index(first) > "JQK".index(second) else end(-stake, stake)

        raised = move(0, f"{first} raised", fold=end(-1, 1), call=showdown(2))
        checked = move(1, f"{second} checked", check=showdown(1), bet=raised)
        return move(0, first, check=checked, bet=move(1, f"{second} bet", fold=end(1, -1), call=showdown(2)))

    deals = [(a, b) for a, b in product("JQK", repeat=2) if a != b]
    return Game(
        ("Ann", "Bo"),
        Chance(tuple(map("".join, deals)), (Fraction(1, 6),) * 6, tuple(betting(*d) for d in deals)),
    )


def tic_tac_toe():
    lines = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]

    @cache
    def position(board):
        for a, b, c in lines:
            if board[a] == board[b] == board[c] != ".":
                return end(1, -1) if board[a] == "x" else end(-1, 1)
        free = [cell for cell in range(9) if board[cell] == "."]
        player = (9 - len(free)) % 2
        after = {str(cell): position(board[:cell] + "xo"[player] + board[cell + 1 :]) for cell in free}
        return move(player, **after) if free else end(0, 0)

    return Game(("x", "o"), position("." * 9))


@st.composite
def matrices(draw, players=2, most=4):
    """Payoffs are few and small, so most of these games have ties."""
    sizes = [draw(st.integers(1, most)) for _ in range(players)]
    values = st.integers(-2, 2).map(Fraction)
    cells = {profile: tuple(draw(values) for _ in sizes) for profile in product(*map(range, sizes))}
    return Matrix(tuple("ABC"[:players]), tuple(tuple("wxyz"[:size]) for size in sizes), cells)


@st.composite
def trees(draw, hidden=True):
    """Two-player trees with ties; if `hidden`, with chance and simultaneous stages too."""
    labels = count()

    def node(depth):
        kind = draw(st.sampled_from(["move", "move", *(["chance", "stage"] if hidden else []), "end"]))
        if depth == 0 or kind == "end":
            return end(draw(st.integers(0, 3)), draw(st.integers(0, 3)))
        if kind == "chance":
            return Chance(
                ("heads", "tails"), (Fraction(1, 3), Fraction(2, 3)), (node(depth - 1), node(depth - 1))
            )
        if kind == "move":
            return move(draw(st.integers(0, 1)), left=node(depth - 1), right=node(depth - 1))
        label = str(next(labels))
        up, down = (move(1, label, left=node(0), right=node(depth - 1)) for _ in range(2))
        return move(0, up=up, down=down)

    return Game(("Ann", "Bo"), node(3))


def tree_regret(game, equilibrium, start=()):
    """The most that a player gains, from `start` on, by any plan that the game lets them recall."""

    def key(node, history):
        return history if node.information_set is None else (node.player, node.information_set)

    def value(node, history, mixes):
        if isinstance(node, Outcome):
            return node.payoffs
        shares = node.probabilities if isinstance(node, Chance) else mixes.get(key(node, history), (1,))
        below = [(p, value(node.children[i], (*history, i), mixes)) for i, p in enumerate(shares) if p]
        return [sum(p * paid[player] for p, paid in below) for player in range(len(game.players))]

    root = game.node_at(start)
    mixes = {key(game.node_at(c.history), c.history): c.probabilities for c in equilibrium.choices}
    paid = value(root, start, mixes)
    assert start or tuple(paid) == equilibrium.payoffs

    def best(player, weighted):
        """What the player can get from these nodes, which their own moves so far do not tell apart."""
        total, sets, waiting = 0, {}, list(weighted)
        while waiting:
            node, history, reach = waiting.pop()
            if isinstance(node, Outcome):
                total += reach * node.payoffs[player]
            elif isinstance(node, Decision) and node.player == player:
                sets.setdefault(key(node, history), []).append((node, history, reach))
            else:
                shares = (
                    node.probabilities if isinstance(node, Chance) else mixes.get(key(node, history), (1,))
                )
                waiting += [(node.children[i], (*history, i), reach * p) for i, p in enumerate(shares) if p]
        for alike in sets.values():
            options = range(len(alike[0][0].actions))
            total += max(best(player, [(n.children[i], (*h, i), r) for n, h, r in alike]) for i in options)
        return total

    return max(best(player, [(root, start, 1)]) - paid[player] for player in range(len(game.players)))


def random_matrix(*sizes, seed=0, values=100):
    rng = random.Random(seed)
    cells = {p: tuple(Fraction(rng.randrange(values)) for _ in sizes) for p in product(*map(range, sizes))}
    return Matrix(tuple("ABCDEFGHIJKL"[: len(sizes)]), tuple(tuple(map(str, range(n))) for n in sizes), cells)


def random_tree(seed, players=3, moves=4, values=10):
    """Chance, then `moves` turns. Each player sees some earlier moves, and never forgets one."""
    rng = random.Random(seed)
    movers = [None, *rng.sample(range(players), players), *rng.choices(range(players), k=moves - players)]
    seen = [{t for t, mover in enumerate(movers) if mover == p or rng.random() < 0.4} for p in range(players)]

    def node(way):
        if len(way) == len(movers) or (len(way) > 1 and rng.random() < 0.15):
            return end(*(rng.randrange(values) for _ in range(players)))
        mover, children = movers[len(way)], (node((*way, 0)), node((*way, 1)))
        if mover is None:
            return Chance(("heads", "tails"), (Fraction(1, 3), Fraction(2, 3)), children)
        view = "".join(str(action) if turn in seen[mover] else "-" for turn, action in enumerate(way))
        return Decision(mover, ("left", "right"), children, view)

    return Game(tuple("ABCDEFGHIJKL"[:players]), node(()))


def in_gambit(game):
    matrix = as_matrix(game)
    if matrix:
        return pygambit().read_nfg(io.StringIO(write_nfg(matrix)))
    return pygambit().read_efg(io.StringIO(write_efg(game)))


def pygambit():
    """It has a wheel for Linux only, and there it must never be skipped."""
    return importlib.import_module("pygambit") if sys.platform == "linux" else pytest.importorskip("pygambit")


def gambit_mixes(profile, kind=float):
    return tuple(tuple(kind(share) for _, share in mix) for mix in profile)


def case(solver, name):
    return load_game(Path(__file__).parents[1] / "cases" / "solving" / name, solver)[1]


def rule_matrix(sizes, pay):
    """`pay(profile, player)` gives each payoff."""
    cells = {p: tuple(Fraction(pay(p, i)) for i in range(len(sizes))) for p in product(*map(range, sizes))}
    return replace(
        random_matrix(*[1] * len(sizes)),
        actions=tuple(tuple(map(str, range(n))) for n in sizes),
        payoffs=cells,
    )


def mixes(equilibrium):
    return tuple(choice.probabilities for choice in equilibrium.choices)
