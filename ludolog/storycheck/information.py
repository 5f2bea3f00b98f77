"""What the players of a game see, in the broad terms that a story's words can be held against."""

from collections import defaultdict
from dataclasses import dataclass

from ludolog.game import Decision, Game, Move, Outcome


@dataclass(frozen=True)
class Information:
    first: int | None
    """Who makes the first choice."""
    missing_moves: frozenset[int]
    """Those who choose at some point without seeing a player's earlier move."""
    seeing_moves: frozenset[int]
    """Those who choose at some point after a move of another player that they have seen."""
    missing_draws: frozenset[int]
    seeing_draws: frozenset[int]
    could_be_simultaneous: bool
    """Every play has the same choices, so that only the story's words can say what is seen."""


def information(game: Game) -> Information:
    sets: defaultdict[tuple[int, object], list[tuple[Move, ...]]] = defaultdict(list)
    choices: defaultdict[int, set[tuple[int, tuple[str, ...]] | None]] = defaultdict(set)
    for history, node in game.walk():
        moves = game.moves(history)
        depth = sum(move.player is not None for move in moves)
        if isinstance(node, Decision):
            sets[node.player, history if node.information_set is None else node.information_set].append(moves)
            choices[depth].add((node.player, node.actions))
        elif isinstance(node, Outcome):
            choices[depth].add(None)
    missing: dict[bool, set[int]] = {True: set(), False: set()}
    seeing: dict[bool, set[int]] = {True: set(), False: set()}
    for (player, _), pasts in sets.items():
        for mover in {move.player for past in pasts for move in past} - {player}:
            versions = {tuple(move for move in past if move.player == mover) for past in pasts}
            missing[mover is None].update([player] * (len(versions) > 1))
            seeing[mover is None].update([player] * (len({version[:1] for version in versions}) == 1))
    firsts = {choice[0] for choice in choices[0] if choice}
    return Information(
        firsts.pop() if len(firsts) == 1 else None,
        frozenset(missing[False]),
        frozenset(seeing[False]),
        frozenset(missing[True]),
        frozenset(seeing[True]),
        all(len(alike) == 1 for alike in choices.values()),
    )
