"""Tells a fault in the game from a misreading of the story.

A statement that was read in full is believed, unless another contradicts it. One that was read only in
part is believed if a single slip in the game would account for everything that fails, and the story would
then give most of the payoffs. Misreadings seldom add up so neatly.
"""

from collections.abc import Iterator, Sequence

from ludolog.storycheck.claims import Statement
from ludolog.storycheck.common_mistakes import MAX_OUTCOMES, Change, slips
from ludolog.storycheck.evidence import Breach, Evidence, weigh
from ludolog.storycheck.matching import Matcher
from ludolog.storycheck.scene import Outcomes

_LEAST_EXPLAINED = 0.7
_LEAST_TOLD = 3
_MOST = 0.8


def is_believed(breaches: Sequence[Breach], statements: Sequence[Statement], matcher: Matcher) -> bool:
    scene = matcher.scene
    pinned = [statement for statement in statements if statement.pinned and statement.claims]
    if len(pinned) > 1 and any(
        _is_read_in_full(breach.statement, scene.size) and not _is_contradicted(breach, pinned, matcher)
        for breach in breaches
    ):
        return True
    if len(scene.payoffs) > MAX_OUTCOMES:
        return len(breaches) == 1
    suspects = {outcome for breach in breaches for outcome in breach.outcomes}
    return any(
        _is_settled(weigh(statements, matcher.after(change)))
        for change in _changes(breaches, matcher)
        if not suspects.isdisjoint(change)
    )


def mendable_breaches(
    breaches: Sequence[Breach], statements: Sequence[Statement], matcher: Matcher
) -> list[Breach]:
    """Where some statements fail for other reasons, such as being part of a rule: those that a slip mends.

    The slip must break nothing, and most of what the story says must then hold.
    """
    checks = [(s, places) for s in statements if s.claims for places in _places(s)]
    if not breaches or len(matcher.scene.payoffs) > MAX_OUTCOMES:
        return []

    def holding(game: Matcher) -> set[int]:
        return {
            index
            for index, (statement, places) in enumerate(checks)
            if (all if statement.pinned else any)(game.holds(statement, outcome) for outcome in places)
        }

    before = holding(matcher)
    suspects = {outcome for breach in breaches for outcome in breach.outcomes}
    for _, change in slips(matcher.scene):
        after = before if suspects.isdisjoint(change) else holding(matcher.after(change))
        if after > before and len(after) > _MOST * len(checks):
            told = sum(_payoffs_told(checks[i][0], matcher.scene.size) for i in after if checks[i][0].placed)
            mended = [checks[i][0] for i in after - before]
            if told >= _LEAST_TOLD and (found := [b for b in breaches if b.statement in mended]):
                return found
    return []


def _places(statement: Statement) -> list[Outcomes]:
    """A statement about two outcomes counts twice."""
    if statement.pinned and len(statement.outcomes) == 2:
        return [frozenset({outcome}) for outcome in statement.outcomes]
    return [statement.outcomes]


def _payoffs_told(statement: Statement, players: int) -> int:
    return players if statement.pays_all(players) else len(statement.claims)


def fits_in_reverse(statements: Sequence[Statement], matcher: Matcher) -> bool:
    """Whether all would hold if each list of payoffs ran the other way."""
    reverse = {outcome: paid[::-1] for outcome, paid in enumerate(matcher.scene.payoffs)}
    return not weigh(statements, matcher.after(reverse)).breaches


def _is_settled(evidence: Evidence) -> bool:
    return not evidence.breaches and evidence.explained >= _LEAST_EXPLAINED


def _is_read_in_full(statement: Statement, players: int) -> bool:
    if not (statement.pinned and statement.pays_all(players)):
        return False
    return statement.anonymous or all(claim.owner.known for claim in statement.claims)


def _is_contradicted(breach: Breach, pinned: Sequence[Statement], matcher: Matcher) -> bool:
    """Whether another statement, at least as narrow, would fail if this one held."""
    statement, outcome = breach.statement, breach.outcomes[0]
    payoffs = matcher.mended(statement, outcome)
    rivals = [
        s for s in pinned if s is not statement and outcome in s.outcomes and s.outcomes <= statement.outcomes
    ]
    return payoffs is not None and not all(
        matcher.after({outcome: payoffs}).holds(s, outcome) for s in rivals
    )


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
