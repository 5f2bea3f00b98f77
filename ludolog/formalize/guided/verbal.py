"""Reads a story without numbers: by how it describes each outcome, or by what each player prefers."""

from ludolog.formalize.guided.fitting import likeliest_casts, stagings
from ludolog.formalize.guided.ranking import by_preference
from ludolog.formalize.guided.ranking.wishes import RANKING
from ludolog.formalize.guided.reader import Asker, Reading, Story, best_proposal, read_story
from ludolog.formalize.guided.reader.asking import Guesser
from ludolog.formalize.guided.reader.cases import find_cases
from ludolog.formalize.guided.rules import BY_RULE, by_rule
from ludolog.tasks import CancelToken


def read_words(story: Story, ask: Asker, cancel: CancelToken) -> Reading | None:
    if ruled := by_rule(stagings(story, Guesser())):
        ask.doubt(BY_RULE)
        return ruled
    story = read_story(story.text, with_amounts=False)
    proposal = best_proposal(story, cancel=cancel)
    ranks = (
        len(RANKING.findall(story.text.lower())) > 1 and sum(not case.first for case in find_cases(story)) < 2
    )
    if proposal and proposal.guess.is_whole and not ranks:
        return proposal.read(ask)
    staged = stagings(story, ask)
    if ranks and (ranked := by_preference(staged, ask)):
        return ranked
    proposal = best_proposal(story, more_casts=likeliest_casts(staged), cancel=cancel)
    if proposal and proposal.guess.is_consistent:
        if proposal.guess.gaps:
            ask.doubt("An outcome may be described in words that were not understood.")
        return proposal.read(ask)
    return by_preference(staged, ask)
