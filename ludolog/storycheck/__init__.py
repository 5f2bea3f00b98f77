"""A heuristic check of a game against its story: `check_story(story, game)`.

The story is read as statements ("in these outcomes, these players get these amounts"), and each is
held against the game. docs/analysis.md has the method and how often it is right.
"""

from ludolog.storycheck.check import check_story
from ludolog.storycheck.results import Finding, Fix, StoryCheck

__all__ = ["Finding", "Fix", "StoryCheck", "check_story"]
