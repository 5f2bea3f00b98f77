"""Names and noun phrases, found without a tagger: by capitals, articles and verb endings."""

from collections.abc import Iterator

from ludolog.english.signs import LOSS_NOUNS
from ludolog.english.words import AUXILIARIES, text_at, word_set
from ludolog.formalize.rules.story import Story, Token, Tokens
from ludolog.formalize.rules.vocabulary import (
    ASIDES,
    CHOOSING,
    COUNTS,
    FIRST_PERSON,
    PAYOFF_WORDS,
    SECOND_PERSON,
)

ARTICLES = word_set("a an the my your our his her their another")
_VERBS = (CHOOSING | PAYOFF_WORDS | AUXILIARIES | ASIDES) - LOSS_NOUNS | word_set(
    "came went made took won sold bought ran said saw knew met kept held sent"
)
_RECEIVING = word_set("gets receives earns gains wins loses scores")
_LONGEST_PHRASE = 6


def is_verb_like(token: Token) -> bool:
    text = token.text
    third_person = text.endswith("s") and not text.endswith(("ss", "us", "is"))
    return text in _VERBS or ((third_person or text.endswith(("ing", "ed", "ly"))) and not token.capital)


def _continues_phrase(tokens: Tokens, start: int, index: int) -> bool:
    token = tokens[index]
    if token.amount:
        return False
    if index > start and text_at(tokens, index + 1) == "-" and text_at(tokens, index + 2).endswith("s"):
        return False  # "the editor desk-rejects"
    if "-" in (text_at(tokens, index - 1), token.text, text_at(tokens, index + 1)):
        return True
    if not token.is_content or index == start:
        return token.is_content
    if token.capital and not tokens[index - 1].capital and len(token.text) > 1:
        return False  # "my cat Biscuit" is two phrases
    following = tokens[index + 1] if index + 1 < len(tokens) else None
    before_a_noun = (
        following and following.is_content and not following.amount and not is_verb_like(following)
    )
    return not is_verb_like(token) or bool(token.text.endswith(("ing", "ed")) and before_a_noun)


def noun_phrase(tokens: Tokens, start: int) -> Tokens:
    """The content words from `start` up to the verb."""
    for end, token in enumerate(tokens[start : start + _LONGEST_PHRASE], start):
        if end > start + 2 and token.text in _RECEIVING and not is_verb_like(tokens[end - 1]):
            return tokens[start:end]  # "the market trends expert gets"
        if not token.is_content or token.amount or token.text in _VERBS:
            break
    end = start
    while end < min(len(tokens), start + _LONGEST_PHRASE) and _continues_phrase(tokens, start, end):
        end += 1
    return tokens[start:end]


def _is_label(token: Token) -> bool:
    return (
        len(token.text) == 1
        and token.is_content
        and not token.amount
        and (token.capital or token.text.isdigit())
    )


def _name_at(tokens: Tokens, start: int, common_words: frozenset[str]) -> Tokens:
    """A run of capitals, or a word with a label: "Harlow Bakery", "firm A", "player 2"."""
    if (
        tokens[start].is_content
        and not tokens[start].amount
        and not is_verb_like(tokens[start])
        and any(map(_is_label, tokens[start + 1 : start + 2]))
    ):
        return tokens[start : start + 2]
    end = start
    while end < len(tokens) and tokens[end].capital and tokens[end].is_content and not tokens[end].amount:
        end += 1
    only_opens_sentence = start == 0 and (
        tokens[0].text in common_words | ASIDES
        or tokens[0].text.endswith(("ing", "ers", "ates", "ors", "ents", "ends", "als", "ies"))
    )
    return tokens[start : min(end, 1) if only_opens_sentence else end]


def referring_phrases(sentence: Tokens, common_words: frozenset[str]) -> Iterator[tuple[int, Tokens]]:
    """Each name, noun phrase, and pronoun of the speaker or listener, with its index."""
    index = 0
    while index < len(sentence):
        token, phrase = sentence[index], _name_at(sentence, index, common_words)
        if token.text in FIRST_PERSON | SECOND_PERSON:
            phrase = [token]
        elif not phrase and token.is_content and not token.amount and token.text != "another":
            following = sentence[index + 1 : index + 2]
            if text_at(sentence, index - 1) in ARTICLES:
                phrase = noun_phrase(sentence, index)
            elif not is_verb_like(token) and any(
                t.amount or t.text in PAYOFF_WORDS | CHOOSING for t in following
            ):
                phrase = [token]
        if phrase:
            yield index, phrase
        index += max(1, len(phrase))


def _singular(plural: str) -> str:
    if plural.endswith("ies"):
        return plural[:-3] + "y"
    return plural[:-2] if plural.endswith(("ches", "shes", "sses", "xes")) else plural[:-1]


def crowd(story: Story) -> tuple[int, str]:
    """How many players a story has that names none, and what it calls one: (2, "firm") for "two firms"."""
    for sentence in story.sentences[:2]:
        for index, token in enumerate(sentence):
            for noun in sentence[index + 1 : index + 5] if COUNTS.get(token.text, 0) > 1 else ():
                if noun.is_content and noun.text.endswith("s") and not noun.text.endswith("ss"):
                    return COUNTS[token.text], _singular(noun.text)
    return 2, "player"
