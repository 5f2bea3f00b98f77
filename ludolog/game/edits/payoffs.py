"""Changes payoffs: one by one, or all at once by a pattern."""

from collections.abc import Callable, Collection, Mapping, Sequence
from fractions import Fraction

from ludolog.errors import InputError
from ludolog.game.edits import nodes
from ludolog.game.edits.grid import grid_of
from ludolog.game.edits.values import as_typed, formula_of, negated, total, untraced
from ludolog.game.matrix import Matrix
from ludolog.game.tree import Game, History, Node, Outcome, Payoffs


def repaid(game: Game, pay: Callable[[History, Payoffs], Sequence[Fraction]]) -> Game:
    def change(history: History, node: Node) -> Node:
        return Outcome(tuple(pay(history, node.payoffs))) if isinstance(node, Outcome) else node

    return nodes.rebuilt(game, change)


def set_payoffs(game: Game, payoffs: Mapping[History, Sequence[Fraction | None]]) -> Game:
    """None leaves that player's payoff as it is."""
    for history, values in payoffs.items():
        if not isinstance(nodes.node_at(game, history), Outcome) or len(values) != len(game.players):
            raise InputError("Only an outcome has payoffs, one for each player. Select it again.")
    return repaid(game, lambda at, old: list(map(_updated, old, payoffs[at])) if at in payoffs else old)


def negate(game: Game, players: Collection[int]) -> Game:
    """For numbers that are costs, such as years in prison."""
    return repaid(game, lambda _, old: [negated(v) if p in players else v for p, v in enumerate(old)])


def swap_payoffs(game: Game, one: int, other: int) -> Game:
    partner = {one: other, other: one}
    return repaid(game, lambda _, old: [old[partner.get(player, player)] for player in range(len(old))])


def make_zero_sum(game: Game, payer: int) -> Game:
    """`payer` loses what the others gain."""
    if len(game.players) == 1:
        raise InputError("A zero-sum game needs two players or more. Add one first.")

    def pay(_: History, old: Payoffs) -> Payoffs:
        before, after = old[:payer], old[payer + 1 :]
        return (*before, _updated(old[payer], negated(total(before + after))), *after)

    return repaid(game, pay)


def make_symmetric(game: Game, model: int) -> Game:
    """Each player gets what `model` would in their place. Actions match by name, or else by position."""
    grid, players = grid_of(game), range(len(game.players))
    if (
        grid is None
        or any(len(grid.actions.get(p, ())) != len(grid.actions.get(model, ())) for p in players)
        or any(len(history) != len(grid.order) for history, _ in game.outcomes())
        or model not in grid.actions
    ):
        raise InputError(
            "A game can be made symmetric only if every player moves once in each play, with the same "
            "number of actions. Add or remove actions first."
        )
    names = grid.actions[model]
    ranks = [
        [names.index(name) for name in own] if sorted(own) == sorted(set(names)) else list(range(len(names)))
        for own in (grid.actions[player] for player in players)
    ]

    def pay(history: History, old: Payoffs) -> list[Fraction]:
        chosen = {move.player: index for move, index in zip(game.moves(history), history, strict=True)}
        paid = []
        for player in players:
            others = sorted(ranks[p][chosen[p]] for p in players if p != player)
            others.insert(model, ranks[player][chosen[player]])
            mirrored = grid.outcome({**chosen, **{p: ranks[p].index(others[p]) for p in players}})
            paid.append(_updated(old[player], untraced(mirrored.payoffs[model])))
        return paid

    return repaid(game, pay)


def with_matrix(game: Game, matrix: Matrix) -> Game:
    """The matrix in the game's place. A payoff that stays the same under the same names keeps its formula."""
    old = {
        (
            frozenset((game.players[m.player], m.action) for m in game.moves(at) if m.player is not None),
            name,
        ): v
        for at, payoffs in game.outcomes()
        for name, v in zip(game.players, payoffs, strict=True)
    }

    def pay(cell: History, new: Payoffs) -> list[Fraction]:
        played = frozenset((matrix.players[p], matrix.actions[p][a]) for p, a in enumerate(cell))
        before = [old.get((played, name)) for name in matrix.players]
        return [
            v if was is None or was != v or formula_of(v) else was for was, v in zip(before, new, strict=True)
        ]

    return repaid(matrix.to_game(game.title), pay)


def _updated(old: Fraction, new: Fraction | None) -> Fraction:
    """A payoff that does not change keeps its origin."""
    return old if new is None or as_typed(new) == as_typed(old) else new
