"""Payoffs that a story gives by a rule: by how many choose alike, by an offer, or by what beats what."""

from ludolog.formalize.guided.fitting.staging import Staging
from ludolog.formalize.guided.reader import Reading
from ludolog.formalize.guided.rules.contests import contest
from ludolog.formalize.guided.rules.headcounts import by_headcount
from ludolog.formalize.guided.rules.offers import numbers_to_choose_from, offer

__all__ = ["BY_RULE", "by_rule"]

BY_RULE = "The payoffs were worked out from a rule in the story."

_MOST_STAGINGS = 6
_CLOSE = 1.0


def by_rule(stagings: list[Staging]) -> Reading | None:
    likely = [each for each in stagings[:_MOST_STAGINGS] if each.cost <= stagings[0].cost + _CLOSE]
    if any(each.script.verdict for each in likely):  # a vote is fitted like any list of payoffs
        return None
    likely = [each for each in likely if each.script.size == likely[0].script.size]
    if likely and (offers := numbers_to_choose_from(likely[0].script.story)):
        readings = (offer(offers, each) for each in likely)
    else:
        readings = (rule(each) for each in likely for rule in (contest, by_headcount))
    return next(filter(None, readings), None)
