"""Who is paid each number of one statement."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from ludolog.english.words import DETERMINERS, NEGATIONS, text_at, word_set
from ludolog.formalize.rules.cast import best_match, keys_of
from ludolog.formalize.rules.conditions import Condition
from ludolog.formalize.rules.phrases import is_verb_like, noun_phrase
from ludolog.formalize.rules.scene import Scene
from ludolog.formalize.rules.story import Tokens
from ludolog.formalize.rules.vocabulary import (
    CLAUSE_BREAKS,
    EVERYONE,
    PAYOFF_NOUNS,
    PAYOFF_WORDS,
    RIVALS,
)

_BETWEEN_OWNER_AND_NUMBER = PAYOFF_NOUNS | word_set("only just with a of : = 's is at about merely exactly")
_TUPLE_GLUE = word_set(", / and ; | points point units million thousand years minutes dollars euros")
_PHRASE_OPENERS = word_set("the a an each its their one whoever")
_LEAD_WORDS = word_set("one former first it he she that winner")


@dataclass(frozen=True)
class Owner:
    kind: Literal["player", "everyone", "doer", "rest"]
    index: int = 0
    """The player, or for a doer the option that they take."""


ALL, REST = Owner("everyone"), Owner("rest")


def clauses(tokens: Tokens, extent: range, is_player: Callable[[int], bool]) -> list[range]:
    starts = [extent.start]
    for index in extent:
        following = text_at(tokens, index + 1)
        joins_clauses = tokens[index].text == "and" and (
            following in DETERMINERS | EVERYONE | {"they", "he", "she"} or is_player(index + 1)
        )
        if tokens[index].text in CLAUSE_BREAKS or (joins_clauses and not is_player(index - 1)):
            starts.append(index + 1)
    ranges = [
        range(start, stop - 1) for start, stop in zip(starts, [*starts[1:], extent.stop + 1], strict=True)
    ]
    return [clause for clause in ranges if clause]


def subject_phrase(tokens: Tokens, clause: range) -> Tokens:
    """ "The one who stays", "the price-cutter": the noun phrase that opens a clause, less its article."""
    start = clause.start
    while start < clause.stop and tokens[start].text in ("and", "then", "leaving", "giving", "with", "so"):
        start += 1
    if start < clause.stop and tokens[start].text in ("he", "she"):
        return tokens[start : start + 1]
    if start + 1 >= clause.stop or tokens[start].text not in _PHRASE_OPENERS:
        return []
    start += tokens[start].text != "one"
    head = noun_phrase(tokens, start)
    end = start + len(head)
    while end < clause.stop and tokens[end].text in RIVALS | NEGATIONS | {"one", "-"}:
        end += 1
        if end < clause.stop and not is_verb_like(tokens[end]):
            end += len(noun_phrase(tokens, end))
    relative = text_at(tokens, end) in ("who", "that", "which", "of") or text_at(tokens, end).endswith("ing")
    if relative or tokens[start - 1].text == "whoever":
        end = next((at for at in range(end + 2, clause.stop) if tokens[at].text in PAYOFF_WORDS), end + 3)
    return tokens[start : min(end, clause.stop)]


def role_of(scene: Scene, phrase: Tokens, condition: Condition) -> Owner | None:
    """Where players are told apart by what they do: the one that `phrase` describes."""
    if not condition.by_role or not phrase:
        return None
    keys = keys_of(phrase)
    option = best_match(keys, scene.option_words) if keys else None
    if option is not None:
        return Owner("doer", option)
    if any(token.text in RIVALS | NEGATIONS | {"second", "loser"} for token in phrase):
        return REST
    return Owner("doer", condition.lead or 0) if phrase[0].text in _LEAD_WORDS else None


def _everyone(condition: Condition, count: int) -> Owner:
    """In "30 each for two of the three", each means each of those two."""
    counted = condition.by_role and not condition.private
    return Owner("doer", condition.lead or 0) if counted and count > 2 else ALL


class _Statement:
    def __init__(
        self, scene: Scene, sentence: int, extent: range, numbers: Sequence[int], condition: Condition
    ) -> None:
        self.scene, self.sentence, self.extent = scene, sentence, extent
        self.tokens, self.numbers, self.condition = scene.story.sentences[sentence], numbers, condition
        self.size = len(scene.cast.players)

    def player(self, index: int) -> int | None:
        return self.scene.referents.player(self.sentence, index)

    def trailing(self, number: int) -> tuple[Owner | None, Tokens, int]:
        """ "3 each", "3 points for Ann": the owner, the phrase that names it, and where that ends."""
        index = number + 1
        while (
            index < min(self.extent.stop, number + 5)
            and self.player(index) is None
            and (
                (
                    self.tokens[index].is_content
                    and self.tokens[index].text not in ("apiece", "due", "owing", "thanks")
                    and not self.tokens[index].amount
                )
                or self.tokens[index].text in ("of", "%", ")", "in")
            )
        ):
            index += 1
        text = text_at(self.tokens, index)
        if text in ("each", "apiece") and index < self.extent.stop:
            return _everyone(self.condition, self.size), [], index + 1
        if text not in ("for", "to"):
            return None, [], number + 1
        start = (
            index + 1 + (text_at(self.tokens, index + 1) in DETERMINERS and self.player(index + 1) is None)
        )
        phrase = subject_phrase(self.tokens, range(index + 1, self.extent.stop))
        named = [p for at in range(start, start + max(1, len(phrase))) if (p := self.player(at)) is not None]
        end = start + max(1, len(phrase))
        while named and self.player(end) == named[0]:
            end += 1
        if any(token.amount for token in self.tokens[end : end + 1 + (text_at(self.tokens, end) == "'s")]):
            return None, [], number + 1  # "40 to Bo's 60"
        if named:
            return Owner("player", named[0]), phrase, end
        role = role_of(self.scene, phrase, self.condition)
        if not role and text_at(self.tokens, index + 1) in EVERYONE:
            role = _everyone(self.condition, self.size)
        return role, phrase, end if role or phrase else number + 1

    def leading(self, window: range) -> tuple[Owner | None, Tokens]:
        """The owner that the words before a number name, and failing that a description to identify."""
        index = window.stop - 1
        while index >= window.start and self.tokens[index].text in _BETWEEN_OWNER_AND_NUMBER:
            index -= 1
        if index >= window.start and (player := self.player(index)) is not None:
            return Owner("player", player), []
        description: Tokens = []
        for clause in reversed(clauses(self.tokens, window, lambda at: self.player(at) is not None)):
            phrase = self._object_phrase(clause) or subject_phrase(self.tokens, clause)
            texts = [self.tokens[at].text for at in clause]
            named = [player for at in clause if (player := self.player(at)) is not None]
            alone = len(self.numbers) == 1
            role = role_of(self.scene, phrase, self.condition)
            described = (
                self.tokens[clause.start].text in DETERMINERS and self.player(clause.start + 1) is None
            )
            if role and (described or not named):
                return role, phrase
            if "each" in texts or (
                alone and len(set(named)) != 1 and set(texts) & (EVERYONE | {"they", "them"})
            ):
                return _everyone(self.condition, self.size), []
            if named:
                return Owner("player", named[0]), phrase
            description = phrase or description
        return None, description

    def _object_phrase(self, clause: range) -> Tokens:
        """ "... gives the sharer"."""
        verbs = [
            at
            for at in clause
            if self.tokens[at].text in PAYOFF_WORDS and text_at(self.tokens, at + 1) == "the"
        ]
        phrase = subject_phrase(self.tokens, range(verbs[-1] + 1, clause.stop)) if verbs else []
        return phrase if phrase and phrase[-1] is self.tokens[clause.stop - 1] else []

    def as_a_list(self) -> list[Owner] | None:
        """ "(3, 0, 2)", "Ann and Bo get 3 and 4"."""
        first, last = self.numbers[0], self.numbers[-1]
        glued = all(
            self.tokens[at].amount or self.tokens[at].text in _TUPLE_GLUE for at in range(first, last)
        )
        if len(self.numbers) != self.size or not glued:
            return None
        clause = clauses(
            self.tokens, range(self.extent.start, first + 1), lambda at: self.player(at) is not None
        )[-1]
        named = list(dict.fromkeys(p for at in clause if (p := self.player(at)) is not None))
        if (
            len(named) == self.size
            and text_at(self.tokens, first - 1) in PAYOFF_WORDS
            and any(self.tokens[at].text == "and" and self.player(at - 1) is not None for at in clause)
        ):
            return [Owner("player", player) for player in named]
        if self.condition.by_role and not self.condition.private:
            return [Owner("doer", self.condition.lead or 0), REST] if self.size == 2 else None
        return [Owner("player", player) for player in self.scene.order]

    def owners(self, default: Owner | None) -> list[Owner]:
        behind = [self.trailing(number) for number in self.numbers]
        if not any(owner for owner, _, _ in behind) and (listed := self.as_a_list()):
            return listed
        found: list[Owner | None] = []
        phrases: list[Tokens] = []
        start = self.extent.start
        for number, (owner, phrase, end) in zip(self.numbers, behind, strict=True):
            if not owner:
                owner, description = self.leading(range(start, number))
                phrase = description or phrase
            found.append(owner)
            phrases.append(phrase)
            breaks = (
                at
                for at in range(end, self.extent.stop)
                if self.tokens[at].text in CLAUSE_BREAKS | {"and"} or self.tokens[at].amount
            )
            start = next(breaks, end)
            start = end if start in self.numbers else start
        return complete(self.scene, found, phrases, self.condition, default)


def complete(
    scene: Scene,
    found: Sequence[Owner | None],
    phrases: Sequence[Tokens],
    condition: Condition,
    default: Owner | None,
) -> list[Owner]:
    """Settle the owners that the words left open: by elimination, by description, or by asking."""
    size, owners = len(scene.cast.players), list(found)
    if len(owners) == 1:
        return [owners[0] or default or (Owner("doer", condition.lead or 0) if condition.by_role else ALL)]
    if len(owners) == 2 and owners[0] == owners[1] and all(phrases):
        owners = [None, None]
    if owners == [None, None] and size == 2 and all(phrases) and not condition.by_role:
        return [Owner("player", player) for player in scene.referents.described(phrases)]
    if (
        len(owners) == 2
        and condition.by_role
        and not any(owner and owner.kind == "player" for owner in owners)
    ):
        lead = Owner("doer", condition.lead or 0)
        if owners == [None, None] and phrases[0] and not condition.private:
            names = [option.name for option in scene.cast.decisions[0].options]
            others = (o for pattern in condition.patterns for _, o in pattern if o != lead.index)
            rest = next(others, lead.index)
            quotes = [scene.story.quote(phrase) for phrase in phrases]
            owners[0] = (lead, REST)[scene.ask.role_meant(quotes, (names[lead.index], names[rest]))]
        first = owners[0] or (REST if owners[1] == lead else lead)
        return [first, owners[1] or (REST if first == lead else lead)]
    free = [Owner("player", player) for player in scene.order if Owner("player", player) not in owners]
    if default in free and owners[0] is None:
        owners[0] = free.pop(free.index(default))
    if owners.count(None) > 1:
        scene.ask.doubt("The story does not say clearly who gets which number.")
    return [owner or (free.pop(0) if free else ALL) for owner in owners]


def owners_of(
    scene: Scene,
    sentence: int,
    extent: range,
    numbers: Sequence[int],
    condition: Condition,
    default: Owner | None,
) -> list[Owner]:
    """One owner for each token index in `numbers`. `default` is whoever the sentence has been paying."""
    return _Statement(scene, sentence, extent, numbers, condition).owners(default)
