"""Narrows statements that were placed only roughly, by counting and by custom."""

from collections.abc import Sequence
from dataclasses import replace

from ludolog.storycheck.claims import Statement
from ludolog.storycheck.names import What
from ludolog.storycheck.owners import Owner
from ludolog.storycheck.passages import Passage
from ludolog.storycheck.scene import Scene


def by_mentions(scene: Scene, statement: Statement, text: Passage, zone: range) -> Statement:
    """Keep the outcomes that have a move of their own for the most of the actions named in `zone`."""
    named = text.actions_in(zone)
    if statement.sweeping or scene.repeats or len(statement.outcomes) < 2 or len(named) < 2:
        return statement
    counts = {outcome: _explained(scene, outcome, named) for outcome in statement.outcomes}
    best = frozenset(outcome for outcome, count in counts.items() if count == max(counts.values()))
    return replace(statement, outcomes=best, placed=True) if best != statement.outcomes else statement


def _explained(scene: Scene, outcome: int, named: Sequence[What]) -> int:
    moves = [move.action for move in scene.moves[outcome]]
    for what in sorted(named, key=lambda what: len(what.names)):
        if own := next((action for action in moves if action in what.names), None):
            moves.remove(own)
    return len(scene.moves[outcome]) - len(moves)


def in_order_of_play(scene: Scene, statements: Sequence[Statement]) -> list[Statement]:
    """Where the same move can end the game at several points, a story tells them in order."""
    result = list(statements)
    for outcomes in {s.outcomes for s in statements if s.claims and s.placed} if scene.repeats else ():
        alike = [at for at, s in enumerate(statements) if s.claims and s.outcomes == outcomes]
        lengths = {len(scene.moves[outcome]): outcome for outcome in outcomes}
        if len(alike) == len(lengths) == len(outcomes) > 1:
            for at, length in zip(alike, sorted(lengths), strict=True):
                result[at] = replace(result[at], outcomes=frozenset({lengths[length]}), guessed=True)
    return result


def from_one_side(statements: Sequence[Statement], first: int) -> list[Statement]:
    """A story with one number an outcome, and no word of whose it is, follows the player it names first."""
    claims = [claim for statement in statements for claim in statement.claims]
    if any(len(s.claims) > 1 or s.tabled for s in statements) or any(
        c.owner.known and c.owner.player != first for c in claims
    ):
        return list(statements)
    return [replace(s, claims=tuple(replace(c, owner=Owner(first)) for c in s.claims)) for s in statements]
