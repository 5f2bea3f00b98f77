"""What a run of numbers might state by itself, before it is known what the story has paid so far."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from ludolog.formalize.guided.fitting.outcomes import Cues, OutcomeReader
from ludolog.formalize.guided.fitting.payees import PayeeReader, Payees
from ludolog.formalize.guided.fitting.script import Script
from ludolog.formalize.guided.reader.cast import Pattern
from ludolog.formalize.guided.reader.conventions import payoff_order
from ludolog.formalize.guided.reader.inferences import references
from ludolog.formalize.guided.reader.vocabulary import CONDITION_OPENERS, PAYOFF_WORDS, RIVALS

_KEPT = 20
_SPREAD = 3.0
_BREAKS = {";": 3, "except": 3, "while": 2, "whereas": 2, "but": 2, "or": 2, ",": 1, "and": 1}


@dataclass(frozen=True)
class Statement:
    cost: float
    payees: Payees
    stated: Pattern
    topic: Pattern
    """The first of the stated choices."""
    cues: Cues
    next_mention: int
    mirrored: bool = False
    """It names no player, so it also holds with the two exchanged."""


class StatementReader:
    def __init__(self, script: Script, outcomes: OutcomeReader) -> None:
        self._script, self._outcomes = script, outcomes
        self.payees = PayeeReader(script, payoff_order(script.story, script.cast) or range(script.size))
        self.refers = any(references(script.story))
        self.statements = cache(self._statements)

    def _mentions_before(self, index: int) -> int:
        return sum(mention.first < index for mention in self._script.mentions)

    def skip_cost(self, number: int) -> float:
        """A number in a sentence with no option is likely background."""
        script, sentence = self._script, self._script.sentence_of[number]
        amount = script.tokens[number].amount
        acts = any(
            m.first in sentence and (not script.is_listed(m) or 0 < number - m.end < 8)
            for m in script.mentions
        )
        led = script.text(number - 1) in PAYOFF_WORDS or bool(self.payees.behind[number])
        company = sum(other in sentence for other in script.numbers) > 1
        named = any(script.who[at] for at in sentence)
        acts = acts or script.cast.by_turns
        cost = 1.5 * acts + 1.2 * led + 0.8 * company + 0.4 * named
        return cost * (0.3 if amount and amount.is_idiom else 0.7 if amount and amount.spelled else 1.0)

    def _background_cost(self, number: int) -> float:
        amount = self._script.tokens[number].amount
        return 0.0 if amount and amount.spelled else 2 * max(0.0, 1 - self.skip_cost(number))

    def _cuts(self, last: int) -> Iterator[tuple[int, float]]:
        """Where the statement whose last number is at `last` might end. A strong break is cheapest."""
        script = self._script
        stop = next((number for number in script.numbers if number > last), len(script.tokens))
        if stop not in script.sentence_of[last]:
            end = script.sentence_of[last].stop
            yield end, 0.0
            for at in range(last + 1, end - 1):  # the rest may be an aside, or point to another outcome
                if script.text(at) in _BREAKS and self._mentions_before(at) < self._mentions_before(end):
                    yield at, 0.0 if self.refers else 1.5
                    break
            return
        gap = range(self.payees.behind[last].stop if self.payees.behind[last] else last + 1, stop)
        strength = {at: _BREAKS.get(script.text(at), 0) + (script.text(at - 1) == ",") for at in (*gap, stop)}
        best: dict[int, tuple[int, float]] = {}
        for at in sorted(strength, key=lambda at: -strength[at]):
            best.setdefault(self._mentions_before(at), (at, 0.6 * (max(strength.values()) - strength[at])))
        yield from best.values()

    def _group_cost(self, numbers: Sequence[int]) -> float:
        script, cost = self._script, 0.0
        for first, second in pairwise(numbers):
            between = {script.text(at) for at in range(first, second)}
            cost += 1.0 * (";" in between) + 1.5 * bool(between & CONDITION_OPENERS)
            cost += 1.5 * (second not in script.sentence_of[first])
        return cost

    def _by_role(self, numbers: Sequence[int], stated: Pattern) -> float:
        """Without names: the cost of paying the numbers to players 0 and 1, by how each is described."""
        script, cost = self._script, 0.0
        for player, number in enumerate(numbers):
            words = self.payees.behind[number] or self.payees.clause(number)
            about = [m.targets[0][1] for m in script.mentions if m.first in words]
            if about:
                cost += 1.5 * ((1 - player, about[0]) in stated and (player, about[0]) not in stated)
            elif player == 0 and RIVALS.intersection(map(script.text, words)):
                cost += 1.5
        return cost

    def _cut_at(self, numbers: Sequence[int], cut: int, mentions: range, cost: float) -> Iterator[Statement]:
        script, sentence = self._script, self._script.sentence_of[numbers[0]]
        start = self.payees.window(numbers[0]).start
        cues = Cues.of(script.said(start, cut), script.said(sentence.start, sentence.stop))
        for payees in self.payees.candidates(numbers):
            for stated, topic, extra in self._outcomes.readings(
                mentions, numbers[0], payees.players[0], False
            ):
                yield Statement(cost + payees.cost + extra, payees, stated, topic, cues, mentions.stop)
        if not script.cast.shared or script.size != 2 or script.verdict:
            return
        cost += 0.2 + 2.0 * sum(script.named[at] is not None for at in range(start, cut))
        both = Payees((0, 1), 0.0 if len(numbers) == 2 else self.payees.everyone(numbers[0]))
        for stated, topic, extra in self._outcomes.readings(mentions, numbers[0], 0, True):
            for role in [both] if len(numbers) == 2 else [Payees((0,), 0.3), both]:
                total = cost + extra + role.cost + self._by_role(numbers, stated)
                yield Statement(total, role, stated, topic, cues, mentions.stop, mirrored=True)

    def _statements(self, first: int, count: int, unused: int) -> list[Statement]:
        """The cheapest for `count` numbers from the `first`. Mentions from `unused` on are free."""
        script, numbers = self._script, self._script.numbers[first : first + count]
        floor = script.sentence_of[max(0, script.sentence_of[numbers[0]].start - 1)].start
        cost = self._group_cost(numbers) + sum(map(self._background_cost, numbers))
        found: list[Statement] = []
        for cut, extra in self._cuts(numbers[-1]):
            mentions = range(max(unused, self._mentions_before(floor)), self._mentions_before(cut))
            found += self._cut_at(numbers, cut, mentions, cost + extra)
        found.sort(key=lambda statement: statement.cost)
        return [statement for statement in found if statement.cost < found[0].cost + _SPREAD][:_KEPT]
