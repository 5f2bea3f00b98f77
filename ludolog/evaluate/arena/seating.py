"""Turns the agents that a user named into players of one game."""

from collections.abc import Sequence
from dataclasses import replace

from ludolog.agents.person import Person
from ludolog.agents.play.baselines import EquilibriumOutcomes, ExactPlayer, RandomPlayer
from ludolog.agents.play.model_player import ModelPlayer, require_describable
from ludolog.agents.play.referee import Player
from ludolog.agents.play.workflow import Workflow
from ludolog.agents.seats import AgentSpec
from ludolog.agents.tournament.strategies import (
    StrategyPlayer,
    load_strategy,
    strategy_errors,
    two_player_matrix,
)
from ludolog.agents.transcript import Seat
from ludolog.analysis.phrases import player_name
from ludolog.errors import LudologError, TooLargeError
from ludolog.evaluate.arena.plan import Seating, numbered
from ludolog.game import Game
from ludolog.records import digest
from ludolog.solver import Solver
from ludolog.tasks import CancelToken

_NODE_PARTS = ("player", "actions", "information_set", "probabilities", "payoffs")


def with_readable_names(game: Game) -> Game:
    """The game with its players named as the rest of Ludolog shows them: Firm A for `firm_a`."""
    return Game(tuple(numbered([player_name(name) for name in game.players])), game.root, game.title)


def game_key(game: Game) -> str:
    """Differs between any two games, so that a run is never resumed with another."""
    nodes = [[getattr(node, part, None) for part in _NODE_PARTS] for _, node in game.walk()]
    return digest(game.players, nodes)


def admit(
    agents: Sequence[AgentSpec],
    game: Game,
    equilibria: EquilibriumOutcomes,
    solver: Solver,
    cancel: CancelToken,
) -> list[AgentSpec]:
    """`agents` with their strategies read and vetted. Whoever cannot play `game` is refused at once."""
    admitted = []
    for agent in agents:
        if agent.is_model:
            require_describable(game)
        elif agent.kind == "exact" and equilibria.focal is None:
            raise TooLargeError(
                "No equilibrium of this game was found for `exact` to play. Use another agent."
            )
        elif agent.kind == "strategy":
            agent = replace(agent, program=agent.program or load_strategy(agent.name))
            if errors := strategy_errors(agent.program, two_player_matrix(game), solver, cancel):
                raise LudologError("\n".join([f"The strategy {agent.name} has errors:", *errors]))
        admitted.append(agent)
    return admitted


def seat_players(
    seating: Seating, game: Game, equilibria: EquilibriumOutcomes, solver: Solver
) -> list[Player]:
    return [
        _player(seating, Seat(i, name, seating.hear), equilibria, solver)
        for i, name in enumerate(game.players)
    ]


def _player(seating: Seating, seat: Seat, equilibria: EquilibriumOutcomes, solver: Solver) -> Player:
    agent, dice, cancel = seating.agents[seat.index], seating.dice(seat.index), seating.context.cancel
    if agent.is_model:
        client = seating.client(seat.index)
        return ModelPlayer(client, Workflow(client, seat).advise if agent.kind == "workflow" else None)
    if agent.kind == "strategy":
        return StrategyPlayer(agent.program, solver, dice, cancel)
    if agent.kind == "person":
        return Person(seat, cancel)
    return (
        ExactPlayer(equilibria.focal, dice)
        if agent.kind == "exact" and equilibria.focal
        else RandomPlayer(dice)
    )
