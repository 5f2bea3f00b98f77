"""Games that the analysis tests share, and a slow, plain judge of equilibria."""

from fractions import Fraction
from functools import cache
from itertools import count, product

from hypothesis import settings
from hypothesis import strategies as st

from ludolog.game import Chance, Decision, Game, Matrix, Outcome, exact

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
    """The most that a player gains, from `start` on, by any pure plan. It tries them all."""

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
    gains = [0]
    for player in range(len(game.players)):
        own = {
            key(node, history): len(node.actions)
            for history, node in game.walk()
            if history[: len(start)] == start and isinstance(node, Decision) and node.player == player
        }
        for plan in product(*map(range, own.values())):
            changed = {
                k: [int(i == action) for i in range(own[k])] for k, action in zip(own, plan, strict=True)
            }
            gains.append(value(root, start, {**mixes, **changed})[player] - paid[player])
    return max(gains)
