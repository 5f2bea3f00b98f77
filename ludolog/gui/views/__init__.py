"""The game as a payoff matrix and as a tree: plain widgets over a `Game`.

`OutcomeView` describes what they all offer. `GameView` holds one of each and shows the one that suits the
game. Outcomes are always named by their `History`.
"""

from ludolog.gui.views.base import OutcomeView
from ludolog.gui.views.game import GameView
from ludolog.gui.views.marks import Note
from ludolog.gui.views.matrix import MatrixView
from ludolog.gui.views.tree import TreeView

__all__ = ["GameView", "MatrixView", "Note", "OutcomeView", "TreeView"]
