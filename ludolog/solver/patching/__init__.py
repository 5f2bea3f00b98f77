"""Makes an edit of a game in its program's text, and changes as little of the text as it can.

patch = patch_program(solver, check, lambda game: move_first(game, 1))
patch.program, patch.check.game, patch.dropped
"""

from ludolog.solver.patching.patcher import Patch, patch_parameters, patch_program
from ludolog.solver.patching.tracing import written_payoffs

__all__ = ["Patch", "patch_parameters", "patch_program", "written_payoffs"]
