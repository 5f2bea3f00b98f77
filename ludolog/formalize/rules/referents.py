"""Which player a name, a pronoun or a description refers to."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from ludolog.english import related
from ludolog.english.words import text_at, word_set
from ludolog.formalize.rules.asking import Asker
from ludolog.formalize.rules.cast import Cast
from ludolog.formalize.rules.mentions import player_at
from ludolog.formalize.rules.phrases import crowd
from ludolog.formalize.rules.story import Story, Tokens
from ludolog.formalize.rules.vocabulary import (
    FEMALE,
    MALE,
    PAYOFF_NOUNS,
    PAYOFF_WORDS,
    THIRD_PERSON,
)

_INDEFINITE = word_set("a an each whoever anyone someone either any every")
_SAME_PARTY = {
    "he": "he",
    "she": "she",
    "one": "one",
    "first": "one",
    "former": "one",
    "other": "other",
    "second": "other",
    "latter": "other",
}
_PLURAL = word_set("they them their")


def votes_for_he(story: Story, cast: Cast) -> Counter[int]:
    """Of two players. A sentence's first pronoun tends to mean its subject."""
    votes: Counter[int] = Counter()
    for sentence in story.sentences:
        index = next((at for at, token in enumerate(sentence) if token.text in MALE | FEMALE), 0)
        if named := [p for token in sentence[:index] if (p := player_at(cast, token)) is not None]:
            sure = len(set(named)) == 1 and sentence[index].text not in ("him", "her")
            votes[named[0] ^ (sentence[index].text in FEMALE)] += 1 + sure
    return votes


class Referents:
    """Learns descriptions as it goes: after "the opera lover", "the opera fan" is the same player."""

    def __init__(self, story: Story, cast: Cast, ask: Asker) -> None:
        self._story, self._cast, self._ask = story, cast, ask
        self.names = [player.name for player in cast.players]
        self._common_noun = crowd(story)[1]
        self._descriptions = [list(player.keys) for player in cast.players]
        self._named = [[player_at(cast, token) for token in sentence] for sentence in story.sentences]

    def player(self, sentence: int, index: int) -> int | None:
        tokens = self._story.sentences[sentence]
        if not 0 <= index < len(tokens):
            return None
        text = tokens[index].text
        if text not in THIRD_PERSON or self._cast.anonymous:
            return self._named[sentence][index]
        near = {text_at(tokens, index - 1), text_at(tokens, index + 1)}
        if (text in ("it", "its") and not near & (PAYOFF_WORDS | PAYOFF_NOUNS)) or (
            text,
            text_at(tokens, index + 1),
        ) == ("it", "costs"):
            return None
        if self._cast.third_party is not None:
            return None if near & {"both", "each"} else self._cast.third_party
        if text in _PLURAL:
            return None
        if text in MALE | FEMALE and self._man is not None:
            return self._man if text in MALE else 1 - self._man
        if (
            tokens[0].text in _INDEFINITE
            and text != "it"
            and not any(p is not None for p in self._named[sentence][:index])
        ):
            return None
        return self._antecedent(sentence, index)

    def _antecedent(self, sentence: int, index: int) -> int | None:
        """A sentence's first name, unless the same pronoun opened it; failing that, the sentence before's."""
        gender = next(
            (kind for kind in (MALE, FEMALE) if self._story.sentences[sentence][index].text in kind), ()
        )
        for number in range(sentence, -1, -1):
            stop = index if number == sentence else None
            for token, player in zip(self._story.sentences[number][:stop], self._named[number], strict=False):
                if token.text in gender:
                    break
                if player is not None:
                    return player
        return None

    @cached_property
    def _man(self) -> int | None:
        """Which of two players "he" is, if the story says both "he" and "she"."""
        said = {token.text for sentence in self._story.sentences for token in sentence}
        if len(self.names) != 2 or not (said & MALE and said & FEMALE):
            return None
        votes = votes_for_he(self._story, self._cast)
        if abs(votes[0] - votes[1]) > 1:
            return votes.most_common(1)[0][0]
        return self._ask.player_meant("he", self.names)

    def _traits(self, phrase: Tokens) -> list[str]:
        """The words that set a description apart; all players are "firms" in a story of two firms."""
        texts = (
            _SAME_PARTY.get(token.text, token.text)
            for token in phrase
            if token.is_content or token.text in _SAME_PARTY
        )
        return [text for text in texts if not related(text, self._common_noun)]

    def _likeness(self, phrase: Tokens, player: int) -> int:
        return sum(
            any(related(trait, word) for word in self._descriptions[player]) for trait in self._traits(phrase)
        )

    def described(self, phrases: Sequence[Tokens]) -> list[int]:
        """The players that one description, or a contrasted pair, refers to. There are two players."""
        scores = [self._likeness(phrase, 0) - self._likeness(phrase, 1) for phrase in phrases]
        lean = scores[0] - sum(scores[1:])
        unnamed = [player for player in (0, 1) if not self._descriptions[player]]
        # "The big firm" shares a word with "the small firm", and is someone else.
        someone_new = len(unnamed) == 1 and self._likeness(phrases[0], 1 - unnamed[0]) < len(
            self._traits(phrases[0])
        )
        if unnamed and (someone_new or not lean):
            first = unnamed[0]
        elif lean:
            first = int(lean < 0)
        else:
            first = self._ask.player_meant(self._story.quote(phrases[0]), self.names)
        players = [first, 1 - first][: len(phrases)]
        for player, phrase in zip(players, phrases, strict=True):
            traits = self._traits(phrase)
            if not self._descriptions[player] and set(traits) - set(_SAME_PARTY.values()):
                self.names[player] = self._story.quote(phrase)
            self._descriptions[player] += traits
        return players
