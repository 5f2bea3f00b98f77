"""Reads a story that has numbers in each way that code can, and chooses among the readings.

The step-by-step reader is best on plain if-clauses, and the fit on freer prose. Where they agree, the
reading is trusted.
"""

from collections import Counter
from dataclasses import replace

from ludolog.english import tables
from ludolog.formalize.guided.fitting import best_fit, stagings
from ludolog.formalize.guided.reader import Asker, Reading, Story, best_proposal
from ludolog.formalize.guided.reader.asking import Guesser
from ludolog.formalize.guided.reader.outlines import outlined
from ludolog.formalize.guided.reader.vocabulary import CONDITION_OPENERS
from ludolog.formalize.guided.rules import by_rule
from ludolog.formalize.guided.rules.offers import numbers_to_choose_from
from ludolog.tasks import CancelToken

# Costs of a fit. An easy one needs no second opinion, and a forced one is no reading at all.
_EASY = 2.0
_FAIR = 3.0
_PLAUSIBLE = 4.5
_FORCED = 8.0
_MORE_CASTS = 6
_AMBIGUOUS = "The story could be read in more than one way."


def _agree(first: Reading, second: Reading) -> bool:
    def outcomes(reading: Reading) -> Counter[tuple[str, ...]]:
        players = range(len(reading.cast.players))
        facts = ([reading.payoffs.get((leaf, player)) for player in players] for leaf in reading.shape.leaves)
        return Counter(tuple(str(fact and fact.value) for fact in row) for row in facts)

    return first.shape.sequential == second.shape.sequential and outcomes(first) == outcomes(second)


def _is_whole(reading: Reading) -> bool:
    return reading.is_consistent and not reading.gaps


def _is_plainly_told(story: Story) -> bool:
    """In a table, or with an if-clause to each sentence that has a number."""
    paying = [sentence for sentence in story.sentences if any(token.amount for token in sentence)]
    framed = all(any(token.text in CONDITION_OPENERS for token in sentence[:3]) for sentence in paying)
    return framed or bool(tables(story.text))


def read_numbers(story: Story, ask: Asker, cancel: CancelToken) -> Reading | None:
    offered = numbers_to_choose_from(story)
    if drawn := outlined(story):
        return drawn
    proposal, staged = best_proposal(story, cancel=cancel), stagings(story, Guesser())
    fit, ruled = best_fit(story, staged, cancel), by_rule(staged)
    if (
        proposal
        and fit
        and not ruled
        and fit.cost < _PLAUSIBLE
        and _agree(proposal.guess, fit.read(Guesser()))
    ):
        return proposal.read(ask) if proposal.guess.is_consistent else fit.read(ask)
    if not (ruled or (proposal and _is_whole(proposal.guess)) or (fit and fit.cost <= _EASY)):
        staged = stagings(story, ask)  # the model says which of the nouns could be players
        casts = [each.script.cast for each in staged if not each.shape.sequential][:_MORE_CASTS]
        fit, ruled = best_fit(story, staged, cancel), by_rule(staged)
        proposal = best_proposal(story, more_casts=casts, cancel=cancel)
    listed = bool(proposal and _is_whole(proposal.guess)) and _is_plainly_told(story)
    if ruled and not listed and (len(ruled.cast.decisions[0].options) == len(offered) or not offered):
        ask.doubt("The payoffs were worked out from a rule in the story.")
        return ruled
    cost, whole = fit.cost if fit else _FORCED, bool(proposal and _is_whole(proposal.guess))
    if offered and cost > _EASY and not (whole and len(story.amounts) > 2 * len(offered) + 2):
        return None
    gaps = len(proposal.guess.gaps) if proposal and proposal.guess.is_consistent else 0
    if proposal and (
        (whole and cost >= _FAIR) or (0 < gaps <= len(proposal.guess.cast.players) and cost > _EASY)
    ):
        if (fit and cost < _PLAUSIBLE) or gaps or not _is_plainly_told(story):
            ask.doubt(_AMBIGUOUS)
        return replace(
            proposal.read(ask), strained=(len(story.amounts) < 4 and proposal.guess.guesses > 0) or bool(gaps)
        )
    if fit is None or cost >= _FORCED:
        return None
    if whole or cost > _EASY:
        ask.doubt(_AMBIGUOUS)
    script = fit.staging.script
    silent = script.cast.shared and all(map(script.is_listed, script.mentions))
    return replace(fit.read(ask), strained=cost > _FAIR or silent)
