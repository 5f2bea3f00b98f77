"""Reads a story with a small model: code does what it can, and the model is asked about the rest."""

import re

from ludolog.formalize.guided.conversation import Conversation
from ludolog.formalize.guided.draft import Draft, Undrafted
from ludolog.formalize.guided.drafting import draft_from
from ludolog.formalize.guided.leftovers import can_be_placed, place_leftovers
from ludolog.formalize.guided.model_cast import model_casts
from ludolog.formalize.guided.numeric import read_numbers
from ludolog.formalize.guided.questions import ModelAsker
from ludolog.formalize.guided.reader import Proposal, Reading, best_proposal, read_story

LONGEST_STORY = 6000

_CHANCE = re.compile(
    r"\b(at random|randomly|coin (is )?(toss|flip)\w*|(toss|flip)\w* a coin|dealt|dice|a die|nature (moves|draws|chooses))\b",
    re.IGNORECASE,
)


_ARITHMETIC = re.compile(
    r"\b(times (the|its|his|her|their)|minus (the|its|his|her|their)|plus (the|its|\d)|doubled|tripled|multiplied|"
    r"(less|more) than that|adds? up|sum of|in total|bears?|on top of|the rest|keeps the|per (unit|cup|item|\w+ sold))\b",
    re.IGNORECASE,
)


def _note_misfits(story: str, reading: Reading, ask: ModelAsker) -> None:
    if reading.unused:
        ask.doubt(f"No outcome pays {', '.join(amount.span.of(story) for amount in reading.unused[:4])}.")
    if _ARITHMETIC.search(story) and any(fact.amount for fact in reading.payoffs.values()):
        ask.doubt("The story seems to work payoffs out by a rule, and they were read as plain numbers.")
    if reading.clashes:
        ask.doubt("Two statements seem to give different payoffs for one outcome.")


def read_stepwise(text: str, conversation: Conversation) -> Draft | Undrafted:
    if len(text) > LONGEST_STORY or _CHANCE.search(text):
        return Undrafted.OUTSIDE_THE_FORMS
    story = read_story(text)
    ask = ModelAsker(conversation, story)
    proposal: Proposal | None = best_proposal(story, cancel=conversation.cancel)
    if reading := read_numbers(story, proposal, ask, conversation.cancel):
        _note_misfits(text, reading, ask)
        return draft_from(text, reading, ask.doubts)
    if not (proposal and proposal.guess.is_consistent):
        if not (proposal and proposal.guess.coverage >= 0.5) and not ask.is_game():
            return Undrafted.NO_GAME
        proposal = best_proposal(
            story, more_casts=model_casts(story, conversation), cancel=conversation.cancel
        )
    if proposal is None or proposal.guess.fit < 0.3:
        return Undrafted.OUTSIDE_THE_FORMS
    reading = proposal.read(ask)
    if can_be_placed(reading):
        reading = place_leftovers(reading, ask)
    if reading.gaps and not reading.is_consistent:
        return Undrafted.OUTSIDE_THE_FORMS
    _note_misfits(text, reading, ask)
    return draft_from(text, reading, ask.doubts)
