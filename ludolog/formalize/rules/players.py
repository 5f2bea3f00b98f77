"""Finds who could be a player: whoever is said to choose, and whoever is said to be paid."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ludolog.english import stem
from ludolog.english.words import PREPOSITIONS, text_at, word_set
from ludolog.formalize.rules.cast import Listing, Player
from ludolog.formalize.rules.phrases import ARTICLES, is_verb_like, referring_phrases
from ludolog.formalize.rules.story import Story, Tokens
from ludolog.formalize.rules.vocabulary import (
    ASIDES,
    CHOOSING,
    COUNTS,
    FIRST_PERSON,
    MODALS,
    PAYOFF_NOUNS,
    PAYOFF_WORDS,
    SECOND_PERSON,
)

_MOST_CANDIDATES = 6
_UNREMARKABLE = 3.0
"""The score that a noun can gather by chance."""
_NO_PLAYERS = (PAYOFF_NOUNS | CHOOSING | ASIDES) | word_set(
    "monday tuesday wednesday thursday friday saturday sunday mr mrs ms dr prof winner loser former latter "
    "january february march april june july august september october november december "
    "whichever whoever whatever anyone everyone nobody nothing anything everything "
    "best worst ideal view rest once last higher lower couple pair duo game table up down back off out"
)
_HEADINGS = word_set("question exercise problem lecture chapter section memo example tutorial handout slide")
_RECEIVING = word_set("gets receives earns gains wins loses scores values")
_SPEAKERS = FIRST_PERSON | SECOND_PERSON
_SUBJECT_FORM = {"my": "I", "me": "I", "our": "we", "us": "we", "your": "you"}


@dataclass
class _Entity:
    keys: list[str]
    named: bool
    mentions: list[Tokens] = field(default_factory=list)
    score: float = 0
    chooses: bool = False
    surely_a_name: bool = False

    @property
    def position(self) -> int:
        return self.mentions[0][0].start

    def is_called(self, keys: list[str], named: bool) -> bool:
        mine, theirs = set(self.keys), set(keys)
        return (theirs <= mine and (named or keys[-1] in mine)) or (
            mine <= theirs and (self.named or self.keys[-1] == keys[-1])
        )

    def name(self, story: Story) -> str:
        names = [story.quote(mention) for mention in self.mentions]
        if self.named:
            return _SUBJECT_FORM.get(names[0].lower(), names[0])
        names = [name.lower() for name in names]
        return max(names, key=lambda name: (name == names[0]) + names.count(name))


def _keys(phrase: Tokens) -> list[str]:
    for person in (FIRST_PERSON, SECOND_PERSON):
        if phrase[0].text in person:
            return sorted(person)
    return [token.text for token in phrase if token.is_content]


def _weigh(entity: _Entity, sentence: Tokens, start: int, end: int, listed_at: Sequence[int]) -> None:
    """Add what one mention says for its being a player."""
    before = start - 1 - (text_at(sentence, start - 1) in ARTICLES)
    after = end + (text_at(sentence, end) == "'s")
    previous, following = text_at(sentence, before), text_at(sentence, after)
    numbers_before = any(token.amount for token in sentence[max(0, before - 2) : before])
    numbers_after = any(token.amount for token in sentence[after : after + 1])
    receives = following in (PAYOFF_WORDS | PAYOFF_NOUNS) - word_set("gives leaves brings yields")
    paid = numbers_after or receives or (previous in ("for", "to") and numbers_before)
    opens_clause = before < 0 or not (sentence[before].is_content or previous in PREPOSITIONS | {"or"})
    listed_with_others = entity.named and (
        following == "and"
        or previous == "and"
        or (
            following == ","
            and (before < 0 or previous == "," or any(t.capital for t in sentence[after + 1 : after + 2]))
        )
    )
    acts = following in (",", "and", "(") or any(map(is_verb_like, sentence[after : after + 1]))
    chooses = (opens_clause or listed_with_others) and acts and any(end <= at for at in listed_at)
    owned = text_at(sentence, start - 1) in ("my", "our", "your")
    entity.score += 0.3 + owned + paid + 2 * chooses + listed_with_others + 0.5 * (opens_clause and acts)
    entity.chooses |= chooses
    entity.score += chooses and following in MODALS | CHOOSING
    entity.surely_a_name |= owned or (
        entity.named
        and (
            start > 0
            or paid
            or following == "'s"
            or (listed_with_others and any(t.capital for t in sentence[after + 1 : after + 2]))
        )
    )


def _is_in_opening_pair(sentence: Tokens, start: int, end: int) -> bool:
    """Either half of "A designer and an accountant ..." or "You and your brother ..."."""
    joint = next((at for at, token in enumerate(sentence[:7]) if token.text == "and"), 0)
    opening = sentence[1:joint]
    if not joint or any(is_verb_like(token) or not token.text.isalnum() for token in opening):
        return False
    if sentence[0].text in COUNTS or any(token.text in PREPOSITIONS for token in sentence[:joint]):
        return False
    return end == joint or start - (text_at(sentence, start - 1) in ARTICLES) == joint + 1


def _could_be_a_player(keys: Sequence[str], surely_named: bool) -> bool:
    if not keys or keys[-1] in _NO_PLAYERS or keys[0] in _HEADINGS or keys[0] in COUNTS or keys[0] == "same":
        return False
    return surely_named or not keys[-1].endswith(("ed", "ing"))


def _entities(story: Story, found: Sequence[Listing]) -> list[_Entity]:
    common_words = frozenset(t.text for sentence in story.sentences for t in sentence if not t.capital)
    entities: list[_Entity] = []
    for number, sentence in enumerate(story.sentences):
        listed_at = [listing.first for listing in found if listing.sentence == number]
        for start, phrase in referring_phrases(sentence, common_words):
            keys, last = _keys(phrase), phrase[-1]
            named = (
                last.text in _SPEAKERS
                or last.text.isdigit()
                or (last.capital and (start > 0 or len(phrase) > 1 or last.text not in common_words))
            )
            generic = text_at(sentence, start - 1) in ("a", "an") and text_at(
                sentence, start + len(phrase)
            ) in ("who", "that")
            acts = (
                text_at(sentence, start + len(phrase)) in _RECEIVING and keys[-1:] and keys[-1].endswith("ed")
            )
            if generic or not _could_be_a_player(keys, named and (start > 0 or bool(acts))):
                continue
            known = [entity for entity in entities if entity.is_called(keys, named)]
            if not known:
                known = [_Entity(keys, named)]
                entities += known
            if len(known) == 1:
                known[0].mentions.append(phrase)
                _weigh(known[0], sentence, start, start + len(phrase), listed_at)
                known[0].score += 3 * (
                    number < 2 and _is_in_opening_pair(sentence, start, start + len(phrase))
                )
    return entities


def _is_alias(story: Story, first: _Entity, name: _Entity) -> bool:
    """ "We (Harlow Bakery)", "my cat Biscuit" and "the goalkeeper, Mina," are each one player."""
    if first is name or name.keys[0] in _SPEAKERS:
        return False
    if not name.named:  # "our client, the photographer,"
        end, after = first.mentions[0][-1].end, story.text[name.mentions[0][-1].end :]
        return story.text[end : name.position] == ", the " and re.match(r", (?!the |and )", after) is not None
    gaps = [story.text[mention[-1].end : name.position] for mention in first.mentions]
    set_off = ", " in gaps and story.text[name.mentions[0][-1].end :].startswith(",")
    if first.keys[0] in _SPEAKERS:  # "our firm, Acme,"
        return any(re.fullmatch(r" \(| at | [a-z]+(, | \()", gap) for gap in gaps)
    return " (" in gaps or (not first.named and (" " in gaps or set_off))


def _merge_aliases(story: Story, entities: list[_Entity]) -> None:
    for entity in list(entities):
        if name := next((other for other in entities if _is_alias(story, entity, other)), None):
            name.keys, name.score = name.keys + entity.keys, name.score + entity.score
            name.chooses |= entity.chooses
            entities.remove(entity)


def candidates(story: Story, found: Sequence[Listing], *, widely: bool = False) -> list[Player]:
    """The likeliest players, in the order in which the story brings them in. `widely` adds long shots."""
    entities = _entities(story, found)
    _merge_aliases(story, entities)
    option_stems = {stem(word) for listing in found for option in listing.options for word, _ in option.keys}
    uses = Counter(token.text for sentence in story.sentences for token in sentence)
    for entity in entities:
        entity.score += 1.5 if entity.surely_a_name else -1.5 * (uses[entity.keys[-1]] == 1)
        stems = set(map(stem, entity.keys))
        if stems <= option_stems or (stems & option_stems and not entity.named):
            entity.score = entity.score - 1 if entity.chooses else 0
    likely = [entity for entity in entities if entity.score > 0.9 or (widely and entity.score)]
    likely.sort(key=lambda entity: -entity.score)
    players = [
        Player(entity.name(story), tuple(entity.keys), min(entity.score, 8) - _UNREMARKABLE)
        for entity in sorted(likely[: _MOST_CANDIDATES * (1 + widely)], key=lambda entity: entity.position)
    ]
    if len(players) == 1 and _SPEAKERS.intersection(players[0].keys):
        players.append(Player("the other side", ("rival", "opponent", "competitor")))
    return players
