"""A beam search for the cheapest way to pay every player in every outcome."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from ludolog.formalize.guided.fitting.outcomes import Context, Cues, OutcomeReader
from ludolog.formalize.guided.fitting.payees import PayeeReader, Payees
from ludolog.formalize.guided.fitting.staging import Staging
from ludolog.formalize.guided.reader.cast import Pattern
from ludolog.formalize.guided.reader.conventions import constant_sum, payoff_order
from ludolog.formalize.guided.reader.inferences import references
from ludolog.formalize.guided.reader.vocabulary import CONDITION_OPENERS, PAYOFF_WORDS, RIVALS

_WIDTH = 16
_SPREAD = 5.0
_BREAKS = {";": 3, "except": 3, "while": 2, "whereas": 2, "but": 2, "or": 2, ",": 1, "and": 1}


@dataclass(frozen=True)
class Payment:
    number: int
    player: int
    outcomes: int
    sign: int = 0
    """Set where a transfer decides it."""
    cost: float = 0.0


@dataclass(frozen=True)
class Path:
    cost: float
    paid: tuple[int, ...]
    """For each player, the outcomes in which they have a payoff."""
    mention: int = 0
    """The first mention that no statement has used."""
    last: Pattern = frozenset()
    topic: Pattern = frozenset()
    payee: int = -1
    payments: tuple[Payment, ...] = ()
    skipped: tuple[int, ...] = ()
    """Numbers that look like payoffs and were passed over."""


class Search:
    def __init__(self, staging: Staging) -> None:
        self._script = script = staging.script
        self._start = staging.cost + 0.8 * script.misattributed
        self._payees = PayeeReader(script, payoff_order(script.story, script.cast) or range(script.size))
        self._outcomes = OutcomeReader(script, staging.shape)
        self._all = (1 << len(staging.shape.leaves)) - 1
        self._constant_sum = script.size == 2 and constant_sum(script.story) is not None
        self._refers = any(references(script.story))
        self._options = cache(self._statement_options)
        self._mirror = cache(self._outcomes.mirror)

    def _mentions_before(self, index: int) -> int:
        return sum(mention.first < index for mention in self._script.mentions)

    def _skip_cost(self, number: int) -> float:
        """A number in a sentence with no option is likely background."""
        script, sentence = self._script, self._script.sentence_of[number]
        amount = script.tokens[number].amount
        acts = any(
            m.first in sentence and (not script.is_listed(m) or 0 < number - m.end < 8)
            for m in script.mentions
        )
        led = script.text(number - 1) in PAYOFF_WORDS or bool(self._payees.behind[number])
        company = sum(other in sentence for other in script.numbers) > 1
        named = any(script.who[at] for at in sentence)
        acts = acts or script.cast.by_turns
        cost = 1.5 * acts + 1.2 * led + 0.8 * company + 0.4 * named
        return cost * (0.3 if amount and amount.is_idiom else 0.7 if amount and amount.spelled else 1.0)

    def _cuts(self, last: int) -> Iterator[tuple[int, float]]:
        """Where the statement whose last number is at `last` might end. A strong break is cheapest."""
        script = self._script
        stop = next((number for number in script.numbers if number > last), len(script.tokens))
        if stop not in script.sentence_of[last]:
            end = script.sentence_of[last].stop
            yield end, 0.0
            for at in range(last + 1, end - 1):  # the rest may be an aside, or point to another outcome
                if script.text(at) in _BREAKS and self._mentions_before(at) < self._mentions_before(end):
                    yield at, 0.0 if self._refers else 1.5
                    break
            return
        gap = range(self._payees.behind[last].stop if self._payees.behind[last] else last + 1, stop)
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
        """Without names: the cost of paying the numbers to players 0 and 1, going by how each is described."""
        script, cost = self._script, 0.0
        for player, number in enumerate(numbers):
            words = self._payees.behind[number] or self._payees.clause(number)
            about = [m.targets[0][1] for m in script.mentions if m.first in words]
            if about:
                cost += 1.5 * ((1 - player, about[0]) in stated and (player, about[0]) not in stated)
            elif player == 0 and RIVALS.intersection(map(script.text, words)):
                cost += 1.5
        return cost

    def _statement_options(
        self, first: int, count: int, unused: int
    ) -> list[tuple[float, Payees, Pattern, Pattern, Cues, int, bool]]:
        """All that does not depend on earlier statements, for `count` numbers from the `first`."""
        script, numbers = self._script, self._script.numbers[first : first + count]
        sentence = script.sentence_of[numbers[0]]
        start = self._payees.window(numbers[0]).start
        floor = script.sentence_of[max(0, sentence.start - 1)].start
        found = []
        for cut, cut_cost in self._cuts(numbers[-1]):
            mentions = range(max(unused, self._mentions_before(floor)), self._mentions_before(cut))
            cues = Cues.of(script.said(start, cut), script.said(sentence.start, sentence.stop))
            base = (
                cut_cost
                + self._group_cost(numbers)
                + sum(
                    2 * max(0.0, 1 - self._skip_cost(n))
                    for n in numbers
                    if not script.tokens[n].amount.spelled
                )
            )
            for payees in self._payees.candidates(numbers):
                for stated, topic, cost in self._outcomes.readings(
                    mentions, numbers[0], payees.players[0], False
                ):
                    found.append(
                        (base + payees.cost + cost, payees, stated, topic, cues, mentions.stop, False)
                    )
            if script.cast.shared and script.size == 2 and not script.verdict:
                named = sum(script.named[at] is not None for at in range(start, cut))
                both = self._payees.candidates(numbers[:1])[2].cost
                roles = [Payees((0, 1), 0.0)] if count == 2 else [Payees((0,), 0.3), Payees((0, 1), both)]
                for stated, topic, cost in self._outcomes.readings(mentions, numbers[0], 0, True):
                    cost += base + 0.2 + 2.0 * named + self._by_role(numbers, stated)
                    found += [
                        (cost + role.cost, role, stated, topic, cues, mentions.stop, True) for role in roles
                    ]
        found.sort(key=lambda option: option[0])
        return [option for option in found if option[0] < found[0][0] + 3][:20]

    def _pay(
        self, path: Path, numbers: Sequence[int], payees: Payees, outcomes: int, mirrored: bool
    ) -> tuple[float, list[Payment]]:
        """A statement may fill what is open, or make an exception to a broader one."""
        payments = [
            Payment(
                numbers[min(at, len(numbers) - 1)], player, outcomes, (1, -1)[at] if payees.transfer else 0
            )
            for at, player in enumerate(payees.players)
        ]
        cost = 0.0
        if mirrored:
            cost += 4.0 * (len(numbers) == 2 and bool(self._mirror(outcomes) & outcomes))
            payments += [replace(p, player=1 - p.player, outcomes=self._mirror(outcomes)) for p in payments]
        kept, overlaps = [], 0.0
        for payment in payments:
            overlap = payment.outcomes & path.paid[payment.player]
            if overlap == payment.outcomes:
                earlier = [p for p in path.payments if p.player == payment.player and p.outcomes & overlap]
                narrower = all(p.outcomes & overlap != p.outcomes for p in earlier)
                overlaps = max(overlaps, 1.5 if narrower else 5.0)
            elif overlap:
                overlaps, payment = max(overlaps, 1.2), replace(payment, outcomes=payment.outcomes & ~overlap)
            kept.append(payment)
        return cost + overlaps, kept

    def _extensions(self, path: Path, first: int, count: int, bound: float) -> Iterator[Path]:
        script, numbers = self._script, self._script.numbers[first : first + count]
        same_sentence = bool(path.payments) and path.payments[-1].number in script.sentence_of[numbers[0]]
        for base, payees, stated, topic, cues, mention, mirrored in self._options(first, count, path.mention):
            same_payee = path.payee == payees.players[0]
            base += path.cost - 0.8 * (payees.carried and same_payee)
            if len(payees.players) == 1 and path.payee >= 0 and not same_payee:
                base += 1.0 * self._constant_sum + 2.0 * self._payees.follows_on(numbers[0])
            base += 2.0 * (self._constant_sum and count < len(payees.players) and not payees.transfer)
            if base > bound:
                continue
            open_outcomes = self._all & ~path.paid[payees.players[0]]
            turned = len(payees.players) == 1 and path.payee not in (-1, payees.players[0])
            context = Context(
                path.last, path.topic, same_sentence, open_outcomes, len(payees.players) > 1, turned
            )
            for outcomes, last, extra in self._outcomes.completions(stated, cues, context):
                if not outcomes or base + extra > bound:
                    continue
                clash, payments = self._pay(path, numbers, payees, outcomes, mirrored)
                clash *= 0.2 if cues.exception and clash < 2 else 1
                cost, paid = base + extra + clash, list(path.paid)
                for payment in payments:
                    paid[payment.player] |= payment.outcomes
                yield Path(
                    cost,
                    tuple(paid),
                    mention,
                    last,
                    path.topic
                    if same_sentence
                    and not (len(stated) > 1 or (topic == stated and self._replaces(path, topic)))
                    else topic or path.topic,
                    payees.players[0] if len(payees.players) == 1 else -1,
                    (*path.payments, *(replace(payment, cost=cost - path.cost) for payment in payments)),
                    path.skipped,
                )

    @staticmethod
    def _replaces(path: Path, topic: Pattern) -> bool:
        return bool({decision for decision, _ in topic} & {decision for decision, _ in path.topic})

    def _gap_cost(self, path: Path) -> float:
        paid = [path.paid[0] | path.paid[1]] if self._constant_sum else path.paid
        missing = [self._all & ~outcomes for outcomes in paid]
        count = max(outcomes.bit_count() for outcomes in missing)
        if not count or (self._refers and 3 * count <= self._all.bit_count()):
            return 0.0
        uneven = len(set(missing)) > 1
        return 0.8 + 1.2 * count + 2.0 * uneven

    def cheapest(self, bound: float) -> Path | None:
        numbers, size = self._script.numbers, self._script.size
        beams: list[dict[object, Path]] = [{} for _ in range(len(numbers) + 1)]
        beams[0][None] = Path(self._start, (0,) * size)

        def offer(at: int, path: Path) -> None:
            key = path.paid, path.mention, path.last, path.payee
            if path.cost <= bound and (key not in beams[at] or path.cost < beams[at][key].cost):
                beams[at][key] = path

        for first, number in enumerate(numbers):
            ranked = sorted(beams[first].values(), key=lambda path: path.cost)[:_WIDTH]
            skip = self._skip_cost(number)
            for path in (path for path in ranked if path.cost < ranked[0].cost + _SPREAD):
                skipped = (*path.skipped, number) if skip > 1 else path.skipped
                offer(first + 1, replace(path, cost=path.cost + skip, skipped=skipped))
                for count in range(1, min(size, len(numbers) - first) + 1):
                    for longer in self._extensions(
                        path, first, count, min(bound, ranked[0].cost + _SPREAD + 2)
                    ):
                        offer(first + count, longer)
        finished = (replace(path, cost=path.cost + self._gap_cost(path)) for path in beams[-1].values())
        return min(
            (path for path in finished if path.cost <= bound), key=lambda path: path.cost, default=None
        )
