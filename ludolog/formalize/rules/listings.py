"""Finds the options in a story: "whether to X or Y", "A, B or C", "between X and Y", "whether to X"."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from ludolog.english.words import AUXILIARIES, DETERMINERS, PREPOSITIONS, text_at, word_set
from ludolog.formalize.rules.cast import Listing, keys_of
from ludolog.formalize.rules.options import denial, option_from, options_from, without_strays
from ludolog.formalize.rules.phrases import is_verb_like
from ludolog.formalize.rules.story import Story, Token, Tokens
from ludolog.formalize.rules.vocabulary import (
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
    "without which who that as because since so simultaneously before after when if knowing unaware "
    "respectively then"
)
_FILLERS = (
    ASIDES
    | AUXILIARIES
    | CHOOSING
    | word_set("to whether else \" ' from among between it she he they and or , ; :")
)
_ARTICLES = word_set("a an the")
_BEFORE_TO = word_set("has have free able gets needs")
_COMMENTS = word_set("which in who and so without having not if once after when")
_SUBJECTS = word_set("to i we you he she it they")
_RESULTS = word_set("gain gains loss losses win wins lose loses profit won lost")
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
        if tokens[0].is_content and tokens[0].text not in CHOOSING and tokens[1].text in CLAUSE_BREAKS:
            break  # "now or later, ..."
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
        if text == ";" and sentence[conjunction - 1].text != ";":
            break
        is_noun = text_at(sentence, index - 1) in DETERMINERS and following not in ("of", "to", "is", "are")
        has_to = text == "to" and text_at(sentence, index - 1) in _BEFORE_TO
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


def _is_comment(part: Tokens, last: Tokens) -> bool:
    numbered = [any(token.amount for token in tokens) for tokens in (conjunct(part)[-2:], last[:3])]
    participle = part[0].text.endswith("ing") and len(part) > 1 and not last[0].text.endswith("ing")
    aside = part[0].text in ("at", "on") and text_at(part, 2) == "same"
    return part[0].text in _COMMENTS or participle or aside or numbered[0] != numbered[1]


def _is_list_item(part: Tokens, last: Tokens) -> bool:
    size, last_size = (
        sum(token.is_content for token in tokens)
        for tokens in (conjunct(part) if any(t.amount for t in part) else part, last)
    )
    longest = 3 if part[0].text not in _ARTICLES | PREPOSITIONS else last_size + 1
    verb_first = (
        len(part) > 1
        and part[0].text.endswith("s")
        and not last[0].text.endswith("s")
        and part[1].text in DETERMINERS
    )
    people = len(part) > 2 and part[-2].text == "and" and part[-1].capital
    opens_the_list = part[0].text in _SUBJECTS or verb_first or people
    return size <= longest and not opens_the_list and not _is_comment(part, last)


def _mirrored(part: Tokens, items: list[Tokens]) -> Tokens:
    """The first option, where no word marks its start."""
    if part[-1].text == ")":
        part = part[: max((at for at, token in enumerate(part) if token.text == "("), default=0) or len(part)]
    verbs = [at for at, token in enumerate(part) if at and is_verb_like(token) and token.text.endswith("s")]
    if (
        verbs
        and items[0][0].text.endswith("s")
        and (len(items[0]) > 1 or (verbs[-1] < len(part) - 1 and not part[-1].text.endswith("s")))
    ):
        return part[verbs[-1] - 2 * (text_at(part, verbs[-1] - 1) == "-") :]
    parallel = _parallel(part, items[0])
    if len(parallel) < len(part):
        return parallel
    tail = part[-len(min(items, key=len)) :]
    return tail if keys_of(tail) or not verbs else part[verbs[-1] :]


def _conjuncts(sentence: Tokens, floor: int, conjunction: int) -> list[Tokens]:
    following = _split(sentence[conjunction + 1 :], word_set("or"))
    opener = _opener(sentence, floor, conjunction)
    marks = word_set(";" if sentence[conjunction - 1].text == ";" else ", ;")
    parts = _split(sentence[floor if opener is None else opener + 1 : conjunction], marks)
    if not parts or not following:
        return []
    items = [conjunct(following[0])]
    while len(parts) > 1 and _is_list_item(parts[-1], items[-1]):
        items.insert(0, conjunct(parts.pop()))
    part = next((part for part in reversed(parts) if not _is_comment(part, items[-1])), parts[0])
    if len(items) > 1 and (part is not parts[-1] or (opener is None and part[0].text in PREPOSITIONS)):
        return items
    if opener is not None and (part is parts[0] or part[0].text == "to"):
        first = _parallel(conjunct(part), items[0])
    else:
        first = _mirrored(part, items)
    if len(items) == 1:
        return [first, *items]
    if first[0].text in _ARTICLES and not any(item[0].text in _ARTICLES for item in items):
        return items  # "picks a city, Porto or Graz"
    if min(map(len, items)) == len(items[0]) == 1 and len(first) > 1 and is_verb_like(first[0]):
        first = first[-1:]
    too_long = len(keys_of(first)) > max(len(keys_of(item)) for item in items) + 1
    return items if too_long or not keys_of(first) else [first, *items]


def _with_further_options(sentence: Tokens, phrases: list[Tokens]) -> list[Tokens]:
    """ "A or B or C"."""
    while phrases and text_at(sentence, end := sentence.index(phrases[-1][-1]) + 1) == "or":
        rest = _split(sentence[end + 1 :], word_set("or"))
        if not rest:
            break
        phrases = [*phrases, conjunct(rest[0])]
    return phrases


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
        phrases = without_strays(story, _with_further_options(sentence, _conjuncts(sentence, floor, index)))
        of_payoffs = sum(phrase[-1].text in _RESULTS for phrase in phrases) > 1  # "a gain or a loss"
        options = options_from(story, phrases) if phrases and not of_payoffs else ()
        if len({option.name.lstrip("-+$£€")[:1].isdigit() for option in options}) == 1:
            yield Listing(
                options,
                tuple(map(tuple, phrases)),
                number,
                sentence.index(phrases[0][0]),
                phrases[0][0].start,
            )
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
