"""What is asked: a game, a decision in it, and what its player wants and assumes."""

from dataclasses import dataclass

from ludolog.analysis.unfolding import set_key
from ludolog.errors import InputError, TooLargeError
from ludolog.game import Decision, Game, History

MAX_OUTCOMES = 2_000
MAX_MOVES = 60
"""In one play of the game."""
MAX_LEVEL = 9
MAX_WEIGHT = 9


@dataclass(frozen=True)
class Objective:
    """What the asked player maximizes: the sum of each player's payoff times its weight."""

    weights: tuple[int, ...]
    name: str = ""

    @classmethod
    def payoff_of(cls, player: int, players: int) -> "Objective":
        return cls(tuple(int(other == player) for other in range(players)))

    @classmethod
    def welfare(cls, players: int) -> "Objective":
        return cls((1,) * players, "welfare")


@dataclass(frozen=True)
class Announcement:
    """Before the moves are made, `player` says that they will play `action`, and expects to be believed."""

    player: int
    action: str


@dataclass(frozen=True)
class Problem:
    """Which move should be made at the node that `at` leads to?

    Whoever sees all earlier moves looks ahead. Where moves are hidden, level 1 takes the others' moves
    as random, and each level replies best to the one below. The asked player is at `level`.
    """

    game: Game
    at: History = ()
    objective: Objective | None = None
    """None for the player's own payoff."""
    level: int = 2
    announcement: Announcement | None = None

    def __post_init__(self) -> None:
        check_size(self.game)
        if not 2 <= self.level <= MAX_LEVEL:
            raise InputError(f"The level of reasoning must be from 2 to {MAX_LEVEL}.")
        weights = self.objective_of(self.player).weights
        if len(weights) != len(self.game.players) or not 0 < max(map(abs, weights)) <= MAX_WEIGHT:
            raise InputError(
                f"An objective needs a weight from -{MAX_WEIGHT} to {MAX_WEIGHT} for each player, not all 0."
            )

    @property
    def decision(self) -> Decision:
        try:
            node = self.game.node_at(self.at)
        except IndexError:
            node = None
        if not isinstance(node, Decision):
            raise InputError(
                "No player moves at that point of the game. Pick one of `decisions(game, player)`."
            )
        return node

    @property
    def player(self) -> int:
        return self.decision.player

    def objective_of(self, player: int) -> Objective:
        if self.objective and player == self.player:
            return self.objective
        return Objective.payoff_of(player, len(self.game.players))


def check_size(game: Game) -> None:
    if game.outcome_count > MAX_OUTCOMES:
        raise TooLargeError(
            f"This game has {game.outcome_count:,} outcomes, and a model can be asked about "
            f"at most {MAX_OUTCOMES:,}. Ask about a smaller part of it."
        )
    if any(len(history) > MAX_MOVES for history, _ in game.walk()):
        raise TooLargeError(
            f"This game can last more than {MAX_MOVES} moves, which is the most that a model can be "
            "asked about. Ask about a shorter one."
        )


def decisions(game: Game, player: int) -> list[list[History]]:
    """Each decision of `player`, earliest first, as the histories that they cannot tell apart."""
    check_size(game)
    found: dict[object, list[History]] = {}
    for history, node in game.walk():
        if isinstance(node, Decision) and node.player == player:
            found.setdefault(set_key(node, history), []).append(history)
    return sorted(found.values(), key=lambda histories: len(histories[0]))
