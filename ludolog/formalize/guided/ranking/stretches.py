"""Cuts a sentence about preferences into stretches, and finds the outcomes that each speaks of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ludolog.english.words import word_set
from ludolog.formalize.guided.fitting import Staging
from ludolog.formalize.guided.fitting.script import Script
from ludolog.formalize.guided.reader.cases import DIFFERENT, SAME
from ludolog.formalize.guided.reader.conditions import ALONE, REVERSED
from ludolog.formalize.guided.reader.mentions import ActionMention

Outcomes = frozenset[int]

_STEPS = word_set(", ; : . then than above over followed ahead before beats > ~ but below behind")
_PREFERS = re.compile(r"\bprefer")
_WISHING = word_set("prefers prefer likes like rather sooner wants want finds enjoys ranks puts")
_REASONS = word_set("because since so")
_BOTH = word_set("both mutual mutually together")
_ONLY = re.compile(r"\b(only|without|sole|the one (in|with|who|at|on|to))\b")
_ALIKE = re.compile(r"\b(copy|imitate|meet\w*|together|clash(es)?|catch\w*|caught|found)\b")
_APART = re.compile(r"\b(mixed|miss(es|ing)?|avoid\w*|escap\w+|separately)\b")
_IDIOMS = re.compile(
    r"(all|is|are) the same|no difference|differently|is different|tie - break|whether or not .*"
)
_REFLEXIVE = re.compile(r"own|\w+self")


@dataclass(frozen=True)
class Stretch:
    said: str
    outcomes: Outcomes
    """Empty if it names none."""


def _doer(script: Script, mention: ActionMention, floor: int, holder: int) -> tuple[int, ...]:
    """Who takes a mentioned option. With no word for them, it is the holder of the preference."""
    if not script.cast.shared:
        return (mention.targets[0][0],)
    near = range(max(floor, mention.first - 6), mention.first)
    two = script.text(mention.first - 1) == "two" or "two of" in script.said(near.start, near.stop)
    if two or _BOTH.intersection(map(script.text, near)):
        return (0, 1)
    if _REFLEXIVE.fullmatch(script.text(mention.end)) or "own" in map(script.text, near):
        return (holder,)
    for at in reversed(near):
        if script.text(at) in _WISHING:
            break
        if (player := script.surely_named(at)) is not None:
            return (player,)
    behind = script.named[mention.end] if mention.end < len(script.tokens) else None
    return (behind,) if behind is not None and script.text(mention.first - 1) in ("a", "an") else (holder,)


def _outcomes(staging: Staging, extent: range, holder: int) -> Outcomes:
    script = staging.script
    said = _IDIOMS.sub(" ", script.said(extent.start, extent.stop))
    taken: dict[int, int] = {}
    floor = extent.start
    for mention in (m for m in script.mentions if m.first in extent and not script.is_listed(m)):
        doers = _doer(script, mention, floor, holder)
        for doer in [1 - doers[0]] if len(doers) == 1 and doers[0] in taken else doers:
            taken.setdefault(doer, mention.targets[0][1])
        if script.text(mention.first - 1) in ("nobody", "neither") and mention.targets[0][1] < 2:
            taken = dict.fromkeys((0, 1), 1 - mention.targets[0][1])
        floor = mention.end
    two_options = script.cast.shared and len(script.cast.decisions[0].options) == 2
    apart = DIFFERENT.search(said) or (_APART.search(said) and len(taken) < 2)
    apart = apart or (len(taken) == 1 and (ALONE.search(said) or _ONLY.search(said)))
    alike = not apart and (SAME.search(said) or _ALIKE.search(said)) and len(taken) < 2
    if not (taken or (script.cast.shared and (apart or alike))):
        return frozenset()

    def holds(leaf: tuple[int, ...]) -> bool:
        agreement = not script.cast.shared or not (apart or alike) or (len(set(leaf)) == 1) == bool(alike)
        return all(leaf[decision] == option for decision, option in taken.items()) and (
            agreement or (not two_options and bool(taken) and not apart)
        )

    return frozenset(at for at, leaf in enumerate(staging.shape.leaves) if holds(leaf))


def _ends_here(script: Script, at: int, start: int, sentence: range) -> bool:
    """ "To" parts what is preferred from the rest, and "and" two outcomes, unless they join one's parts."""
    text = script.text(at)
    if script.said(start, at).count("(") > script.said(start, at).count(")"):
        return False
    spoken = [m for m in script.mentions if start <= m.first < at]
    if text == "to" and _PREFERS.search(script.said(sentence.start, at)):
        said = script.said(start, at)
        following = script.text(at + 1)
        return (
            bool(spoken or SAME.search(said))
            and not _REFLEXIVE.fullmatch(following)
            and (following.endswith("ing") or following in _BOTH | {"the", "a", "two"})
        )
    if text == "rather":
        return script.text(at + 1) == "than"
    if text == "and":
        one_half = len(spoken) == 1 and at + 1 < sentence.stop and script.surely_named(at + 1) is not None
        return not (one_half and not _BOTH.intersection(script.said(start, at).split()))
    return text in _STEPS or (text == "as" and script.text(at - 2) == "as" and bool(spoken))


def stretches(staging: Staging, sentence: range, holder: int) -> Iterator[Stretch]:
    script, start = staging.script, sentence.start
    leaves, last = list(staging.shape.leaves), frozenset[int]()
    for at in range(sentence.start + 1, sentence.stop + 1):
        if at == sentence.stop or _ends_here(script, at, start, sentence):
            reasons = (
                i for i in range(start, at) if script.text(i) in _REASONS and script.text(i - 1) != "less"
            )
            stop = next(reasons, at)
            said, outcomes = script.said(start, stop), _outcomes(staging, range(start, stop), holder)
            if not outcomes and REVERSED.search(said) and script.cast.shared:
                outcomes = frozenset(leaves.index(leaves[outcome][::-1]) for outcome in last)
            yield Stretch(said, outcomes)
            start, last = at, outcomes or last
