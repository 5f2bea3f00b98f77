"""Finds the game's players and actions among a sentence's words."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ludolog.english import Word, related
from ludolog.english.words import FUNCTION_WORDS, text_at, word_set
from ludolog.storycheck.scene import Names, Scene

_NAME_WORD = re.compile(r"[A-Z]+(?![^\W\d_A-Z])|[^\W\d_][^\W\d_A-Z]*|\d+")
_NEGATING_NAMES = word_set("not no non dont don doesnt never without")
_NEGATING = word_set("not n't no non never neither nor without nobody none")
_DECLINING = word_set("refuses refuse refusing fails fail failing declines decline declining")
_PARTICLES = word_set("out up down back off over more away go do take make get play choose stay keep use")
_SEPARATORS = word_set("and or but while against versus vs v meets meeting with then , ; : / ( ) |")
_PLURAL_LEADS = word_set("both two three all")
_ANY_OF_THEM = _PLURAL_LEADS | word_set("one each either neither every")
_PLURAL_PRONOUNS = word_set("we us you they them")


@dataclass(frozen=True)
class Cast:
    """Words that stand for players besides the names that the program gives them."""

    players: Mapping[str, int] = field(default_factory=dict)
    order: tuple[int, ...] = ()
    """Whose payoffs a bare list such as (3, 4) gives, in turn."""


@dataclass(frozen=True)
class Who:
    first: int
    end: int
    player: int


@dataclass(frozen=True)
class What:
    first: int
    end: int
    names: Names


def name_words(name: str) -> list[str]:
    return [word.lower() for word in _NAME_WORD.findall(name)]


def is_negated(tokens: Sequence[Word], index: int) -> bool:
    for back in range(1, 5):
        text = text_at(tokens, index - back)
        if text in _NEGATING and (back < 4 or text == "neither"):
            return True
        if text in _DECLINING and text_at(tokens, index - back + 1) == "to":
            return True
        if text in _SEPARATORS or (back > 1 and text_at(tokens, index - back - 1) == "non"):
            break
    return False


class _Name:
    """A name's words, and those of them that tell it from its rivals."""

    def __init__(self, name: str, rivals: Sequence[str], vocabulary: frozenset[str]) -> None:
        spelled = name_words(name)
        self.whole = "".join(spelled)
        self.negated = _is_negative(spelled)
        self.words = [word for word in spelled if not (self.negated and word in _NEGATING_NAMES | {"t"})]
        others = [name_words(rival) for rival in rivals if rival != name]
        telling = [
            word
            for word in self.words
            if not others
            or any(_is_negative(other) != self.negated or not _among(word, other) for other in others)
        ]
        strong = [word for word in telling if len(word) > 1 and word not in FUNCTION_WORDS | _PARTICLES]
        self.telling = strong or telling
        # "coop" for "cooperate": only a word that the story never uses is taken for an abbreviation.
        self.short = [w for w in self.telling if len(w) > 2 and w.isalpha() and not _among(w, vocabulary)]

    def is_at(self, tokens: Sequence[Word], index: int, text: str) -> bool:
        if len(self.words) > 1 and text == self.whole and not self.negated:
            return True
        if any(map(text.startswith, self.short)):
            return True
        word = next((word for word in self.telling if related(word, text)), None)
        if word is None:
            return False
        if word.isdigit():
            return len(self.words) == 1 or self._follows_own_word(tokens, index)
        if len(word) > 1 and word not in FUNCTION_WORDS:
            return True
        opens_sentence = index == 0 and len(tokens) > 1 and tokens[1].is_content
        capital = tokens[index].capital and not (opens_sentence and not tokens[1].text.endswith("s"))
        return capital or self._follows_own_word(tokens, index)

    def _follows_own_word(self, tokens: Sequence[Word], index: int) -> bool:
        before = text_at(tokens, index - 1)
        return bool(before) and any(
            related(w, before) or (len(w) == 1 and w == before[0]) for w in self.words[:-1]
        )


def _is_negative(spelled: Sequence[str]) -> bool:
    return len(spelled) > 1 and bool(_NEGATING_NAMES.intersection(spelled[:2]))


def _among(word: str, others: Sequence[str] | frozenset[str]) -> bool:
    return any(related(word, other) for other in others)


class Lexicon:
    """The names of one game. `vocabulary` is every word of the story."""

    def __init__(self, scene: Scene, vocabulary: frozenset[str], cast: Cast) -> None:
        self.scene, self.cast = scene, cast
        players = scene.game.players
        self._players = [_Name(name, players, vocabulary) for name in players]
        for name in self._players:  # a word that two players share names neither
            shared = [w for other in self._players if other is not name for w in other.words]
            name.telling = [word for word in name.telling if not _among(word, shared)]
            name.short = [word for word in name.short if word in name.telling]
        self._actions = [
            (a, _Name(a, menu, vocabulary)) for menu in (*scene.menus, *scene.draws) for a in menu
        ]

    def players(self, tokens: Sequence[Word]) -> list[Who]:
        found: list[Who] = []
        for index, token in enumerate(tokens):
            named = [p for p, name in enumerate(self._players) if name.is_at(tokens, index, token.text)]
            named = [self.cast.players[token.text]] if token.text in self.cast.players else named
            plural = text_at(tokens, index - 1) in _ANY_OF_THEM and token.is_content and not token.capital
            is_all_of_us = token.text in _PLURAL_PRONOUNS and (
                text_at(tokens, index - 1) in ("of", "between")
                or text_at(tokens, index + 1) in _PLURAL_LEADS | {"each"}
            )
            if len(named) != 1 or plural or is_all_of_us:
                continue
            end = index + 1
            while text_at(tokens, end) in self._players[named[0]].words and end < index + 5:
                end += 1
            if found and found[-1].player == named[0] and found[-1].end >= index:
                found[-1] = Who(found[-1].first, max(end, found[-1].end), named[0])
            else:
                found.append(Who(index, end, named[0]))
        return found

    def actions(self, tokens: Sequence[Word]) -> list[What]:
        found: list[What] = []
        for index in range(len(tokens)):
            last = found[-1] if found else None
            between = tokens[last.end : index] if last else ()
            goes_on = (
                last is not None and len(between) <= 2 and not any(t.text in _SEPARATORS for t in between)
            )
            names = self._names_at(
                tokens, index, is_negated(tokens, last.first if last and goes_on else index)
            )
            if last and goes_on and names & last.names:
                found[-1] = What(last.first, index + 1, names & last.names)
            elif names := self._names_at(tokens, index, is_negated(tokens, index)) if names else names:
                found.append(What(index, index + 1, names))
        return found

    def _names_at(self, tokens: Sequence[Word], index: int, negated: bool) -> Names:
        text = tokens[index].text
        if not text[0].isalnum():
            return frozenset()
        readings = [(text, negated)]
        if text.startswith("non") and len(text) > 6:
            readings.append((text[3:], not negated))
        if text.startswith("un") and text.endswith(("ed", "ing")) and len(text) > 7:
            readings.append((text[2:], not negated))
        if text.endswith(("yer", "uing")):  # "buyer", "suing"
            readings.append((text[:-2] if text.endswith("yer") else f"{text[:-3]}e", negated))
        for word, denied in readings:
            hits = [(action, name) for action, name in self._actions if name.is_at(tokens, index, word)]
            if meant := frozenset(action for action, name in hits if name.negated == denied):
                return meant
            if hits:
                return self.scene.alternatives(frozenset(action for action, _ in hits))
        return frozenset()
