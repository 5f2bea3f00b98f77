"""Finds lists of options, also where payoffs stand between them: "can yield, for 3 each, or fight on"."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from ludolog.english import related
from ludolog.english.words import (
    AUXILIARIES,
    DETERMINERS,
    NEGATIONS,
    PREPOSITIONS,
    PRONOUNS,
    text_at,
    word_set,
)
from ludolog.formalize.guided.reader.cast import Listing, Option, keys_of
from ludolog.formalize.guided.reader.options import denial
from ludolog.formalize.guided.reader.story import Story, Token, Tokens
from ludolog.formalize.guided.reader.vocabulary import (
    ASIDES,
    CHOOSING,
    CLAUSE_BREAKS,
    LIGHT_VERBS,
    MODALS,
    PAYOFF_NOUNS,
    PAYOFF_WORDS,
)

_MOST_LISTINGS = 8
_LONGEST_NAME = 4
_OPENERS = word_set("either whether between") | MODALS
_COMMENTS = word_set(
    "which who and so without with for at in worth where whereupon not if once after when as then though "
    "but while because since -> = → leaving giving"
)
_ENDS = CLAUSE_BREAKS | word_set(
    "or which who that as because since so before after when if without then and while where knowing "
    "unaware simultaneously instead"
)
_LEADS_IN = ASIDES | AUXILIARIES | CHOOSING | PRONOUNS | word_set("to whether else or and , : between among")
_CONTINUES = word_set("or alternatively")
_VAGUE = LIGHT_VERBS | ASIDES | PAYOFF_NOUNS | word_set("take takes taking put puts set sets")


def _parts(tokens: Tokens) -> list[list[Token]]:
    """Split at commas, semicolons and full stops outside brackets."""
    parts: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth = max(0, depth + (token.text == "(") - (token.text == ")"))
        if token.text in (",", ";", ".") and not depth:
            parts.append([])
        else:
            parts[-1].append(token)
    return [part for part in parts if part]


def _phrase(tokens: Tokens) -> Tokens:
    """One option's words, less what leads into it and what it pays."""
    while len(tokens) > 1 and tokens[0].text in _LEADS_IN and tokens[1].text not in CLAUSE_BREAKS:
        tokens = tokens[1:]
    for at in range(1, len(tokens)):
        pays = tokens[at].text in PAYOFF_WORDS | {"for", "at", "with"}
        if tokens[at].text in _ENDS or (pays and any(token.amount for token in tokens[at : at + 5])):
            return tokens[:at]
    return tokens


def _opener(before: Tokens) -> int | None:
    """The last word outside brackets after which options may begin."""
    depth, found, strong = 0, None, False
    for at, token in enumerate(before[:-1]):
        depth = max(0, depth + (token.text == "(") - (token.text == ")"))
        previous, following = text_at(before, at - 1), before[at + 1]
        in_a_comment = previous in ("which", "that") or (found is not None and following.text in PAYOFF_WORDS)
        if depth or (token.text in MODALS and (in_a_comment or following.text in NEGATIONS)):
            continue
        is_verb = token.text in CHOOSING and previous not in DETERMINERS
        if token.text in _OPENERS or (token.text == ":" and not following.amount):
            if not (token.text == "either" and previous == "for"):
                found, strong = at, True
        elif (is_verb or (token.text, following.text) in (("has", "to"), ("have", "to"))) and not (
            strong and found is not None and at - found < 3
        ):
            found = at
    return found


def _is_comment(part: Tokens, last: Tokens, names: frozenset[str]) -> bool:
    participle = part[0].text.endswith("ing") and not last[0].text.endswith("ing") and len(part) > 1
    pays_at_once = any(token.amount for token in part[:3]) and part[0].text in DETERMINERS | PRONOUNS | names
    mirrors = part[0].text == last[0].text
    return not mirrors and (part[0].text in _COMMENTS or participle or pays_at_once or bool(part[0].amount))


class _Finder:
    def __init__(self, story: Story, names: frozenset[str]) -> None:
        self._story, self._names = story, names
        self._tokens = [token for sentence in story.sentences for token in sentence]

    def _later(self, word: Token, end: int) -> list[int]:
        return [at for at, t in enumerate(self._tokens) if t.start >= end and related(t.text, word.text)]

    def _telling(self, phrase: Tokens, end: int) -> list[Token]:
        """The words of a phrase that come up again after its list."""
        return [
            t for t in phrase if t.is_content and t.text not in _VAGUE | self._names and self._later(t, end)
        ]

    def _after_the_subject(self, before: Tokens, opener: int | None) -> int | None:
        """Options begin after the last player who is the subject of a verb: "the editor rejects ..."."""
        depth = 0
        for at, token in enumerate(before[:-1]):
            depth = max(0, depth + (token.text == "(") - (token.text == ")"))
            comma = next((i for i in range(at + 2, len(before) - 1) if before[i].text in ",)"), None)
            verb = at + 1 if before[at + 1].text not in ",(" or comma is None else comma + 1
            acts = before[verb].text not in PAYOFF_WORDS | self._names | {"'s"} and (
                before[verb].text.endswith("s") and before[verb].is_content
            )
            later = opener is None or (opener < at and not any(t.amount for t in before[opener:at]))
            if token.text in self._names and acts and not depth and later:
                opener = verb - 1
        return opener

    def _phrases(self, before: Tokens, last: Tokens) -> list[Tokens]:
        opener = self._after_the_subject(before, _opener(before))
        parts = _parts(before[0 if opener is None else opener + 1 :])
        if not parts:
            return []
        if any(token.amount for part in parts for token in part):
            first = next(at for at, part in enumerate(parts) if any(token.amount for token in part))
            while first and _is_comment(parts[first], last, self._names):
                first -= 1
            kept = [
                parts[first],
                *(part for part in parts[first + 1 :] if not _is_comment(part, last, self._names)),
            ]
            return [*map(_phrase, kept), last]
        while (
            len(parts) > 1 and before[-1].text in ",;" and parts[-1][0].text in ("which", "so", "and", "in")
        ):
            parts.pop()
        found, end = [parts.pop()], last[-1].end
        while parts and len(keys_of(found[0])) <= len(keys_of(last)) + 1 and found[0][0].text != "to":
            part = parts.pop()
            opens = opener is not None and not parts and before[opener].text not in CHOOSING | MODALS
            short = len(keys_of(part)) <= len(keys_of(last)) and bool(parts or opener is not None)
            people = len(part) > 2 and part[-2].text == "and" and part[-1].capital
            if (
                people
                or _is_comment(part, last, self._names)
                or not (opens or short or self._telling(part[-2:], end))
            ):
                break
            found.insert(0, part)
        return [self._from_its_start(found[0], last, opened=opener is not None), *found[1:], last]

    def _from_its_start(self, first: Tokens, last: Tokens, *, opened: bool) -> Tokens:
        """Without a word such as "either", the first option begins where it mirrors the last."""
        bracket = next((at for at, token in enumerate(first) if at and token.text == "("), len(first))
        first = first[:bracket]
        start = max((at + 1 for at, t in enumerate(first[:-1]) if t.text in _ENDS | {"each"}), default=0)
        first = first[start:]
        return _phrase(first if opened else first[-len(last) - 2 :])

    def _own_words(self, phrases: Sequence[Tokens], index: int) -> list[Token]:
        """The words that tell one option from the others: not "hunts" in "hunts deer or hare"."""
        end = phrases[-1][-1].end
        rivals = [token for at, phrase in enumerate(phrases) if at != index for token in phrase]
        own = [t for t in phrases[index] if t.is_content and not any(related(t.text, r.text) for r in rivals)]
        own = [t for t in own if t.text not in self._names]
        own = own[1:] if len(own) > 1 and own[0].text.endswith("ly") else own
        telling = self._telling(own, end)
        anchors = [
            (words[-1] if at == 0 else words[0]).text
            for at, phrase in enumerate(phrases)
            if at != index and (words := self._telling(phrase, end))
        ]

        def goes_with_rival(word: Token) -> bool:
            return any(
                related(near.text, anchor)
                for at in self._later(word, end)
                for side in (self._tokens[max(0, at - 3) : at][::-1], self._tokens[at + 1 : at + 4])
                for near in [t for t in side if t.text not in DETERMINERS | {"to", "for"}][:1]
                for anchor in anchors
            )

        clear = [word for word in telling if not goes_with_rival(word)]
        return (
            clear or telling[-1 if index == 0 else 0 :][:1] or [t for t in own if t.text not in _VAGUE] or own
        )

    def _option(self, phrases: Sequence[Tokens], index: int) -> Option | None:
        phrase, own = phrases[index], self._own_words(phrases, index)
        if not own:
            return None
        first, last = phrase.index(own[0]), phrase.index(own[-1])
        first = 0 if any(token.text in NEGATIONS for token in phrase[:first]) else first
        last += last == len(phrase) - 2 and phrase[-1].text in PREPOSITIONS | word_set("up down out off")
        said = [t for t in phrase[first : last + 1] if t.is_content or t.text not in DETERMINERS | PRONOUNS]
        name = " ".join(self._story.quote([token]) for token in said[:_LONGEST_NAME]).replace(" - ", "-")
        texts = {token.text for token in own}
        keys = tuple(key for key in keys_of(phrase) if key[0] in texts) or keys_of(own)
        return Option(name.lower() if said[0] is self._sentence_start(said[0]) else name, keys)

    def _sentence_start(self, token: Token) -> Token:
        return next(sentence[0] for sentence in self._story.sentences if token in sentence)

    def _listing(self, phrases: Sequence[Tokens], number: int) -> Listing | None:
        if len(phrases) < 2 or not all(phrases) or all(p[-1].text in PAYOFF_WORDS for p in phrases):
            return None
        paid = [any(t.amount for t in phrase[:2]) and len(phrase) > 2 for phrase in phrases]
        if any(paid):  # "8 by digging or 3 by prowling"
            return None
        options = [self._option(phrases, index) for index in range(len(phrases))]
        if len(options) == 2 and options[0] and not options[1] and phrases[1][0].text in NEGATIONS:
            options[1] = denial(options[0])
        named = tuple(option for option in options if option)
        if len({option.name for option in named}) < len(phrases):
            return None
        number -= phrases[0][0] not in self._story.sentences[number]
        first = self._story.sentences[number].index(phrases[0][0])
        return Listing(named, tuple(map(tuple, phrases)), number, first, phrases[0][0].start)

    def _in_sentence(self, number: int) -> Iterator[Listing]:
        sentence, floor = self._story.sentences[number], 0
        texts = [token.text for token in sentence]
        goes_on = texts[0] in _CONTINUES or ("instead" in texts and MODALS.intersection(texts[:4]))
        if number and texts[0] in ("if", "should") and "instead" in texts[2:7]:
            # "Waiting costs it 3. If it goes instead, ..."
            earlier = self._story.sentences[number - 1]
            said = [t for t in sentence[1 : texts.index("instead") + 3] if t.text not in self._names]
            last = _phrase([t for t in said if t.text not in DETERMINERS | {"instead"}])
            first = earlier[:1] if earlier[0].text.endswith("ing") else []
            if first and (listing := self._listing([first, last], number)):
                yield listing
        elif number and goes_on and "or" not in texts[1:]:
            modal = next((at for at, text in enumerate(texts[:5]) if text in MODALS), 0)
            last = _phrase(sentence[modal + 1 :])
            phrases = self._phrases(self._story.sentences[number - 1], last) if last else []
            yield from filter(None, [self._listing(phrases, number)])
        for at, text in enumerate(texts[:-1]):
            between = text == "and" and "between" in texts[floor:at] and CHOOSING.intersection(texts[:at])
            after_number = at > 0 and sentence[at - 1].amount and not sentence[at + 1].text.endswith("ing")
            if at <= floor or not (text == "or" or (between and not after_number)):
                continue
            if last := _phrase(sentence[at + 1 :]):
                phrases = self._phrases(sentence[floor:at], last)
                while text_at(sentence, end := sentence.index(last[-1]) + 1) == "or" and sentence[end + 1 :]:
                    phrases.append(last := _phrase(sentence[end + 1 :]))
                if listing := self._listing(phrases, number):
                    floor = end
                    yield listing

    def listings(self) -> Iterator[Listing]:
        for number, sentence in enumerate(self._story.sentences):
            yield from self._in_sentence(number) if sentence else ()


@lru_cache(maxsize=32)
def choices(story: Story, names: frozenset[str] = frozenset()) -> tuple[Listing, ...]:
    """`names` are the words for the players, which are no part of an option."""
    return tuple(islice(_Finder(story, names).listings(), _MOST_LISTINGS))
