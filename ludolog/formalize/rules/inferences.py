"""Payoffs that a story implies without stating: by a constant sum, a cross-reference or an equal split."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ludolog.formalize.rules.assembly import Reading
from ludolog.formalize.rules.conventions import constant_sum
from ludolog.formalize.rules.facts import Fact
from ludolog.formalize.rules.mentions import action_mentions
from ludolog.formalize.rules.story import Story, Tokens, joined
from ludolog.game import History

Payoffs = dict[tuple[History, int], Fact]

_POINTER = re.compile(r"(same( \w+){0,2} as|(exactly|just|precisely) (what|as)|as much as|identical to)\b")
_EQUAL_SPLIT = re.compile(
    r"\b(split|share|divide)\w* [\w' ]{0,40}\b(equally|evenly)\b|\b(equal|even) (share|split)"
)


def _by_constant_sum(story: Story, reading: Reading) -> Payoffs:
    total = constant_sum(story) if len(reading.cast.players) == 2 and story.amounts else None
    others = {(leaf, player): reading.payoffs.get((leaf, 1 - player)) for leaf, player in reading.gaps}
    return {
        (leaf, player): replace(other, player=player, value=total - other.value)
        for (leaf, player), other in others.items()
        if other and total is not None
    }


def references(story: Story) -> Iterator[Tokens]:
    """Each stretch that points to another outcome, in place of giving numbers."""
    for sentence in story.sentences:
        for at in range(len(sentence)):
            if _POINTER.match(joined(sentence[at : at + 4])):
                stop = next((i for i in range(at, len(sentence)) if sentence[i].text in ",;."), len(sentence))
                if not any(token.amount for token in sentence[at:stop]):
                    yield sentence[at:stop]


def _by_reference(story: Story, reading: Reading) -> Payoffs:
    """ "... is the same as with rail": an open outcome takes the payoffs of the one that it points to."""
    leaves = {pattern: leaf for leaf, pattern in reading.shape.leaves.items()}
    found: Payoffs = {}
    for words in references(story):
        pointed = dict(mention.targets[0] for mention in action_mentions(reading.cast, words))
        for leaf, player in reading.gaps if pointed else ():
            source = leaves.get(frozenset({**dict(reading.shape.leaves[leaf]), **pointed}.items()))
            if source is not None and (fact := reading.payoffs.get((source, player))):
                found[leaf, player] = fact
    return found


def _by_equal_split(story: Story, reading: Reading) -> Payoffs:
    """Each option holds a total, which those who take it share."""
    rules = [sentence for sentence in story.sentences if _EQUAL_SPLIT.search(joined(sentence))]
    totals = all(len(fact.pattern) == 1 for fact in reading.payoffs.values())
    if not (rules and totals and reading.cast.shared):
        return {}

    def takers(leaf: History, player: int) -> int:
        taken = dict(reading.shape.leaves[leaf])
        return list(taken.values()).count(taken[player])

    return {
        place: replace(fact, value=fact.value / takers(*place)) for place, fact in reading.payoffs.items()
    }


def with_inferences(story: Story, reading: Reading) -> Reading:
    for rule in (_by_reference, _by_constant_sum, _by_equal_split):
        reading = replace(reading, payoffs={**reading.payoffs, **rule(story, reading)})
    return reading
