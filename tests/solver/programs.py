"""Programs and helpers for the solver's tests."""

import subprocess
from pathlib import Path

from ludolog.game import Chance, Outcome
from ludolog.solver.runtime import ensure_swipl

CASES = Path(__file__).parents[1] / "cases"

PAYOFFS = """\
payoff('D', 'D', 35, 35).
payoff('C', 'D', 10, 100).
payoff('D', 'C', 100, 10).
payoff('C', 'C', 65, 65).
"""

MOVES = """\
initial(s0).
initially(player(p1), s0).
initially(player(p2), s0).
initially(control(p1), s0).
initially(control(p2), s0).
possible(choice(P, 'D'), S) :- holds(player(P), S).
possible(choice(P, 'C'), S) :- holds(player(P), S).
legal(choice(P, M), S) :- possible(choice(P, M), S), holds(control(P), S).
effect(did(P, M), choice(P, M), _S).
abnormal(control(P), choice(P, _M), _S).
final(S) :- ground(S), S = do(choice(_, _), do(choice(_, _), I)), initial(I).
played(A, B, S) :- holds(did(p1, A), S), holds(did(p2, B), S).
"""

GOALS = """\
finally(goal(p1, U), S) :- played(A, B, S), payoff(A, B, U, _).
finally(goal(p2, U), S) :- played(A, B, S), payoff(A, B, _, U).
"""

DILEMMA = PAYOFFS + MOVES + GOALS


def changed(old, new, program=DILEMMA):
    assert old in program
    return program.replace(old, new)


def codes(check):
    return [diagnostic.code for diagnostic in check.diagnostics]


def unfolded(game, *, any_order=False):
    """Equal for equal games: the whole tree, with each information set named by its first node."""
    first_seen = {}

    def describe(node, path):
        if isinstance(node, Outcome):
            return node.payoffs
        order = range(len(node.actions))
        order = sorted(order, key=node.actions.__getitem__) if any_order else order
        if isinstance(node, Chance):
            head = [node.probabilities[i] for i in order]
        elif node.information_set is None:
            head = node.player, path
        else:
            head = node.player, first_seen.setdefault((node.player, node.information_set), path)
        return head, [(node.actions[i], describe(node.children[i], (*path, n))) for n, i in enumerate(order)]

    return game.players, describe(game.root, ())


def run_in_stock_prolog(path, goal):
    command = [ensure_swipl(), "-q", "-f", "none", "-g", goal, "-t", "halt", path]
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", timeout=120, stdin=subprocess.DEVNULL
    )
