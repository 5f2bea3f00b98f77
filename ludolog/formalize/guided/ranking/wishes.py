"""The comparisons that a story makes for each player."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import pairwise

from ludolog.diagnostics import Span
from ludolog.formalize.guided.fitting import Staging
from ludolog.formalize.guided.fitting.script import Script
from ludolog.formalize.guided.ranking.stretches import Outcomes, Stretch, stretches
from ludolog.formalize.guided.reader.story import span_of

_NOT_FIRST = r"(?<!second )(?<!next )(?<!third )(?<!second - )(?<!next - )(?<!from )"
_BEST = re.compile(
    _NOT_FIRST
    + r"\b(best(?! to)|ideal\w*|favou?rite|happiest|tops?|highest|dream|most(?! \w+ing)|loves?|above all"
    r"|first (choice|concern|priority|preference)|main(ly)?|chief(ly)?|overriding|primar\w+|deciding"
    r"|everything else|only wants|delighted)\b|nothing (\w+ ){0,3}(beats|better|more)"
)
_WORST = re.compile(
    _NOT_FIRST
    + r"\b((?<!to )worst|dreads?|hates?|least|last|nightmare|bottom|lowest|unhappiest|awful|dislikes)\b"
    r"|nothing (is )?(as bad|worse|less)|worse than (the rest|either|any)|minds .* more"
)
_LIKING = re.compile(r"\b(prefer\w*|rather|sooner|likes?|wants?|enjoys?|better|happier|worse)\b")
_JUDGING = re.compile(r"best|worst|better|worse|good|bad|all")
_RISING = re.compile(r"worst to best|from the (bottom|worst)|(increasing|ascending) order")
_LOWER = re.compile(r"\b(worse|not as good|less)\b")
_TIES = re.compile(
    r"\b(equal(ly)?(?! ,)|indifferent|(just|exactly) as|tied|the same to|no difference|n't (care|mind))\b"
)
_GIVEN = re.compile(r"([,;] )?(and |but )?(if|when|with an?|failing a|of the|given a|among)\b")
_COMPARES = re.compile(r"(than|above|over|to|ahead|before|beats|>|below|behind)\b")
_EITHER_OF_THEM = re.compile(
    r"\bfor (either|each|both)\b|\beach (of \w+ |player |side )?(prefers|ranks|would|likes|thinks)"
    r"|^both (prefer|rank|would|like)"
)
RANKING = re.compile(
    r"\b(prefer\w*|rather|sooner|likes?|ranks?|best|worst|favou?rite|happiest|better|worse|ideal|cares?"
    r"|wants?)\b|>"
)


class Firmness(IntEnum):
    GUESSED = 0
    TOLD_IN_ORDER = 1
    OTHER_THINGS_EQUAL = 2
    STATED = 3
    EXTREME = 4


@dataclass(frozen=True)
class Wish:
    player: int
    better: Outcomes
    worse: Outcomes
    firmness: Firmness
    span: Span
    tie: bool = False


def _holders(script: Script, sentence: range, last: Sequence[int]) -> Sequence[int]:
    if _EITHER_OF_THEM.search(script.said(sentence.start, sentence.stop)):
        return range(script.size)
    first = next((m.first for m in script.mentions if m.first in sentence), sentence.stop)
    named = [p for at in range(sentence.start, first) if (p := script.surely_named(at)) is not None]
    for at in sentence[1:]:  # "... is the worst for me"
        judges = script.text(at - 1) == "for" and _JUDGING.match(script.text(at - 2))
        if judges and (player := script.surely_named(at)) is not None:
            return [player]
    continues = script.text(sentence.start) in ("if", "when", "next", "then", "failing") and len(last) == 1
    return last if continues or not named else named[:1]


def _joined(parts: Sequence[Stretch]) -> list[Stretch]:
    """Words that name no outcome lead into the next one, or at the end comment on the last."""
    joined: list[Stretch] = []
    lead = ""
    for part in parts:
        if joined and part.said.startswith(";"):
            joined[-1], lead = replace(joined[-1], said=f"{joined[-1].said} {lead}"), ""
        if part.outcomes:
            joined.append(replace(part, said=f"{lead} {part.said}".strip()))
        lead = "" if part.outcomes else f"{lead} {part.said}".strip()
    return [*joined[:-1], replace(joined[-1], said=f"{joined[-1].said} {lead}")] if joined else []


def _within_givens(parts: Sequence[Stretch]) -> list[tuple[Stretch, Outcomes | None]]:
    """ "If they differ, she would rather ..." narrows what follows."""
    found: list[tuple[Stretch, Outcomes | None]] = []
    given = None
    for at, part in enumerate(parts):
        judged = _BEST.search(part.said) or _WORST.search(part.said)
        if _GIVEN.match(part.said) and len(part.outcomes) > 1 and not judged and at + 1 < len(parts):
            given = part.outcomes
        else:
            found.append((replace(part, outcomes=(given and part.outcomes & given) or part.outcomes), given))
    return found


def _in_sentence(staging: Staging, sentence: range, player: int, told: list[Outcomes]) -> Iterator[Wish]:
    span = span_of(staging.script.tokens[sentence.start : sentence.stop])
    everything = frozenset(range(len(staging.shape.leaves)))
    parts = _within_givens(_joined(list(stretches(staging, sentence, player))))
    rising = bool(_RISING.search(staging.script.said(sentence.start, sentence.stop)))

    def wish(better: Outcomes, worse: Outcomes, firmness: Firmness, *, tie: bool = False) -> Wish:
        return Wish(player, better, worse, firmness, span, tie)

    for part, given in parts:
        rest = (given or everything) - part.outcomes
        if _WORST.search(part.said) and not (rising or "to worst" in part.said):
            yield wish(rest, part.outcomes, Firmness.EXTREME)
        elif _BEST.search(part.said) and not re.search(r"\b(next|second)\b", part.said) and not rising:
            yield wish(part.outcomes, rest, Firmness.EXTREME)
        elif 2 * len(part.outcomes) == len(given or everything) and _LIKING.search(part.said):
            liked = (rest, part.outcomes) if _LOWER.search(part.said) else (part.outcomes, rest)
            yield wish(*liked, Firmness.OTHER_THINGS_EQUAL)
        firmness = Firmness.STATED if _TIES.search(part.said) else Firmness.GUESSED
        yield wish(part.outcomes, part.outcomes, firmness, tie=True)
    for (before, _), (second, _) in pairwise(parts):
        first = parts[0][0] if re.search(r"\bit (beats|is better)", second.said) else before
        upper, lower = first.outcomes - second.outcomes, second.outcomes - first.outcomes
        compared = _COMPARES.match(second.said) or first is not before
        if compared and upper and 2 * len(first.outcomes) == 2 * len(second.outcomes) == len(everything):
            upper, lower = first.outcomes, everything - first.outcomes
        if (
            rising
            or second.said.startswith(("below", "behind"))
            or (compared and first is before and _LOWER.search(first.said))
        ):
            upper, lower = lower, upper
        if second.said.startswith(("as ", "~")) and not _LOWER.search(first.said):
            yield wish(upper, lower, Firmness.STATED, tie=True)
        elif second.said.startswith("as "):
            yield wish(lower, upper, Firmness.STATED)
        elif compared:
            whole = len(upper) > 1 and upper | lower == everything
            yield wish(upper, lower, Firmness.OTHER_THINGS_EQUAL if whole else Firmness.STATED)
            for a, b in ((a, b) for a in upper for b in lower if whole and _neighbours(staging, a, b)):
                yield wish(frozenset({a}), frozenset({b}), Firmness.STATED)
    for part, given in parts[:: -1 if rising else 1]:
        if given and not any(earlier & given for earlier in told):
            yield from (wish(earlier, given, Firmness.TOLD_IN_ORDER) for earlier in told)
        if len(part.outcomes) < len(everything):
            yield from (
                wish(earlier - part.outcomes, part.outcomes - earlier, Firmness.TOLD_IN_ORDER)
                for earlier in told[-1:]
            )
            told.append(part.outcomes)


def _neighbours(staging: Staging, first: int, second: int) -> bool:
    leaves = list(staging.shape.leaves)
    return sum(a != b for a, b in zip(leaves[first], leaves[second], strict=True)) == 1


def wishes(staging: Staging) -> Iterator[Wish]:
    script = staging.script
    holders: Sequence[int] = ()
    told: list[list[Outcomes]] = [[] for _ in range(script.size)]
    listed = max(listing.end for listing in script.listings)
    for sentence in dict.fromkeys(script.sentence_of):
        if script.tokens[sentence.start].start >= listed:
            holders = _holders(script, sentence, holders)
            for player in holders:
                yield from _in_sentence(staging, sentence, player, told[player])
