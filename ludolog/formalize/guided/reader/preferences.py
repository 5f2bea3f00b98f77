"""Ranks outcomes from what players are said to prefer: "would rather X than Y", "Z is her worst"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ludolog.diagnostics import Span
from ludolog.english.words import word_set
from ludolog.formalize.guided.reader.cast import Pattern
from ludolog.formalize.guided.reader.conditions import REVERSED, swapped
from ludolog.formalize.guided.reader.facts import Fact, paid
from ludolog.formalize.guided.reader.frames import Settled
from ludolog.formalize.guided.reader.mentions import within
from ludolog.formalize.guided.reader.owners import Owner
from ludolog.formalize.guided.reader.scene import Scene
from ludolog.formalize.guided.reader.segments import Sentence
from ludolog.formalize.guided.reader.story import span_of, text_at

_STEPS = word_set(", ; : . then than above over followed next ahead before beats >")
_BEST = re.compile(
    r"(?<!second )(?<!next )(?<!third )(?<!second - )\b(best|ideal|favou?rite|happiest|top|first choice|dream|most (like|want|prefer)s?|most of all)\b|nothing beats"
)
_WORST = re.compile(
    r"(?<!second )(?<!second - )\b(worst|dreads?|hates?|least|last|nightmare|bottom)\b|nothing is (as bad|worse)"
)
_RANKS = re.compile(
    r"\b(prefer\w*|rather|better|worse|likes?|loves?|rank\w*|sooner|above|next|then|followed|second|third|equally|happy|indifferent)\b"
)
_CLIMBS = re.compile(r"\b(worse|below|behind|less)( \w+)? than\b|\bbelow\b|worst to best")
_TIES = re.compile(r"\b(equally|indifferent|just as|tied|the same to|no difference)\b")


@dataclass(frozen=True)
class _Mention:
    patterns: frozenset[Pattern]
    span: Span
    end: int
    """1 if it is called the best, -1 the worst."""
    tied: bool


def _own_patterns(scene: Scene, sentence: Sentence, extent: range, player: int) -> frozenset[Pattern]:
    condition = sentence.condition(extent, within(sentence.mentions, extent), {})
    if not (condition and condition.complete):
        return frozenset()
    return frozenset(pattern for _, pattern, _ in paid(scene.size, condition, [Owner("player", player)]))


def _mentions(scene: Scene, sentence: Sentence, player: int, *, whole: bool = False) -> Iterator[_Mention]:
    """The shortest stretches that each name an outcome, with the words that lead into them."""
    tokens, start = sentence.tokens, 0
    last: frozenset[Pattern] = frozenset()
    prefers = "prefer" in sentence.said(range(len(tokens)))
    for stop in range(1, len(tokens) + 1):
        text = text_at(tokens, stop)
        ends = stop == len(tokens) or text in _STEPS | {"and"} or (prefers and text == "to")
        if not ends or (whole and stop < len(tokens)):
            continue
        said = sentence.said(range(start, stop))
        mirror = frozenset(map(swapped, last)) if REVERSED.search(said) and scene.size == 2 else frozenset()
        if patterns := _own_patterns(scene, sentence, range(start, stop), player) or mirror:
            last = patterns
            end = -1 if _WORST.search(said) else 1 if _BEST.search(said) else 0
            yield _Mention(patterns, span_of(tokens), end, bool(_TIES.search(said)))
            start = stop + 1


def _levels(chains: Sequence[Sequence[_Mention]]) -> dict[frozenset[Pattern], int]:
    """Rank by the stated comparisons; where they leave it open, what is mentioned earlier is better."""
    mentions = [mention for chain in chains for mention in chain]
    outcomes = list(dict.fromkeys(mention.patterns for mention in mentions))
    ends = {mention.patterns: mention.end for mention in mentions if mention.end}
    pairs = [
        (a, b) for chain in chains for a, b in zip(chain, chain[1:], strict=False) if a.patterns != b.patterns
    ]
    tied = {
        frozenset((a.patterns, b.patterns)) for a, b in pairs if b.tied or (a.tied and len(a.patterns) == 1)
    }
    above = {(a.patterns, b.patterns) for a, b in pairs if not (a.end or b.end)}
    levels: dict[frozenset[Pattern], int] = {}
    while outcomes:
        best = min(outcomes, key=lambda o: (-ends.get(o, 0), any((other, o) in above for other in outcomes)))
        twin = next((other for other in levels if frozenset((other, best)) in tied), None)
        levels[best] = -len(levels) if twin is None else levels[twin]
        outcomes.remove(best)
    return levels


def preferred_facts(scene: Scene, settled: Settled) -> list[Fact]:
    chains: dict[int, list[list[_Mention]]] = {}
    player, heading = None, False
    for number in range(len(scene.story.sentences)):
        sentence = Sentence(scene, number)
        said = sentence.said(range(len(sentence.tokens)))
        ranking = [found for pattern in (_BEST, _WORST, _RANKS) if (found := pattern.search(said))]
        if (
            heading and not ranking and player in chains and player is not None
        ):  # an item under "Ann's ranking:"
            chains[player][-1] += _mentions(scene, sentence, player, whole=True)
            continue
        opening = range(sentence.mentions[0].first if sentence.mentions else len(sentence.tokens))
        player = next((p for at in opening if (p := sentence.player(at)) is not None), player)
        heading = bool(ranking) and said.endswith(":") and "worst to best" not in said
        if ranking and player is not None and " or " not in said:
            chain = list(_mentions(scene, sentence, player))
            climbs = _CLIMBS.search(said) and len(chain) == 2 and not chain[0].end
            chains.setdefault(player, []).append(chain[::-1] if climbs else chain)
    facts = []
    for owner, found in chains.items():
        levels = _levels(found)
        for mention in (mention for chain in found for mention in chain):
            value = Fraction(levels[mention.patterns])
            facts += [
                Fact(p, owner, value, mention.span, None, len(mention.patterns)) for p in mention.patterns
            ]
    return facts
