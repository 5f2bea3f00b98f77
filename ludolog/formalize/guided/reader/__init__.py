"""Reads a story step by step. Code proposes casts and places the payoffs; a model settles what is open."""

from ludolog.formalize.guided.reader.asking import Asker
from ludolog.formalize.guided.reader.assembly import Reading
from ludolog.formalize.guided.reader.search import Proposal, best_proposal
from ludolog.formalize.guided.reader.story import Story, read_story

__all__ = ["Asker", "Proposal", "Reading", "Story", "best_proposal", "read_story"]
