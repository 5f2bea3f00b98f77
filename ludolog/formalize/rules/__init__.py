"""The `rules` method: a hand-written reader of plain if-clauses. It is frozen: add no rule to it.

A model is asked only what the wording leaves open. `guided` uses it as a second opinion.
"""

from ludolog.formalize.rules.asking import Asker
from ludolog.formalize.rules.assembly import Reading
from ludolog.formalize.rules.search import Proposal, best_proposal
from ludolog.formalize.rules.story import Story, read_story

__all__ = ["Asker", "Proposal", "Reading", "Story", "best_proposal", "read_story"]
