"""The solver's stated limits. Those on time and memory are in `engine`."""

MAX_PROGRAM_CHARACTERS = 4_000_000
MAX_NESTING = 2_000
MAX_PLAY_MOVES = 1_000
MAX_SITUATIONS = 50_000
"""Distinct situations. Tic-tac-toe has 5,478."""
MAX_TREE_NODES = 400_000
"""Nodes of the tree, where simultaneous stages keep equal situations from being shared."""
MAX_PLAY_STEPS = 25_000_000
"""Inferences for the whole game, of which tic-tac-toe takes about a quarter. A long table earns more."""
PLAY_STEPS_PER_CHARACTER = 100
MAX_RULE_STEPS = 1_500_000
"""Inferences for one question about one situation, such as which moves are legal."""
MAX_QUERY_STEPS = 15_000_000
MAX_ANSWERS = 1_000

PLAY_LIMITS = {
    "max_nesting": MAX_NESTING,
    "max_moves": MAX_PLAY_MOVES,
    "max_situations": MAX_SITUATIONS,
    "rule_steps": MAX_RULE_STEPS,
}
