"""The parts of a rule that goes by how many players take an option: values, charges and shares."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import Literal

from ludolog.english import Amount
from ludolog.english.words import word_set
from ludolog.formalize.guided.fitting.script import Script
from ludolog.formalize.guided.reader.vocabulary import COUNTS, PAYOFF_WORDS

SPLIT = re.compile(
    r"\b(split|shar|divid)\w* [\w' ]{0,40}\b(equally|evenly)\b|\b(equal|even) (share|split|part)"
)
_COUNT = "(one|two|three|four)"
_PAYEES = re.compile(
    r"\b((each|every one|all) of (the )?\w+|(all three|all four|both) (get|receive|earn|gain|score|end)\w*)"
)
_NOBODY = re.compile(r"\b(nobody|neither|none of|no one|with no)\b")
_AT_LEAST = re.compile(rf"\bat least {_COUNT}|\b{_COUNT} or more")
_FEWER = re.compile(rf"\b(?:fewer|less) than {_COUNT}")
_ANYONE = re.compile(r"\b(if|when|as long as|provided|once) (anyone|anybody|someone|somebody)\b")
_ALONE = re.compile(r"\b(only one|alone|lone|sole|single|solo|to (it|her|him|your|them)sel\w+)\b")
_EXACTLY = re.compile(
    rf"\b(?:if|when|for|with|where|exactly|only|just|by|among|all|one of) (?:there are )?{_COUNT}\b"
)
_ALL = re.compile(r"\b(if|when|with) (you |they |we )?(both|all|everyone|everybody)\b|\bsame\b")
_SHORT_OF = re.compile(r"\b(without|otherwise|however many|no matter|whatever|regardless|always)\b")
_EXTRA = re.compile(r"\b(also|extra|additional|surcharge|on top|in addition|as well)\b")
_CHARGE = re.compile(r"\b(costs?|fees?|fare|price|pays?|spends?|bears?)\b")
_COSTS = re.compile(r"\bcosts?\b(?! nothing)")
_PER_TAKER = re.compile(r"\b(adds?|raises?|increases?|per (person|player|\w+[eo]r))\b")
_BREAKS = word_set(", ; and while whereas but though")
_PARTS = {"half": 2, "third": 3, "thirds": 3, "quarter": 4, "quarters": 4, "fifth": 5, "fifths": 5}


@dataclass(frozen=True)
class Term:
    amount: Amount
    kind: Literal["value", "extra", "per taker"]
    option: int | None
    takers: frozenset[int] | None
    """The numbers of players on `option` for which it holds."""
    players: frozenset[int]
    """Those for whom it holds, if it names any."""
    split: bool


@dataclass(frozen=True)
class Share:
    """An uneven split. The others divide the rest."""

    part: Fraction
    player: int | None
    option: int | None


def _takers(said: str, size: int) -> frozenset[int] | None:
    said = _PAYEES.sub(" ", said)
    if _NOBODY.search(said):
        return frozenset({0})
    if found := _AT_LEAST.search(said):
        return frozenset(range(COUNTS[found[1] or found[2]], size + 1))
    if found := _FEWER.search(said):
        return frozenset(range(COUNTS[found[1]]))
    if _ANYONE.search(said):
        return frozenset(range(1, size + 1))
    if _SHORT_OF.search(said):
        return None
    if found := _EXACTLY.search(said):
        return frozenset({COUNTS[found[1]]})
    return frozenset({1}) if _ALONE.search(said) else frozenset({size}) if _ALL.search(said) else None


def _part_at(script: Script, at: int) -> Fraction | None:
    """ "Sixty percent of", "three quarters of"."""
    amount = script.tokens[at].amount
    if amount and amount.unit in ("%", "percent") and script.text(at + 2) == "of":
        return amount.value / 100
    count = COUNTS.get(script.text(at), script.text(at) == "a")
    step = 2 if script.text(at + 1) == "-" else 1
    return (
        Fraction(count, _PARTS[script.text(at + step)])
        if count and script.text(at + step) in _PARTS
        else None
    )


def _option_in(script: Script, extent: range) -> int | None:
    spoken = (m.targets[0][1] for m in script.mentions if m.first in extent and not script.is_listed(m))
    return next(spoken, None)


def share_in(script: Script) -> Share | None:
    for at in range(len(script.tokens)):
        if (part := _part_at(script, at)) is not None:
            before = range(script.sentence_of[at].start, at)
            start = max((index for index in before if script.text(index) == ","), default=before.start)
            named = [player for index in range(start, at) if (player := script.named[index]) is not None]
            return Share(part, named[0] if named else None, _option_in(script, before))
    return None


def _stretches(script: Script) -> Iterator[tuple[int, range]]:
    """Each number that seems to be part of the rule, with the words that are about it."""
    in_digits = any(script.tokens[number].text[0].isdigit() for number in script.numbers)
    numbers = [
        number
        for number in script.numbers
        if _part_at(script, number) is None and not (in_digits and script.text(number) in COUNTS)
    ]
    for sentence in dict.fromkeys(script.sentence_of[number] for number in numbers):
        inside, said = [n for n in numbers if n in sentence], script.said(sentence.start, sentence.stop)
        spoken = _option_in(script, sentence) is not None or PAYOFF_WORDS.intersection(said.split())
        cuts = [
            next((at for at in range(a, b) if script.text(at) in _BREAKS), b) for a, b in pairwise(inside)
        ]
        if spoken or SPLIT.search(said) or _takers(said, script.size):
            extents = pairwise([sentence.start, *cuts, sentence.stop])
            yield from zip(inside, (range(*extent) for extent in extents), strict=True)


def _earlier_condition(script: Script, before: int) -> tuple[int | None, frozenset[int] | None]:
    """ "It is built only if two pay. It is worth 9 ...": a sentence with no number may hold the condition."""
    for sentence in dict.fromkeys(script.sentence_of[before::-1]):
        option = _option_in(script, sentence)
        if option is not None and not any(number in sentence for number in script.numbers):
            return option, _takers(script.said(sentence.start, sentence.stop), script.size)
    return None, None


def terms_of(script: Script) -> list[Term]:
    stretches, terms = list(_stretches(script)), list[Term]()
    gains = any(amount.payoff > 0 for n, _ in stretches if (amount := script.tokens[n].amount))
    split_sentences = {s for s in script.sentence_of if SPLIT.search(script.said(s.start, s.stop))}
    split_all = any(not any(number in s for number, _ in stretches) for s in split_sentences)
    for number, extent in stretches:
        amount, said = script.tokens[number].amount, script.said(extent.start, extent.stop)
        assert amount is not None
        sentence = script.sentence_of[number]
        option, takers = _option_in(script, extent), _takers(said, script.size)
        if option is None and not terms and amount.value:
            option, condition = _earlier_condition(script, number)
            takers = takers or condition
        if option is None:
            option = terms[-1].option if terms else _option_in(script, sentence)
        named = frozenset(p for at in extent if (p := script.named[at]) is not None)
        named = named if len(named) < script.size and script.cast.third_party is None else frozenset()
        goes_on = terms and terms[-1].kind == "extra" and terms[-1].amount.sentence == amount.sentence
        priced = _COSTS.search(said) or (goes_on and named)
        if gains and priced and not amount.signed:
            amount = replace(amount, loss=True)
        if amount.loss and ((gains and (priced or _CHARGE.search(said))) or (terms and _EXTRA.search(said))):
            terms.append(Term(amount, "extra", option, None, named, split=False))
        else:
            per_taker = _PER_TAKER.search(said) and takers is None
            split = (split_all or sentence in split_sentences) and not named
            terms.append(Term(amount, "per taker" if per_taker else "value", option, takers, named, split))
    return terms
