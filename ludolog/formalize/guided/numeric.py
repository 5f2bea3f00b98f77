"""Reads a story that has numbers in each way that code can, and chooses among the readings.

The step-by-step reader is best on plain if-clauses, and the fit on freer prose. Where they agree, the
reading is trusted.
"""

from ludolog.formalize.guided.drafting import draft_from
from ludolog.formalize.guided.fitting import Fit, fits, stagings
from ludolog.formalize.guided.reader import Asker, Proposal, Reading, Story
from ludolog.formalize.guided.reader.asking import Guesser
from ludolog.formalize.guided.rules import by_rule
from ludolog.formalize.guided.rules.offers import numbers_to_choose_from
from ludolog.tasks import CancelToken

_EASY = 2.0
_FAIR = 3.0
_FORCED = 8.0
"""Costs of a fit: below the first it needs no second opinion, and above the last it is no reading at all."""


def _agree(story: Story, first: Reading, second: Reading) -> bool:
    def payoffs(reading: Reading) -> tuple[bool, list[tuple[str, ...]]]:
        draft = draft_from(story.text, reading)
        players = range(len(reading.cast.players))
        values = [
            [
                str(reading.payoffs[leaf, p].value) if (leaf, p) in reading.payoffs else ""
                for leaf in reading.shape.leaves
            ]
            for p in players
        ]
        return reading.shape.sequential, sorted(zip(*values, strict=True)) if draft else []

    return payoffs(first) == payoffs(second)


def _cheapest(story: Story, ask: Asker, cancel: CancelToken) -> tuple[Fit | None, Reading | None]:
    staged = stagings(story, ask)
    return next(iter(fits(story, staged, cancel)), None), by_rule(staged)


def read_numbers(story: Story, proposal: Proposal | None, ask: Asker, cancel: CancelToken) -> Reading | None:
    stepwise = proposal.guess if proposal else None
    sound = bool(stepwise and stepwise.is_consistent and not stepwise.gaps)
    fit, ruled = _cheapest(story, Guesser(), cancel)
    if proposal and stepwise and fit and not ruled and _agree(story, stepwise, fit.read(Guesser())):
        return proposal.read(ask) if stepwise.is_consistent else fit.read(ask)
    if not sound and not ruled and (fit is None or fit.cost > _EASY):
        fit, ruled = _cheapest(story, ask, cancel)  # the model says which nouns could be players
    cost = fit.cost if fit else _FORCED
    if ruled:
        ask.doubt("The payoffs were worked out from a rule in the story.")
        return ruled
    if numbers_to_choose_from(story) and cost > _EASY and not sound:
        return None
    has_a_gap = bool(
        stepwise and stepwise.is_consistent and 0 < len(stepwise.gaps) <= len(stepwise.cast.players)
    )
    if proposal and ((sound and cost >= _FAIR) or (has_a_gap and cost > _FAIR + 1)):
        if cost < _FAIR + 1:
            ask.doubt("The story could be read in more than one way.")
        return proposal.read(ask)
    if fit and cost < _FORCED:
        if sound or cost > _EASY:
            ask.doubt("The story could be read in more than one way.")
        return fit.read(ask)
    return None
