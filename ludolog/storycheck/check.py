"""Compares a game with the story that it came from, with no model and no label."""

from collections.abc import Sequence
from dataclasses import replace

from ludolog.analysis.budget import StepBudget
from ludolog.analysis.phrases import counted, listed
from ludolog.diagnostics import Span
from ludolog.english import number_doubts
from ludolog.english.plain_text import plain_text
from ludolog.errors import TooLargeError
from ludolog.game import Game
from ludolog.storycheck import cues
from ludolog.storycheck.accounting import unaccounted
from ludolog.storycheck.casting import casts
from ludolog.storycheck.claims import Statement
from ludolog.storycheck.coverage import Implied, covered, fits, is_the_games_fault, is_the_only_fit
from ludolog.storycheck.evidence import Evidence, weigh
from ludolog.storycheck.findings import breach_findings, constant_sum_findings, unstated_findings
from ludolog.storycheck.matching import Matcher
from ludolog.storycheck.names import Cast
from ludolog.storycheck.placing import from_one_side
from ludolog.storycheck.reading import ParsedStory, Reading, read_statements_of
from ludolog.storycheck.results import Finding, StoryCheck, Verdict
from ludolog.storycheck.scene import Scene
from ludolog.storycheck.structure import compare_structure
from ludolog.storycheck.symmetry import symmetry_findings
from ludolog.tasks import NEVER, CancelToken

MAX_STORY_CHARACTERS = 50_000
MAX_OUTCOMES = 1_000
MAX_PLAYERS = 6
MAX_FINDINGS = 30
_MAX_STEPS = 1_500_000

_AGREES = "Seems to agree with the story: a heuristic check found every payoff in it, and nothing left over."
_ALL_PAID_BUT = "A heuristic check found every payoff in the story, but {}."
_PARTLY = "A heuristic check found no conflict with the story, but could not tie every payoff to a sentence."
_DIFFERS = "May differ from the story: {} from a heuristic check."
_ASSUMED = "The story seems to give no numbers, so the payoffs are assumed. Check their order."
_BY_RULE = "The payoffs were not compared: the story seems to give a rule, which this check cannot follow."
_NOT_TIED = "The payoffs were not compared: they could not be tied to the story's sentences."


def check_story(story: str, game: Game, *, cancel: CancelToken = NEVER) -> StoryCheck:
    """Warn where `game` seems to differ from `story`. It is a heuristic: it can miss, and it can err."""
    if not story.strip():
        return StoryCheck("unchecked", "There is no story to check the game against.")
    if len(story) > MAX_STORY_CHARACTERS:
        return _too_large(f"the story has more than {MAX_STORY_CHARACTERS:,} characters")
    if game.outcome_count > MAX_OUTCOMES or len(game.players) > MAX_PLAYERS:
        return _too_large(f"the game has more than {MAX_OUTCOMES:,} outcomes or {MAX_PLAYERS} players")
    plain, budget = plain_text(story), StepBudget(_MAX_STEPS, cancel, "compare with its story")
    try:
        check = _check(ParsedStory(plain.text), Scene(game), budget)
    except TooLargeError:
        return _too_large("the story and the game together are too large")
    return replace(
        check,
        findings=tuple(replace(f, span=plain.origin(f.span)) if f.span else f for f in check.findings),
        sources={history: plain.origin(span) for history, span in check.sources.items()},
        unaccounted=tuple(map(plain.origin, check.unaccounted)),
        quotations=tuple(" ".join(span.of(plain.text).split()) for span in check.unaccounted),
    )


def _too_large(reason: str) -> StoryCheck:
    return StoryCheck("unchecked", f"Not compared with the story: {reason}.")


def _check(story: ParsedStory, scene: Scene, budget: StepBudget) -> StoryCheck:
    matcher = Matcher(scene, story.amounts, budget)
    reading = _best_reading(story, matcher)
    structure = compare_structure(story, reading.prose, scene)
    statements = _without_probabilities(reading.statements, structure.met)
    reading = replace(reading, statements=statements)
    paying = [statement for statement in statements if statement.claims]
    evidence, implied = weigh(statements, matcher), _implied(story, reading, scene)
    numeric = _gives_numbers(story, reading, scene)
    by_rule = numeric and _gives_a_rule(story, matcher, implied)

    findings = [
        Finding("story-unclear-number", doubt.message, doubt.span) for doubt in number_doubts(story.text)
    ]
    if numeric and not findings:
        findings = _payoff_findings(story, reading, evidence, matcher, implied, by_rule)
    findings = (
        (findings or symmetry_findings(scene, reading, numeric)) + structure.findings + list(reading.findings)
    )

    strict, named = matcher.strictly(), reading.named_players()
    if scene.size == 2 and named:
        paying = from_one_side(paying, named[0])
    all_paid = len(paying) > 1 and fits(paying, strict, implied) and is_the_only_fit(paying, strict, implied)
    left = unaccounted(story, reading, matcher, structure, all_paid=all_paid or not numeric)
    verdict: Verdict
    if findings:
        verdict, summary = "disagrees", _DIFFERS.format(counted(len(findings), "warning"))
    elif not numeric:
        verdict, summary = "assumed", _ASSUMED
    elif all_paid and (left or structure.gaps):
        rest = (
            f"could not account for {counted(len(left), 'sentence')}"
            if left
            else f"not {listed(structure.gaps)}"
        )
        verdict, summary = "partly", _ALL_PAID_BUT.format(rest)
    elif all_paid:
        verdict, summary = "agrees", _AGREES
    elif by_rule or evidence.breaches or not any(statement.placed for statement in paying):
        verdict, summary = "unchecked", _BY_RULE if by_rule else _NOT_TIED
    else:
        verdict, summary = "partly", _PARTLY
    sources = {scene.histories[outcome]: statement.span for outcome, statement in evidence.sources.items()}
    is_listed = (
        len(covered([s for s in paying if s.pinned], strict, implied)) == len(scene.payoffs) * scene.size
    )
    only_rules_left = numeric and not (findings or structure.unmet or ((all_paid or is_listed) and left))
    found = tuple(findings[:MAX_FINDINGS])
    return StoryCheck(verdict, summary, found, sources, not numeric, tuple(left), only_rules_left)


def _best_reading(story: ParsedStory, matcher: Matcher) -> Reading:
    first = read_statements_of(story, matcher, Cast())
    options = [
        first if cast == Cast() else read_statements_of(story, matcher, cast)
        for cast in casts(story, matcher.scene, first)
    ]
    weighed = [weigh(option.statements, matcher) for option in options]
    return options[
        min(range(len(options)), key=lambda at: (len(weighed[at].breaches), -len(weighed[at].confirmed)))
    ]


def _without_probabilities(statements: Sequence[Statement], used: set[Span]) -> list[Statement]:
    return [replace(s, claims=tuple(c for c in s.claims if c.amount.span not in used)) for s in statements]


def _implied(story: ParsedStory, reading: Reading, scene: Scene) -> Implied:
    if scene.size != 2:
        return Implied()
    paying = [statement for statement in reading.statements if statement.claims]
    one_sided = all(len(s.claims) == 1 and not s.claims[0].owner.everyone for s in paying) and not any(
        cues.SHARED.search(s.span.of(story.text)) for s in paying if not s.tabled
    )
    wholes = {0, 1, 100} if cues.SHARE.search(story.text) else {0}
    opposed = cues.CONSTANT_SUM.search(story.text) or (one_sided and not cues.COMMON.search(story.text))
    return Implied(frozenset(wholes if opposed else ()), bool(cues.ALIKE.search(story.text)))


def _gives_numbers(story: ParsedStory, reading: Reading, scene: Scene) -> bool:
    """One stray number, or a "gets nothing", does not make a story numeric."""
    claims = [(s, claim) for s in reading.statements for claim in s.claims if claim.amount.value]
    figures = [a for a in story.amounts if not (a.spelled or a.incidental)]
    return (
        len(figures) > 2
        or any(a.value in scene.magnitudes and cues.PAYOFF.search(a.sentence.of(story.text)) for a in figures)
        or (bool(figures) and "=" in story.text)
        or len(claims) > 2
        or any(s.placed or c.owner.known for s, c in claims)
        or bool(scene.sizes)
    )


def _gives_a_rule(story: ParsedStory, matcher: Matcher, implied: Implied) -> bool:
    """Whether the story's numbers are ingredients of the payoffs, and not the payoffs themselves."""
    if story.tables:
        return False
    missing = matcher.unstated(implied.sums)
    return len(missing) > 2 or bool(cues.RULE.search(story.text) and (missing or matcher.scene.sizes))


def _payoff_findings(
    story: ParsedStory,
    reading: Reading,
    evidence: Evidence,
    matcher: Matcher,
    implied: Implied,
    by_rule: bool,
) -> list[Finding]:
    """One fault often fails several tests, and only the most telling is reported."""
    scene, breaches = matcher.scene, evidence.breaches
    paying = [statement for statement in reading.statements if statement.claims]
    if breaches and reading.order_is_unclear:
        reverse = matcher.after({outcome: paid[::-1] for outcome, paid in enumerate(scene.payoffs)})
        if not weigh(paying, reverse).breaches:
            return []
    if breaches and not by_rule and is_the_games_fault(breaches, paying, matcher, implied):
        return breach_findings(breaches, reading.statements, matcher)
    if said := cues.CONSTANT_SUM.search(story.text):
        return constant_sum_findings(scene, Span(*said.span()))
    whole = [s for s in paying if s.pinned and s.pays_all(scene.size)]
    if not (by_rule or breaches or cues.RULE.search(story.text)) and len(whole) == len(paying) > 1:
        return unstated_findings(matcher, matcher.unstated(implied.sums))
    return []
