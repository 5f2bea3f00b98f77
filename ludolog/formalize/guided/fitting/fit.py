"""Searches each staging of a story, and turns the cheapest path into a reading."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from ludolog.english import tables
from ludolog.formalize.guided.fitting.search import Path, Search
from ludolog.formalize.guided.fitting.staging import Staging
from ludolog.formalize.guided.reader.asking import Asker
from ludolog.formalize.guided.reader.assembly import Reading, lay_out
from ludolog.formalize.guided.reader.facts import Fact
from ludolog.formalize.guided.reader.inferences import with_inferences
from ludolog.formalize.guided.reader.story import Story
from ludolog.formalize.guided.reader.timing import timed_shape
from ludolog.tasks import NEVER, CancelToken

_MOST_STAGINGS = 30
_MOST_NUMBERS = 80
_BOUNDS = (4.0, 8.0)
_BETTER = 0.001
_STRAINED = 2.5
"""The cost above which one statement's payoffs are marked as unsure."""


@dataclass(frozen=True)
class Fit:
    staging: Staging
    path: Path

    @property
    def cost(self) -> float:
        return self.path.cost

    def read(self, ask: Asker) -> Reading:
        return _reading(self.staging, self.path, ask)


def _reading(staging: Staging, path: Path, ask: Asker) -> Reading:
    script, payoffs = staging.script, {}
    for payment in path.payments:
        amount = script.tokens[payment.number].amount
        assert amount is not None
        value = payment.sign * amount.value if payment.sign else amount.payoff
        for at, (leaf, pattern) in enumerate(staging.shape.leaves.items()):
            if payment.outcomes >> at & 1:
                fact = Fact(
                    pattern, payment.player, value, amount.sentence, amount, unsure=payment.cost > _STRAINED
                )
                payoffs[leaf, payment.player] = fact
    unused = tuple(amount for at in path.skipped if (amount := script.tokens[at].amount))
    reading = Reading(script.cast, staging.shape, payoffs)
    if not staging.shape.sequential:  # everyone moves once, and the wording says whether in turn
        facts = list(payoffs.values())
        reading = lay_out(script.cast, timed_shape(script.story, script.cast, facts, ask), facts)
    return replace(with_inferences(script.story, reading), unused=unused)


def best_fit(story: Story, stagings: Sequence[Staging], cancel: CancelToken = NEVER) -> Fit | None:
    if not 2 <= len(story.amounts) <= _MOST_NUMBERS or tables(story.text):
        return None
    searches = [(staging, cache(partial(Search, staging))) for staging in stagings[:_MOST_STAGINGS]]
    best = None
    for bound in _BOUNDS:  # a low bound prunes most of the search, and is mostly enough
        for staging, search in searches:
            cancel.check()
            limit = best.cost - _BETTER if best else bound
            if staging.cost <= limit and (path := search().cheapest(limit)) and path.payments:
                best = Fit(staging, path)
        if best:
            break
    return best
