"""Reads a story that has numbers in each way that code can, and chooses among the readings.

The step-by-step reader is best on plain if-clauses, and the fit on freer prose. Where they agree, the
reading is trusted.
"""

from collections import Counter

from ludolog.english import tables
from ludolog.formalize.guided.fitting import Fit, best_fit, likeliest_casts, stagings
from ludolog.formalize.guided.reader import Asker, Proposal, Reading, Story, best_proposal
from ludolog.formalize.guided.reader.asking import Guesser
from ludolog.formalize.guided.reader.outlines import outlined
from ludolog.formalize.guided.reader.vocabulary import CONDITION_OPENERS
from ludolog.formalize.guided.rules import BY_RULE, by_rule
from ludolog.formalize.guided.rules.offers import numbers_to_choose_from
from ludolog.tasks import CancelToken

# Costs of a fit. An easy one needs no second opinion, and a forced one is no reading at all.
_EASY = 2.0
_FAIR = 3.0
_PLAUSIBLE = 4.5
_FORCED = 8.0
_AMBIGUOUS = "The story could be read in more than one way."


def _agree(first: Reading, second: Reading) -> bool:
    def outcomes(reading: Reading) -> Counter[tuple[str, ...]]:
        players = range(len(reading.cast.players))
        facts = ([reading.payoffs.get((leaf, player)) for player in players] for leaf in reading.shape.leaves)
        return Counter(tuple(str(fact and fact.value) for fact in row) for row in facts)

    return first.shape.sequential == second.shape.sequential and outcomes(first) == outcomes(second)


def _is_plainly_told(story: Story) -> bool:
    """In a table, or with an if-clause to each sentence that has a number."""
    paying = [sentence for sentence in story.sentences if any(token.amount for token in sentence)]
    framed = all(any(token.text in CONDITION_OPENERS for token in sentence[:3]) for sentence in paying)
    return framed or bool(tables(story.text))


def _tells_of_options(fit: Fit) -> bool:
    script = fit.staging.script
    return not (script.cast.shared and all(map(script.is_listed, script.mentions)))


def _chosen(story: Story, proposal: Proposal | None, fit: Fit | None, ask: Asker) -> Reading | None:
    """Between two readings that differ. A gap that only a costly fit can fill is taken for a real one."""
    cost, whole = fit.cost if fit else _FORCED, bool(proposal and proposal.guess.is_whole)
    offered = numbers_to_choose_from(story)
    if offered and cost > _EASY and not (whole and len(story.amounts) > 2 * len(offered) + 2):
        return None  # the payoffs are a formula of the chosen numbers
    if proposal and whole and cost >= _FAIR:
        if cost < _PLAUSIBLE or not _is_plainly_told(story):
            ask.doubt(_AMBIGUOUS)
        return proposal.read(ask)
    if proposal and proposal.guess.lacks_one_outcome and cost > _EASY:
        ask.doubt(_AMBIGUOUS)
        return proposal.read(ask)
    if fit and (whole or cost > _EASY or not _tells_of_options(fit)):
        ask.doubt(_AMBIGUOUS)
    return fit.read(ask) if fit else None


def read_numbers(story: Story, ask: Asker, cancel: CancelToken) -> Reading | None:
    if drawn := outlined(story):
        return drawn
    proposal, staged = best_proposal(story, cancel=cancel), stagings(story, Guesser())
    whole = bool(proposal and proposal.guess.is_whole)
    ruled = None if whole and _is_plainly_told(story) else by_rule(staged)
    fit = None if ruled else best_fit(story, staged, cancel)
    if proposal and fit and fit.cost < _PLAUSIBLE and _agree(proposal.guess, fit.read(Guesser())):
        return (proposal if proposal.guess.is_consistent and not proposal.guess.guesses else fit).read(ask)
    if ruled or not (whole or (fit and fit.cost <= _EASY)):
        staged = stagings(story, ask)  # the model says which of the nouns could be players
        if ruled := by_rule(staged):
            ask.doubt(BY_RULE)
            return ruled
        fit = best_fit(story, staged, cancel)
        proposal = best_proposal(story, more_casts=likeliest_casts(staged), cancel=cancel)
    return _chosen(story, proposal, fit, ask)
