"""Finds who could be a player: whoever is said to choose, and whoever is said to be paid."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ludolog.english import stem
from ludolog.english.words import AUXILIARIES, word_set
from ludolog.formalize.guided.reader.cast import Listing, Player
from ludolog.formalize.guided.reader.story import Story, Token, Tokens, text_at
from ludolog.formalize.guided.reader.vocabulary import (
    ASIDES,
    CHOOSING,
    COUNTS,
    FIRST_PERSON,
    PAYOFF_NOUNS,
    PAYOFF_WORDS,
    RIVALS,
    SECOND_PERSON,
)

_ARTICLES = word_set("a an the my your our his her their")
_PAIRS = word_set("couple pair duo")
_LONGEST_PHRASE = 4
_MOST_CANDIDATES = 6
_NO_PLAYERS = word_set(
    "monday tuesday wednesday thursday friday saturday sunday mr mrs ms dr prof winner loser former latter "
    "rest once last next finally now higher lower"
)
_UNREMARKABLE = 3.0
"""The score that a noun can gather by chance."""


def is_verb_like(token: Token) -> bool:
    text = token.text
    inflected = (text.endswith("s") and not text.endswith(("ss", "us", "is"))) or text.endswith(
        ("ing", "ed", "ly")
    )
    return text in CHOOSING | PAYOFF_WORDS | AUXILIARIES | ASIDES or (inflected and not token.capital)


def noun_phrase(tokens: Tokens, start: int) -> Tokens:
    """The content words from `start` up to the verb."""
    end = start
    while end < len(tokens) and end - start < _LONGEST_PHRASE + 2:
        token, following = tokens[end], text_at(tokens, end + 1)
        hyphenated = "-" in (token.text, following, text_at(tokens, end - 1))
        modifies = (
            token.text.endswith(("ing", "ed"))
            and end + 1 < len(tokens)
            and tokens[end + 1].is_content
            and not is_verb_like(tokens[end + 1])
            and not tokens[end + 1].amount
        )
        ends = not token.is_content or (end > start and is_verb_like(token) and not modifies)
        if (
            token.amount
            or (ends and not hyphenated)
            or (end > start and token.capital and not tokens[end - 1].capital and len(token.text) > 1)
        ):
            break
        end += 1
    return tokens[start:end]


def _name_at(tokens: Tokens, start: int) -> Tokens:
    """A run of capitals, or a word with a label: "Harlow Bakery", "firm A", "player 2"."""
    end = start
    while end < len(tokens) and tokens[end].capital and tokens[end].is_content and not tokens[end].amount:
        end += 1
    label = start + 1 if end == start else end
    if label < len(tokens) and tokens[start].is_content and not tokens[label].amount:
        if (tokens[label].text.isdigit() and len(tokens[label].text) == 1) or (
            tokens[label].capital and len(tokens[label].text) == 1 and tokens[label].is_content
        ):
            return tokens[start : label + 1]
    return tokens[start:end]


def _referring_phrases(sentence: Tokens, lower_case: frozenset[str]) -> Iterator[tuple[int, Tokens]]:
    """Each name, pronoun of the speaker or listener, and noun phrase, with its index."""
    index = 0
    while index < len(sentence):
        token = sentence[index]
        phrase = _name_at(sentence, index)
        if (
            index == 0
            and len(phrase) > 1
            and (token.text in lower_case or is_verb_like(token))
            and len(phrase[-1].text) > 1
        ):
            phrase = phrase[:1]
        if token.text in FIRST_PERSON | SECOND_PERSON:
            phrase = [token]
        elif not phrase and token.is_content and not token.amount:
            if text_at(sentence, index - 1) in _ARTICLES:
                phrase = noun_phrase(sentence, index)
            elif index + 1 < len(sentence) and sentence[index + 1].amount and not is_verb_like(token):
                phrase = [token]
        if phrase:
            yield index, phrase
        index += max(1, len(phrase))


@dataclass
class _Entity:
    name: str
    keys: list[str]
    named: bool
    position: int
    score: float = 0
    chooses: bool = False
    mentions: list[Tokens] = field(default_factory=list)

    def is_called(self, keys: list[str], named: bool) -> bool:
        mine, theirs = set(map(stem, self.keys)), set(map(stem, keys))
        same_head = stem(keys[-1]) in mine
        return (theirs <= mine and (same_head or named)) or (
            mine <= theirs and (self.named or stem(self.keys[-1]) == stem(keys[-1]))
        )


def _keys(phrase: Tokens) -> list[str]:
    for person in (FIRST_PERSON, SECOND_PERSON):
        if phrase[0].text in person:
            return sorted(person)
    return [token.text for token in phrase if token.is_content]


def _evidence(sentence: Tokens, start: int, end: int, listed_at: Sequence[int]) -> tuple[float, bool]:
    """How much this one mention looks like a player's, and whether it is the subject of a choice."""
    before = start - 1 - (text_at(sentence, start - 1) in _ARTICLES)
    after = end + (text_at(sentence, end) == "'s")
    verb = text_at(sentence, after)
    beside_number = (after < len(sentence) and sentence[after].amount is not None) or (
        text_at(sentence, before) in ("for", "to")
        and any(t.amount for t in sentence[max(0, before - 2) : before])
    )
    paid = beside_number or (
        verb in PAYOFF_WORDS | PAYOFF_NOUNS and verb not in ("gives", "leaves", "brings", "yields")
    )
    opens_clause = (
        before < 0
        or not sentence[before].is_content
        and sentence[before].text
        not in ("of", "on", "in", "for", "at", "with", "about", "or", "to", "from", "into")
    )
    acts = verb in (",", "and", "(") or (after < len(sentence) and is_verb_like(sentence[after]))
    in_a_list = text_at(sentence, before) == "," and verb in (",", "and")
    joined = in_a_list or "and" in (verb, text_at(sentence, before))
    chooses = (
        (opens_clause or (verb == "," and sentence[start].capital))
        and acts
        and any(end <= at for at in listed_at)
    )
    introduces = joined and opens_clause and sentence[start].capital
    chooses = chooses or (verb == "and" and sentence[start].capital and any(end <= at for at in listed_at))
    owned = text_at(sentence, start - 1) in ("my", "our", "your")
    return 0.3 + owned + paid + 2 * chooses + introduces + 0.5 * (opens_clause and acts), chooses


def candidates(story: Story, found: Sequence[Listing]) -> list[Player]:
    """The likeliest players, in the order in which the story brings them in."""
    lower_case = frozenset(t.text for sentence in story.sentences for t in sentence if not t.capital)
    option_stems = {stem(word) for listing in found for option in listing.options for word, _ in option.keys}
    entities: list[_Entity] = []
    for number, sentence in enumerate(story.sentences):
        listed_at = [listing.first for listing in found if listing.sentence == number]
        for start, phrase in _referring_phrases(sentence, lower_case):
            keys, pronoun = _keys(phrase), not phrase[0].is_content
            named = (
                pronoun
                or (phrase[-1].capital and (start > 0 or phrase[0].text not in lower_case))
                or phrase[-1].text.isdigit()
            )
            if (
                not keys
                or keys[-1] in PAYOFF_NOUNS | _PAIRS | CHOOSING | _NO_PLAYERS
                or keys[0] == "same"
                or keys[0] in COUNTS
                or (keys[-1].endswith(("ed", "ing")) and not (named and start))
            ):
                continue
            known = [entity for entity in entities if entity.is_called(keys, named)]
            if not known:
                name = {"my": "I", "me": "I", "our": "we", "us": "we", "your": "you"}.get(
                    phrase[0].text, story.quote(phrase)
                )
                known = [_Entity(name, keys, named, phrase[0].start)]
                entities += known
            if len(known) == 1:
                score, chooses = _evidence(sentence, start, start + len(phrase), listed_at)
                entity = known[0]
                entity.score, entity.chooses = entity.score + score, entity.chooses or chooses
                if named and not entity.named and start > 0:  # "my cat Biscuit"
                    entity.named = True
                entity.mentions.append(phrase)
    _merge_aliases(story, entities)
    for entity in entities:
        stems = set(map(stem, entity.keys))
        is_name = entity.named and any(
            m[0] is not s[0] for m in entity.mentions for s in story.sentences if m[0] in s
        )
        entity.score += 1.5 * is_name - 1.5 * (len(entity.mentions) == 1 and not is_name)
        if stems <= option_stems or (stems & option_stems and not entity.named):
            entity.score = entity.score - 1 if entity.chooses else 0
    likely = sorted((entity for entity in entities if entity.score > 0.9), key=lambda entity: -entity.score)
    likely = sorted(likely[:_MOST_CANDIDATES], key=lambda entity: entity.position)
    found_players = [
        Player(_usual_name(story, e), tuple(e.keys), min(e.score, 8) - _UNREMARKABLE) for e in likely
    ]
    if len(found_players) == 1 and (FIRST_PERSON | SECOND_PERSON).intersection(found_players[0].keys):
        owned = [
            e
            for e in entities
            if story.text[: e.position].lower().endswith(("my ", "our ")) or e.keys[-1] in RIVALS
        ]
        found_players.append(
            Player(owned[0].name, tuple(owned[0].keys)) if owned else Player("the other side")
        )
    return found_players


def _usual_name(story: Story, entity: _Entity) -> str:
    if entity.named:
        return entity.name
    names = [story.quote(mention).lower() for mention in entity.mentions]
    return max(names, key=lambda name: (name == names[0]) + names.count(name))


def _merge_aliases(story: Story, entities: list[_Entity]) -> None:
    """ "We (Harlow Bakery)" and "the goalkeeper, Mina," are each one player."""
    for entity in list(entities):
        for other in entities:
            gaps = [
                story.text[m[-1].end : other.position] for m in entity.mentions if m[-1].end < other.position
            ]
            follows = story.text[other.mentions[0][-1].end :][:1] if other.mentions else ""
            is_alias = any(
                gap in (" (", " ") or (gap == ", " and follows == "," and not entity.named) for gap in gaps
            )
            if (
                other is not entity
                and other.named
                and other.keys[0] not in FIRST_PERSON | SECOND_PERSON
                and is_alias
                and (not entity.named or " (" in gaps)
            ):
                other.keys, other.score = other.keys + entity.keys, other.score + entity.score
                other.chooses = other.chooses or entity.chooses
                entities.remove(entity)
                break


def crowd(story: Story) -> tuple[int, str]:
    """How many players a story has that names none, and what it calls one: (2, "firm") for "two firms"."""
    for sentence in story.sentences[:2]:
        for index, token in enumerate(sentence):
            if COUNTS.get(token.text, 0) > 1:
                plural = next(
                    (
                        t.text
                        for t in sentence[index + 1 : index + 5]
                        if t.text.endswith("s") and not t.text.endswith("ss") and t.is_content
                    ),
                    "",
                )
                if plural:
                    one = (
                        plural[:-3] + "y"
                        if plural.endswith("ies")
                        else plural[:-2]
                        if plural.endswith(("ches", "shes", "sses", "xes"))
                        else plural[:-1]
                    )
                    return COUNTS[token.text], one
    return 2, "player"
