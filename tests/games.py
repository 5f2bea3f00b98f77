"""Random games, and a way to compare two games exactly."""

from fractions import Fraction
from itertools import product

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from ludolog.game import Chance, Decision, Game, Matrix, Outcome


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


def shape(game):
    """Equal for two games exactly when they differ only in the names of their information sets."""
    sets, nodes = {}, []
    for history, node in game.walk():
        if isinstance(node, Outcome):
            nodes.append(node.payoffs)
        elif isinstance(node, Chance):
            nodes.append((node.actions, node.probabilities))
        else:
            key = history if node.information_set is None else (node.player, node.information_set)
            nodes.append((node.player, node.actions, sets.setdefault(key, len(sets))))
    return game.players, nodes


names = st.text("abA1 _é\"'\\{},%=<&", min_size=1, max_size=4).filter(str.strip)
numbers = st.builds(Fraction, st.integers(-50, 10**20), st.sampled_from([1, 1, 3, 8, 100]))


def distinct(low, high):
    return st.lists(names, min_size=low, max_size=high, unique=True).map(tuple)


@st.composite
def matrices(draw):
    players = draw(distinct(1, 3))
    actions = tuple(draw(distinct(1, 3)) for _ in players)
    profiles = product(*(range(len(own)) for own in actions))
    return Matrix(players, actions, {cell: tuple(draw(numbers) for _ in players) for cell in profiles})


@st.composite
def trees(draw):
    """With chance, and information sets that may cross levels."""
    players = draw(distinct(1, 3))
    menus = {"x": draw(distinct(2, 2)), "y": draw(distinct(1, 3))}

    def node(depth):
        kind = draw(st.sampled_from(["x", "y", "seen", "chance", "end"])) if depth < 3 else "end"
        if kind == "end" and depth:
            return Outcome(tuple(draw(numbers) for _ in players))
        actions = menus.get(kind) or draw(distinct(1, 2))
        children = tuple(node(depth + 1) for _ in actions)
        if kind == "chance":
            weights = [draw(st.integers(1, 4)) for _ in actions]
            return Chance(actions, tuple(Fraction(weight, sum(weights)) for weight in weights), children)
        player = draw(st.integers(0, len(players) - 1))
        return Decision(player, actions, children, kind if kind in menus else None)

    return Game(players, node(0))


@st.composite
def damaged(draw, text, pieces):
    """`text` with a few stretches cut out or replaced."""
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        patch = draw(st.sampled_from(["", *pieces]) | st.text(max_size=3))
        text = text[:start] + patch + text[start + draw(st.integers(0, 12)) :]
    return text
