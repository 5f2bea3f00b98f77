"""One match of a repeated two-player matrix game."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from ludolog.agents.play.referee import Player, Referee
from ludolog.agents.tournament.strategies import StrategyPlayer, seated
from ludolog.agents.transcript import Entry
from ludolog.game import Matrix, Profile
from ludolog.solver import Solver
from ludolog.solver.match import LUCK_STEPS
from ludolog.solver.terms import distinct_terms
from ludolog.tasks import NEVER, CancelToken, Event, Listener, ignore

MAX_MATCH_ROUNDS = 10_000


@dataclass(frozen=True)
class Match:
    profiles: tuple[Profile, ...]
    forfeit: int | None = None
    """The side that gave no legal move, which ends the match."""
    reason: str = ""

    def describe(self, matrix: Matrix, side: int, rounds: int) -> str:
        """One side's moves in the first `rounds`, such as "cooperate → defect ×3"."""
        moves = (matrix.actions[side][profile[side]] for profile in self.profiles[:rounds])
        runs = [(action, len(list(repeats))) for action, repeats in groupby(moves)]
        return " → ".join(action if count == 1 else f"{action} ×{count}" for action, count in runs)


def play_match(
    matrix: Matrix,
    players: Sequence[Player],
    rounds: int,
    *,
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> Match:
    """Between any two agents. Each sees the earlier rounds, and is not told how many are left."""
    referee, no_chance = Referee(matrix.to_game()), random.Random(0)
    profiles: list[Profile] = []
    complaints = [""]

    def hear(event: Event) -> None:
        if isinstance(event, Entry) and event.kind == "illegal":
            complaints.append(event.text)
        if not isinstance(event, Entry) or event.kind != "move":  # the round's result names both moves
            on_event(event)

    for _ in range(rounds):
        play = referee.play(players, no_chance, past=profiles, cancel=cancel, on_event=hear)
        if play.payoffs is None:
            return Match(tuple(profiles), len(play.history), complaints[-1])
        profiles.append(play.history)
    return Match(tuple(profiles))


def play_strategies(
    matrix: Matrix,
    strategies: Sequence[str],
    seeds: Sequence[str],
    rounds: int,
    solver: Solver,
    *,
    cancel: CancelToken = NEVER,
) -> Match:
    """What `play_match` gives for two Prolog strategies with dice of these seeds, in one solver request."""
    dice = [random.Random(seed) for seed in seeds]
    played = solver.play_match(
        [seated(strategy, matrix, side) for side, strategy in enumerate(strategies)],
        [distinct_terms(actions) for actions in matrix.actions],
        [[own.randrange(LUCK_STEPS) for own in dice] for _ in range(rounds)],
        cancel=cancel,
    )
    if played is not None:
        return Match(played.rounds, played.at_fault, played.reason)
    # Prolog had to be stopped. Asking move by move shows whose fault that was.
    players = [
        StrategyPlayer(strategy, solver, random.Random(seed), cancel)
        for strategy, seed in zip(strategies, seeds, strict=True)
    ]
    return play_match(matrix, players, rounds, cancel=cancel)
