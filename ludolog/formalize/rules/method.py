"""Reads a story with the hand-written reader."""

from dataclasses import dataclass

from ludolog.formalize.conversation import Conversation
from ludolog.formalize.draft import Draft
from ludolog.formalize.finishing import finished, unread
from ludolog.formalize.result import FormalizeResult
from ludolog.formalize.rules import Story, best_proposal, read_story
from ludolog.formalize.rules.drafting import draft_from
from ludolog.formalize.rules.outlines import outlined
from ludolog.formalize.rules.questions import ModelAsker
from ludolog.formalize.rules.vocabulary import CONDITION_OPENERS
from ludolog.solver import Solver

_LONGEST_STORY = 6000


@dataclass(frozen=True)
class RulesReading:
    draft: Draft
    is_plain: bool
    """The story is of the kind that this reader was made for."""


def read_by_rules(text: str, conversation: Conversation) -> RulesReading | None:
    """None unless every number of the story finds its place."""
    if len(text) > _LONGEST_STORY:
        return None
    story = read_story(text)
    numbers = [amount for amount in story.amounts if not amount.is_idiom]
    if len(numbers) < 2 or all(amount.spelled and amount.value == 2 for amount in numbers):  # "two salads"
        story = read_story(text, with_amounts=False)
    elif drawn := outlined(story):
        return RulesReading(draft_from(text, drawn), is_plain=True)
    proposal = best_proposal(story, cancel=conversation.cancel)
    if proposal is None or not (proposal.guess.is_whole or proposal.guess.lacks_one_outcome):
        return None
    ask = ModelAsker(conversation, story)
    reading = proposal.read(ask)
    if not reading.is_consistent:
        return None
    return RulesReading(draft_from(text, reading, ask.doubts), _is_plainly_told(story))


def formalize_by_rules(story: str, conversation: Conversation, solver: Solver) -> FormalizeResult:
    if found := read_by_rules(story, conversation):
        return conversation.as_attempt(finished(found.draft, "rules", solver, conversation.cancel))
    why = unread("The rules method reads little but plain if-clauses.")
    return conversation.as_attempt(FormalizeResult("", None, "rules"), (why,))


def _is_plainly_told(story: Story) -> bool:
    """Each sentence that has a number opens with an if-clause, and there are at least two such clauses."""
    framed = [any(token.text in CONDITION_OPENERS for token in sentence[:3]) for sentence in story.sentences]
    paying = [any(token.amount for token in sentence) for sentence in story.sentences]
    return sum(framed) > 1 and all(opens for opens, pays in zip(framed, paying, strict=True) if pays)
