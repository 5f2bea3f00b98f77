"""Who plays, and what each can choose."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ludolog.english import related
from ludolog.english.words import NEGATIONS, text_at
from ludolog.formalize.rules.story import Tokens
from ludolog.formalize.rules.vocabulary import FIRST_PERSON, LIGHT_VERBS, SECOND_PERSON

Pattern = frozenset[tuple[int, int]]
"""Pairs of a decision and one of its options: every outcome in which all of them were taken."""

Key = tuple[str, bool]
"""A word, and whether it is meant as it stands (True) or denied."""


@dataclass(frozen=True)
class Option:
    name: str
    keys: tuple[Key, ...]


@dataclass(frozen=True)
class Listing:
    """Options that the story lists together, before it is known whose they are."""

    options: tuple[Option, ...]
    phrases: tuple[Tokens, ...]
    sentence: int
    first: int
    """The index of its first token in that sentence."""
    position: int
    """Its offset in the story."""

    @property
    def end(self) -> int:
        return self.phrases[-1][-1].end if self.phrases else self.position


@dataclass(frozen=True)
class Decision:
    player: int
    options: tuple[Option, ...]
    position: int = 0
    after: Pattern = frozenset()
    """The earlier choices that the story says lead to it."""


@dataclass(frozen=True)
class Player:
    name: str
    keys: tuple[str, ...] = ()
    """Words that refer to this player. A story about "two firms" has none."""
    salience: float = 0
    """How much the story treats it as a player; below zero, it is more likely a thing."""


@dataclass(frozen=True)
class Cast:
    players: tuple[Player, ...]
    decisions: tuple[Decision, ...]
    by_turns: bool = False
    """The decisions are one choice that comes round again, and the story counts the turns."""
    strained: bool = False
    """It gives every player options that the story seems to give to one."""

    @cached_property
    def shared(self) -> bool:
        """Whether each player has one decision, and all have the same options."""
        one_each = [decision.player for decision in self.decisions] == list(range(len(self.players)))
        return one_each and not self.by_turns and len({d.options for d in self.decisions}) == 1

    @property
    def plausibility(self) -> float:
        """A small edge for salient players, and for using more of the story's listings."""
        listings = len({decision.position for decision in self.decisions})
        salience = sum(min(player.salience, 4 * player.salience) for player in self.players)
        return 0.01 * salience + 0.005 * listings + 0.02 * self.by_turns - 0.3 * self.strained

    @cached_property
    def third_party(self) -> int | None:
        """Of two players, the one who is not "I", "we" or "you", if the other is."""
        speakers = [bool((FIRST_PERSON | SECOND_PERSON).intersection(player.keys)) for player in self.players]
        return speakers.index(False) if sorted(speakers) == [False, True] else None

    @property
    def anonymous(self) -> bool:
        return not any(player.keys for player in self.players)


def keys_of(tokens: Tokens) -> tuple[Key, ...]:
    """The content words of a phrase. All after "not" or "rather than" are denied; "non-" denies one."""
    keys: list[Key] = []
    affirmed = True
    for index, token in enumerate(tokens):
        if token.text in NEGATIONS - {"non"} or (token.text, text_at(tokens, index + 1)) in (
            ("rather", "than"),
            ("instead", "of"),
        ):
            affirmed = False
        elif token.text in ("and", "but"):
            affirmed = True
        elif token.is_content:
            prefixed = "non" in (text_at(tokens, index - 1), text_at(tokens, index - 2))
            keys.append((token.text, affirmed != prefixed))
    return tuple(key for key in keys if key[0] not in LIGHT_VERBS) or tuple(keys)


def agreement(first: Key, second: Key) -> int:
    """1 if the words say the same, -1 if one denies the other ("sign", "nonsigner"), 0 if unrelated."""
    sign = 1 if first[1] == second[1] else -1
    if related(first[0], second[0]):
        return sign
    for one, two in ((first[0], second[0]), (second[0], first[0])):
        for prefix in ("non", "un", "dis"):
            if one.startswith(prefix) and len(two) > 3 and related(one.removeprefix(prefix), two):
                return -sign
    return 0


def likeness(phrase: Sequence[Key], option: Sequence[Key]) -> float:
    """How strongly a phrase names an option. The leading word of each counts most."""
    total = 0.0
    for index, key in enumerate(phrase):
        matches = [agreement(key, other) * (1.5 if at == 0 else 1) for at, other in enumerate(option)]
        total += max(matches, key=abs, default=0) * (1.5 if index == 0 else 1)
    return total


def best_match(phrase: Sequence[Key], options: Sequence[Sequence[Key]]) -> int | None:
    """The one option that the phrase names more strongly than any other."""
    scores = [likeness(phrase, option) for option in options]
    best = max(scores)
    return scores.index(best) if scores.count(best) == 1 else None
