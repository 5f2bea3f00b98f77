"""Payoffs that the story never gives, unless it gives a rule from which they follow."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, pairwise, product

from ludolog.analysis.phrases import player_name
from ludolog.diagnostics import Span
from ludolog.english.signs import LOSS_WORDS, PAYING
from ludolog.english.words import word_set
from ludolog.game import show
from ludolog.storycheck.findings import where
from ludolog.storycheck.matching import Matcher
from ludolog.storycheck.reading import ParsedStory, Reading
from ludolog.storycheck.results import Finding, Fix
from ludolog.storycheck.scene import Scene

_RULE = re.compile(
    r"""\b(?:
        less\ (?:the|that|this|its?|his|her|their|your|what|any|whatever)
        | minus\ (?!\W?\d|one|two|three|four|five|six|seven|eight|nine|ten)[a-z]+
        | plus | times | twice | half | (?:one|two|three|a)[\ -](?:third|quarter|fifth)s?
        | (?:double|triple|quadruple|halve)[ds]? | sum | difference | (?:that|as)\ (?:many|much|amount)
        | per\ (?!week|month|year|day|player|person)
        | multipli\w+ | divide[ds]? | subtract\w* | deduct\w* | adds? | on\ top | additional | extra
        | in\ addition | (?:split|shared?s?)\ (?:\w+\ ){0,3}(?:equally|evenly)
        | (?:equally|evenly)\ (?:split|shared)
        | for\ (?:each|every)\ (?!of\b|player|side|firm|[a-z]+[.,;])[a-z]+
        | all\ the\ other | remaining | remainder | the\ (?:rest|balance) | what\ is\ left
        | percent\ of | %\ of
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_CONSTANT_SUM = re.compile(
    r"(?<!not a )(?<!not )(?<!non-)(?<!non)(?:zero|constant)[- ]sum|\b(?:one|1|100) minus\b"
    r"|whatever one \w* ?(?:wins|gains),? the other loses|\bthe (?:complement|negative) of\b"
    r"|\b(?:wins|gets|takes) (?:all )?the (?:other|remaining|rest of the) (?:points|votes|seats|market)",
    re.IGNORECASE,
)
_TAKING_AWAY = (
    LOSS_WORDS
    | PAYING
    | word_set(
        "paid minus less net negative subtract subtracted deduct deducted down back stake stakes bet bets"
    )
)
_SHARES = {"third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
_MAX_TERMS = 40
_MAX_FACTORS = 8
_MAX_FINDINGS = 10


def unstated(story: ParsedStory, matcher: Matcher) -> Counter[Fraction]:
    """How often the game pays each size of number that the story lacks. Zero goes without saying."""
    stated = {abs(matcher.value(amount)) for amount in story.amounts} | {Fraction(0)}
    return Counter(
        abs(paid) for payoffs in matcher.scene.payoffs for paid in payoffs if abs(paid) not in stated
    )


def lists_outcomes(reading: Reading, matcher: Matcher) -> bool:
    """Whether the story gives whole outcomes one by one, and enough of them to make up the game."""
    scene = matcher.scene
    whole = [s for s in reading.statements if s.pays_all(scene.size)]
    broad = [s for s in whole if len(s.outcomes) > 2 and not any(matcher.holds(s, o) for o in s.outcomes)]
    covered = {outcome for s in whole if s.pinned and s not in broad for outcome in s.outcomes}
    distinct = len({s.outcomes for s in whole if s.pinned}) + sum(not s.pinned for s in whole)
    return 4 * len(covered) > 3 * len(scene.everything) or distinct >= max(len(scene.everything) - 1, 3)


def chooses_numbers(story: ParsedStory, scene: Scene) -> bool:
    """Whether the story offers the numbers that the game's actions stand for."""
    stated = {amount.value for amount in story.amounts}
    return len(set(scene.sizes.values()) & stated) > 2


def _shares_a_whole(story: ParsedStory, matcher: Matcher) -> bool:
    """Whether the story gives one side's chance or percentage, and the game pays the other side the rest."""
    stated = {matcher.value(amount) for amount in story.amounts}
    rests = [paid for paid in matcher.scene.payoffs if sum(paid) in (1, 100) and len(stated & set(paid)) == 1]
    return (
        len(rests) > 1
        and 3 * len(rests) >= len(matcher.scene.payoffs)
        and unstated(story, matcher).total() > 2
    )


def hints_at_a_rule(story: ParsedStory) -> bool:
    return story.compares or bool(_RULE.search(" ".join(story.text.split())))


def gives_a_rule(story: ParsedStory, reading: Reading, matcher: Matcher) -> bool:
    """Whether the story's numbers are ingredients of the payoffs, and not the payoffs themselves."""
    scene, missing = matcher.scene, unstated(story, matcher)
    if lists_outcomes(reading, matcher):
        return hints_at_a_rule(story) and missing.total() > 1 and missing.keys() <= _derivable(story, matcher)
    if chooses_numbers(story, scene) or (missing and scene.has_chance) or _shares_a_whole(story, matcher):
        return True
    placed = {
        outcome
        for s in reading.statements
        if s.pinned and s.pays_all(scene.size) and len(s.outcomes) == 1
        for outcome in s.outcomes
    }
    if missing.total() > 2 and 2 * len(placed) < len(scene.payoffs):
        return True
    if _RULE.search(" ".join(story.text.split())):
        return missing.total() > 1 or bool(missing.keys() & _derivable(story, matcher))
    # With no word of a rule, it takes a cost and a gain that the game combines more than once.
    costs = {matcher.value(amount) for amount in story.amounts if amount.payoff < 0 and not amount.incidental}
    gains = {matcher.value(amount) for amount in story.amounts if amount.payoff > 0}
    nets = {abs(n * gain + cost) for gain, cost in product(gains, costs) for n in range(1, scene.size + 1)}
    return sum(count for size, count in missing.items() if size in nets) > 1


def loss_findings(story: ParsedStory, matcher: Matcher) -> list[Finding]:
    """A payoff below zero, where no wording in the story can take anything away."""
    scene = matcher.scene
    losing = [outcome for outcome, paid in enumerate(scene.payoffs) if min(paid) < 0]
    said = {word.text for before, word in pairwise(story.words) if before.text != "no"}
    takes_away = said & _TAKING_AWAY or any(amount.payoff < 0 for amount in story.amounts)
    if takes_away or len(losing) != 1 or _CONSTANT_SUM.search(story.text):
        return []
    history, paid = scene.histories[losing[0]], scene.payoffs[losing[0]]
    message = (
        f"The story seems to speak of no loss, but the game pays {show(min(paid))} {where(scene, losing)}."
    )
    fix = Fix("Change the sign", {history: tuple(map(abs, paid))})
    return [Finding("story-sign", message, outcomes=(history,), fix=fix)]


def constant_sum_findings(story: ParsedStory, matcher: Matcher) -> list[Finding]:
    """Where the story says that one's gain is the other's loss."""
    scene, said = matcher.scene, _CONSTANT_SUM.search(story.text)
    totals = [sum(payoffs, Fraction(0)) for payoffs in scene.payoffs]
    usual = Counter(totals).most_common(1)[0][0]
    odd = [outcome for outcome, total in enumerate(totals) if total != usual]
    if not odd or not (said or _shares_a_whole(story, matcher)):
        return []
    message = (
        f"The story seems to say that the payoffs always have the same sum, but they add up to "
        f"{show(totals[odd[0]])} {where(scene, odd[:1])}, and to {show(usual)} elsewhere."
    )
    histories = tuple(scene.histories[outcome] for outcome in odd)
    return [Finding("story-unlike-outcomes", message, Span(*said.span()) if said else None, histories)]


def _derivable(story: ParsedStory, matcher: Matcher) -> set[Fraction]:
    terms = sorted({abs(matcher.value(amount)) for amount in story.amounts} | {Fraction(0)})[:_MAX_TERMS]
    size = matcher.scene.size
    shares = {Fraction(1, n) for n in range(1, max(size, 2) + 1)}
    for word, parts_of_a_whole in _SHARES.items():
        if story.vocabulary & {word, f"{word}s"}:
            shares.update(Fraction(n, parts_of_a_whole) for n in range(1, parts_of_a_whole))
    for amount in story.amounts:
        if amount.unit in ("%", "percent"):
            shares.update((amount.value / 100, 1 - amount.value / 100))
    if story.vocabulary & {"times", "multiplied", "per"}:
        terms += sorted({a * b for a, b in combinations(terms[:_MAX_FACTORS], 2)})
    parts = {term * share for term in terms for share in sorted(shares)[:_MAX_TERMS]}
    return {abs(a + sign * b) for a, b in product(parts, terms) for sign in (1, -1)}


def unstated_findings(story: ParsedStory, matcher: Matcher, known: Sequence[Finding]) -> list[Finding]:
    """For a story without a rule. It may still give one payoff by way of another."""
    scene = matcher.scene
    missing = [
        size
        for size in unstated(story, matcher)
        if not (story.compares and size in _derivable(story, matcher))
    ]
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
