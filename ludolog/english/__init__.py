"""What code can read from English without a model: words, sentences, numbers, signs and tables.

Every span indexes the story as it was given.
"""

from ludolog.english.amounts import Amount, amounts, in_one_unit
from ludolog.english.doubts import NumberDoubt, number_doubts
from ludolog.english.payoff_cells import CellNumber
from ludolog.english.payoff_tables import StoryTable, payoff_tables
from ludolog.english.plain_text import readable
from ludolog.english.sentences import sentences
from ludolog.english.signs import less_is_better
from ludolog.english.tables import TextTable, tables, with_bars
from ludolog.english.words import Word, plain, related, stem, words

__all__ = [
    "Amount",
    "CellNumber",
    "NumberDoubt",
    "StoryTable",
    "TextTable",
    "Word",
    "amounts",
    "in_one_unit",
    "less_is_better",
    "number_doubts",
    "payoff_tables",
    "plain",
    "readable",
    "related",
    "sentences",
    "stem",
    "tables",
    "with_bars",
    "words",
]
