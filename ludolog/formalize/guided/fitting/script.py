"""A story as one run of tokens, marked for one cast: who is meant, which option, and which are payoffs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ludolog.english.words import text_at, word_set
from ludolog.formalize.guided.reader.cast import Cast, Listing
from ludolog.formalize.guided.reader.mentions import ActionMention, action_mentions, player_at
from ludolog.formalize.guided.reader.story import Story, Token, joined
from ludolog.formalize.guided.reader.vocabulary import FEMALE, MALE

_NEUTER = word_set("it its itself they them their theirs themselves")

Guesses = Mapping[int, float]
"""Players, each at the cost of taking a word to mean them."""


@dataclass(frozen=True, eq=False)
class Script:
    story: Story
    cast: Cast
    listings: Sequence[Listing]
    """Where each decision's options are listed."""
    verdict: Callable[[Sequence[int]], int] | None = None
    """In a vote: the option that is carried, which is what a mention of it then means."""

    @cached_property
    def tokens(self) -> list[Token]:
        return [token for sentence in self.story.sentences for token in sentence]

    @cached_property
    def sentence_of(self) -> list[range]:
        """For each token, the extent of its sentence."""
        extents: list[range] = []
        for sentence in self.story.sentences:
            extents += [range(len(extents), len(extents) + len(sentence))] * len(sentence)
        return extents

    @property
    def size(self) -> int:
        return len(self.cast.players)

    def text(self, index: int) -> str:
        return text_at(self.tokens, index)

    def said(self, start: int, stop: int) -> str:
        return joined(self.tokens[start:stop])

    @cached_property
    def mentions(self) -> list[ActionMention]:
        """An option's own place in its list counts as a mention of it, and of nothing else."""
        index_of = {token: at for at, token in enumerate(self.tokens)}
        if self.cast.by_turns:  # its outcomes are told in order
            return []
        listed: dict[tuple[int, int], list[tuple[int, int]]] = {}
        for decision, listing in enumerate(self.listings):
            for option, phrase in enumerate(listing.phrases):
                place = index_of[phrase[0]], index_of[phrase[-1]] + 1
                listed.setdefault(place, []).append((decision, option))
        taken = {at for place in listed for at in range(*place)}
        found = [ActionMention(*place, tuple(targets)) for place, targets in listed.items()]
        for sentence in filter(None, self.story.sentences):
            offset = index_of[sentence[0]]
            found += [
                replace(mention, first=mention.first + offset, end=mention.end + offset)
                for mention in action_mentions(self.cast, sentence)
                if mention.first + offset not in taken
            ]
        return sorted(found, key=lambda mention: mention.first)

    @cached_property
    def misattributed(self) -> int:
        """How often "he" or "she" is said to take another player's option."""
        count = 0
        for mention in self.mentions:
            owners = {self.cast.decisions[decision].player for decision, _ in mention.targets}
            near = range(max(self.sentence_of[mention.first].start, mention.first - 4), mention.first)
            doer = next((at for at in reversed(near) if self.who[at] or self.tokens[at].amount), None)
            if doer is not None and self.text(doer) in ("he", "she") and self.named[doer] is not None:
                count += self.named[doer] not in owners
        return count

    def surely_named(self, at: int) -> int | None:
        """The player that a name means, or a pronoun that can mean only one."""
        if self.named[at] is None and self.text(at) in MALE | FEMALE:
            return self.cast.third_party
        return self.named[at]

    def is_listed(self, mention: ActionMention) -> bool:
        first = self.tokens[mention.first]
        return any(phrase[0] is first for listing in self.listings for phrase in listing.phrases)

    @cached_property
    def numbers(self) -> list[int]:
        spoken = {at for mention in self.mentions for at in range(mention.first, mention.end)}
        return [at for at, token in enumerate(self.tokens) if token.amount and at not in spoken]

    @cached_property
    def named(self) -> list[int | None]:
        return [player_at(self.cast, token) for token in self.tokens]

    @cached_property
    def who(self) -> list[Guesses]:
        """A pronoun that is no player's own leans to the last subject."""
        guesses: list[Guesses] = []
        subject = None
        for at, (token, player) in enumerate(zip(self.tokens, self.named, strict=True)):
            if player is not None and all(p is None for p in self.named[self.sentence_of[at].start : at]):
                subject = player
            third_person = token.text in MALE | FEMALE | _NEUTER
            if player is not None:
                guesses.append({player: 0.0})
            elif third_person and self.cast.third_party is not None:
                guesses.append({self.cast.third_party: 0.2})
            elif third_person and not token.text.startswith("the") and not self.cast.anonymous:
                guesses.append({p: 0.3 if p == subject else 0.7 for p in range(self.size)})
            else:
                guesses.append({})
        return guesses
