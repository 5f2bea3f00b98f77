"""The game read back in plain English, written by code and not by a model."""

from dataclasses import dataclass
from itertools import islice

from ludolog.analysis.phrases import (
    action_name,
    counted,
    does,
    history_phrase,
    listed,
    payoff_phrase,
    player_name,
    sentence,
)
from ludolog.game import Chance, Decision, Game, History, Outcome, as_matrix, show

MAX_OUTCOMES_READ = 200
_MAX_RULES = 12


@dataclass(frozen=True)
class ReadbackLine:
    """One sentence. `history` is the outcome that it tells of, if it tells of one."""

    text: str
    history: History | None = None


def outcome_sentence(game: Game, history: History) -> str:
    """ "If Ann holds and Bo yields, Ann gets 1 and Bo gets -1." """
    end = game.node_at(history)
    if not isinstance(end, Outcome):
        raise IndexError("the history stops before an outcome")
    paid = payoff_phrase(game.players, end.payoffs)
    return f"If {history_phrase(game, history)}, {paid}." if history else sentence(paid)


def read_back(game: Game, limit: int = MAX_OUTCOMES_READ) -> tuple[ReadbackLine, ...]:
    """Who moves and what they know, then a sentence for each of the first `limit` outcomes."""
    lines = [ReadbackLine(text) for text in _rules(game)]
    lines += [
        ReadbackLine(outcome_sentence(game, history), history)
        for history, _ in islice(game.outcomes(), limit)
    ]
    if game.outcome_count > limit:
        lines.append(ReadbackLine(f"The game has {counted(game.outcome_count - limit, 'more outcome')}."))
    return tuple(lines)


def _options(player: str, actions: tuple[str, ...]) -> str:
    return f"{does(player, 'choose')} {listed([action_name(action) for action in actions], 'or')}"


def _rules(game: Game) -> list[str]:
    matrix = as_matrix(game)
    if matrix and len(game.players) > 1:
        everyone = listed([player_name(name) for name in game.players])
        choices = [sentence(_options(*own)) for own in zip(matrix.players, matrix.actions, strict=True)]
        return [f"{everyone} choose without seeing each other's choice.", *choices]

    rules = []
    if isinstance(game.root, Decision):
        rules.append(f"First, {_options(game.players[game.root.player], game.root.actions)}.")
    draws = {
        (node.actions, node.probabilities): None for node in reversed(game.nodes) if isinstance(node, Chance)
    }
    for actions, probabilities in islice(draws, _MAX_RULES):
        odds = [
            f"{action_name(a)} (probability {show(p)})" for a, p in zip(actions, probabilities, strict=True)
        ]
        rules.append(f"Chance picks {listed(odds, 'or')}.")
    return rules + _blind_spots(game)


def _blind_spots(game: Game) -> list[str]:
    alike: dict[tuple[int, str], list[History]] = {}
    for history, node in islice(game.walk(), 4 * MAX_OUTCOMES_READ):
        if isinstance(node, Decision) and node.information_set is not None:
            alike.setdefault((node.player, node.information_set), []).append(history)
    rules: list[str] = []
    for (player, _), histories in alike.items():
        if len(histories) > 1 and len(rules) < _MAX_RULES:
            ways = [history_phrase(game, history) or "nothing has happened yet" for history in histories[:4]]
            more = [counted(len(histories) - 4, "other case")] if len(histories) > 4 else []
            rules.append(
                f"{player_name(game.players[player])} cannot tell these apart: {'; '.join(ways + more)}."
            )
    return rules
