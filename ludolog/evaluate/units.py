"""The other units in which a story's payoffs may fairly be written."""

import re
from fractions import Fraction

from ludolog.game import Chance, Decision, Game, Node, Outcome

_SIGNS_OF_UNIT = {
    12: (r"\bmonths?\b", r"\byears?\b"),
    60: (r"\bminutes?\b", r"\b(hours?|seconds)\b"),
    100: (r"\A(?=[^$€£]*\Z)[^%]*(%|per ?cent)|¢|\b(cents?|pence|penn(y|ies))\b|[$€£] ?\d*\.\d\d\b|\d[cp]\b",),
    10**3: (r"\bthousands?\b|\d ?k\b",),
    10**6: (r"\bmillions?\b|\d ?(m|mn)\b",),
    10**9: (r"\bbillions?\b|\d ?(b|bn)\b",),
}
"""The ratio of two units, and all that a text must mention to give both."""


def in_other_units(game: Game, text: str) -> list[Game]:
    """`game` in cents for dollars, dollars for millions, and so on. All payoffs change by the same factor."""
    factors = []
    for ratio, signs in _SIGNS_OF_UNIT.items():
        if all(re.search(sign, text, re.IGNORECASE) for sign in signs):
            factors += [Fraction(ratio), Fraction(1, ratio)]
    largest = max(abs(paid) for node in game.nodes if isinstance(node, Outcome) for paid in node.payoffs)
    factors += [Fraction(1, ratio) for ratio in (10**3, 10**6, 10**9) if largest >= ratio]
    return [scaled(game, factor) for factor in dict.fromkeys(factors)]


def scaled(game: Game, factor: Fraction) -> Game:
    nodes: dict[Node, Node] = {}
    for node in game.nodes:
        if isinstance(node, Outcome):
            nodes[node] = Outcome(tuple(paid * factor for paid in node.payoffs))
            continue
        children = tuple(nodes[child] for child in node.children)
        if isinstance(node, Chance):
            nodes[node] = Chance(node.actions, node.probabilities, children)
        else:
            nodes[node] = Decision(node.player, node.actions, children, node.information_set)
    return Game(game.players, nodes[game.root], game.title)
