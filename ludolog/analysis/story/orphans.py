"""Outcomes whose payoffs no statement gives, in a story that otherwise lists them all."""

from ludolog.analysis.story.findings import where
from ludolog.analysis.story.matching import Matcher
from ludolog.analysis.story.reading import Reading, Story
from ludolog.analysis.story.results import Finding
from ludolog.analysis.wording import payoff_phrase


def orphan_findings(story: Story, reading: Reading, matcher: Matcher) -> list[Finding]:
    """Only where every number that the game pays was read as part of a whole outcome."""
    scene = matcher.scene
    whole = [
        statement
        for statement in reading.statements
        if statement.pays_all(scene.size)
        and (statement.placed or all(claim.owner.known for claim in statement.claims))
    ]
    read = {claim.amount.span for statement in whole for claim in statement.claims}
    loose = {abs(matcher.value(a)) for a in story.amounts if a.span not in read and not a.incidental}
    told = {abs(matcher.value(claim.amount)) for statement in whole for claim in statement.claims}
    for outcome, paid in enumerate(scene.payoffs):
        sizes = set(map(abs, paid))
        if not any(paid) or sizes & loose or not sizes <= told or len(whole) < 2:
            continue
        mirror = scene.mirror(outcome, 0, scene.size - 1)
        if (
            mirror is not None and mirror != outcome and scene.payoffs[mirror] == paid[::-1]
        ):  # "and vice versa"
            continue
        if not any(matcher.holds(statement, outcome) for statement in whole):
            message = (
                f"No sentence seems to say that {payoff_phrase(scene.game.players, paid)}, "
                f"as the game has it {where(scene, [outcome])}."
            )
            return [Finding("story-unstated-payoff", message, outcomes=(scene.histories[outcome],))]
    return []
