"""Which sentences bear on the game, and have not been tied to it."""

from collections.abc import Sequence

from ludolog.diagnostics import Span
from ludolog.english import Amount
from ludolog.english.signs import GAIN_WORDS, LOSS_WORDS
from ludolog.english.words import NEGATIONS, word_set
from ludolog.storycheck import cues
from ludolog.storycheck.claims import Statement
from ludolog.storycheck.conditions import actors
from ludolog.storycheck.coverage import Implied, covered
from ludolog.storycheck.matching import Matcher
from ludolog.storycheck.passages import Passage
from ludolog.storycheck.reading import ParsedStory, Reading
from ludolog.storycheck.scene import Scene
from ludolog.storycheck.structure import Structure

_LONGEST_HEADING = 4
_REACH_OF_OR = 7


def unaccounted(
    story: ParsedStory, reading: Reading, matcher: Matcher, structure: Structure, *, all_paid: bool
) -> list[Span]:
    """`all_paid` says that the story's statements give every payoff of the game."""
    held = [s for s in reading.statements if any(matcher.holds(s, outcome) for outcome in s.outcomes)]
    failed = {s.span for s in reading.statements if s.claims and s not in held}
    paying = [statement for statement in held if statement.claims and (all_paid or _is_exact(statement))]
    paying = [statement for statement in paying if statement.pinned or _is_needed(statement, paying, matcher)]
    placed = {statement.span for statement in reading.statements if statement.placed}
    first_move = min((text.span.start for text in reading.prose if text.actions), default=0)
    used = structure.met | {claim.amount.span for statement in paying for claim in statement.claims}
    last_payoff = max((statement.span.start for statement in paying), default=len(story.text))
    left = failed | structure.unmet
    for text in reading.prose:
        said = text.span.of(story.text)
        own = [statement for statement in paying if statement.span == text.span]
        if cues.TASK.search(said) and not own:
            continue
        numbers = [amount for amount in story.amounts if amount.sentence == text.span]
        if (
            any(a.span not in used and _bears_on_the_game(a, matcher, said, all_paid) for a in numbers)
            or _names_another_move(text, said, matcher.scene)
            or (own and cues.PERMISSION.search(said) and not text.actions)
            or _may_be_a_cost(text, said, own, matcher.scene)
            or (cues.RULE.search(said) and not (own and all_paid))
        ):
            left.add(text.span)
        elif not own:
            is_afterword = text.span.start > last_payoff
            is_met = text.span in structure.met and (
                not is_afterword or text.players or cues.THE_PLAYERS.search(said)
            )
            sets_the_scene = (
                all_paid and not is_afterword and (text.span.start < first_move or text.span in placed)
            )
            if not (is_met or sets_the_scene) and _may_add_a_rule(
                text, said, all_paid=all_paid, is_afterword=is_afterword
            ):
                left.add(text.span)
    return sorted(left)


def _is_exact(statement: Statement) -> bool:
    return statement.pinned and any(claim.owner.known for claim in statement.claims)


def _is_needed(statement: Statement, statements: Sequence[Statement], matcher: Matcher) -> bool:
    """A sentence that was placed only roughly must give some payoff that no other sentence does."""
    others = [other for other in statements if other.pinned]
    return not covered([statement], matcher, Implied()) <= covered(others, matcher, Implied())


def _bears_on_the_game(amount: Amount, matcher: Matcher, said: str, all_paid: bool) -> bool:
    """For a number that no statement has used."""
    if amount.incidental or amount.value in matcher.scene.sizes.values():
        return False
    if amount.is_idiom or (amount.spelled and not amount.unit and amount.value <= len(matcher.scene.payoffs)):
        return False
    return (
        not all_paid
        or bool(cues.CHANCE.search(said) or cues.CONDITION.search(said) or amount.loss)
        or _is_paid(said)
    )


def _is_paid(said: str) -> bool:
    return not (GAIN_WORDS | LOSS_WORDS | word_set("pay pays worth")).isdisjoint(said.lower().split())


def _names_another_move(text: Passage, said: str, scene: Scene) -> bool:
    """An option that the game lacks, or one that it gives to another player."""
    if not cues.OPTION.search(said) or not text.actions:
        return False
    for index in text.find(word_set("or"), range(text.actions[0].first, len(text.tokens))):
        after = range(index + 1, index + _REACH_OF_OR)
        listed = {name for what in text.actions_in(range(index)) for name in what.names}
        is_known = text.actions_in(after) or text.players_in(after[:2]) or text.find(NEGATIONS, after[:3])
        if (
            not is_known
            and text.actions_in(range(index - _REACH_OF_OR, index))
            and not scene.alternatives(frozenset(listed))
        ):
            return True
    what, actor = text.actions[0], actors(text, text.whole, text.actions)[0]
    movers = scene.movers(what.names)
    return actor is not None and bool(movers) and actor not in movers and len(text.players) == 1


def _may_be_a_cost(text: Passage, said: str, own: Sequence[Statement], scene: Scene) -> bool:
    """The commonest mistake is to pay years or fines as gains, and a misread story would agree with it."""
    if any(value < 0 for paid in scene.payoffs for value in paid):
        return False
    claims = [claim for statement in own for claim in statement.claims]
    is_unsure = any(not claim.signed for claim in claims) or (not claims and bool(cues.KEY.search(said)))
    return bool(cues.LESS.search(said)) or (
        is_unsure and bool(text.find(LOSS_WORDS, text.whole) or cues.TIME.search(said))
    )


def _may_add_a_rule(text: Passage, said: str, *, all_paid: bool, is_afterword: bool) -> bool:
    """For a sentence that gives no payoff. One that names no action may still set the scene."""
    is_about_payoffs = bool(cues.CONDITION.search(said)) or _is_paid(said)
    if not all_paid and is_about_payoffs and not cues.KEY.search(said):
        return True
    if (
        cues.THEORY.search(said)
        or cues.GOAL.search(said)
        or cues.CONSTANT_SUM.search(said)
        or sum(t.is_content for t in text.tokens) < 2
    ):
        return False
    if text.actions:
        return is_afterword and bool(cues.CONDITION.search(said))
    if cues.KEY.search(said) and not cues.CONDITION.search(said):
        return False
    if len(text.tokens) <= _LONGEST_HEADING:
        return False
    is_about_them = (
        bool(text.players or cues.ANYONE.search(said) or cues.LEARNING.search(said)) or is_about_payoffs
    )
    return (is_afterword and is_about_them) or bool(
        cues.CONDITION.search(said) or cues.PERMISSION.search(said)
    )
