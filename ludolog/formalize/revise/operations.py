"""The edits that a model may call. Each gives the changed game, and says in words what it did."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ludolog.analysis.phrases import action_name, player_name, whose
from ludolog.errors import InputError
from ludolog.formalize.revise import arguments as read
from ludolog.formalize.revise.calls import EditCall, Value
from ludolog.game import Chance, Game, History, Move, edits, show
from ludolog.game.edits.names import action_as_written, player_as_written
from ludolog.game.edits.nodes import move_at, moves
from ludolog.game.edits.payoffs import repaid
from ludolog.game.edits.values import formula_of, scaled, total
from ludolog.wording import listed

Done = tuple[Game, str]


@dataclass(frozen=True)
class Operation:
    apply: Callable[..., Done]
    arguments: str
    """In GBNF, over the rules that `grammar.py` makes for a game."""


def apply_call(game: Game, call: EditCall) -> Done:
    apply = OPERATIONS[call.name].apply
    if len(call.arguments) != (wanted := apply.__code__.co_argcount - 1):
        raise InputError(f"{call.name} takes {wanted} arguments, not {len(call.arguments)}.")
    return apply(game, *call.arguments)


def _moves_first(game: Game, who: Value) -> Done:
    player = read.player(game, who)
    return edits.move_first(game, player), f"Let {read.mover_name(game, player)} move first"


def _moves_last(game: Game, who: Value) -> Done:
    player = read.player(game, who)
    return edits.move_last(game, player), f"Let {read.mover_name(game, player)} move last"


def _sight(visible: bool) -> Callable[[Game, Value, Value], Done]:
    def apply(game: Game, who: Value, whom: Value) -> Done:
        observer, mover = read.player(game, who), read.mover(game, whom)
        if visible and mover is not None and edits.sees(game, observer, mover) is None:
            game = edits.move_first(game, mover)
        seen, by = whose(read.mover_name(game, mover)), read.mover_name(game, observer)
        said = f"Show {seen} move to {by}" if visible else f"Hide {seen} move from {by}"
        return edits.set_sight(game, observer, mover, visible), said

    return apply


def _actions(value: Value) -> list[str]:
    return [action_as_written(read.text(one)) for one in read.several(value)]


def _either(actions: Sequence[str]) -> str:
    return listed([f"“{action_name(action)}”" for action in actions], "or")


def _add_player(game: Game, name: Value, actions: Value) -> Done:
    written, own = player_as_written(read.text(name)), _actions(actions)
    choosing = f", who chooses {_either(own)}" if own else ""
    return edits.add_player(
        game, written, own
    ), f"Add {player_name(written)}{choosing}. The new payoffs are 0"


def _remove_player(game: Game, who: Value) -> Done:
    player = read.player(game, who)
    kept = "".join(f", as if they chose {_either([first])}" for first in read.offers(game)[player][:1])
    return edits.remove_player(game, player), f"Remove {read.mover_name(game, player)}{kept}"


def _add_action(game: Game, who: Value, name: Value) -> Done:
    mover, action = read.mover(game, who), action_as_written(read.text(name))
    places = edits.moves_of(game, mover)
    if not places:
        raise InputError(f"{read.mover_name(game, mover)} has no move yet. Add a move first.")
    changed = edits.add_action(game, edits.moves_like(game, places[0]), action)
    return changed, f"Give {read.mover_name(game, mover)} the action {_either([action])}"


def _offering(game: Game, action: str, movers: Sequence[edits.Mover]) -> list[History]:
    return [at for at, node in moves(game) if action in node.actions and edits.mover_of(node) in movers]


def _remove_action(game: Game, who: Value, name: Value) -> Done:
    mover = read.mover(game, who)
    action = read.action(game, mover, name)
    changed = edits.remove_action(game, _offering(game, action, [mover]), action)
    return changed, f"Take the action {_either([action])} from {read.mover_name(game, mover)}"


def _rename(game: Game, old: Value, new: Value) -> Done:
    offers = read.offers(game)
    options: list[tuple[str, int | str]] = [(player_name(name), p) for p, name in enumerate(game.players)]
    options += [(action_name(action), action) for own in offers.values() for action in own]
    found, name = read.named(old, options, "player or action"), read.text(new)
    if isinstance(found, int):
        changed = edits.rename_player(game, found, player_as_written(name))
    else:
        changed = edits.rename_action(
            game, _offering(game, found, list(offers)), found, action_as_written(name)
        )
    return changed, f"Rename “{read.text(old)}” to “{name}”"


def _outcomes(game: Game, when: Value) -> tuple[list[History], str]:
    """Those that have all these moves, and the moves in words."""
    wanted = read.condition(game, when)
    found = [history for history, _ in game.outcomes() if set(wanted) <= set(game.moves(history))]
    said = listed([_move(game, move) for move in wanted])
    if not found:
        raise InputError(f"The game has no outcome in which {said}.")
    return found, f" when {said}" if said else " in every outcome"


def _move(game: Game, move: Move) -> str:
    return f"{read.mover_name(game, move.player)} plays {_either([move.action])}"


def _amounts(game: Game, value: Value) -> dict[int, Fraction]:
    return {read.player(game, who): read.number(amount) for who, amount in read.pairs(value)}


def _set_payoffs(game: Game, when: Value, gets: Value) -> Done:
    (outcomes, said), amounts = _outcomes(game, when), _amounts(game, gets)
    row = [amounts.get(player) for player in range(len(game.players))]
    paid = listed([f"{read.mover_name(game, player)} {show(amount)}" for player, amount in amounts.items()])
    return edits.set_payoffs(game, dict.fromkeys(outcomes, row)), f"Pay {paid}{said}"


def _add_to_payoffs(game: Game, when: Value, gets: Value) -> Done:
    (outcomes, said), amounts, old = _outcomes(game, when), _amounts(game, gets), dict(game.outcomes())
    rows = {
        at: [total([v, amounts[p]]) if p in amounts else v for p, v in enumerate(old[at])] for at in outcomes
    }
    paid = [
        f"{read.mover_name(game, p)} {show(abs(by))} {'less' if by < 0 else 'more'}"
        for p, by in amounts.items()
    ]
    return edits.set_payoffs(game, rows), f"Pay {listed(paid)}{said}"


def _players(game: Game, value: Value) -> tuple[list[int], str]:
    players = list(dict.fromkeys(read.player(game, who) for who in read.several(value)))
    return players, f"the payoffs of {listed([read.mover_name(game, player) for player in players])}"


def _multiply_payoffs(game: Game, who: Value, by: Value) -> Done:
    (players, said), factor = _players(game, who), read.number(by)
    changed = repaid(
        game, lambda _, old: [scaled(v, factor) if p in players else v for p, v in enumerate(old)]
    )
    return changed, f"Multiply {said} by {show(factor)}"


def _negate(game: Game, who: Value) -> Done:
    players, said = _players(game, who)
    return edits.negate(game, players), f"Negate {said}"


def _replace_number(game: Game, old: Value, new: Value) -> Done:
    """A story's 5 years are a payoff of -5, so a missing number is looked for with the other sign."""
    before, after = read.number(old), read.number(new)
    paid = {value for _, payoffs in game.outcomes() for value in payoffs if not formula_of(value)}
    if before not in paid and -before in paid:
        before, after = -before, -after
    if before not in paid:
        raise InputError(f"No payoff is {show(before)}.")
    changed = repaid(game, lambda _, row: [after if v == before and not formula_of(v) else v for v in row])
    return changed, f"Change every payoff of {show(before)} to {show(after)}"


def _swap_payoffs(game: Game, one: Value, other: Value) -> Done:
    changed = edits.swap_payoffs(game, read.player(game, one), read.player(game, other))
    return changed, f"Swap {_players(game, (one, other))[1]}"


def _make_symmetric(game: Game, who: Value) -> Done:
    changed = edits.make_symmetric(game, read.player(game, who))
    return changed, f"Make the game symmetric, keeping {_players(game, who)[1]}"


def _make_zero_sum(game: Game, who: Value) -> Done:
    changed = edits.make_zero_sum(game, read.player(game, who))
    return changed, f"Make the game zero-sum, by changing {_players(game, who)[1]}"


def _share(value: Value) -> Fraction:
    share = read.number(value)
    return share / 100 if share > 1 else share


def _set_probability(game: Game, name: Value, value: Value) -> Done:
    """The other actions share the rest as they did before."""
    action, share = read.action(game, None, name), _share(value)
    for history in _offering(game, action, [None]):
        node = move_at(game, history)
        assert isinstance(node, Chance)
        others = {a: p for a, p in zip(node.actions, node.probabilities, strict=True) if a != action}
        others = others if any(others.values()) else dict.fromkeys(others, Fraction(1))
        shares = [
            (1 - share) * others[a] / sum(others.values()) if a in others else share for a in node.actions
        ]
        game = edits.set_probabilities(game, [history], shares)
    return game, f"Give {_either([action])} the probability {show(share)}"


def _add_chance(game: Game, odds: Value) -> Done:
    actions, shares = (
        _actions(tuple(name for name, _ in read.pairs(odds))),
        [_share(p) for _, p in read.pairs(odds)],
    )
    return edits.insert_move(game, [()], None, actions, shares), f"Let chance first pick {_either(actions)}"


def _add_move(game: Game, when: Value, who: Value, actions: Value) -> Done:
    (outcomes, said), mover, own = _outcomes(game, when), read.mover(game, who), _actions(actions)
    changed = edits.insert_move(game, outcomes, mover, own)
    return changed, f"Let {read.mover_name(game, mover)} choose {_either(own)} at the end,{said}"


OPERATIONS: Mapping[str, Operation] = {
    "moves_first": Operation(_moves_first, "player"),
    "moves_last": Operation(_moves_last, "player"),
    "at_same_time": Operation(
        lambda game: (edits.at_same_time(game), "Let the players move at the same time"), ""
    ),
    "in_turn": Operation(lambda game: (edits.in_turn(game), "Let the players move in turn"), ""),
    "sees": Operation(_sight(True), "two-movers"),
    "does_not_see": Operation(_sight(False), "two-movers"),
    "add_player": Operation(_add_player, 'name ", " names'),
    "remove_player": Operation(_remove_player, "player"),
    "add_action": Operation(_add_action, 'mover ", " name'),
    "remove_action": Operation(_remove_action, "mover-and-action"),
    "rename": Operation(_rename, '(player | action) ", " name'),
    "set_payoffs": Operation(_set_payoffs, 'when ", " amounts'),
    "add_to_payoffs": Operation(_add_to_payoffs, 'when ", " amounts'),
    "multiply_payoffs": Operation(_multiply_payoffs, 'players ", " number'),
    "replace_number": Operation(_replace_number, 'number ", " number'),
    "negate": Operation(_negate, "players"),
    "swap_payoffs": Operation(_swap_payoffs, 'player ", " player'),
    "make_symmetric": Operation(_make_symmetric, "player"),
    "make_zero_sum": Operation(_make_zero_sum, '"loser=" player'),
    "set_probability": Operation(_set_probability, 'chance-action ", " number'),
    "add_chance": Operation(_add_chance, '"{" name ": " number (", " name ": " number){1,7} "}"'),
    "add_move": Operation(_add_move, 'when ", " player ", " names'),
}
