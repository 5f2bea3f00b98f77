"""A beam search for the cheapest way to pay every player in every outcome."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from ludolog.formalize.guided.fitting.outcomes import Context, OutcomeReader
from ludolog.formalize.guided.fitting.payees import Payees
from ludolog.formalize.guided.fitting.staging import Staging
from ludolog.formalize.guided.fitting.statements import Statement, StatementReader
from ludolog.formalize.guided.reader.cast import Pattern
from ludolog.formalize.guided.reader.conventions import constant_sum

_WIDTH = 16
_SPREAD = 5.0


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


def _topic(path: Path, statement: Statement, *, same_sentence: bool) -> Pattern:
    """Within a sentence the topic stays, unless a statement sets its decision anew."""
    decided = {decision for decision, _ in path.topic}
    replaces = statement.topic == statement.stated and any(d in decided for d, _ in statement.topic)
    if same_sentence and len(statement.stated) < 2 and not replaces:
        return path.topic
    return statement.topic or path.topic


class Search:
    def __init__(self, staging: Staging) -> None:
        self._script = script = staging.script
        self._start = staging.cost + 0.8 * script.misattributed
        self._outcomes = OutcomeReader(script, staging.shape)
        self._reader = StatementReader(script, self._outcomes)
        self._all = (1 << len(staging.shape.leaves)) - 1
        self._constant_sum = script.size == 2 and constant_sum(script.story) is not None
        self._mirror = cache(self._outcomes.mirror)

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

    def _payee_cost(self, path: Path, numbers: Sequence[int], payees: Payees) -> float:
        """What it costs to pay these players, given who was paid last."""
        same = path.payee == payees.players[0]
        cost = -0.8 * (payees.carried and same)
        if len(payees.players) == 1 and path.payee >= 0 and not same:
            cost += 1.0 * self._constant_sum + 2.0 * self._reader.payees.follows_on(numbers[0])
        return cost + 2.0 * (
            self._constant_sum and len(numbers) < len(payees.players) and not payees.transfer
        )

    def _extensions(self, path: Path, first: int, count: int, bound: float) -> Iterator[Path]:
        script, numbers = self._script, self._script.numbers[first : first + count]
        same_sentence = bool(path.payments) and path.payments[-1].number in script.sentence_of[numbers[0]]
        for statement in self._reader.statements(first, count, path.mention):
            players = statement.payees.players
            base = path.cost + statement.cost + self._payee_cost(path, numbers, statement.payees)
            if base > bound:
                continue
            payee = players[0] if len(players) == 1 else -1
            turned = payee >= 0 and path.payee not in (-1, payee)
            still_open = self._all & ~path.paid[players[0]]
            context = Context(path.last, path.topic, same_sentence, still_open, payee < 0, turned)
            topic = _topic(path, statement, same_sentence=same_sentence)
            for outcomes, last, extra in self._outcomes.completions(
                statement.stated, statement.cues, context
            ):
                if not outcomes or base + extra > bound:
                    continue
                clash, payments = self._pay(path, numbers, statement.payees, outcomes, statement.mirrored)
                cost = base + extra + clash * (0.2 if statement.cues.exception and clash < 2 else 1)
                paid = list(path.paid)
                for payment in payments:
                    paid[payment.player] |= payment.outcomes
                made = (*path.payments, *(replace(payment, cost=cost - path.cost) for payment in payments))
                yield Path(cost, tuple(paid), statement.next_mention, last, topic, payee, made, path.skipped)

    def _gap_cost(self, path: Path) -> float:
        paid = [path.paid[0] | path.paid[1]] if self._constant_sum else path.paid
        missing = [self._all & ~outcomes for outcomes in paid]
        count = max(outcomes.bit_count() for outcomes in missing)
        if not count or (self._reader.refers and 3 * count <= self._all.bit_count()):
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
            skip = self._reader.skip_cost(number)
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
