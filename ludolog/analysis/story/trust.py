"""Tells a fault in the game from a misreading of the story.

A statement that was read in full is believed. One that was read only in part is believed if a single
slip in the game would account for everything that fails; misreadings seldom add up so neatly.
"""

from collections.abc import Iterator, Sequence

from ludolog.analysis.story.claims import Statement
from ludolog.analysis.story.evidence import Breach, weigh
from ludolog.analysis.story.matching import Matcher
from ludolog.analysis.story.slips import MAX_OUTCOMES, Change, slips


def is_believed(breaches: Sequence[Breach], statements: Sequence[Statement], matcher: Matcher) -> bool:
    scene = matcher.scene
    whole = [statement for statement in statements if _is_read_in_full(statement, scene.size)]
    if any(breach.statement in whole and not _is_rivalled(breach.statement, whole) for breach in breaches):
        return True
    if len(scene.payoffs) > MAX_OUTCOMES:
        return len(breaches) == 1
    suspects = {outcome for breach in breaches for outcome in breach.outcomes}
    return any(
        not weigh(statements, matcher.after(change)).breaches
        for change in _changes(breaches, matcher)
        if not suspects.isdisjoint(change)
    )


def _is_read_in_full(statement: Statement, players: int) -> bool:
    if not (statement.pinned and statement.pays_all(players)):
        return False
    return statement.anonymous or all(claim.owner.known for claim in statement.claims)


def _is_rivalled(statement: Statement, whole: Sequence[Statement]) -> bool:
    """Two accounts of the same outcomes: at least one of them was misread."""
    return any(other is not statement and other.outcomes == statement.outcomes for other in whole)


def _changes(breaches: Sequence[Breach], matcher: Matcher) -> Iterator[Change]:
    scene = matcher.scene
    mended: Change = {}
    for breach in breaches:
        for outcome in breach.outcomes:
            if payoffs := matcher.mended(breach.statement, outcome):
                yield {outcome: payoffs}
                if list(map(abs, payoffs)) == list(scene.payoffs[outcome]):
                    mended[outcome] = tuple(map(min, payoffs, mended.get(outcome, payoffs)))
    if all(min(paid) >= 0 for paid in scene.payoffs):  # every cost was taken for a gain
        yield mended
        yield {outcome: tuple(-value for value in paid) for outcome, paid in enumerate(scene.payoffs)}
    for _, change in slips(scene):
        yield change
