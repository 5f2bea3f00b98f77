"""Compares a game with the story that it came from, with no model and no label."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ludolog.analysis.budget import StepBudget
from ludolog.analysis.phrases import counted
from ludolog.errors import TooLargeError
from ludolog.game import Game
from ludolog.storycheck.casting import action_words, casts
from ludolog.storycheck.evidence import Evidence, weigh
from ludolog.storycheck.findings import breach_findings
from ludolog.storycheck.matching import Matcher
from ludolog.storycheck.misassigned_numbers import stray_findings
from ludolog.storycheck.names import Cast
from ludolog.storycheck.patterns import pattern_findings
from ludolog.storycheck.reading import ParsedStory, Reading, read_story
from ludolog.storycheck.results import Finding, StoryCheck, Verdict
from ludolog.storycheck.rules import (
    chooses_numbers,
    constant_sum_findings,
    gives_a_rule,
    hints_at_a_rule,
    lists_outcomes,
    loss_findings,
    unstated,
    unstated_findings,
)
from ludolog.storycheck.scene import Scene
from ludolog.storycheck.symmetry import symmetry_findings
from ludolog.storycheck.trust import fits_in_reverse, is_believed, mendable_breaches
from ludolog.tasks import NEVER, CancelToken

MAX_STORY_CHARACTERS = 50_000
MAX_OUTCOMES = 1_000
MAX_PLAYERS = 6
MAX_FINDINGS = 30
_MAX_STEPS = 1_500_000


def check_story(story: str, game: Game, *, cancel: CancelToken = NEVER) -> StoryCheck:
    """Warn where `game` seems to differ from `story`. It is a heuristic: it can miss, and it can err."""
    if not story.strip():
        return StoryCheck("unchecked", "There is no story to check the game against.")
    if len(story) > MAX_STORY_CHARACTERS:
        return _too_large(f"the story has more than {MAX_STORY_CHARACTERS:,} characters")
    if game.outcome_count > MAX_OUTCOMES or len(game.players) > MAX_PLAYERS:
        return _too_large(f"the game has more than {MAX_OUTCOMES:,} outcomes or {MAX_PLAYERS} players")
    try:
        return _check(
            ParsedStory(story), Scene(game), StepBudget(_MAX_STEPS, cancel, "compare with its story")
        )
    except TooLargeError:
        return _too_large("the story and the game together are too large")


def _too_large(reason: str) -> StoryCheck:
    return StoryCheck("unchecked", f"Not checked against the story: {reason}.")


def _check(story: ParsedStory, scene: Scene, budget: StepBudget) -> StoryCheck:
    matcher = Matcher(scene, story.amounts, budget)
    reading, evidence = _best_reading(story, matcher, budget)
    sources = {scene.histories[outcome]: statement.span for outcome, statement in evidence.sources.items()}
    numeric = _gives_payoffs(scene, reading) or chooses_numbers(story, scene)
    by_rule = numeric and gives_a_rule(story, reading, matcher)
    if numeric:
        findings = next(filter(None, _doubts(story, reading, evidence, matcher, by_rule)), [])
        findings += [] if by_rule else unstated_findings(story, matcher, findings)
    else:
        findings = symmetry_findings(scene, reading, numeric=False)
    verdict, summary = _verdict(scene, evidence, findings, numeric, by_rule)
    return StoryCheck(verdict, summary, tuple(findings[:MAX_FINDINGS]), sources, assumed=not numeric)


def _doubts(
    story: ParsedStory, reading: Reading, evidence: Evidence, matcher: Matcher, by_rule: bool
) -> Iterator[list[Finding]]:
    """The most telling test first. One fault often fails several, and only the first is reported."""
    scene, breaches, statements = matcher.scene, evidence.breaches, reading.statements
    if breaches and reading.order_is_unclear and fits_in_reverse(statements, matcher):
        return
    if breaches and not by_rule and (unstated(story, matcher) or is_believed(breaches, statements, matcher)):
        yield breach_findings(breaches, statements, matcher)
    yield breach_findings(mendable_breaches(breaches, statements, matcher), statements, matcher)
    if not (breaches or by_rule or hints_at_a_rule(story)):
        yield stray_findings(story, reading, matcher)
    yield symmetry_findings(scene, reading, numeric=True)
    yield constant_sum_findings(story, matcher)
    if not lists_outcomes(reading, matcher):
        yield pattern_findings(story, reading, evidence, matcher)
    if by_rule:
        yield loss_findings(story, matcher)


def _best_reading(story: ParsedStory, matcher: Matcher, budget: StepBudget) -> tuple[Reading, Evidence]:
    """Where the program's names are not the story's, give the game the reading that suits it best."""
    scene = matcher.scene
    first = read_story(story, scene, Cast(), budget)
    if learned := action_words(story, scene, first, matcher):
        first = read_story(story, scene, replace(first.cast, actions=learned), budget)
    options = []
    for cast in casts(story, scene, first):
        reading = first if cast == first.cast else read_story(story, scene, cast, budget)
        options.append((reading, weigh(reading.statements, matcher)))
    return min(options, key=lambda option: (len(option[1].breaches), -len(option[1].confirmed)))


def _gives_payoffs(scene: Scene, reading: Reading) -> bool:
    """One stray number, or a "gets nothing", does not make a story numeric."""
    claims = [claim for statement in reading.statements for claim in statement.claims if claim.amount.value]
    tied = [c for s in reading.statements for c in s.claims if c.amount.value and (s.placed or c.owner.known)]
    paid = [claim for claim in claims if abs(claim.amount.value) in scene.magnitudes and claim.amount.unit]
    return len(claims) > 2 or bool(tied) or len(paid) > 1


def _verdict(
    scene: Scene, evidence: Evidence, findings: Sequence[Finding], numeric: bool, by_rule: bool
) -> tuple[Verdict, str]:
    if findings:
        return (
            "disagrees",
            f"May differ from the story: {counted(len(findings), 'warning')} from a heuristic check.",
        )
    if not numeric:
        return "assumed", "The story seems to give no numbers, so the payoffs are assumed. Check their order."
    total = len(scene.histories) * scene.size
    if len(evidence.confirmed) == total and not (by_rule or evidence.breaches):
        return "agrees", "Seems to agree with the story: a heuristic check found every payoff in it."
    if by_rule:
        return "unchecked", "The story seems to give its payoffs by a rule, which this check cannot follow."
    if evidence.confirmed and not evidence.breaches:
        found = f"{len(evidence.confirmed)} of the {total} payoffs"
        return "partly", f"A heuristic check found no conflict with the story, but could place only {found}."
    return "unchecked", "The payoffs could not be tied to the story's sentences. Compare them yourself."
