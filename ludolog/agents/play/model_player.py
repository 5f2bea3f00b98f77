"""A model at the table: it is told the rules and what was said, and it speaks and moves."""

from collections.abc import Callable
from dataclasses import dataclass

from ludolog.agents.model_client import ModelClient
from ludolog.agents.play.referee import View, describe_moves
from ludolog.backends.protocol import Message
from ludolog.errors import TooLargeError
from ludolog.game import Chance, Decision, Game, as_matrix, show
from ludolog.prompts import render

MAX_MODEL_OUTCOMES = 400
MAX_MODEL_MOVES = 30
_REMEMBERED_ROUNDS = 20
_MESSAGE_TOKENS = 32


@dataclass(frozen=True)
class Advice:
    """What a workflow found: its steps in words, and the action that they point to, if any."""

    steps: tuple[str, ...] = ()
    action: str = ""


@dataclass(frozen=True)
class ModelPlayer:
    """With `advise`, it works through the game first. The move is still the model's, so talk can sway it."""

    client: ModelClient
    advise: Callable[[View], Advice] | None = None

    def speak(self, view: View) -> str:
        question = self._question(view, actions=())
        opening = opening_for(self.client, view.game)
        return self.client.write(opening, question, local_tokens=_MESSAGE_TOKENS, lead='"').strip('"')

    def move(self, view: View) -> int:
        actions = view.node.actions
        opening = opening_for(self.client, view.game)
        question = self._question(view, actions)
        return self.client.choose(opening, question, "I choose", actions, complaint=view.complaint)

    def _question(self, view: View, actions: tuple[str, ...]) -> str:
        game = view.game
        advice = self.advise(view) if self.advise else Advice()
        return render(
            "arena/play_turn.j2",
            me=game.players[view.player],
            talk=said_so_far(view),
            past=_recent_rounds(view),
            known=describe_moves(game, view.known_moves()) if view.positions else "",
            advice=advice,
            actions=actions,
        )


def opening_for(client: ModelClient, game: Game) -> tuple[Message, ...]:
    return client.opening("arena/play_system.j2", describe_rules(game))


def said_so_far(view: View) -> list[str]:
    return [f'{view.game.players[remark.player]} said: "{remark.text}"' for remark in view.talk]


def describable(game: Game) -> bool:
    """Whether every way to play can be written out at a length that anyone would read."""
    small = game.outcome_count <= MAX_MODEL_OUTCOMES
    return small and all(len(history) <= MAX_MODEL_MOVES for history, _ in game.outcomes())


def require_describable(game: Game) -> None:
    if not describable(game):
        raise TooLargeError(
            f"A model is told every way to play, so its games can have {MAX_MODEL_OUTCOMES} outcomes and "
            f"last {MAX_MODEL_MOVES} moves. Use a smaller game, or exact and random agents."
        )


def describe_rules(game: Game) -> str:
    """Every outcome with its payoffs, then the odds of chance and what a player cannot see."""
    matrix = as_matrix(game)
    if matrix:
        plays = [
            ([names[index] for names, index in zip(matrix.actions, profile, strict=True)], payoffs)
            for profile, payoffs in sorted(matrix.payoffs.items())
        ]
        outcomes = [(", ".join(actions), payoffs) for actions, payoffs in plays]
    else:
        outcomes = [(describe_moves(game, game.moves(way)), payoffs) for way, payoffs in game.outcomes()]
    odds: list[tuple[str, list[tuple[str, str]]]] = []
    alike: dict[tuple[str, str], list[str]] = {}
    for history, node in () if matrix else game.walk():
        after = describe_moves(game, game.moves(history))
        if isinstance(node, Chance):
            odds.append((after, list(zip(node.actions, map(str, node.probabilities), strict=True))))
        elif isinstance(node, Decision) and node.information_set is not None:
            alike.setdefault((game.players[node.player], node.information_set), []).append(after)
    return render(
        "arena/play_rules.j2",
        players=game.players,
        simultaneous=matrix is not None,
        outcomes=[(way, [show(payoff) for payoff in payoffs]) for way, payoffs in outcomes],
        odds=odds,
        unseen=[(player, ways) for (player, _), ways in alike.items() if len(ways) > 1],
    )


def _recent_rounds(view: View) -> list[str]:
    matrix = as_matrix(view.game) if view.past else None
    if matrix is None:
        return []
    return [
        ", ".join(names[index] for names, index in zip(matrix.actions, profile, strict=True))
        for profile in view.past[-_REMEMBERED_ROUNDS:]
    ]
