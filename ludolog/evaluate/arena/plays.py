"""Games of complete information as recorded trials."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from ludolog.agents.model_client import ReplyCache
from ludolog.agents.play.baselines import equilibrium_outcomes
from ludolog.agents.play.referee import Referee
from ludolog.agents.play.variations import vary
from ludolog.agents.seats import AgentSpec
from ludolog.agents.transcript import Entry, GameSet
from ludolog.errors import InputError
from ludolog.evaluate.arena.plan import ArenaPlan, Seating, model_names, require_trials, seats_person
from ludolog.evaluate.arena.play_report import GameVariant, play_report
from ludolog.evaluate.arena.seating import admit, game_key, seat_players, with_readable_names
from ludolog.game import Game, Profile, as_matrix
from ludolog.runs.trials import Trial, TrialContext
from ludolog.solver import Solver
from ludolog.tasks import NEVER, CancelToken


@dataclass(frozen=True)
class PlayRules:
    talk: int = 0
    """Rounds of talk before the first move."""
    first: int = 0
    """The player who speaks first."""
    temperature: float = 1.0
    seed: int = 0


def plan_plays(
    games: Mapping[str, Game],
    agents: Sequence[AgentSpec],
    rules: PlayRules,
    solver: Solver,
    *,
    trials: int = 10,
    variations: Sequence[str] = ("classic",),
    repeated: bool = False,
    cancel: CancelToken = NEVER,
) -> ArenaPlan:
    """Play each game `trials` times in each variation. `agents` has one for each player, or one for all.

    The plays are independent, unless they are `repeated`: then they are the rounds of one trial, and each
    player sees the earlier ones.
    """
    require_trials(len(games) * len(variations) * trials)
    caches: dict[str, ReplyCache] = {}
    variants, planned = [], []
    for name, original in games.items():
        players = len(original.players)
        if len(agents) not in (1, players):
            raise InputError(
                f"{name} has {players} players. Name an agent for each, or one agent for them all."
            )
        if not 0 <= rules.first < players:
            raise InputError(f"{name} has {players} players. Choose one of them to speak first.")
        if repeated and as_matrix(original) is None:
            raise InputError(
                f"{name} cannot be repeated here: its players do not all choose once, at the same time. "
                "Make the plays independent."
            )
        for variation in dict.fromkeys(variations):
            game = vary(with_readable_names(original), variation)
            referee = Referee(game)
            variant = GameVariant(name, variation, game, equilibrium_outcomes(game, cancel=cancel))
            seated = admit([*agents] * (players // len(agents)), game, variant.equilibria, solver, cancel)
            settings = {
                "kind": "play",
                "board": variant.title,
                "payoffs": game_key(game),
                "agents": [asdict(agent) for agent in seated],
                **asdict(rules),
            }
            work = partial(_work, variant, referee, seated, rules, solver, caches)
            variants.append(variant)
            if repeated:
                repetition = {**settings, "trial": 1, "rounds": trials}
                planned.append(Trial(repetition, model_names(seated), partial(work, 1, trials)))
            else:
                planned += [
                    Trial({**settings, "trial": number}, model_names(seated), partial(work, number, None))
                    for number in range(1, trials + 1)
                ]
    report = partial(play_report, variants, agents, rules.talk, repeated)
    return ArenaPlan(planned, report, caches, seats_person(agents))


def _work(
    variant: GameVariant,
    referee: Referee,
    agents: Sequence[AgentSpec],
    rules: PlayRules,
    solver: Solver,
    caches: dict[str, ReplyCache],
    number: int,
    rounds: int | None,
    context: TrialContext,
) -> dict[str, Any]:
    seating = Seating(agents, context, f"{rules.seed}/{variant.title}/{number}", rules.temperature, caches)
    seating.hear(GameSet(variant.game))
    players, chance = seat_players(seating, variant.game, variant.equilibria, solver), seating.dice("chance")
    past: list[Profile] = []
    plays = []
    for count in range(rounds or 1):
        seating.hear(Entry("start", None, "", f"{variant.title}, play {number + count}."))
        play = referee.play(
            players,
            chance,
            talk=rules.talk,
            first=rules.first,
            past=past,
            cancel=context.cancel,
            on_event=seating.hear,
        )
        plays.append({**asdict(play), "transcript": seating.written()})
        seating.transcript.clear()
        if rounds and play.payoffs is not None:
            movers = (move.player or 0 for move in variant.game.moves(play.history))
            past.append(tuple(action for _, action in sorted(zip(movers, play.history, strict=True))))
    return {"rounds": plays} if rounds else plays[0]
