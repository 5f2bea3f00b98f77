"""Finds the options in a story: "whether to X or Y", "A, B or C", "between X and Y", "whether to X"."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from ludolog.english.words import AUXILIARIES, DETERMINERS, PREPOSITIONS, word_set
from ludolog.formalize.guided.reader.cast import Listing, keys_of
from ludolog.formalize.guided.reader.options import denial, option_from, options_from, without_strays
from ludolog.formalize.guided.reader.story import Story, Token, Tokens, text_at
from ludolog.formalize.guided.reader.vocabulary import (
    ASIDES,
    CHOOSING,
    CLAUSE_BREAKS,
    MODALS,
    PAYOFF_WORDS,
)

_OPENERS = word_set("either whether between")
_WEAK_OPENERS = (
    CHOOSING
    | MODALS
    | word_set(": who then — – ( simultaneously independently secretly privately separately each")
)
_ENDERS = CLAUSE_BREAKS | word_set(
    "without which who that as because since so simultaneously before after when if knowing unaware respectively then"
)
_FILLERS = (
    ASIDES
    | AUXILIARIES
    | CHOOSING
    | word_set("to whether else \" ' from among between it she he they and or , ; :")
)
_ARTICLES = word_set("a an the")
_MOST_LISTINGS = 10


def _ends_conjunct(tokens: Tokens, index: int) -> bool:
    text, following = tokens[index].text, text_at(tokens, index + 1)
    pays = text in PAYOFF_WORDS | {"for", "and"} and any(t.amount for t in tokens[index + 1 : index + 5])
    named = index + 1 < len(tokens) and tokens[index + 1].capital
    new_clause = text == "and" and (following in DETERMINERS | {"each", "both", "they"} or named)
    aside = (text in ("at", "on") and text_at(tokens, index + 2) == "same") or (text, following) == (
        "with",
        "no",
    )
    return text in _ENDERS or pays or new_clause or aside


def conjunct(tokens: Tokens) -> Tokens:
    """One option's words, less what leads into it and what comments on it."""
    while len(tokens) > 1 and tokens[0].text in _FILLERS:
        tokens = tokens[1:]
    return tokens[: next((i for i in range(1, len(tokens)) if _ends_conjunct(tokens, i)), len(tokens))]


def _split(tokens: Tokens, marks: frozenset[str]) -> list[Tokens]:
    """Split at `marks`, but not within brackets."""
    parts: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth = max(0, depth + (token.text == "(") - (token.text == ")"))
        if token.text in marks and not depth:
            parts.append([])
        else:
            parts[-1].append(token)
    return [part for part in parts if part]


def _opener(sentence: Tokens, floor: int, conjunction: int) -> int | None:
    """The word after which the options begin."""
    depth, weak = 0, None
    for index in reversed(range(floor, conjunction - 1 + (sentence[conjunction - 1].text == ")"))):
        text, following = sentence[index].text, sentence[index + 1].text
        if text == ")" or depth:
            depth += (text == ")") - (text == "(")
            continue
        if text in _OPENERS:
            return index if weak is None or sentence[weak].text not in ":(" else weak
        if text == ";":
            break
        is_noun = text_at(sentence, index - 1) in DETERMINERS and following not in ("of", "to", "is", "are")
        has_to = text == "to" and text_at(sentence, index - 1) in (
            "has",
            "have",
            "free",
            "able",
            "gets",
            "needs",
        )
        if weak is None and (has_to or (text in _WEAK_OPENERS and not (text in CHOOSING and is_noun))):
            weak = index
    if weak is None and sentence[conjunction + 1].text not in DETERMINERS:
        near = range(max(floor, conjunction - 3), conjunction - 1)
        return next((index for index in reversed(near) if sentence[index].text == "to"), None)
    return weak


def _parallel(left: Tokens, right: Tokens) -> Tokens:
    """Drop the words before the part of `left` that `right` mirrors: "bid for football or for tennis"."""
    lead = right[0]
    for index in reversed(range(1, len(left))):
        text = left[index].text
        same_class = text == lead.text or {text, lead.text} <= _ARTICLES
        if (same_class and lead.text in PREPOSITIONS | DETERMINERS) or (lead.amount and left[index].amount):
            return left[index:]
    if lead.capital:
        run = len(left)
        while run and left[run - 1].capital:
            run -= 1
        return left[run:] or left
    return left


def _is_list_item(part: Tokens, last: Tokens) -> bool:
    head = conjunct(part)
    comments = part[0].text in ("which", "in", "who", "and", "so") or (
        part[0].text.endswith("ing") and len(part) > 1
    )
    numbered = [any(token.amount for token in tokens) for tokens in (head, last)]
    sizes = [sum(token.is_content for token in tokens) for tokens in (head, last)]
    return (
        sizes[0] <= max(sizes[1] + 1, 0 if part[0].text in _ARTICLES | PREPOSITIONS else 3)
        and not comments
        and numbered[0] == numbered[1]
    )


def _conjuncts(sentence: Tokens, floor: int, conjunction: int) -> list[Tokens]:
    following = [conjunct(part) for part in _split(sentence[conjunction + 1 :], word_set("or"))]
    opener = _opener(sentence, floor, conjunction)
    parts = _split(sentence[floor if opener is None else opener + 1 : conjunction], word_set(", ;"))
    if not parts or not following:
        return []
    items = following[:1]
    while len(parts) > 1 and _is_list_item(parts[-1], items[-1]):
        items.insert(0, conjunct(parts.pop()))
    if opener is None and len(items) > 1 and parts[-1][0].text in PREPOSITIONS:
        return items
    if opener is None:  # nothing marks the start, so mirror the length of the other options
        part = next(
            (p for p in reversed(parts) if items[-1][0].amount or not any(t.amount for t in p)), parts[-1]
        )
        mirrored, length = _parallel(part, items[0]), min(map(len, items))
        first = mirrored if len(mirrored) < len(part) else part[-length:]
    else:
        first = _parallel(conjunct(parts[0]), items[0])
        if len(items) > 1 and max(map(len, items)) == 1 and len(first) < 4 and first[0].text not in _ARTICLES:
            first = first[-1:]
    names_the_kind = first[0].text in _ARTICLES and not any(item[0].text in _ARTICLES for item in items)
    too_long = len(keys_of(first)) > max(len(keys_of(item)) for item in items) + 1
    if len(items) > 1 and (names_the_kind or too_long or (opener is not None and len(parts) > 1)):
        return items  # "picks a city, Porto or Graz"
    return [first, *items] if keys_of(first) or len(items) < 2 else items


def _is_a_disjunction(sentence: Tokens, floor: int, index: int) -> bool:
    if sentence[index].text == "or":
        return text_at(sentence, index - 1) != "whether"
    return sentence[index].text == "and" and any(
        sentence[at].text == "between" and text_at(sentence, at - 1) in CHOOSING | ASIDES
        for at in range(floor, index)
    )


def _listings_in(story: Story, number: int) -> Iterator[Listing]:
    sentence, floor = story.sentences[number], 0
    for index in range(1, len(sentence) - 1):
        if index <= floor or not _is_a_disjunction(sentence, floor, index):
            continue
        phrases = _conjuncts(sentence, floor, index)
        while (
            phrases
            and text_at(sentence, end := sentence.index(phrases[-1][-1]) + 1) == "or"
            and sentence[end + 1 :]
        ):
            phrases.append(
                conjunct(
                    _split(sentence[end + 1 :], word_set("or"))[0]
                    if sentence[end + 1].text != "or"
                    else sentence[end + 1 :]
                )
            )
        phrases = without_strays(story, phrases)
        options = options_from(story, phrases) if phrases else ()
        if options:
            yield Listing(options, tuple(phrases), number, sentence.index(phrases[0][0]), phrases[0][0].start)
            floor = sentence.index(phrases[-1][-1]) + 1
    for index in range(floor, len(sentence) - 2):
        if sentence[index].text == "whether":
            phrase = conjunct(sentence[index + (3 if sentence[index + 1].text == "or" else 1) :])
            if keys_of(phrase):
                option = option_from(story, phrase)
                yield Listing((option, denial(option)), (), number, index, phrase[0].start)


@lru_cache(maxsize=8)
def listings(story: Story) -> tuple[Listing, ...]:
    found = (listing for number in range(len(story.sentences)) for listing in _listings_in(story, number))
    return tuple(islice(found, _MOST_LISTINGS))
