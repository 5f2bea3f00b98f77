"""The small changes that undo a common slip: payoffs swapped, a sign lost, two names mixed up."""

from collections.abc import Iterator
from itertools import combinations

from ludolog.game import Payoffs
from ludolog.storycheck.scene import Scene

Change = dict[int, Payoffs]
"""The new payoffs of each outcome that is touched."""

MAX_OUTCOMES = 40
"""Past this, there are too many slips to try."""
_MAX_OUTCOMES_FOR_ANY_PAIR = 12


def swapped(payoffs: Payoffs, first: int, second: int) -> Payoffs:
    return tuple(payoffs[{first: second, second: first}.get(i, i)] for i in range(len(payoffs)))


def slips(scene: Scene) -> Iterator[tuple[str, Change]]:
    """Each change with the label of its fix, the smallest first."""
    for label, change in _candidates(scene):
        if touched := {outcome: paid for outcome, paid in change.items() if paid != scene.payoffs[outcome]}:
            yield label, touched


def _candidates(scene: Scene) -> Iterator[tuple[str, Change]]:
    payoffs, pairs = scene.payoffs, list(combinations(range(scene.size), 2))
    for outcome, paid in enumerate(payoffs):
        for pair in pairs:
            yield "Swap the two payoffs", {outcome: swapped(paid, *pair)}
        for player, value in enumerate(paid):
            yield "Change the sign", {outcome: (*paid[:player], -value, *paid[player + 1 :])}
    for a, b in combinations(range(len(payoffs)), 2):
        if len(payoffs) <= _MAX_OUTCOMES_FOR_ANY_PAIR or any(scene.mirror(a, *pair) == b for pair in pairs):
            yield "Swap the two outcomes", {a: payoffs[b], b: payoffs[a]}
    outcome_of = {history: outcome for outcome, history in enumerate(scene.histories)}
    for place, last in enumerate(scene.histories[-1] if scene.simultaneous else ()):
        for a, b in combinations(range(last + 1), 2):
            sources = [
                (*h[:place], {a: b, b: a}.get(h[place], h[place]), *h[place + 1 :]) for h in outcome_of
            ]
            yield "Exchange the two actions", dict(enumerate(payoffs[outcome_of[h]] for h in sources))
    for pair in pairs:
        yield "Exchange the two players", dict(enumerate(swapped(paid, *pair) for paid in payoffs))
