"""Payoffs that the story never gives, unless it gives a rule from which they follow."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import product

from ludolog.analysis.story.findings import where
from ludolog.analysis.story.matching import Matcher
from ludolog.analysis.story.reading import Reading, Story
from ludolog.analysis.story.results import Finding
from ludolog.analysis.wording import player_name
from ludolog.diagnostics import Span
from ludolog.game import show

_RULE = re.compile(
    r"""\b(?:
        (?:minus|less)\ (?:the|that|its|his|her|their|what|any|whatever) | plus | times | twice | half
        | per\ (?!week|month|year|day|player|person) | doubled?s? | tripled?s? | sum | difference
        | multipli\w+ | divide[ds]? | subtract\w* | deduct\w* | on\ top | additional | extra | in\ addition
        | (?:split|shared?s?)\ (?:\w+\ ){0,3}(?:equally|evenly) | (?:equally|evenly)\ (?:split|shared)
        | for\ (?:each|every)\ (?!of\b|player|side|firm|[a-z]+[.,;])[a-z]+
        | remainder | the\ rest | what\ is\ left | percent\ of | %\ of
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_CONSTANT_SUM = re.compile(
    r"(?<!not a )(?<!not )(?<!non-)(?<!non)(?:zero|constant)[- ]sum|\bone minus\b"
    r"|whatever one \w* ?(?:wins|gains),? the other loses",
    re.IGNORECASE,
)
_MAX_TERMS = 40
_MAX_FINDINGS = 10


def unstated(story: Story, matcher: Matcher) -> Counter[Fraction]:
    """How often the game pays each size of number that the story lacks. Zero goes without saying."""
    stated = {abs(matcher.value(amount)) for amount in story.amounts} | {Fraction(0)}
    return Counter(
        abs(paid) for payoffs in matcher.scene.payoffs for paid in payoffs if abs(paid) not in stated
    )


def gives_a_rule(story: Story, reading: Reading, matcher: Matcher) -> bool:
    """Whether the story's numbers are ingredients of the payoffs, and not the payoffs themselves."""
    scene = matcher.scene
    whole = [
        s
        for s in reading.statements
        if s.placed and (len(s.claims) == scene.size or any(c.owner.everyone for c in s.claims))
    ]
    covered = {o for s in whole if s.sweeping or len(s.outcomes) == 1 for o in s.outcomes}
    missing = unstated(story, matcher)
    if not missing or 4 * len(covered) > 3 * len(scene.everything):
        return False
    if _RULE.search(" ".join(story.text.split())) or scene.has_chance:
        return True
    # With no word of a rule, it takes a cost and a gain that the game combines more than once.
    costs = {matcher.value(amount) for amount in story.amounts if amount.payoff < 0 and not amount.incidental}
    gains = {matcher.value(amount) for amount in story.amounts if amount.payoff > 0}
    nets = {abs(gain + cost) for gain, cost in product(gains, costs)}
    return sum(count for size, count in missing.items() if size in nets) > 1


def constant_sum_findings(story: Story, matcher: Matcher) -> list[Finding]:
    """Where the story says that one's gain is the other's loss."""
    scene, said = matcher.scene, _CONSTANT_SUM.search(story.text)
    totals = [sum(payoffs, Fraction(0)) for payoffs in scene.payoffs]
    usual = Counter(totals).most_common(1)[0][0]
    odd = [outcome for outcome, total in enumerate(totals) if total != usual]
    if not (said and odd):
        return []
    message = (
        f"The story seems to say that the payoffs always have the same sum, but they add up to "
        f"{show(totals[odd[0]])} {where(scene, odd[:1])}, and to {show(usual)} elsewhere."
    )
    histories = tuple(scene.histories[outcome] for outcome in odd)
    return [Finding("story-unlike-outcomes", message, Span(*said.span()), histories)]


def _derivable(story: Story, matcher: Matcher) -> set[Fraction]:
    terms = sorted({abs(matcher.value(amount)) for amount in story.amounts} | {Fraction(0)})[:_MAX_TERMS]
    parts = {*terms, *(term / 2 for term in terms)}
    return {abs(a + sign * b) for a, b in product(parts, terms) for sign in (1, -1)}


def unstated_findings(
    story: Story, matcher: Matcher, by_rule: bool, known: Sequence[Finding]
) -> list[Finding]:
    """Under a rule, only a lone payoff is doubted, where sums and differences give all the others."""
    scene, missing = matcher.scene, unstated(story, matcher)
    if by_rule:
        strays = missing.keys() - _derivable(story, matcher)
        lone = len(strays) == 1 and missing[min(strays)] == 1 and missing.total() > 3
        missing = Counter(strays if lone else ())
    reported = {history for finding in known for history in finding.outcomes}
    findings: list[Finding] = []
    for size in missing:
        places = [
            (outcome, player)
            for outcome, payoffs in enumerate(scene.payoffs)
            for player, paid in enumerate(payoffs)
            if abs(paid) == size and scene.histories[outcome] not in reported
        ]
        if places and len(findings) < _MAX_FINDINGS:
            (outcome, player), outcomes = places[0], list({outcome: None for outcome, _ in places})
            message = (
                f"The story never seems to give {show(scene.payoffs[outcome][player])}, which the game pays "
                f"{player_name(scene.game.players[player])} {where(scene, outcomes)}."
            )
            histories = tuple(scene.histories[outcome] for outcome in outcomes)
            findings.append(Finding("story-unstated-payoff", message, outcomes=histories))
    return findings
