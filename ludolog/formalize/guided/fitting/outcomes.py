"""Which outcomes a statement might be about, and at what cost. A set of outcomes is a bit mask."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

from ludolog.english.words import word_set
from ludolog.formalize.guided.fitting.script import Script
from ludolog.formalize.guided.reader.assembly import Shape
from ludolog.formalize.guided.reader.cases import DIFFERENT, SAME
from ludolog.formalize.guided.reader.cast import Pattern
from ludolog.formalize.guided.reader.conditions import ALONE, OTHERWISE, REGARDLESS, REVERSED, actors, swapped
from ludolog.formalize.guided.reader.mentions import ActionMention
from ludolog.formalize.guided.reader.vocabulary import RIVALS

_MOST_MENTIONS = 4
_KEPT = 6
_VERDICT = -1
"""Stands for a decision, where a vote makes it."""
_TOGETHER = word_set(
    "both mutual mutually all everyone everybody together joint jointly two double each they we meet meeting "
    "collide collision"
)
_OPPONENT = RIVALS | word_set("against alongside facing meets beside versus vs opposite")
_ANY = re.compile(
    r"\b((for|with|from|in|on|at|against|,) either|any event|any case|each case|irrespective|come what may"
    r"|both (of those )?cases|or no)\b"
)
_ELSE = re.compile(r"\b(not|n't|other|else|except|rest)\b")
_EXCEPTION = re.compile(r"\b(except\w*|apart from|unless|save that)\b")
_IN_ORDER = re.compile(
    r"\b(respectively|correspond\w+|former|latter|(same|that) order|same two|(these|those) (two )?(figures"
    r"|numbers|amounts|become))\b"
)

Reading = tuple[Pattern, float]


@dataclass(frozen=True)
class Cues:
    """Set phrases in a statement that say how to fill in what its options leave open."""

    regardless: bool
    otherwise: bool
    negated: bool
    reverse: bool
    in_order: bool
    alone: bool
    same: bool
    different: bool
    exception: bool

    @classmethod
    def of(cls, said: str, sentence: str) -> "Cues":
        different = bool(DIFFERENT.search(said))
        return cls(
            regardless=bool(REGARDLESS.search(said) or _ANY.search(said)),
            otherwise=bool(OTHERWISE.search(said)),
            negated=bool(_ELSE.search(said)),
            reverse=bool(REVERSED.search(said)),
            in_order=bool(_IN_ORDER.search(sentence)),
            alone=bool(ALONE.search(said)) or " only " in f" {said}",
            same=bool(SAME.search(said)) and not different,
            different=different,
            exception=bool(_EXCEPTION.search(sentence)),
        )


@dataclass(frozen=True)
class Context:
    """What the statements so far leave for the next."""

    last: Pattern = frozenset()
    topic: Pattern = frozenset()
    """The first choice that the last sentence spoke of."""
    same_sentence: bool = False
    open_outcomes: int = 0
    """Those in which the payees have no payoff yet."""
    pays_all: bool = False
    turned: bool = False
    """The last statement paid only one player, and this one pays another."""


class OutcomeReader:
    def __init__(self, script: Script, shape: Shape) -> None:
        self._script, self._shape = script, shape
        self.leaves = list(shape.leaves.values())
        if verdict := script.verdict:
            carried = (verdict([option for _, option in sorted(leaf)]) for leaf in self.leaves)
            self.leaves = [frozenset({(_VERDICT, option)}) for option in carried]
        self.mask = cache(self._mask)
        self.readings = cache(self._readings)
        self._alike = sum(1 << at for at, leaf in enumerate(self.leaves) if len({o for _, o in leaf}) == 1)

    def _mask(self, pattern: Pattern) -> int:
        """Two options of one decision stand for either."""
        decisions = {decision for decision, _ in pattern}
        return sum(1 << at for at, leaf in enumerate(self.leaves) if len(leaf & pattern) == len(decisions))

    def _doers(
        self, mention: ActionMention, floor: int, payee: int, nameless: bool
    ) -> dict[tuple[int, ...], float]:
        """Who might take a mentioned option that all players have. Without names, the payee is player 0."""
        script, everyone = self._script, tuple(range(self._script.size))
        before = {script.text(at) for at in range(max(floor, mention.first - 4), mention.first)}
        after = {script.text(at) for at in range(mention.end, mention.end + 4)} - {"each", "they", "we"}
        paid_between = any(mention.end <= at < mention.end + 4 for at in script.numbers)
        together = before & _TOGETHER or (after & _TOGETHER and not paid_between)
        surely = script.text(mention.first - 1) in ("both", "two", "mutual")
        costs = {everyone: 0.1 if together else 1.0}
        if nameless:
            second = bool(before & _OPPONENT)
            return costs | {(0,): 0.8 * second + 2.0 * surely, (1,): (0.0 if second else 0.4) + 2.0 * surely}
        costs |= {(player,): 0.6 + 0.2 * (player != payee) + 2.0 * surely for player in everyone}
        if named := actors(script.tokens, mention, floor, script.named.__getitem__):
            costs = {doers: cost + 1.2 for doers, cost in costs.items()} | {tuple(sorted(named)): 0.0}
        elif before & _OPPONENT and script.size == 2:
            costs[(1 - payee,)] = 0.1
        for at in range(max(floor, mention.first - 2), mention.first):
            costs |= {(p,): min(costs[(p,)], doubt) for p, doubt in script.who[at].items() if not named}
        return costs

    def _meanings(self, index: int, number: int, payee: int, nameless: bool) -> list[Reading]:
        """What one mention might say in the statement that pays `number`. The last is to say nothing."""
        script = self._script
        mention, sentence = script.mentions[index], script.sentence_of[number]
        elsewhere = mention.first not in sentence
        floor = max([script.sentence_of[mention.first].start, *(m.end for m in script.mentions[:index][-1:])])
        if script.verdict:
            found = [(frozenset({(_VERDICT, mention.targets[0][1])}), 0.0)]
        elif script.cast.shared:
            doers = self._doers(mention, floor, payee, nameless)
            found = [
                (frozenset((p, mention.targets[0][1]) for p in who), cost) for who, cost in doers.items()
            ]
        else:
            offset = script.tokens[mention.first].start
            heard = [t for t in mention.targets if script.cast.decisions[t[0]].position <= offset]
            found = [(frozenset({t}), 0.0 if t in heard[-1:] else 0.3) for t in mention.targets]
            found += [(frozenset(mention.targets), 0.5)] * (len(mention.targets) > 1)
        nearest = not any(mention.first < other.first < number for other in script.mentions)
        passed = script.is_listed(mention) and (mention.first > number or not nearest)
        idle = 0.0 if elsewhere or passed else 1.5
        return [
            *((pattern, cost + 0.6 * elsewhere + 3.0 * passed) for pattern, cost in found),
            (frozenset(), idle),
        ]

    def _readings(
        self, mentions: range, number: int, payee: int, nameless: bool
    ) -> list[tuple[Pattern, Pattern, float]]:
        """The choices that some mentions might state together, the first of them, and the cost."""
        script, best = self._script, dict[Pattern, tuple[Pattern, Pattern, float]]()
        meanings = [self._meanings(index, number, payee, nameless) for index in mentions[-_MOST_MENTIONS:]]
        either = any(
            script.text(m.first - 1) == "or"
            for m in (script.mentions[i] for i in mentions)
            if not script.is_listed(m)
        )
        for choice in product(*meanings):
            pattern = frozenset[tuple[int, int]]().union(*(part for part, _ in choice))
            doubled = len(pattern) - len({decision for decision, _ in pattern})
            repeated = sum(len(part) for part, _ in choice) - len(pattern)
            cost = sum(cost for _, cost in choice) + doubled * (0.3 if either else 2.0) + 0.2 * repeated
            if self.mask(pattern) and (pattern not in best or cost < best[pattern][2]):
                best[pattern] = pattern, next((part for part, _ in choice if part), pattern), cost
        return sorted(best.values(), key=lambda reading: reading[2])[:_KEPT]

    def _filled(self, stated: Pattern, source: Pattern) -> Pattern:
        decided = {decision for decision, _ in stated}
        return stated | {choice for choice in source if choice[0] not in decided}

    def _by_agreement(self, stated: Pattern, cues: Cues) -> Iterator[tuple[int, Pattern, float]]:
        outcomes, options = self.mask(stated), {option for _, option in stated}
        if cues.same or cues.different:
            yield outcomes & (self._alike if cues.same else ~self._alike), stated, 0.0
        if len(options) == 1:
            rivals = frozenset((p, o) for p in range(self._script.size) for o in options) - stated
            others = sum(1 << at for at, leaf in enumerate(self.leaves) if not leaf & rivals)
            yield outcomes & others, stated, 0.0 if cues.alone else 1.2
        elif not stated and not (cues.same or cues.different):
            yield from ((alike, stated, 2.2) for alike in (self._alike, outcomes & ~self._alike))

    def completions(
        self, stated: Pattern, cues: Cues, context: Context
    ) -> Iterator[tuple[int, Pattern, float]]:
        """The outcomes meant, the choices to carry on, and the cost of having supplied the rest."""
        outcomes, cast = self.mask(stated), self._script.cast
        if cast.by_turns:
            yield context.open_outcomes & -context.open_outcomes, stated, 0.0
            return
        if outcomes.bit_count() == 1 or (stated and self._script.verdict):
            yield outcomes, stated, 0.0
            return
        far = 0.0 if context.same_sentence else 0.6
        both_said = len(stated) > len({decision for decision, _ in stated})
        broad = 0.0 if cues.regardless or both_said else 1.0 + 1.5 * context.pays_all
        yield outcomes, stated, broad if stated else 4.0
        if context.last:
            carried = self._filled(stated, context.last)
            yield self.mask(carried), carried, 0.1 + far + 0.5 * (not stated)
        if self._script.verdict:
            yield context.open_outcomes, stated, 0.0 if cues.otherwise else 2.0
            return
        if context.last and cast.shared and self._script.size == 2:
            mirror = self._filled(stated, swapped(context.last))
            yield self.mask(mirror), mirror, 0.0 if cues.reverse else 1.3 + far
            if cues.alone and context.turned and not stated:  # "alone there, Bo loses 9"
                yield from self._by_agreement(mirror, cues)
        if cast.shared:
            yield from self._by_agreement(stated, cues)
        on_topic = self._filled(stated, context.topic)
        for pattern, extra in {stated: 0.1, on_topic: far}.items():
            left = self.mask(pattern) & context.open_outcomes
            hinted = cues.otherwise or (cues.reverse and left.bit_count() == 1)
            yield left, pattern, extra + (0.0 if hinted else 0.6 if cues.negated else 2.0 + (not stated))
            if left.bit_count() > 1:
                yield left & -left, pattern, extra + (0.2 if cues.in_order else 2.8)

    def mirror(self, outcomes: int) -> int:
        return sum(self.mask(swapped(leaf)) for at, leaf in enumerate(self.leaves) if outcomes >> at & 1)
