"""Reads a story with a small model: code does what it can, and the model is asked about the rest."""

import re

from ludolog.formalize.guided.conversation import Conversation
from ludolog.formalize.guided.draft import Draft, Undrafted
from ludolog.formalize.guided.drafting import draft_from
from ludolog.formalize.guided.numeric import read_numbers
from ludolog.formalize.guided.questions import ModelAsker
from ludolog.formalize.guided.reader import Reading, read_story
from ludolog.formalize.guided.reader.cases import find_cases
from ludolog.formalize.guided.reader.timing import timing_cues
from ludolog.formalize.guided.verbal import read_words

LONGEST_STORY = 6000

_CHANCE = re.compile(
    r"\b(at random|randomly|coin (is )?(toss|flip)\w*|(toss|flip)\w* a coin|dealt|dice|a die"
    r"|nature (moves|draws|chooses))\b",
    re.IGNORECASE,
)
_ARITHMETIC = re.compile(
    r"\b((times|minus|less) (the|its|his|her|their|what\w*|any)|(plus|less) \$?\d|plus (the|its|an?)|(value"
    r"|revenue|price|pay) (minus|less)"
    r"|doubl(es|ed)|tripl(es|ed) (it|the)|tripled|halve[sd]|multiplied|an extra|base|added|deducted"
    r"|in addition"
    r"|(less|more) than that|adds? up|sum of|in total|bears?|on top of|the rest|keeps the"
    r"|per (unit|cup|item|\w+ sold))\b",
    re.IGNORECASE,
)


def _note_misfits(story: str, reading: Reading, ask: ModelAsker) -> None:
    if reading.unused:
        ask.doubt(f"No outcome pays {', '.join(amount.span.of(story) for amount in reading.unused[:4])}.")
    if not ask.doubts and _ARITHMETIC.search(story) and any(fact.amount for fact in reading.payoffs.values()):
        ask.doubt("The story seems to work payoffs out by a rule, and they were read as plain numbers.")
    if reading.clashes:
        ask.doubt("Two statements seem to give different payoffs for one outcome.")


def read_stepwise(text: str, conversation: Conversation) -> Draft | Undrafted:
    if len(text) > LONGEST_STORY or _CHANCE.search(text):
        return Undrafted.OUTSIDE_THE_FORMS
    story = read_story(text)
    ask = ModelAsker(conversation, story)
    numbers = [amount for amount in story.amounts if not amount.is_idiom]
    only_counts = all(amount.spelled and amount.value == 2 for amount in numbers)  # "two salads"
    if len(numbers) < 2 or only_counts:
        reading = read_words(story, ask, conversation.cancel)
    else:
        reading = read_numbers(story, ask, conversation.cancel)
    if reading is None:
        return Undrafted.OUTSIDE_THE_FORMS if ask.is_game() else Undrafted.NO_GAME
    _note_misfits(text, reading, ask)
    looks_like_a_game = timing_cues(story)[0] or len(find_cases(story)) > 1
    if ask.doubts and not looks_like_a_game and not ask.is_game():
        return Undrafted.NO_GAME
    return draft_from(text, reading, ask.doubts)
