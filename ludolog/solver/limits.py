"""The solver's stated limits. Those on time and memory are in `engine`."""

from dataclasses import dataclass

MAX_PROGRAM_CHARACTERS = 4_000_000
MAX_NESTING = 2_000
MAX_PLAY_MOVES = 1_000
PLAY_STEPS_PER_CHARACTER = 100
"""A long table earns more steps than its `GameSize` has."""
MAX_RULE_STEPS = 1_500_000
"""Inferences for one question about one situation, such as which moves are legal."""
MAX_QUERY_STEPS = 15_000_000
MAX_ANSWERS = 1_000

PLAY_LIMITS = {"max_nesting": MAX_NESTING, "max_moves": MAX_PLAY_MOVES, "rule_steps": MAX_RULE_STEPS}


@dataclass(frozen=True)
class GameSize:
    situations: int
    """Distinct situations. Tic-tac-toe has 5,478."""
    steps: int
    """Inferences for the whole game."""
    tree_nodes: int
    """Nodes of the tree, where simultaneous stages keep equal situations from being shared."""


QUICK_SIZE = GameSize(situations=50_000, steps=25_000_000, tree_nodes=400_000)
FULL_SIZE = GameSize(situations=200_000, steps=300_000_000, tree_nodes=1_100_000)
