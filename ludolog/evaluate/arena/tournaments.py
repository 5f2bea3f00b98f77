"""Round-robin tournaments as recorded trials, one for each match."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import permutations
from pathlib import Path
from typing import Any

from ludolog.agents.model_client import ReplyCache
from ludolog.agents.play.baselines import EquilibriumOutcomes, equilibrium_outcomes
from ludolog.agents.seats import AgentSpec
from ludolog.agents.tournament.matches import MAX_MATCH_ROUNDS, play_match, play_strategies
from ludolog.agents.tournament.strategies import two_player_matrix
from ludolog.agents.transcript import Entry, GameSet
from ludolog.errors import InputError
from ludolog.evaluate.arena.plan import (
    ArenaPlan,
    Seating,
    model_names,
    numbered,
    require_trials,
    seats_person,
)
from ludolog.evaluate.arena.seating import admit, game_key, seat_players, with_readable_names
from ludolog.evaluate.arena.tournament_report import tournament_report
from ludolog.game import Game, Matrix, show
from ludolog.records import digest
from ludolog.runs.trials import Trial, TrialContext
from ludolog.solver import Solver
from ludolog.tasks import NEVER, CancelToken

_ROUNDS_SPELLED_OUT = 12


@dataclass(frozen=True)
class MatchRules:
    rounds: int = 100
    temperature: float = 0.0
    seed: int = 0


@dataclass(frozen=True)
class _MatchSetup:
    """What every match of one tournament shares."""

    matrix: Matrix
    game: Game
    equilibria: EquilibriumOutcomes
    rules: MatchRules
    solver: Solver
    caches: dict[str, ReplyCache]


def plan_tournament(
    name: str,
    game: Game,
    agents: Sequence[AgentSpec],
    rules: MatchRules,
    solver: Solver,
    *,
    repeats: int = 1,
    cancel: CancelToken = NEVER,
) -> ArenaPlan:
    """Every two of `agents` meet `repeats` times in each seating."""
    entrants = [AgentSpec("strategy", "random") if a.kind == "random" else a for a in agents]
    if len(entrants) < 2:
        raise InputError(
            "A tournament takes at least two agents. Name another, or none for the shipped ones."
        )
    if not 1 <= rules.rounds <= MAX_MATCH_ROUNDS:
        raise InputError(f"A match has 1 to {MAX_MATCH_ROUNDS:,} rounds. Choose a number in that range.")
    require_trials(len(entrants) * (len(entrants) - 1) * repeats)
    matrix = two_player_matrix(with_readable_names(game))
    game = matrix.to_game()  # so that a history is a profile, whoever moved first in the program
    setup = _MatchSetup(matrix, game, equilibrium_outcomes(game, cancel=cancel), rules, solver, {})
    entrants = admit(entrants, game, setup.equilibria, solver, cancel)
    labels = numbered([entrant_label(agent) for agent in entrants])
    common = {"kind": "match", "payoffs": game_key(game), **asdict(rules)}
    identities = [asdict(replace(agent, program=digest(agent.program))) for agent in entrants]
    trials = []
    for number in range(1, repeats + 1):
        for places in permutations(range(len(entrants)), 2):
            pair, names = [entrants[i] for i in places], [labels[i] for i in places]
            settings = {**common, "names": names, "agents": [identities[i] for i in places], "repeat": number}
            trials.append(Trial(settings, model_names(pair), partial(_work, setup, pair, names, number)))
    report = partial(tournament_report, name, labels, rules.rounds)
    return ArenaPlan(trials, report, setup.caches, seats_person(entrants))


def entrant_label(agent: AgentSpec) -> str:
    return Path(agent.name).name if agent.kind == "strategy" else agent.label


def _work(
    setup: _MatchSetup, pair: Sequence[AgentSpec], names: Sequence[str], number: int, context: TrialContext
) -> dict[str, Any]:
    matrix, rules, cancel = setup.matrix, setup.rules, context.cancel
    seating = Seating(pair, context, f"{rules.seed}/{names}/{number}", rules.temperature, setup.caches)
    seats = " against ".join(
        f"{name} as {player}" for name, player in zip(names, matrix.players, strict=True)
    )
    seating.hear(GameSet(setup.game))
    seating.hear(Entry("start", None, "", f"{seats}."))
    if all(agent.kind == "strategy" for agent in pair):
        programs, seeds = [agent.program for agent in pair], [seating.seed_of(side) for side in (0, 1)]
        match = play_strategies(matrix, programs, seeds, rules.rounds, setup.solver, cancel=cancel)
        for side, name in enumerate(names):
            more = " → …" if len(match.profiles) > _ROUNDS_SPELLED_OUT else ""
            if moves := match.describe(matrix, side, _ROUNDS_SPELLED_OUT):
                seating.hear(Entry("move", side, name, moves + more))
    else:
        players = seat_players(seating, setup.game, setup.equilibria, setup.solver)
        match = play_match(matrix, players, rules.rounds, cancel=cancel, on_event=seating.hear)
    totals = [sum((matrix.payoff(side, at) for at in match.profiles), Fraction(0)) for side in (0, 1)]
    if match.forfeit is None:
        verdict = (
            ", ".join(f"{name} scores {show(total)}" for name, total in zip(names, totals, strict=True)) + "."
        )
    else:
        verdict = (
            f"{names[match.forfeit]} forfeits in round {len(match.profiles) + 1}. {match.reason}".strip()
        )
    seating.hear(Entry("result", None, "", verdict))
    return {**asdict(match), "totals": [str(total) for total in totals], "transcript": seating.written()}
