"""A heuristic check of a game against its story: `check_story(story, game)`.

`reading` turns sentences and `tables` into statements ("in these outcomes, these players get these
amounts"). `coverage` asks whether they give every payoff, `structure` compares timing, knowledge and chance,
and `accounting` lists the sentences that are left. docs/story-check.md says how often it is right.
"""

from ludolog.storycheck.check import check_story
from ludolog.storycheck.results import Finding, Fix, StoryCheck

__all__ = ["Finding", "Fix", "StoryCheck", "check_story"]
