"""Fits a story's numbers to a game as a whole.

The reader in `reader` commits to one meaning for each phrase. Here every number gets several meanings, each
at a cost that grows as the wording supports it less, and a search finds the cheapest way to give every
player one payoff in every outcome. So one odd sentence is settled by the others.
"""

from ludolog.formalize.guided.fitting.fit import Fit, best_fit
from ludolog.formalize.guided.fitting.staging import Staging, likeliest_casts, stagings

__all__ = ["Fit", "Staging", "best_fit", "likeliest_casts", "stagings"]
