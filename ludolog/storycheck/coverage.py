"""Whether the story's statements give every payoff of the game, and would fit no game but this one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

from ludolog.storycheck.claims import Statement
from ludolog.storycheck.common_mistakes import MAX_OUTCOMES, Change, slips, swapped
from ludolog.storycheck.evidence import Breach, weigh
from ludolog.storycheck.matching import Matcher

Slot = tuple[int, int]
"""An outcome and a player."""

_ENOUGH_TO_BLAME = 0.7


@dataclass(frozen=True)
class Implied:
    """What the story lets go without saying."""

    sums: frozenset[int] = frozenset()
    """What two players' payoffs may always add up to, so that one gives the other."""
    mirror: bool = False
    """The players are alike, so that one outcome gives its mirror image."""


def covered(statements: Sequence[Statement], matcher: Matcher, implied: Implied) -> set[Slot]:
    """The payoffs that a statement gives, or that follow from those."""
    scene = matcher.scene
    slots = {
        (outcome, player)
        for statement in statements
        for outcome in statement.outcomes
        for assignment in matcher.met(statement, outcome)
        for player in assignment
    }
    totals = {sum(paid) for paid in scene.payoffs}
    if len(totals) == 1 and totals <= implied.sums:
        slots |= {(outcome, 1 - player) for outcome, player in slots}
    images = scene.mirrors(0, 1) if implied.mirror else []
    if all(scene.payoffs[image] == swapped(scene.payoffs[o], 0, 1) for o, image in enumerate(images)):
        slots |= {(images[outcome], 1 - player) for outcome, player in slots if images}
    return slots


def fits(statements: Sequence[Statement], matcher: Matcher, implied: Implied) -> bool:
    scene = matcher.scene
    return (
        all(any(matcher.holds(statement, o) for o in statement.outcomes) for statement in statements)
        and len(covered(statements, matcher, implied)) == len(scene.payoffs) * scene.size
        and not weigh(statements, matcher).breaches
    )


def is_the_only_fit(statements: Sequence[Statement], matcher: Matcher, implied: Implied) -> bool:
    """A sentence that was placed only roughly proves nothing if it would suit a mistaken game as well."""
    scene, exact = matcher.scene, weigh(statements, matcher).confirmed
    loose = {o for o in scene.everything if any((o, player) not in exact for player in range(scene.size))}
    if all(s.pinned and s.tabled for s in statements):
        return True
    if loose and len(scene.payoffs) > MAX_OUTCOMES:
        return False
    rivals = (change for change in _rivals(matcher) if change.keys() <= loose) if loose else ()
    return not any(fits(statements, matcher.after(change), implied) for change in rivals)


def _rivals(matcher: Matcher) -> Iterator[Change]:
    scene = matcher.scene
    yield from (change for _, change in slips(scene))
    for (outcome, paid), (_, other) in permutations(enumerate(scene.payoffs), 2):
        if paid != other:
            yield {outcome: other}


def is_the_games_fault(
    breaches: Sequence[Breach], statements: Sequence[Statement], matcher: Matcher, implied: Implied
) -> bool:
    """Tell a fault in the game from a misreading of the story.

    It is the game's if one slip undone, or the story's numbers put in, would mend all that fails, and the
    story would then give most of the payoffs. Misreadings seldom add up so neatly.
    """
    scene = matcher.scene
    if any(breach.statement.tabled and not breach.statement.guessed for breach in breaches):
        return True
    if all(
        b.statement.guessed and any(matcher.holds(b.statement, o) for o in scene.everything) for b in breaches
    ):
        return False
    if implied.sums and all(len(breach.statement.claims) == 1 and not breach.certain for breach in breaches):
        return False
    suspects = {outcome for breach in breaches for outcome in breach.outcomes}
    for change in _mends(breaches, matcher):
        if not suspects.isdisjoint(change) and not weigh(statements, after := matcher.after(change)).breaches:
            held = [s for s in statements if s.placed or len(s.claims) > 1 or s.claims[0].owner.everyone]
            if len(covered(held, after, implied)) >= _ENOUGH_TO_BLAME * len(scene.payoffs) * scene.size:
                return True
    return False


def _mends(breaches: Sequence[Breach], matcher: Matcher) -> Iterator[Change]:
    scene = matcher.scene
    together: Change = {}
    for breach in breaches:
        is_unpaid = any(abs(matcher.value(c.amount)) not in scene.magnitudes for c in breach.statement.claims)
        for outcome in breach.outcomes if breach.certain or is_unpaid else ():
            if payoffs := matcher.after(together).mended(breach.statement, outcome):
                together |= {outcome: payoffs} if breach.certain else {}
                yield {outcome: payoffs}
    yield together
    yield {outcome: tuple(-value for value in paid) for outcome, paid in enumerate(scene.payoffs)}
    if len(scene.payoffs) <= MAX_OUTCOMES:
        yield from (change for _, change in slips(scene))
