"""Numbers of the story that the game pays, but to a player or with a sign that the story never does."""

from fractions import Fraction

from ludolog.analysis.phrases import player_name
from ludolog.game import show
from ludolog.storycheck.claims import Claim
from ludolog.storycheck.findings import where
from ludolog.storycheck.matching import Matcher
from ludolog.storycheck.reading import ParsedStory, Reading
from ludolog.storycheck.results import Finding, Fix

_MAX_FINDINGS = 10


def stray_findings(story: ParsedStory, reading: Reading, matcher: Matcher) -> list[Finding]:
    """This needs no match between sentences and outcomes, so it also serves where that failed."""
    claims: dict[Fraction, list[Claim]] = {}
    for statement in reading.statements:
        for claim in statement.claims:
            claims.setdefault(abs(matcher.value(claim.amount)), []).append(claim)
    claimed = {claim.amount.span for alike in claims.values() for claim in alike}
    unread = {abs(matcher.value(a)) for a in story.amounts if a.span not in claimed and not a.incidental}

    findings: list[Finding] = []
    for outcome, payoffs in enumerate(matcher.scene.payoffs):
        for player, paid in enumerate(payoffs):
            alike = claims.get(abs(paid), []) if paid and abs(paid) not in unread else []
            own = [claim for claim in alike if claim.owner.player in (None, player)]
            # One player's loss may be another's gain that goes without saying: "paying her $400".
            is_transfer = -paid in payoffs and any(matcher.fits(claim, -paid) for claim in alike)
            if alike and not is_transfer and not any(matcher.fits(claim, paid) for claim in own):
                findings.append(_finding(matcher, outcome, player, (own or alike)[0], is_own=bool(own)))
                break
    return findings[:_MAX_FINDINGS]


def _finding(matcher: Matcher, outcome: int, player: int, claim: Claim, *, is_own: bool) -> Finding:
    scene = matcher.scene
    history, payoffs, names = scene.histories[outcome], scene.payoffs[outcome], scene.game.players
    in_game = f"the game pays {player_name(names[player])} {show(payoffs[player])} {where(scene, [outcome])}"
    if is_own:
        message = f"The story seems to give this number as {show(-payoffs[player])}, but {in_game}."
        negated = (*payoffs[:player], -payoffs[player], *payoffs[player + 1 :])
        fix = Fix("Change the sign", {history: negated})
        return Finding("story-sign", message, claim.amount.sentence, (history,), fix)
    owner = claim.owner.player or 0
    message = f"The story seems to give this number only to {player_name(names[owner])}, but {in_game}."
    swapped = tuple(payoffs[{owner: player, player: owner}.get(i, i)] for i in range(len(payoffs)))
    fix = Fix("Swap the two payoffs", {history: swapped})
    return Finding("story-wrong-player", message, claim.amount.sentence, (history,), fix)
